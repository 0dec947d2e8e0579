"""Inputs that look like work for a general YAML recipe, and must be declined with the file untouched."""

import pytest

CHAIN = "steps:\n- a\n- ${{ if x }}:\n  - b\n- ${{ elseif y }}:\n  - c\n- ${{ else }}:\n  - d\n"
KEYED = "${{ if x }}:\n  pool: a\n${{ else }}:\n  pool: b\nz: 1\n"
PARTED = "part an ${{ else }}"
SHARED = "base: &base\n  env: {A: 1}\n  n: x\njob:\n  <<: *base\nother: *base\n"
IF = "$.steps[1]"

NEAR_MISSES = {
    "delete": [
        ({"path": IF}, CHAIN, PARTED),
        ({"path": "$['${{ if x }}']"}, KEYED, PARTED),
        ({"path": "$..[?@ == 'b']", "prune": True}, CHAIN, PARTED),
        ({"path": "$[1]"}, "- ${{ if a }}: [a]\n- ${{ if b }}: [b]\n- ${{ else }}: [c]\n", PARTED),
        ({"path": "$"}, "a: 1\n", "whole document"),
        ({"path": "$.base"}, SHARED, "needs an anchor that would go"),
        ({"path": "$.other.n"}, SHARED, "through the alias"),
        ({"path": "$.job.n", "prune": True}, SHARED, "comes from a merge key"),
        ({"path": "$.a"}, "a: 1\nb: 2\na: 3\n", "is repeated"),
        ({"path": "$[0].a"}, "[a: 1]\n", "single pair without braces"),
        ({"path": "$.b"}, "a: |+\n  x\nb: 1\n\nc: 2\n", "change the data beside it"),
        ({"path": "$.b", "required": True}, "a: 1\n", "nothing matches"),
    ],
    "insert": [
        ({"path": IF, "value": "new"}, CHAIN, PARTED),
        ({"path": "$['${{ else }}']", "value": "k: 1", "where": "before"}, KEYED, PARTED),
        ({"path": "$.steps[0]", "value": "${{ else }}: [e]"}, CHAIN, PARTED),
        ({"path": "$", "value": "a"}, "- b\n", "beside a whole document"),
        ({"path": "$.a", "value": "text"}, "a: 1\n", "not a mapping"),
        ({"path": "$.other", "value": "k: 1", "where": "last"}, SHARED, "alias"),
    ],
    "append": [
        ({"path": "$.a", "value": "x"}, "a: {b: 1}\n", "not a list"),
        ({"path": "$.a", "value": "x"}, "a: text\n", "not a list"),
        ({"path": "$.b", "value": "y"}, "a: &a [x]\nb: *a\n", "it is an alias"),
        ({"path": "$.a", "value": "y # why"}, "a: [x]\n", "do not fit between brackets"),
        ({"path": "$.a", "value": "&n y"}, "a:\n- x\nb: &n 1\nc: 'a long section'\n", "defines &n"),
        ({"path": "$.a", "value": "<% ^.n %>"}, "a: []\n", "nothing to capture"),
        ({"path": "$.a", "value": "<% ^.n[*] %>"}, "a: []\nn: [1, 2]\n", "values that differ"),
        ({"path": "$.a", "value": "x <% ^.n %>"}, "a: []\nn: [1]\n", "cannot be a part of a text"),
        ({"path": "$.a", "value": "y"}, "a:\n- |\n  x", "add a newline to its text"),
    ],
    "set": [
        ({"path": IF, "value": "new"}, CHAIN, PARTED),
        ({"path": "$.pool", "value": "c"}, KEYED, "both under a condition and beside it"),
        ({"path": "$.a.b", "value": "1"}, "a: [x]\n", "not a mapping"),
        ({"path": "$.a", "value": "&y 2"}, "a: &x 1\n", "has the anchor &x"),
        ({"path": "$", "value": "2"}, "&x\na: 1\n", "document has an anchor"),
        ({"path": "$.a", "value": "2"}, "? a\nb: 1\n", "no colon"),
        ({"path": "$.a", "value": "*none"}, "a: 1\n", "not be valid YAML"),
        ({"path": "$.a", "value": "2", "comment": "c"}, "{a: 1, b: 1}\n", "no room"),
    ],
    "merge": [
        ({"path": "$", "value": "v: {B: 2}"}, "v:\n- name: A\n", "mapping cannot be merged into a list"),
        ({"path": "$", "value": "on: {fork: }"}, "on: push\n", "into a single value"),
        ({"path": "$", "value": "on: [fork]", "overwrite": False}, "on: push\n", "into a single value"),
        ({"path": "$", "value": "on: fork"}, "on: [push]\n", "into a list"),
        ({"path": "$", "value": "on: null"}, "on: {push: }\n", "into a mapping"),
        ({"path": "$.job", "value": "env: {B: 2}"}, SHARED, "alias or a merge key"),
        ({"path": "$", "value": "other: {B: 2}"}, SHARED, "alias or a merge key"),
        ({"path": "$", "value": "other: text"}, SHARED, "into a mapping"),
        ({"path": "$", "value": "a: 3"}, "a: 1\na: 2\n", "same name"),
        ({"path": "$", "value": "[{name: a, v: 1}]"}, "- name: a\n- name: a\n", "same name"),
    ],
    "move": [
        ({"path": IF, "before": "^[0]"}, CHAIN, PARTED),
        ({"path": "$.steps[0]", "after": "^[1]"}, CHAIN, PARTED),
        ({"path": "$.steps[3]", "before": "^[0]"}, CHAIN, PARTED),
        ({"path": "$.a", "into": "@.b"}, "a:\n  b:\n    c: 1\n", "into itself"),
        ({"path": "$.a", "after": "^.none"}, "a: 1\n", "matches 0 places"),
        ({"path": "$.a", "into": "^.*"}, "a: 1\nb: {}\nc: {}\n", "matches 2 places"),
        ({"path": "$.a", "after": "$"}, "a: 1\n", "beside a whole document"),
        ({"path": "$.base.n", "after": "$.other.env"}, SHARED, "through the alias"),
        ({"path": "$..n", "into": "$.z"}, "n:\n  n: 1\nz: {}\n", "inside another"),
        ({"path": "$..[?@ == 1]", "into": "$.z"}, "a: 1\nb: [1]\nz: {}\n", "both entries and list items"),
        ({"path": "$.a", "into": "$.z"}, "a: 1\nz: {a: 2}\n", "has the key a already"),
        ({"path": "$.b", "before": "^.a"}, "a: &a 1\nb: *a\n", "no anchor for the alias"),
    ],
    "copy": [
        ({"path": IF, "replace": {"x": "z"}}, CHAIN, PARTED),
        ({"path": "$.a", "key": "b"}, "a:\n  k: &k 1\n", "defines &k"),
    ],
    "wrap": [
        ({"path": IF, "key": "${{ if z }}"}, CHAIN, PARTED),
        ({"path": "$.steps[3]", "key": "${{ if z }}"}, CHAIN, PARTED),
        ({"path": "$[0]", "key": "k"}, "[a]\n", "block mapping or list"),
        ({"path": "$.other.n", "key": "k"}, SHARED, "through the alias"),
    ],
    "unwrap": [
        ({"path": "$.steps[1].*"}, CHAIN, "one branch among several"),
        ({"path": "$[0].*"}, "- ${{ each s in list }}:\n  - ${{ format('{0}', s) }}\n", "loop's variable"),
        ({"path": "$.a"}, "a: 1\n", "not a key with a block"),
        ({"path": "$.a"}, "a:\n- 1\n", "not a key with a block"),
        ({"path": "$[0].a"}, "- a:\n  - 1\n  b: 2\n", "does not fit"),
        ({"path": "$[0].a"}, "- a: # why\n    b: 1\n", "no line of its own"),
        ({"path": "$.a"}, "a:\n  b: 1\nb: 2\n", "has the key b already"),
    ],
    "rename-key": [
        ({"path": "$['${{ if x }}']", "to": "k"}, KEYED, PARTED),
        ({"path": "$[0]", "to": "k"}, "- a\n", "simple key"),
        ({"path": "$.job.k", "to": "n"}, "b: &b {n: 1}\njob:\n  <<: *b\n  k: 2\n", "from a merge key"),
    ],
    "comment-out": [
        ({"path": IF}, CHAIN, PARTED),
        ({"path": "$[0].a"}, "- a: 1\n  b: 2\n", "shares its line"),
        ({"path": "$.a[0]"}, "a:\n- x\n", "only entry"),
    ],
    "uncomment": [
        ({"path": "$.s", "containing": "x"}, "s:\n  - k:\n    - a\n# - x\n  - b\n", "may belong to another"),
        ({"path": "$.s", "containing": "x"}, "s:\n  - a\n# t:\n#   - x\n", "may belong to another"),
        ({"path": "$.s", "containing": "x"}, "s:\n  # - x\nt: 1\n", "is empty"),
        ({"path": "$", "containing": "a"}, "a: 1\n# a: 2\n", "has the key a already"),
    ],
    "add-comment": [
        ({"path": "$.a", "text": "c", "beside": True}, "a: 'x\n  y'\n", "no room"),
        ({"path": "$.a", "text": "c\nd", "beside": True}, "a: 1\n", "no room"),
        ({"path": "$.a", "text": "c", "beside": True}, "a: 1 # old\n", "has a comment already"),
    ],
    "requote": [
        ({"path": "$.a"}, "a: |\n  x\n", "not a scalar on one line"),
        ({"path": "$.a"}, "a: 3.10\n", "into a string"),
        ({"path": "$.a", "style": "plain"}, 'a: "3.10"\n', "cannot hold"),
        ({"path": "$.a", "style": "plain"}, 'a: "="\n', "cannot hold"),
        ({"path": "$.a", "style": "plain"}, 'a: "<<"\n', "cannot hold"),
    ],
    "replace-text": [
        ({"path": "$.other", "old": "x", "new": "y"}, SHARED, "it is an alias"),
        ({"path": "$.job", "old": "x", "new": "y"}, SHARED, "x is still mentioned"),
        ({"path": "$", "old": "x", "new": "y"}, KEYED, "x is still mentioned"),
        ({"path": "$.a", "old": "aa", "new": "a"}, "a: aaaa\n", "would match again"),
    ],
}


