import itertools
import tomllib

import pytest

from codemods.languages.brackets import CommaList
from codemods.model.edits import splice
from tests.recipes.one_file import check_decline, check_edit, check_refusal

EDITS = {
    "a comment and the quotes stay": (
        "set path=$.a.v value=>=3.10",
        "[a]\nv = '1' # é\n",
        "[a]\nv = '>=3.10' # é\n",
    ),
    "a number stays a string": ("set path=$.v value=3.10", '"é" = 1\nv = "3.9"\n', '"é" = 1\nv = "3.10"\n'),
    "an item of several lines": (
        "append path=$.l 'value=[\n  2,\n]'",
        "l = [\n  [1],\n]\n",
        "l = [\n  [1],\n  [\n    2,\n  ],\n]\n",
    ),
    "a comment stays with its item": (
        "append path=$.l value=3",
        "l = [1,\n  2,  # b\n]\n",
        "l = [1,\n  2,  # b\n  3,\n]\n",
    ),
    "true is not 1": ("set path=$.v value=true", "v = 1\n", "v = true\n"),
    "text is quoted": ("set path=$.v 'value=a\"b\\c'", "v = 1\n", 'v = "a\\"b\\\\c"\n'),
    "a new key looks like its neighbours": (
        "set path=$.a.n value=2",
        "[a]\n  k=1\n\n# About b\n[b]\n",
        "[a]\n  k=1\n  n=2\n\n# About b\n[b]\n",
    ),
    "no final newline": ("set path=$.a.n value=2", "[a]\nk = 1", "[a]\nk = 1\nn = 2"),
    "a top key goes above the tables": ("set path=$.n value=2", "[a]\nk = 1\n", "n = 2\n\n[a]\nk = 1\n"),
    "beside dotted keys": (
        "set path=$.a.b.n value=2",
        "[a]\nb.k = 1\nz = 0\n",
        "[a]\nb.k = 1\nb.n = 2\nz = 0\n",
    ),
    "in an inline table": ("set path=$.a.n value=2", "a = { k = 1 }\n", "a = { k = 1, n = 2 }\n"),
    "in each table of an array": (
        "set path=$.a[*].n value=2",
        "[[a]]\n[[a]]\nk = 1\n",
        "[[a]]\nn = 2\n[[a]]\nk = 1\nn = 2\n",
    ),
    "a missing table is not made": ("set path=$.t.b.n value=2", "[t.a]\n", "[t.a]\n"),
    "a new table goes near its relatives": (
        "set path=$.t.b.n value=2 parents=true",
        "[t.a]\nk = 1\n\n[z]\n",
        "[t.a]\nk = 1\n\n[t.b]\nn = 2\n\n[z]\n",
    ),
    "an implied table gets a header": (
        "set path=$.t.n value=2",
        "[t.a]\nk = 1\n",
        "[t.a]\nk = 1\n\n[t]\nn = 2\n",
    ),
    "append on one line": ("append path=$.l value=b", "l = ['a']\n", "l = ['a', 'b']\n"),
    "append to nothing": ("append path=$.l value=b", "l = []\n", 'l = ["b"]\n'),
    "append after a comment": (
        "append path=$.l value=b",
        'l = [\n  "a"  # first\n]\n',
        'l = [\n  "a",  # first\n  "b"\n]\n',
    ),
    "append in order": (
        "append path=$.l value=a ordered=true",
        'l = [\n  # second\n  "b",\n]\n',
        'l = [\n  "a",\n  # second\n  "b",\n]\n',
    ),
    "a pair takes its comments": (
        "delete path=$.a.k",
        "[a]\n# j = 0\n# Why\nk = 1 # so\nz = 2\n",
        "[a]\n# j = 0\nz = 2\n",
    ),
    "text in a string is no comment": ("delete path=$.k", 's = """\n# x"""\nk = 1\n', 's = """\n# x"""\n'),
    "the last line": ("delete path=$.k", "j = 1\nk = 1", "j = 1"),
    "a table with its parts": (
        "delete path=$.t",
        "[a]\n\n# About t\n[t]\nk = 1\n\n[z]\n\n[t.u]\nk = 2\n",
        "[a]\n\n[z]\n",
    ),
    "the only part of an implied table": ("delete path=$.t.u", "a = 1\nt.u = 2\n", "a = 1\n"),
    "one table of an array": ("delete path=$.a[?@.k==1]", "[[a]]\nk = 1\n\n[[a]]\nk = 2\n", "[[a]]\nk = 2\n"),
    "items": ("delete path=$.l[?@>1]", "l = [2, 1, 3, 4]\n", "l = [1]\n"),
    "an item with its comment": (
        "delete path=$.l[?@==2]",
        "l = [\n  1,  # one\n  # Two\n  2\n]\n",
        "l = [\n  1  # one\n]\n",
    ),
    "an only item": ("delete path=$.l[*]", "l = [\n  1,\n]\n", "l = []\n"),
}


