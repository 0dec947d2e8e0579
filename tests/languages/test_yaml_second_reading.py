"""A result is offered only if it holds the intended data, by two parsers."""

import pytest

import codemods
from codemods import Decline, Edit
from codemods.languages import yaml
from codemods.languages.yaml import second_reading, tree_reader
from codemods.languages.yaml.intent import Intent

OTHER_DATA = "change the data beside it"
DISAGREES = "a second YAML parser"


def confirm(text, old, new):
    """An edit that claims to leave the data as it is."""
    file, start = yaml.parse(text), text.index(old)
    return second_reading.confirm(file, [Edit(start, start + len(old), new)], Intent(file))


def edited(text, *changes):
    file, editor = yaml.parse(text), yaml.Editor()
    for method, path, *arguments in changes:
        getattr(editor, method)(yaml.Path(path).find_in(file)[0].node, *arguments)
    return editor.result(file).text


@pytest.mark.parametrize(
    ("text", "old", "new", "reason"),
    [
        ("a: 1\n", "1", "2", OTHER_DATA),
        ("a: 1\n", "1", "'1'", OTHER_DATA),
        ("a: 1\n", "1", "&x 1", OTHER_DATA),
        ("a: 1\n", "1", "!t 1", OTHER_DATA),
        ("a: 1\nb: 2\n", "a: 1\nb: 2", "b: 2\na: 1", OTHER_DATA),
        ("a: |\n  x\nb: 1\n", "b", "  # why\nb", OTHER_DATA),
        ("a: 1\n---\nb: 1\n", "b", "c", OTHER_DATA),
        ("a: 1\n", "1", "[", "the result would not be valid YAML"),
        ("a: {b: }\n", "b: ", "b:", "libyaml cannot read"),
    ],
)
def test_the_whole_result_must_hold_the_intended_data(text, old, new, reason):
    with pytest.raises(Decline, match=reason):
        confirm(text, old, new)


@pytest.fixture
def misreading(monkeypatch):
    """Makes the other parsers read the word "new" as another, or fail on it."""

    def make(module, name, as_text):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda text, path: real(text.replace("new", as_text), path))

    return make


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("a: 1\n", [("set", "$.a", "new")]),
        ("a: 1\n", [("set", "$", "new")]),
        ("a: 1\nb: 2\n", [("rename", "$.b", "new")]),
        ("a:\n  - b: 1\n  - c\nd: 1\n", [("put", "$.a[0]", "e", "new")]),
        ("a:\n- b\n- c\n", [("insert", "$.a", yaml.Fragment("- d\n- new"))]),
        ("a:\n- b\n- c\n", [("insert", "$.a", yaml.Fragment("- new\n- d"))]),
        ("a:\n- b\n", [("insert", "$.a", yaml.Fragment("- d: 1\n  e: 2\n- new"))]),
        ("a:\n  b: 1\n", [("rename", "$.a", "new")]),
        ("a: [b]\n", [("insert", "$.a", yaml.Fragment("- {d: 1}\n- new"))]),
        ("a: [b, c]\n", [("append", "$.a", "new")]),
        ("a: {b: 1, c: 2}\n", [("set", "$.a.c", "new")]),
        ("a: 1\n---\nb: 1\n---\nc: 1\n", [("set", "$.b", "new")]),
        ("a: 1\nb: 1\nc: 1\nd: 1\n", [("set", "$.c", "new"), ("set", "$.a", "long text")]),
        ("a: long text\nb: 1\nc: 1\nd: 1\n", [("set", "$.c", "new"), ("set", "$.a", "x")]),
    ],
)
@pytest.mark.parametrize("as_text", ["odd", "]: ["])
def test_another_parser_must_agree_on_the_new_text(misreading, text, changes, as_text):
    misreading(tree_reader, "read_with_tree_sitter", as_text)
    assert "new" in edited(text, *changes)  # ruamel.yaml stands in
    misreading(second_reading, "read_with_ruamel", as_text)
    with pytest.raises(Decline, match=DISAGREES):
        edited(text, *changes)


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("a: new\nb: 1\nc: new\n", ("set", "$.b", 2)),
        ("a:\n- new\n- b: 1\n  c: new\n", ("set", "$.a[1].b", 2)),
        ("a: [new]\n", ("append", "$.a", 2)),
        ("a:\n- new\nb: new\n", ("append", "$.a", 2)),
    ],
)
def test_it_reads_only_the_entries_that_changed(misreading, text, change):
    misreading(tree_reader, "read_with_tree_sitter", "odd")
    misreading(second_reading, "read_with_ruamel", "odd")
    assert "2" in edited(text, change)


