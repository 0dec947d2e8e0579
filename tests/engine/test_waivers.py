import pytest

from codemods import Edit, Recipe, run
from codemods.model.waivers import waived_lines

STEPS = """\
jobs:
  a:
    pool: x
    steps:
    - name: one
      uses: old
      with:
        k: v

    - uses: old
  b:
    pool: x
"""


def with_comment(line, comment="# codemods: ignore[r]", *, above=False):
    lines = STEPS.split("\n")
    lines[line - 1] = f"{comment}\n{lines[line - 1]}" if above else f"{lines[line - 1]}  {comment}"
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("line", "above", "first", "last"),
    [
        (3, False, 3, 3),
        (2, False, 2, 10),
        (4, False, 4, 10),
        (5, False, 5, 8),
        (6, False, 5, 8),
        (8, False, 8, 8),
        (10, True, 10, 11),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_comment_covers_its_entry_or_its_step(line, above, first, last, newline):
    text = with_comment(line, above=above).replace("\n", newline)
    assert waived_lines(text, ["r"]) == set(range(first, last + 1))


@pytest.mark.parametrize(
    ("comment", "applies"),
    [
        ("# codemods: ignore[q, r] since it is needed", True),
        ("# v4.1  # codemods: ignore[r]", True),
        ("# codemods: ignore", True),
        ("# codemods: ignore[rr]", False),
        ("# codemods: ignored", False),
        ("codemods: ignore[r]", False),
    ],
)
def test_a_comment_applies_to_the_recipes_that_it_names(comment, applies):
    assert bool(waived_lines(with_comment(3, comment), ["r"])) == applies


@pytest.mark.parametrize("name", ["yaml.replace-text", "outer"])
def test_a_waived_place_is_neither_changed_nor_declined(tree, name):
    text = with_comment(5, f"# codemods: ignore[{name}]")
    recipe = "description: x\nsteps:\n- yaml.replace-text: {path: $..uses, old: old, new: new}\n"
    tree.write({"ci.yml": text, "outer.yml": recipe})
    assert tree.codemods("run", "outer.yml", "--write", "--strict").exit_code == 0
    assert tree.read("ci.yml") == text.replace("- uses: old", "- uses: new")


def test_a_change_that_needs_a_waived_line_is_declined(tree):
    class Both(Recipe):
        def visit(self, file):
            with file.change("Both") as change:
                file.edit(change, Edit(0, 1, "x"), Edit(2, 3, "y"))

    tree.write({"f": "a\nb  # codemods: ignore\n"})
    result = run(Both())
    assert not result.changed and "f:2, which a comment waives" in result.declined[0].reason


def test_a_mistyped_name_is_pointed_out(tree):
    done = tree.write({"ci.yml": "a: 1  # codemods: ignore[yaml.sett]\n"}).codemods(
        "run", "yaml.set", path="$.a", value=2
    )
    assert (
        "ci.yml:1: this comment waives yaml.sett, which is no recipe. Did you mean yaml.set?" in done.stderr
    )
