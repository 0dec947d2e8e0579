"""What `learn` says of the files for which its recipe may do too much or too little."""

import pytest

from .test_learner import steps


def notes(tree, before, after, other):
    tree.write({"a.yml": before, "b.yml": other}).commit()
    done = tree.write({"a.yml": after}).codemods("learn")
    assert done.exit_code == 0
    return [line.removeprefix("note: ") for line in done.stderr.splitlines() if line.startswith("note: ")]


SAID = {
    "a longer command": (
        "flags: >-\n  -a\n  -b\n",
        "flags: >-\n  -a\n  -b\n  -c\n",
        "flags: >-\n  -a\n  -x\n  -b\n",
        "b.yml:1: `-a -x -b` would stay: the step is only for `-a -b`",
    ),
    "the old word elsewhere, on its line before the edit": (
        "on: master\n",
        "on: main\nnew: 1\n",
        "\ufeffon: master\r\nif: refs/heads/master\r\nname: master\r\n",
        "b.yml:2: `master` would stay, though the examples no longer have it",
    ),
    "a renamed key in another case": (
        "inputs:\n  From: x\n",
        "inputs:\n  path: x\n",
        "inputs:\n  from: y\n",
        "b.yml:2: `from` would stay, though the examples rename it",
    ),
    "a new key that is taken": (
        "on: push\n",
        "on: push\nenv:\n  A: 1\n",
        "on: push\nenv:\n  B: 2\n",
        "b.yml:2: `env` would stay as it is, and not as the examples add it",
    ),
    "a setting that is taken": (
        steps("uses: o/a@v1"),
        steps("uses: o/a@v1\n  with:\n    cache: pip"),
        steps("uses: o/a@v1\n  with:\n    cache: pipenv"),
        "b.yml:4: `cache` would stay as it is, and not as the examples add it",
    ),
    "a file of the same kind, with few lines in common": (
        "name: A\non: push\n",
        "name: A\n# Why\non: push\n",
        "name: B\non: release\n",
        "b.yml: looks like the examples, but would not change: "
        "it does not have the lines that the examples change",
    ),
    "a renamed key as a value": (
        "jobs:\n  test: {run: make test}\n",
        "jobs:\n  unit: {run: make test}\n",
        "jobs:\n  test: {run: x}\n  ship: {needs: test}\n",
        "b.yml:3: `test` would stay, though the examples rename it",
    ),
    "a variable as a script reads it": (
        "run: make $(buildType)\n",
        "run: make $(kind)\n",
        "run: make $(buildType)\nsign: echo $BUILDTYPE\n",
        "b.yml:2: `BUILDTYPE` would stay, though the examples no longer have it",
    ),
    "a matrix value in an exclusion": (
        "node: [16, 18]\n",
        "node: [18]\n",
        "node: [16, 18]\nexclude:\n- node: 16\n- shard: 16\n",
        "b.yml:3: `16` would stay, though the examples no longer have it",
    ),
    "the name of an image": (
        "services: [docker:20.10-dind]\n",
        "services: [docker:27-dind]\n",
        "services: [docker:20.10-dind]\nimage:\n  name: docker:20.10-dind\n",
        "b.yml:3: `20.10-dind` would stay, though the examples no longer have it",
    ),
    "a deleted step that is still read": (
        steps("run: a", "uses: o/a@v1\n  id: got"),
        steps("run: a"),
        steps("run: a", "uses: o/a@v1\n  id: got", "if: steps.got.outputs.hit"),
        "b.yml:4: `id: got` would go, though `steps.got` is still read",
    ),
    "a key that is not empty": (
        "on:\n  push:\n",
        "on:\n  push:\n    branches: [main]\n",
        "on:\n  push:\n    tags: [v1]\n    paths: [a]\n    paths-ignore: [b]\n    types: [c]\n    x: y\n",
        "b.yml: looks like the examples, but would not change: $..on.push is not empty",
    ),
}

QUIET = {
    "a variable that the examples keep": (
        "run: make $(buildType)\n",
        "run: make $(buildType) --quiet\n",
        "run: make $(buildType)\nsign: echo $BUILDTYPE\n",
    ),
    "a setting of an action that the file does not use": (
        steps("uses: o/a@v1", "uses: o/b@v1"),
        steps("uses: o/a@v2", "uses: o/b@v1\n  with:\n    token: t"),
        steps("uses: o/a@v1"),
    ),
    "another kind of file": ("name: A\non: push\n", "name: A\non: push\nx: 1\n", "name: B\nnav: []\n"),
    "a file that is not YAML": ("name: A\non: push\n", "# Licence\nname: A\non: push\n", "name: [\n"),
    "an item that is commented out": (
        steps("run: a", "uses: o/a@v1"),
        steps("run: a") + "# - uses: o/a@v1\n",
        steps("run: a", "uses: o/a@v1\n  if: always()"),
    ),
    "an item whose only value changes": (
        steps("template: templates/build.yml\n  parameters: {a: b}"),
        steps("template: /shared/build.yml@tools\n  parameters: {a: b}"),
        steps("template: templates/build.yml"),
    ),
}


@pytest.mark.parametrize(("before", "after", "other", "said"), SAID.values(), ids=SAID)
def test_is_named(tree, before, after, other, said):
    assert notes(tree, before, after, other) == [said]


@pytest.mark.parametrize(("before", "after", "other"), QUIET.values(), ids=QUIET)
def test_is_not_named(tree, before, after, other):
    assert notes(tree, before, after, other) == []


def test_a_file_of_the_same_kind_in_another_folder_is_not_named(tree):
    tree.write({"other/c.yml": "name: C\non: release\n"})
    assert notes(tree, "name: A\non: push\n", "name: A\n# Why\non: push\n", "x: 1\n") == []


def test_other_settings_are_not_in_the_way_of_a_new_one(tree):
    setup = "uses: o/a@v1\n  with:\n    x: 1"
    before = steps(setup, "uses: o/cache@v1")
    tree.write(
        {"c.yml": before, "d.yml": steps(setup, "uses: o/cache@v1").replace("  with:\n    x: 1\n", "")}
    )
    said = notes(tree, before, steps(setup + "\n    cache: npm"), steps(setup))
    assert not any("`with` would stay" in each for each in said)
