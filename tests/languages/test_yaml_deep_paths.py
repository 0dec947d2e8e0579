"""Searching only what leads to a key gives what searching it all gives."""

import pytest

import codemods

TEXTS = {
    "plain": "jobs:\n- work:\n    clean: all\n  pool: a\n",
    "no such key yet": "jobs:\n- work:\n    keep: 1\n  pool: a\n",
    "empty": "jobs:\n- work:\n- pool: a\n",
    "the word again inside": "work:\n  a: work\n  b: 1\n  clean: all\n",
    "a flush list": "work:\n- a: 1\n- clean: all\n",
    "in a script": "run: |\n  work:\n  clean: all\n",
    "in a comment": "# work\nz: 1 # clean\n",
    "in brackets": "a: {\n  work: {clean: all},\n  b: 1,\n  c: 1 }\n",
    "under a key that is repeated": "a:\n  work: {clean: all}\nb: 1\nc: 1\na: 1\n",
    "repeated": "work: {clean: all}\nwork: {clean: all}\n",
    "under a condition": "${{ if a }}:\n  work: {clean: all}\n${{ else }}:\n  b: 1\n",
    "escaped": '"wor\\x6b": {clean: all}\n',
    "an alias": "a: &a\n  work: {clean: all}\nb: 1\nc: *a\n",
    "two documents": "work: {clean: all}\n---\nwork: {clean: all}\nb: 1\n",
    "in a quoted text": 'a: "x\n  work:\n    clean: all\n  y"\nwork: {clean: all}\n',
    "in a script and outside": "- run: |\n    work:\n      clean: all\n  work:\n    clean: all\n",
    "in single quotes": "a: 'x\n  work:\n    clean: all\n  y'\n",
    "in a block with its head on its own line": "a:\n    |\n  work:\n    clean: all\n",
    "in a block below a comment": "a: | # c\n  # d >\n  work:\n    clean: all\n",
    "in a block that is an item": "- >-\n  work:\n    clean: all\n",
    "in brackets, last": "a: {\n  work: {clean: all}\n  }\n",
    "beside a block": "- run: |\n    x\n  work:\n    clean: all\n",
    "quoted": "a:\n  'work': {clean: all}\nwork: {clean: all}\n",
    "a key with no value in brackets": "a: {work}\nwork: {clean: all}\n",
    "an explicit key": "? work\n: {clean: all}\nb:\n  work: {clean: all}\n",
    "nested": "work:\n  clean: all\n  work:\n    clean: all\nb: 1\n",
    "repeated in a list's item": "- work: {clean: all}\n  b: 1\n  work: {clean: all}\n",
    "under a merge key": "a:\n  <<:\n    work: {clean: all}\n",
    "a value that goes on further left": 'a:\n  work:\n    clean: "x\n  y"\n',
    "a block that keeps its lines": "a:\n    work:\n        clean: |+\n            x\n\n# c\nb: 1\n",
    "no final newline": "a:\n  work:\n    clean: all",
    "an alias with no anchor": "work: {clean: all}\nb: *a\n",
    "a glued comment": "work: {clean: all}\nb: 'a'#c\n",
    "a template": "work: {clean: all}\nb: {{ a }}\n",
    "a block with its head under the key": "a:\n  work:\n  |\n    text\n",
    "in an explicit key that opens the file": "?\n  work:\n    clean: all\n: 1\n",
    "in brackets, among scalars": "a: [\n  work: {clean: all}\n  ]\n",
    "a tab on the blank line below": "work:\n  clean: all\n    \t\nb: 1\n",
    "broken later": "work: {clean: all}\nb: 1\nc: 1\nd: [\n",
}


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("value", ["none", "'none'", "a:\n  b: [1]\n"])
def test_an_edit_is_the_same(tree, text, ending, value):
    tree.write({"a.yml": text.replace("\n", ending)})

    def outcome(path):
        result = codemods.run("yaml.set", {"path": path, "value": value}, root=tree.root)
        return result.diff(), result.declined, result.failed

    # Two selectors switch the short cut off.
    assert outcome("$..work.clean") == outcome("$..['work', 'work'].clean")
