"""Each case is an example and a second file, with what the learned recipe must make of that."""

import pytest

from codemods.learning.example import Example, Lesson
from codemods.learning.learner import learn
from codemods.learning.notes import shortfalls
from codemods.learning.trying import applied


def taught(examples, others):
    """Also checks that the recipe reproduces the examples, and that a second run changes nothing."""
    learned = learn(Lesson(tuple(Example(*each) for each in examples), "0" * 12), others)
    assert list(shortfalls.unexpressed(learned)) == []
    results = applied(learned.plan, others)
    assert applied(learned.plan, results) == results
    return learned, results


def steps(*lines):
    return "steps:\n" + "".join(f"- {line}\n" for line in lines)


CASES = {
    "a value": (
        "yaml.set",
        "pool: small\n",
        "pool: large\n",
        "a: 1\npool: small  # x\n",
        "a: 1\npool: large  # x\n",
    ),
    "a version with its comment": (
        "yaml.rewrite",
        steps("uses: o/a@111 # v1"),
        steps("uses: o/a@222 # v2"),
        steps("uses: o/b@111 # v1", "uses: o/a@111 # v1"),
        steps("uses: o/b@111 # v1", "uses: o/a@222 # v2"),
    ),
    "a word of a script": (
        "yaml.replace-text",
        steps("run: pip install --index cu121 torch"),
        steps("run: pip install --index cu124 torch"),
        steps("run: get cu121 cu1210"),
        steps("run: get cu124 cu1210"),
    ),
    "a step, by its neighbour and not by its index": (
        "yaml.insert",
        steps("checkout: self", "script: one"),
        steps("checkout: self", "task: Cache@2", "script: one"),
        "steps:\n  - bash: a\n  - checkout: self\n  - script: two\n",
        "steps:\n  - bash: a\n  - checkout: self\n  - task: Cache@2\n  - script: two\n",
    ),
    "an item in order": (
        "yaml.append",
        "apt: [cmake, git, wget]\n",
        "apt: [cmake, git, ninja, wget]\n",
        "apt: [bison, make, zip]\n",
        "apt: [bison, make, ninja, zip]\n",
    ),
    "a setting, whether or not there are others": (
        "yaml.merge",
        steps("uses: o/a@v1"),
        steps("uses: o/a@v1\n  with:\n    safe: true"),
        steps("uses: o/a@v2\n  with:\n    depth: 0"),
        steps("uses: o/a@v2\n  with:\n    depth: 0\n    safe: true"),
    ),
    "a section between blank lines": (
        "yaml.insert",
        "on: push\n\njobs: {}\n",
        "on: push\n\nenv:\n  A: b\n\njobs: {}\n",
        "on: pull\n\njobs: {a: b}\n",
        "on: pull\n\nenv:\n  A: b\n\njobs: {a: b}\n",
    ),
    "the file's own name": (
        "yaml.insert",
        "on: push\n",
        "on: push\nfolder: src/example\n",
        "on: pull\n",
        "on: pull\nfolder: src/other\n",
    ),
    "a deletion": (
        "yaml.rewrite",
        steps("a: 1", "task: Old@1"),
        steps("a: 1"),
        steps("task: Old@1", "b: 2"),
        steps("b: 2"),
    ),
    "a new key": ("yaml.rename-key", "a: 1\nold: x\n", "a: 1\nnew: x\n", "old: y\n", "new: y\n"),
    "a move": (
        "yaml.move",
        steps("task: M@1", "a: 1", "b: 1", "task: T@1"),
        steps("a: 1", "b: 1", "task: M@1", "task: T@1"),
        steps("task: M@1", "c: 1", "task: T@1", "d: 1"),
        steps("c: 1", "task: M@1", "task: T@1", "d: 1"),
    ),
    "a line of a script": (
        "yaml.add-lines",
        "run: |\n  one\n  make\n  two\n",
        "run: |\n  one\n  make\n  make test\n  two\n",
        "run: |\n  three\n  make\n  four\n",
        "run: |\n  three\n  make\n  make test\n  four\n",
    ),
    "a line less": (
        "yaml.remove-lines",
        "run: |\n  a\n  ls -l\n  b\n",
        "run: |\n  a\n  b\n",
        "run: |\n  ls -l\n  c\n",
        "run: |\n  c\n",
    ),
    "commenting out": (
        "yaml.comment-out",
        steps("a: 1", "task: X@1"),
        "steps:\n- a: 1\n# - task: X@1\n",
        steps("task: X@1\n  b: 2", "c: 3"),
        "steps:\n# - task: X@1\n#   b: 2\n- c: 3\n",
    ),
    "uncommenting": (
        "yaml.uncomment",
        "m:\n  a: 1\n  # b: 2\n",
        "m:\n  a: 1\n  b: 2\n",
        "m:\n  # b: 2\n  c: 3\n",
        "m:\n  b: 2\n  c: 3\n",
    ),
    "wrapping": (
        "yaml.wrap",
        steps("a: 1", "task: X@1"),
        steps("a: 1", "${{ if x }}:\n  - task: X@1"),
        steps("task: X@2"),
        steps("${{ if x }}:\n  - task: X@2"),
    ),
    "unwrapping": (
        "yaml.unwrap",
        steps("a: 1", "${{ if x }}:\n  - task: X@1"),
        steps("a: 1", "task: X@1"),
        steps("${{ if x }}:\n  - task: Y@1"),
        steps("task: Y@1"),
    ),
    "a comment": (
        "yaml.restyle",
        "a:\n  b: 1\n",
        "a:\n  # why\n  b: 1\n",
        "c:\n    b: 1\n",
        "c:\n    # why\n    b: 1\n",
    ),
    "a licence": ("text.insert-line", "a: 1\n", "# MIT\na: 1\n", "b: 2\n", "# MIT\nb: 2\n"),
    "trailing spaces": ("text.replace", "a: 1 \n", "a: 1\n", "b: 2  \n", "b: 2\n"),
    "the last line break": ("text.end-with-newline", "a: 1", "a: 1\n", "b: 2", "b: 2\n"),
    "text that looks like a parameter": (
        "yaml.set",
        "a: b\n",
        "a: <% c %>\n",
        "a: b\nd: e\n",
        "a: <% c %>\nd: e\n",
    ),
    "quotes and accents in a name": (
        "yaml.rewrite",
        steps("a: 1", 'name: it\'s "é"'),
        steps("a: 1"),
        steps('name: it\'s "é"', "name: x"),
        steps("name: x"),
    ),
}