def test_the_parser_that_gave_the_spans_is_not_its_own_witness(misreading):
    text = "a: {b:}\nc: 1\n"
    assert yaml.parse(text).parser == "tree-sitter"
    misreading(second_reading, "read_with_ruamel", "odd")
    assert "new" in edited(text, ("set", "$.c", "new"))
    misreading(second_reading, "read_with_libyaml", "odd")
    with pytest.raises(Decline, match=DISAGREES):
        edited(text, ("set", "$.c", "new"))


@pytest.mark.parametrize(
    ("text", "changes", "reason"),
    [
        ("a: 1\nb: 2\n", [("rename", "$.a", "b")], "has the key b already"),
        ("1: a\n2: b\n", [("rename", "$['1']", "2")], "has the key 2 already"),
        ("a: 1\na: 2\n", [("insert", "$", yaml.Fragment("a: 3"))], "has the key a already"),
        ("a: &x 1\nb: &x 2\nc: *x\n", [("delete", "$.b")], "needs an anchor"),
        ("a: &x 1\nb: [&x 2]\nc: *x\n", [("set", "$.b", 3)], "needs an anchor"),
        ("a: &x 1\n&x b: 2\nc: *x\n", [("delete", "$.b")], "needs an anchor"),
        ("a: &x 1\nb: 2\nc: *x\n", [("set", "$.b", yaml.Fragment("&x 3"))], "defines &x"),
        ("&x a: 1\nb: 2\n", [("set", "$.b", yaml.Fragment("[&x 3]"))], "defines &x"),
        ("a: 1\nb: 2\n", [("set", f"$.{key}", yaml.Fragment("&x 3")) for key in "ab"], "defines &x"),
        ("a: 1\n", [("set", "$.a", 2), ("set", "$.a", 3)], "gives it a different value"),
        ("a: 1\n", [("insert", "$", yaml.Fragment("text"))], "in block style"),
        ("a: [1]\n", [("set_text", "$.a", "x"), ("edit_text", "$.a", Edit(0, 0, "x"))], "not a scalar"),
        ("- ${{ if a }}: [1]\n- ${{ else }}: [2]\n", [("set", "$[0]", {"k": 1})], "part an"),
        ("- ${{ if a }}: [1]\n- x\n- y\n", [("set", "$[2]", {"${{ else }}": 1})], "part an"),
    ],
)
def test_data_that_is_not_sound_is_never_intended(text, changes, reason):
    with pytest.raises(Decline, match=reason):
        edited(text, *changes)


@pytest.mark.parametrize(
    ("text", "changes", "result"),
    [
        ("a: 1\na: 2\n", [("put", "$", "b", 3)], "a: 1\na: 2\nb: 3\n"),
        ("[k]: 1\n", [("put", "$", "b", 3)], "[k]: 1\nb: 3\n"),
        (
            "${{ if a }}: 1\n",
            [("insert", "$", yaml.Fragment("${{ if a }}: 2"))],
            "${{ if a }}: 1\n${{ if a }}: 2\n",
        ),
        ("a: &x 1\nb: *x\nc: 1\n", [("delete", "$.a"), ("delete", "$.b")], "c: 1\n"),
        ("a: &x 1\nb: *x\n", [("delete", "$.a"), ("set", "$.b", 2)], "b: 2\n"),
        ("a: &x 1\nb: *x\n", [("set", "$.a", yaml.Fragment("&x 2"))], "a: &x 2\nb: *x\n"),
        ("a: [&x 1]\nb: *x\n", [("set", "$.a", yaml.Fragment("[&x 2]"))], "a: [&x 2]\nb: *x\n"),
        ("a: &x 1\n---\nb: 1\n", [("set", "$.b", yaml.Fragment("&x 2"))], "a: &x 1\n---\nb: &x 2\n"),
        ("a: &x 1\n", [("set", "$.a", 2)], "a: &x 2\n"),
        ("[k]: 1\n[l]: 2\n&x m: 3\n", [("put", "$", "b", 4)], "[k]: 1\n[l]: 2\n&x m: 3\nb: 4\n"),
        ("{k: 1}: 1\n", [("put", "$", "b", 2)], "{k: 1}: 1\nb: 2\n"),
        ("a: &x !t v\n", [("set_text", "$.a", "w")], "a: &x !t w\n"),
        ("a: &x !t [v]\n", [("append", "$.a", "w")], "a: &x !t [v, w]\n"),
        ("--- a\n", [("set", "$", yaml.Fragment(""))], "--- \n"),
    ],
)
def test_what_is_sound_passes(text, changes, result):
    assert edited(text, *changes) == result


