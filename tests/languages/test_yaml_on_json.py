import json

import pytest

DATA = {"a": "x", "l": ["p"], "o": {}, "n": 1}
EDITS = [
    ("set", {"path": "$.b", "value": "{c: [d, 1], e: 'f'}"}, DATA | {"b": {"c": ["d", 1], "e": "f"}}),
    ("set", {"path": "$.n", "value": "text"}, DATA | {"n": "text"}),
    ("set", {"path": "$.a", "value": "k: true"}, DATA | {"a": {"k": True}}),
    ("set", {"path": "$.o.k", "value": "'\"v\"'"}, DATA | {"o": {"k": '"v"'}}),
    ("append", {"path": "$.l", "value": "q"}, DATA | {"l": ["p", "q"]}),
    ("delete", {"path": "$.n"}, {"a": "x", "l": ["p"], "o": {}}),
    ("rename-key", {"path": "$.n", "to": "m"}, {"a": "x", "l": ["p"], "o": {}, "m": 1}),
    ("merge", {"path": "$.o", "value": "{k: v}"}, DATA | {"o": {"k": "v"}}),
]


@pytest.mark.parametrize("indent", [2, 4, "\t", None])
@pytest.mark.parametrize(("recipe", "arguments", "wanted"), EDITS)
def test_the_result_is_json_in_the_style_of_the_file(tree, indent, recipe, arguments, wanted):
    tree.write({"a.json": json.dumps(DATA, indent=indent).replace("\n", "\r\n")})
    tree.codemods("run", f"yaml.{recipe}", "--files", "*.json", "--write", **arguments)
    assert tree.read("a.json") == json.dumps(wanted, indent=indent).replace("\n", "\r\n")


def test_what_json_cannot_hold_is_declined(tree):
    tree.write({"a.json": json.dumps(DATA, indent=2)})
    done = tree.codemods("run", "yaml.add-comment", "--files", "*.json", path="$.a", text="Why")
    assert not done.stdout
    assert "valid JSON" in done.stderr