@pytest.mark.parametrize(
    ("recipe", "arguments", "text", "reason"),
    [(recipe, *case) for recipe, cases in NEAR_MISSES.items() for case in cases],
)
def test_declines(one_file, recipe, arguments, text, reason):
    one_file.declines(f"yaml.{recipe}", arguments, text, reason)


@pytest.mark.parametrize(
    ("recipe", "arguments", "before", "after"),
    [
        (
            "delete",
            {"path": "$.steps[?@['${{ elseif y }}']]"},
            CHAIN,
            CHAIN.replace("- ${{ elseif y }}:\n  - c\n", ""),
        ),
        ("delete", {"path": "$.steps[?@.*]"}, CHAIN, "steps:\n- a\n"),
        ("rename-key", {"path": "$['${{ if x }}']", "to": "${{ if y }}"}, KEYED, KEYED.replace("x", "y")),
        ("set", {"path": "$..pool", "value": "a"}, KEYED, KEYED.replace("b", "a")),
        ("insert", {"path": "$.job", "value": "n: y", "where": "last"}, SHARED, SHARED),
        (
            "merge",
            {"path": "$", "value": "on:\n  push:\n  fork:"},
            "on:\n  push: [a]\n",
            "on:\n  push: [a]\n  fork:\n",
        ),
        ("merge", {"path": "$", "value": "a: {b: 1}"}, "a: ~\n", "a: {b: 1}\n"),
        ("merge", {"path": "$", "value": "{job: {env: {A: 1}, n: x}, other: {n: x}}"}, SHARED, SHARED),
        ("merge", {"path": "$.job", "value": "n: y"}, SHARED, SHARED.replace("other", "  n: y\nother")),
        ("merge", {"path": "$.job", "value": "n: y", "overwrite": False}, SHARED, SHARED),
        (
            "move",
            {"path": "$[?@ == 'a' || @ == 'b']", "after": "^[?@ == 'd']"},
            "[a, d, b, c]",
            "[d, a, b, c]",
        ),
        ("move", {"path": "$[?@ == 'a']", "into": "^"}, "- a\n- x\n- a\n- y\n", "- x\n- y\n- a\n- a\n"),
        ("move", {"path": "$.a", "after": "^.*"}, "a: 1\nb: 2\n", "b: 2\na: 1\n"),
        ("move", {"path": "$[?@ == 'a']", "after": "^[-1]"}, "- a\n- b\n", "- b\n- a\n"),
        (
            "replace-text",
            {"path": "$.a", "old": "x", "new": "y"},
            "a: {x: x} # x\nb: x\n",
            "a: {x: y} # x\nb: x\n",
        ),
        ("replace-text", {"path": "$", "old": "x", "new": "x z"}, SHARED, SHARED.replace("x", "x z")),
        (
            "replace-text",
            {"path": "$", "old": "v3", "new": "v4", "words": True},
            "[v3, v30, v3.5, v3.x, a.v3]",
            "[v4, v30, v3.5, v3.x, a.v3]",
        ),
        ("delete", {"path": "$.*", "equals": "3.10"}, "a: 3.1\nb: 3.10\nc: '3.10'\n", "a: 3.1\n"),
    ],
)
def test_what_is_near_them_is_edited(one_file, recipe, arguments, before, after):
    one_file.edits(f"yaml.{recipe}", arguments, before, after)


