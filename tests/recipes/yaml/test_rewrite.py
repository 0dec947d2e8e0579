import shlex

import pytest

from tests.recipes.one_file import check_decline, check_edit, check_refusal

STEP = "$..[?search(@.uses, 'o/a@')]"
TO_SCRIPT = (
    STEP,
    "uses: o/a@v1\nwith:\n  command: <% ... %>\n  fast: true",
    "run: cargo <% @.with.command %> --fast",
)
PIN = STEP, "uses: o/a@v1", "uses: o/a@abc # v2"
TOKEN = STEP, "with:\n  token: t", "with: {}"
PARTS = STEP, "args: <% ... %>one<% ... %>two<% ... %>", "args: <% ... %>1st<% ... %>2nd<% ... %>"
ITEMS = "$..[?@.run == 'a']", "- run: a\n- run: b", "- run: both"


def command(path, old, new):
    return shlex.join(["yaml.rewrite", f"path={path}", f"old={old}", f"new={new}"])


EDITS = {
    "a value is carried, and other entries stay": (
        TO_SCRIPT,
        "- name: T\n  uses: o/a@v1\n  with: {fast: true, command: test}\n  if: x\n",
        "- name: T\n  run: cargo test --fast\n  if: x\n",
    ),
    "a version's comment goes with it": (PIN, "- uses: o/a@v1  # v1.2\n", "- uses: o/a@abc  # v2\n"),
    "a new comment": (PIN, "- uses: o/a@v1\n", "- uses: o/a@abc # v2\n"),
    "any version": ((STEP, "uses: o/a@<% ... %>", "uses: o/a@v9"), "- uses: o/a@main\n", "- uses: o/a@v9\n"),
    "the last setting takes its key along": (
        TOKEN,
        "- uses: o/a@v1\n  with:\n    token: t\n",
        "- uses: o/a@v1\n",
    ),
    "other settings stay": (
        TOKEN,
        "- uses: o/a@v1\n  with:\n    token: t\n    b: 1\n",
        "- uses: o/a@v1\n  with:\n    b: 1\n",
    ),
    "a missing mapping is made": (
        (STEP, "uses: o/a@v1\nwith: {}", "uses: o/a@v2\nwith:\n  safe: true"),
        "- uses: o/a@v1\n",
        "- uses: o/a@v2\n  with:\n    safe: true\n",
    ),
    "a neighbour says where": (
        (STEP, "uses: <% ... %>\nif: <% ... %>", "uses: <% ... %>\nid: x\nif: <% ... %>"),
        "- uses: o/a@v1\n  env: {}\n",
        "- uses: o/a@v1\n  id: x\n  env: {}\n",
    ),
    "a key that only changes keeps its comment": (
        (STEP, "from: <% ... %>", "path: <% @.from %>"),
        "- uses: o/a@v1\n  from: [a]  # why\n",
        "- uses: o/a@v1\n  path: [a]  # why\n",
    ),
    "parts of a text": (
        PARTS,
        "- uses: o/a@v1\n  args: 'two x one, none'\n",
        "- uses: o/a@v1\n  args: '2nd x 1st, none'\n",
    ),
    "items": (ITEMS, "- run: a\n- run: x\n- run: b\n", "- run: both\n- run: x\n"),
    "a neighbour at the top of the file": (
        ("$.only", "only: [main]", "rules:\n- if: main"),
        "only: [main]\nz: 1\n",
        "rules:\n- if: main\nz: 1\n",
    ),
    "nothing that it replaces is there": ((STEP, "a: 1", "b: 2"), "- uses: o/a@v1\n", "- uses: o/a@v1\n"),
}

DECLINES = {
    "another value": (PIN, "- uses: o/a@v0\n", "`uses` is `o/a@v0`, and not `o/a@v1`"),
    "a comment of its own": (PIN, "- uses: o/a@v1 # keep\n", "the comment `keep` would be overwritten"),
    "more in what goes": (
        TO_SCRIPT,
        "- uses: o/a@v1\n  with: {command: test, fast: true, args: x}\n",
        "`with` also has `args`",
    ),
    "less in what is replaced": (
        TO_SCRIPT,
        "- uses: o/a@v1\n  with: {command: test}\n",
        "there is no `fast`",
    ),
    "a new key is taken": (
        TO_SCRIPT,
        "- uses: o/a@v1\n  run: x\n  with: {command: test, fast: true}\n",
        "`run` is `x`",
    ),
    "nothing to overwrite": (
        (STEP, "uses: o/a@v1\nid: a", "uses: o/a@v2\nid: b"),
        "- uses: o/a@v1\n",
        "no `id`",
    ),
    "one part of a text": (PARTS, "- uses: o/a@v1\n  args: one\n", "`args` does not have `two`"),
    "one item of two": (ITEMS, "- run: a\n", "the list has no item `run: b`"),
    "an item with more": (ITEMS, "- run: a\n  if: x\n- run: b\n", "the item also has `if`"),
    "an alias": (
        (STEP, "uses: o/a@v1\nwith: {a: 1}", "uses: o/a@v2\nwith: {a: 2}"),
        "- &w {a: 1, b: 2}\n- uses: o/a@v1\n  with: *w\n",
        "it is an alias",
    ),
    "a merge key": ((STEP, "{}", "id: x"), "- &s {id: y}\n- <<: *s\n  uses: o/a@v1\n", "merge key"),
    "items for a mapping": (("$.a", "[x]", "[]"), "a: x\n", "it is not in a list"),
}


@pytest.mark.parametrize(("arguments", "before", "after"), EDITS.values(), ids=EDITS)
def test_edit(tree, arguments, before, after):
    check_edit(tree, "a.yml", command(*arguments), before, after)


@pytest.mark.parametrize(("arguments", "text", "reason"), DECLINES.values(), ids=DECLINES)
def test_decline(tree, arguments, text, reason):
    check_decline(tree, "a.yml", command(*arguments), text, reason)


def test_both_sides_are_of_one_kind(tree):
    check_refusal(tree, "a.yml", command("$", "a: 1", "[]"), "a: 1\n", "must both be mappings")


def test_equals_may_be_a_script_that_starts_with_a_bracket(tree):
    set_script = "yaml.set 'path=$..run' 'equals=[ -f x ] && a' value=b"
    check_edit(tree, "a.yml", set_script, "- run: [c]\n- run: '[ -f x ] && a'\n", "- run: [c]\n- run: 'b'\n")


@pytest.mark.parametrize(("where", "after"), [("before", "[b, a, a]"), ("after", "[a, a, b]")])
def test_an_item_is_inserted_once_on_request(tree, where, after):
    insert = f"yaml.insert 'path=$[*]' equals=a value=b once=true where={where}"
    check_edit(tree, "a.yml", insert, "[a, a]\n", after + "\n")
