"""Which comments go with a deleted entry. A line that starts with ~ goes."""

import re
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("$.s[?@ == 'b']", "s:\n- a\n# - old: 1\n#   n: 2\n~# why\n~- b\n- c\n"),
        ("$.s[?@ != 'c']", "s:\n~- a\n# - old\n~- b\n- c\n"),
        ("$.b", "a: 1\n# off for now\n# old: 1\n~b: 2\n"),
        ("$.b", "a: 1\n# END generated\n~b: 2\n"),
        ("$.b", "a: 1\n# ^ pinned\n~b: 2\n"),
        ("$.b", "a: 1\n\n# Proxy\n~b: 2\nc: 3\n"),
        ("$['b','c']", "a: 1\n\n~# Proxy\n~b: 2\n~c: 3\n"),
        ("$.b", "a: 1\n\n~# only for the large pool\n~b: 2\nc: 3\n"),
        ("$.b", "a: 1\n\n~# Too slow.\n~b: 2\nc: 3\n"),
        ("$.b", "a: 1\n\n~# b is slow\n~b: 2\nc: 3\n"),
        ("$.b", "a: 1\n\n~# Proxy\n~b: 2\n\nc: 3\n"),
        ("$.b", "a: 1\n\n~# Proxy\n~b:\n~  d: 2\nc: 3\n"),
        ("$.b", "a: 1\n~# Proxy\n~b: 2\nc: 3\n"),
        ("$.b", "a: 1\n~# renovate: datasource=docker\n~b: 2\n"),
        ("$.b", "a: 1\n\n~# renovate: datasource=pypi depName=x\n~b: 2\nc: 3\n"),
        ("$.b", "a: 1\n\n~# yamllint disable-line\n~b: 2\nc: 3\n"),
        ("$.s[?@ == 'b']", "s: [\n  a,\n  # old,  # slow\n~  # why, in short\n~  b,\n  c\n]\n"),
        ("$.s[?@ == 'b']", "s: [\n  # {n: 1, m: 2},\n~  b,\n  c\n]\n"),
        ("$.s[?@ == 'b']", "s: [\n  a,\n~  # slow\n~  b,\n  c\n]\n"),
        ("$.s.b", "s: {\n  a: 1,\n  # old: 1,\n~  b: 2,\n  c: 3\n}\n"),
        ("$.b", "a: 1\n~# TODO: remove\n~b: 2\n"),
        ("$.b", "a: 1\n~# Docs: https://example.com\n~b: 2\n"),
        ("$.b", "a: 1\n~# b: 1\n~b: 2\n"),
        ("$.s[?@ == 'b']", "s:\n- a\n~# It does:\n~# - one thing\n~- b\n"),
    ],
)
def test_delete(one_file, path, text):
    one_file.edits("yaml.delete", {"path": path}, text.replace("~", ""), re.sub(r"~.*\n", "", text))


def test_a_list_that_is_emptied_keeps_its_commented_item(one_file):
    one_file.edits("yaml.delete", {"path": "$.s[*]"}, "s:\n# - old\n- b\n", "s: []\n# - old\n")


def test_a_heading_keeps_its_blank_line(one_file):
    arguments = {"path": "$.b", "spacing": "above"}
    one_file.edits("yaml.delete", arguments, "a: 1\n\n# Proxy\nb: 2\nc: 3\n", "a: 1\n\n# Proxy\nc: 3\n")


def test_an_emptied_step_leaves_a_commented_one(one_file):
    before, after = "steps:\n- run: a\n# - run: old\n- run: b\n", "steps:\n- run: a\n# - run: old\n"
    one_file.edits("yaml.remove-lines", {"path": "$..run", "matching": "b"}, before, after)


WORKFLOW = """\
on:
  push:
    branches:
    - main
    # - next
    - master
jobs:
  test:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        node:
        - 22
        # - 21
        - 20
    steps:
    - run: npm test
    # - run: lint
    - run: codecov
"""


@pytest.mark.parametrize(
    ("recipe", "arguments", "line"),
    [
        ("ci.rename-branch", {"old": "master", "new": "main"}, "- master"),
        ("github.remove-matrix-value", {"key": "node", "value": "20"}, "- 20"),
        ("shell.remove-command", {"name": "codecov"}, "- run: codecov"),
    ],
)
def test_other_recipes_leave_a_commented_neighbour(one_file, recipe, arguments, line):
    after = re.sub(rf" *{line}\n", "", WORKFLOW)
    one_file.edits(recipe, arguments, WORKFLOW, after, ".github/workflows/ci.yml")


@pytest.mark.parametrize("heading", ["Keep this list sorted.", "keep-sorted start", "BEGIN tools"])
def test_sort_leaves_a_comment_about_the_list_at_its_top(one_file, heading):
    top = f"s:\n  # {heading}\n"
    one_file.edits(
        "yaml.sort", {"path": "$.s"}, f"{top}  # why\n  - b\n  - a\n", f"{top}  - a\n  # why\n  - b\n"
    )


def test_ninja_leaves_a_commented_parameter(tree, one_file):
    example = Path(__file__).parents[3] / "snapshots/rocm.ninja/example/input"
    tree.write({each.relative_to(example).as_posix(): each.read_text() for each in example.rglob("*.yml")})
    name = ".azuredevops/components/solver.yml"
    text = re.sub(r"( *)multithreadFlag", r"\1# useAmdclang: false\n\g<0>", tree.read(name))
    _, got = one_file.run("rocm.ninja", {}, text, name)
    assert "multithreadFlag" not in got
    assert "# useAmdclang: false" in got