@pytest.mark.parametrize(("value", "notes"), [(1, 0), (2, 1)])
def test_copy_tells_of_another_value_under_its_key(one_file, value, notes):
    text = f"a: 1\nb: {value}\n"
    result, got = one_file.run("yaml.copy", {"path": "$.a", "key": "b"}, text)
    assert (got, len(result.notes)) == (text, notes)


@pytest.mark.parametrize(("tool", "notes"), [("pip", 1), ("npm", 0)])
def test_merge_tells_of_an_item_that_may_be_there(one_file, tool, notes):
    text = "- tool: pip\n  every: day\n"
    result, got = one_file.run("yaml.merge", {"path": "$", "value": f"- tool: {tool}"}, text)
    assert (got, len(result.notes)) == (f"{text}- tool: {tool}\n", notes)


@pytest.mark.parametrize(("source", "style"), [("'a: b'", "plain"), ("'on'", "plain"), ('"a\\nb"', "single")])
def test_quotes_that_must_stay_are_reported(one_file, source, style):
    one_file.declines("yaml.requote", {"path": "$.a", "style": style}, f"a: {source}\n", "cannot hold")


def test_an_anchor_cannot_be_unwrapped(one_file):
    one_file.declines("yaml.unwrap", {"path": "$.a"}, "a: &a\n  b: 1\n", "an anchor or a tag")


def test_anchors_hinder_sorting_only_among_the_items(one_file):
    first, second = "- {name: a, v: *x}\n", "- {name: b, v: &y 1}\n"
    before, after = (f"x: &x 1\ns:\n{items}y: *y\n" for items in (second + first, first + second))
    one_file.edits("yaml.sort", {"path": "$.s"}, before, after)
    for inner in "*y", "&y 2":
        one_file.declines("yaml.sort", {"path": "$.s"}, before.replace("*x", inner), "after its anchor")
