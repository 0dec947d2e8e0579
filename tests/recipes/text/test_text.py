import pytest

TABLE = "| a | b |\n|---|---|\n| 1 | 2 |\n"
ROW = {"header": "a", "cells": ["3", "4"]}


@pytest.mark.parametrize(
    ("recipe", "arguments", "name", "text", "reason"),
    [
        ("replace", {"old": "b", "new": "b: c"}, "a.yml", "a: b\n", "not be valid YAML"),
        ("remove-line", {"matching": "b"}, "a.json", '[\n"a",\n"b"\n]\n', "not be valid JSON"),
        ("insert-line", {"line": "a = 2"}, "a.toml", "a = 1\n", "not be valid TOML"),
        ("replace", {"old": "two words", "new": "x"}, "a.md", "The two\nwords.\n", "still mentioned"),
        ("replace", {"old": "a\nb", "new": "x"}, "a.txt", "a\r\nb\r\n", "still mentioned"),
        ("add-table-row", {**ROW, "cells": ["3"]}, "a.md", TABLE, "has 2 columns"),
        ("copy-file", {"source": "none", "to": "b"}, "a.md", "", "does not exist"),
    ],
)
def test_declines(one_file, recipe, arguments, name, text, reason):
    one_file.declines(f"text.{recipe}", arguments, text, reason, name)


@pytest.mark.parametrize(
    ("recipe", "arguments", "name", "before", "after"),
    [
        ("replace", {"old": "b", "new": "c"}, "a.yml", "a: {{ b }}\n", "a: {{ c }}\n"),
        ("replace", {"old": "a", "new": "a\nb"}, "a.txt", "a\n", "a\nb\n"),
        ("replace", {"old": "a", "new": "b", "lines": "1"}, "a.txt", "a1\na2\n", "b1\na2\n"),
        ("add-table-row", ROW, "a.md", f"````\n```\n{TABLE}````\n", f"````\n```\n{TABLE}````\n"),
        ("add-table-row", ROW, "a.md", f"<!--\n{TABLE}-->\n", f"<!--\n{TABLE}-->\n"),
        ("add-table-row", ROW, "a.md", f"```\n~~~\n```\n{TABLE}", f"```\n~~~\n```\n{TABLE}| 3 | 4 |\n"),
        ("add-table-row", {**ROW, "header": "b"}, "a.md", "||b|\n|-|-|\n", "||b|\n|-|-|\n| 3 | 4 |\n"),
    ],
)
def test_edits(one_file, recipe, arguments, name, before, after):
    one_file.edits(f"text.{recipe}", arguments, before, after, name)


def test_a_header_in_bold_is_found(one_file):
    table = TABLE.replace("a", "**a**")
    one_file.edits("text.add-table-row", ROW, table, table + "| 3 | 4 |\n", "a.md")


@pytest.mark.parametrize(("text", "notes"), [("one\n", 0), ("two\n", 1)])
def test_copy_file_tells_of_another_file_in_its_way(tree, one_file, text, notes):
    tree.write({"a.txt": "one\n"})
    result, got = one_file.run("text.copy-file", {"source": "a.txt", "to": "b.txt"}, text, "b.txt")
    assert (got, len(result.notes)) == (text, notes)


@pytest.mark.parametrize("below", ["## A | B", "- a | b", "1. a | b", "> a | b", "<!-- a | b -->"])
def test_another_block_ends_a_table(one_file, below):
    one_file.edits("text.add-table-row", ROW, f"{TABLE}{below}\n", f"{TABLE}| 3 | 4 |\n{below}\n", "a.md")


@pytest.mark.parametrize(
    ("before", "row"),
    [
        ("> | a | b |\n> |---|---|\n> | 1 | 2 |\n", "> | 3 | 4 |\n"),
        ("a | b\n--|--\n- | 2\n", "3 | 4\n"),
        (TABLE.replace("a", "[a](u)"), "| 3 | 4 |\n"),
        (TABLE.replace("1", "_3"), "| 3 | 4 |\n"),
        (TABLE.replace("1", "[3](u)"), ""),
        (TABLE.replace("1", "**3**"), ""),
    ],
)
def test_tables_with_markup(one_file, before, row):
    one_file.edits("text.add-table-row", ROW, before, before + row, "a.md")


def test_a_copy_needs_a_name(tree):
    done = tree.write({"a.txt": "a\n"}).codemods("run", "text.copy-file", source="a.txt", to="new/")
    assert done.exit_code == 2
    assert "with its name" in " ".join(done.output.split())


@pytest.mark.parametrize(
    ("recipe", "arguments", "is_noted"),
    [
        ("insert-line", {"line": "ENV A=1", "after": "^RUN"}, True),
        ("insert-line", {"line": "ENV A=1", "before": "two"}, True),
        ("insert-line", {"line": "ENV A=1", "before": "^RUN"}, False),
        ("insert-line", {"line": "  new \\", "after": "^RUN"}, False),
        ("remove-line", {"matching": "two"}, True),
        ("remove-line", {"matching": "^RUN"}, True),
        ("remove-line", {"matching": "one"}, False),
        ("remove-line", {"matching": "RUN|one|two"}, False),
    ],
)
def test_cutting_a_continued_command_is_noted(tree, recipe, arguments, is_noted):
    tree.write({"Dockerfile": "RUN get \\\r\n  one \\\r\n  two\r\nCMD x\r\n"})
    done = tree.codemods("run", f"text.{recipe}", **arguments)
    assert ("backslash" in done.stderr) == is_noted


@pytest.mark.parametrize(
    ("text", "notes"),
    [
        ("a: |\n  x", 1),
        ("a: >  # why\n  x", 1),
        ("a: 1\n---\n- |+\n  x", 1),
        ("a: |-\n  x", 0),
        ("a: |\n  x\n\n", 0),
        ("a: |\n  x\nb: 1", 0),
        ("a: |+\n  x\n# end\n\n", 0),
        ("a: |\n  x\n{{ end }}", 0),
        ("\n\n", 0),
    ],
)
def test_end_with_newline_notes_a_value_that_gains_the_break(one_file, text, notes):
    result, got = one_file.run("text.end-with-newline", {}, text)
    assert (got, len(result.notes)) == (text.rstrip("\n") + "\n", notes)


def test_end_with_newline_leaves_an_empty_file(one_file):
    one_file.edits("text.end-with-newline", {}, "", "", "__init__.py")
