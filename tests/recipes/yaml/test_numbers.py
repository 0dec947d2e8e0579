import pytest


@pytest.mark.parametrize(
    ("test", "items", "left"),
    [
        ("@.a < @.b", "{a: 9, b: 10}, {a: 10, b: 9}", "{a: 10, b: 9}"),
        ("@ < '10'", "9, 11, x", "11, x"),
        ("@ < 'b'", "a, c", "c"),
        ("@ == 3.1", "3.1, 3.10", "3.10"),
        ("@ == 3.10", "3.1, 3.10", "3.1"),
        ("@ != 10", "10, 010", "10"),
        ("@ == 1", "1.0, 2", "2"),
    ],
)
def test_comparing(one_file, test, items, left):
    one_file.edits("yaml.delete", {"path": f"$[?{test}]"}, f"[{items}]\n", f"[{left}]\n")


@pytest.mark.parametrize(
    ("recipe", "arguments", "before", "after"),
    [
        ("copy", {"path": "$.v[0]", "replace": {"3.9": "3.10"}}, "[3.9]", "[3.9, '3.10']"),
        ("copy", {"path": "$.v[0]", "replace": {"3.9": "3.11"}}, "[3.9]", "[3.9, 3.11]"),
        ("replace-text", {"old": "9", "new": "09"}, "9", "'09'"),
        ("append", {"value": "3.11"}, '["3.9"]', '["3.9", "3.11"]'),
        ("append", {"value": "3.11"}, "[3.9, '3.10']", "[3.9, '3.10', 3.11]"),
        ("append", {"value": "3.20"}, "[3.9, '3.10']", "[3.9, '3.10', '3.20']"),
        ("append", {"value": "word"}, "['a']", "['a', word]"),
        ("insert", {"value": "3.10", "where": "first"}, "['3.9']", "['3.10', '3.9']"),
        ("merge", {"value": "[3.10]"}, "['3.9']", "['3.9', '3.10']"),
        ("set", {"value": "3.10"}, "'3.9'", "'3.10'"),
        ("set", {"value": "5"}, "'5'", "5"),
    ],
)
def test_text_that_would_be_retyped_is_quoted(one_file, recipe, arguments, before, after):
    one_file.edits(f"yaml.{recipe}", {"path": "$.v", **arguments}, f"v: {before}\n", f"v: {after}\n")


@pytest.mark.parametrize(
    ("recipe", "before", "notes"),
    [
        ("set", "v: 3.9", 1),
        ("set", "w: 1", 1),
        ("append", "v: [3.9]", 1),
        ("set", "v: 3.10", 0),
        ("set", "v: '3.9'", 0),
    ],
)
def test_a_value_that_the_user_wrote_plain_gets_a_note(one_file, recipe, before, notes):
    result, _ = one_file.run(f"yaml.{recipe}", {"path": "$.v", "value": "3.10"}, before)
    assert sum("3.10 has no quotes" in note.message for note in result.notes) == notes
