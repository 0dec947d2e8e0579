"""`retires`, `service` and `files` in a recipe that is written in YAML."""

import pytest

import codemods

STEP = "steps:\n- yaml.set: {path: $..pool, equals: old, value: new}\n"
PIPELINE = "pool: old # was old\nname: old-timer\nsteps:\n- script: use old\n"


def run(tree, keys, steps=STEP, **arguments):
    tree.write({".codemods/recipes/r.yml": f"description: Move.\n{keys}\n{steps}"})
    return codemods.run("r", arguments, root=tree.root, exclude=[".codemods"])


@pytest.mark.parametrize(
    ("keys", "left"),
    [
        ("retires: old", [(4, "old is still mentioned")]),
        ("retires: [old, old-timer]", [(2, "old-timer is still mentioned"), (4, "old is still mentioned")]),
        ("retires: {text: old, called: the old pool}", [(4, "the old pool is still mentioned")]),
        ("retires: {regex: 'old-\\w+', called: a timer}", [(2, "a timer is still mentioned")]),
        ("retires: {text: old, unless: use old}", []),
        ("parameters: {p: {default: old}}\nretires: <% p %>", [(4, "old is still mentioned")]),
        ("parameters: {p: {default: o.d}}\nretires: {regex: <% p %>, called: it}", []),
        ("parameters: {p: {optional: true}}\nretires: <% p %>", []),
    ],
)
def test_mentions_that_are_left_are_declined(tree, keys, left):
    result = run(tree.write({"a.yml": PIPELINE}), keys)
    assert result.changed == ["a.yml"]
    assert [(each.line, each.reason.partition(" under ")[0]) for each in result.declined] == left


def test_the_advice_is_passed_on(tree):
    result = run(tree.write({"a.yml": PIPELINE}), "retires: {text: old, advice: ask the team}")
    assert [each.advice for each in result.declined] == ["ask the team"]


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ("retires: {called: it}", "either text or regex"),
        ("retires: {text: a, regex: b}", "either text or regex"),
        ("retires: {regex: a+}", "is called"),
        ("retires: {regex: '(', called: it}", "not a regular expression"),
        ("retires: {txt: a}", "unknown key txt"),
        ("retires: <% p %>", "no parameter is named p"),
        ("when: {service: travis}", "unknown service travis"),
    ],
)
def test_a_fault_names_its_line(tree, keys, reason):
    with pytest.raises(codemods.CodemodsError, match=reason) as raised:
        run(tree, keys)
    assert raised.value.line == 2


@pytest.mark.parametrize(
    ("keys", "changed"),
    [
        ("when: {service: azure}", ["azure-pipelines.yml"]),
        ("when: {service: github}", [".github/workflows/ci.yml"]),
        ("unless: {service: azure}", [".github/workflows/ci.yml", "pod.yml"]),
    ],
)
def test_service(tree, keys, changed):
    files = {"azure-pipelines.yml": PIPELINE, "pod.yml": "apiVersion: v1\nkind: Pod\nspec:\n  pool: old\n"}
    tree.write({**files, ".github/workflows/ci.yml": "on: push\njobs:\n  a:\n    pool: old\n"})
    assert run(tree, keys).changed == changed


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ("requires: {service: github}", "is not a file of GitHub"),
        ("requires: {has: $.jobs}", "has nothing at $.jobs"),
        ("requires: {contains: jobs}", "does not contain"),
        ("requires: {matches: ^jobs}", "has no text that matches"),
        ("requires: {file: b.yml}", "needs b.yml, which does not exist"),
    ],
)
def test_what_is_required_and_lacking_is_declined(tree, keys, reason):
    result = run(tree.write({"a.yml": PIPELINE}), keys)
    assert not result.changed
    assert reason in result.declined[0].reason


def test_a_step_outside_the_files_of_its_recipe_is_not_silent(tree):
    result = run(tree.write({"a/a.yml": PIPELINE, "b/b.yml": PIPELINE}), "files: a/", STEP + "  files: b/\n")
    assert not result.changed
    assert "no file matches" in result.notes[0].message