def line_by_line(text, path, value, *edits):
    """Whether these (old, new) edits pass for setting the value."""
    file = yaml.parse(text)
    intent = Intent(file)
    intent.replace(yaml.Path(path).find_in(file)[0].node, yaml.Fragment(value).node)
    spans = [Edit(text.index(old), text.index(old) + len(old), new) for old, new in edits]
    return second_reading.holds_line_by_line(file, spans, intent)


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("a: 1\n", "$.a"),
        ("b: 0\na: 1 # why", "$.a"),
        ("- a: 1\r\n  b: 0\r\n", "$[0].a"),
        ("a:\n- 1\n", "$.a[0]"),
    ],
)
def test_a_scalar_on_one_line_is_confirmed_by_that_line(text, path):
    assert line_by_line(text, path, "new", ("1", "new"))


@pytest.mark.parametrize(
    ("text", "value", "edits"),
    [
        ("a: 1\n", "2", [("1", "3")]),
        ("a: 1\n", "2", []),
        ("a: 1\nb: 5\n", "2", [("1", "2"), ("5", "6")]),
        ("a: 1\nb: 5\n", "2", [("1\nb: 5", "2")]),
        ("b:\n c: 0\na: 1\n", "2", [("a: 1", " a: 2")]),
        ("b: 0\na: 1 5\n", "2", [("1", "2")]),
        ("a: 1\n", "[2]", []),
        ("a: 1\n  # why\n", "''", [("1", "|")]),
        ("a: 1\n", "*x", [("1", "*x")]),
        ("a: 1\n", "&x 2", [("1", "&x 2")]),
        ("a: 1\n", "[2]", [("1", "[2]")]),
        ("a: 1\n  5\n", "2", [("1\n  5", "2")]),
        ("a: |\nb: 0\n", "2", [("|", "2")]),
        ("{a: 1,\n}", "2,", [("1,", "'2,'")]),
        ("a: 1\nb: &x 0\nc: *x\n", "2", [("1", "2")]),
        ("a: 1\nb: {c:}\n", "2", [("1", "2")]),
        ("a: 1\n  \t\nb: 0\n", "'2'", [("1", "'2'")]),
    ],
)
def test_any_other_edit_needs_the_whole_reading(text, value, edits):
    assert not line_by_line(text, "$.a", value, *edits)


@pytest.mark.parametrize(
    "reader", [(tree_reader, "read_with_tree_sitter"), (second_reading, "read_with_libyaml")]
)
def test_both_parsers_read_the_line(misreading, reader):
    misreading(*reader, "odd")
    assert not line_by_line("a: 1\n", "$.a", "new", ("1", "new"))


def test_a_recipe_is_held_to_the_second_reading(tree, misreading):
    misreading(tree_reader, "read_with_tree_sitter", "odd")
    misreading(second_reading, "read_with_ruamel", "odd")
    result = codemods.run(
        "yaml.set", {"path": "$.a", "value": "new"}, root=tree.write({"a.yml": "a: 1\n"}).root
    )
    assert not result.changed
    assert DISAGREES in result.declined[0].reason


@pytest.mark.parametrize(
    ("text", "arguments", "is_declined"),
    [
        ("a: &v 1\nb: [*v]\nc: &v 2\n", ("yaml.move", "-p", "path=$.b", "-p", "after=$.c"), True),
        ("a: &v 1\nb: [*v]\nd: 0\nc: &v 2\n", ("yaml.move", "-p", "path=$.b", "-p", "after=$.d"), False),
    ],
)
def test_an_alias_keeps_the_anchor_that_it_means(tree, text, arguments, is_declined):
    said = tree.write({"p.yml": text}).codemods("run", *arguments, "--write").stderr
    assert ("would mean another" in said, tree.read("p.yml") == text) == (is_declined, is_declined)