@pytest.mark.parametrize("name", EDITS)
def test_edit(tree, name):
    command, before, after = EDITS[name]
    check_edit(tree, "a.toml", f"toml.{command}", before, after)


@pytest.mark.parametrize(
    ("command", "text", "reason"),
    [
        ("set path=$.a value=1", "[a]\nk = 1\n", "a table with a header"),
        ("set path=$.a.b.c value=1 parents=true", "a = 1\n", "a is not a table"),
        ("append path=$.a value=1", "a = 1\n", "not an array"),
        ("append path=$.a value={k=2}", "[[a]]\nk = 1\n", "written as [[a]]"),
        ("delete path=$", "a = 1\n", "whole document"),
    ],
)
def test_decline(tree, command, text, reason):
    check_decline(tree, "a.toml", f"toml.{command}", text, reason)


def test_bad_input_is_named(tree):
    check_refusal(tree, "a.toml", "toml.delete path=$.a", "a = 1\nb =\n", "a.toml:2: not valid TOML")
    check_refusal(tree, "a.toml", "toml.set path=$.a value=[b]", "a = 1\n", "needs quotes")
    check_refusal(tree, "a.toml", "toml.delete path=$.a.b-c", "a = 1\n", "as ['b-c']")


def test_the_second_reading_catches_a_wrong_splice(tree, monkeypatch):
    monkeypatch.setattr(CommaList, "edits", lambda *_: [])
    check_decline(tree, "a.toml", "toml.append path=$.l value=2", "l = [1]\n", "change the data")


@pytest.mark.parametrize(
    "source",
    [
        "[0, 1, 2]",
        "[ 0,1,2, ]",
        "[\n 0, 1, # a\n 2,\n]",
        "[0, # a\n 1, # b\n 2 # c\n]",
        "[\n 0,\n 1, # a\n 2\n]",
    ],
)
def test_any_items_can_come_and_go(source):
    spans = [(source.index(digit), source.index(digit) + 1) for digit in "012"]
    subsets = [subset for size in range(4) for subset in itertools.combinations(range(3), size)]
    for removed, position in itertools.product(subsets, [None, 0, 1, 2, 3]):
        added = [] if position is None else [(position, "9")]
        result = splice(source, CommaList(source, (1, len(source) - 1), spans).edits(removed, added))
        wanted = [0, 1, 2] if position is None else [*range(position), 9, *range(position, 3)]
        assert tomllib.loads(f"l = {result}")["l"] == [each for each in wanted if each not in removed]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("set path=$.v was=1 value=3", "v is 2, and not 1"),
        ("set path=$.v was= value=3", "v is 2, and not missing"),
        ("delete path=$.v was=1", "v is 2, and not 1"),
    ],
)
def test_a_value_that_is_not_as_it_was_is_declined(tree, command, reason):
    check_decline(tree, "a.toml", f"toml.{command}", "v = 2\n", reason)