@pytest.mark.parametrize(("recipe", "before", "after", "other", "expected"), CASES.values(), ids=CASES)
def test_one_plain_step(recipe, before, after, other, expected):
    learned, results = taught([("example.yml", before, after)], {"other.yml": other})
    assert [step.recipe for step in learned.steps] == [recipe]
    assert results["other.yml"] == expected


NEAR_MISSES = {
    "another value": ("pool: small\n", "pool: large\n", "pool: tiny\n"),
    "another action": (steps("uses: o/a@v1"), steps("uses: o/a@v2"), steps("uses: o/b@v1")),
    "an expression for a version": ("python: 3.9\n", "python: 3.12\n", "python: ${{ matrix.python }}\n"),
    "another list": ("on: [push]\n", "on:\n  push:\n    branches: [main]\n", "on: [push, schedule]\n"),
    "a list for a mapping": ("vars:\n  a: 1\n", "vars:\n  new: 2\n  a: 1\n", "vars:\n- name: b\n"),
    "the edit is there": (steps("a: 1"), steps("a: 1", "b: 2"), steps("b: 2", "a: 1")),
    "a comment that would be a part of a script": ("a: 1\nb: 1\n", "a: 1\n# why\nb: 1\n", "run: |\n  b: 1\n"),
    "tidying, in a file without the edit": ("a: 1 \npool: small", "a: 1\npool: large\n", "b: 2 \nc: 3"),
    "an addition, in a file without the rest of the edit": (
        "on: push\n" + steps("a: 1", "task: Old@1"),
        "on: push\nenv: new\n" + steps("a: 1"),
        "on: push\n",
    ),
}


@pytest.mark.parametrize(("before", "after", "other"), NEAR_MISSES.values(), ids=NEAR_MISSES)
def test_near_misses_stay(before, after, other):
    _, results = taught([("example.yml", before, after)], {"other.yml": other, "twin.yml": before})
    assert results == {"other.yml": other, "twin.yml": after}


def test_line_endings_and_the_bom_are_kept():
    example = "example.yml", "\ufeffa: 1\r\n", "\ufeffa: 1\r\nb: 2\r\n"
    _, results = taught([example], {"other.yml": "a: 3\n"})
    assert results["other.yml"] == "a: 3\nb: 2\n"


def jobs(name, *, cached):
    cache = "  - task: Cache@2\n" if cached else ""
    return (
        f"jobs:\n- job: {name}\n  steps:\n  - checkout: self\n{cache}"
        f"- job: {name}_test\n  dependsOn: {name}\n  steps:\n  - checkout: self\n"
    )


def test_a_place_that_the_example_left_alone_gives_a_condition():
    others = {f"{name}.yml": jobs(name, cached=False) for name in "bcdefgh"}
    _, results = taught([("a.yml", jobs("a", cached=False), jobs("a", cached=True))], others)
    assert results == {f"{name}.yml": jobs(name, cached=True) for name in "bcdefgh"}


def test_new_text_goes_only_where_its_variable_is_defined():
    start, call = "matrix:\n  GPU: a\n", steps("template: t/x.yml")
    edited = call + "  parameters:\n    gpu: $(GPU)\n"
    others = {"b.yml": start + call, "c.yml": start + call, "d.yml": call}
    _, results = taught([("a.yml", start + call, start + edited)], others)
    assert results == {"b.yml": start + edited, "c.yml": start + edited, "d.yml": call}


def test_two_old_versions_stand_for_any():
    examples = [(f"{n}.yml", steps(f"uses: o/a@v{n}"), steps("uses: o/a@v4")) for n in (1, 2)]
    learned, results = taught(examples, {"other.yml": steps("uses: o/a@v3", "uses: o/b@v3")})
    assert (len(learned.steps), results["other.yml"]) == (1, steps("uses: o/a@v4", "uses: o/b@v3"))


def test_a_folder_can_tell_examples_apart():
    examples = [("ci/a.yml", "x: old\n", "x: new\n"), ("docs/a.yml", "x: old\n", "x: old\n")]
    _, results = taught(examples, {"ci/b.yml": "x: old\n", "docs/b.yml": "x: old\n"})
    assert results == {"ci/b.yml": "x: new\n", "docs/b.yml": "x: old\n"}


def test_an_old_step_goes_only_where_the_new_one_came():
    old, new = steps("a: 1", "task: Old@1"), steps("a: 1", "script: new")
    examples = [("a.yml", old, new), ("b.yml", old, steps("a: 1"))]
    _, results = taught(examples, {"other.yml": old})
    assert results["other.yml"] in (old, new)


def test_a_chain_of_values_is_never_run_twice():
    lesson = Lesson((Example("a.yml", "a: one\nb: two\n", "a: two\nb: three\n"),), "0" * 12)
    learned = learn(lesson, {})
    assert list(shortfalls.unexpressed(learned)) == []
