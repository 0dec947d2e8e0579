import json
import shlex
from datetime import date
from pathlib import Path

import pytest

from codemods.checks.as_text import as_text
from codemods.checks.audit import Audit, FlaggedPlace, RuleResult

FILE = ".github/workflows/ci.yml"
HEAD = "on: push\njobs:\n  t:\n    runs-on: ubuntu-latest\n    steps:\n"
OLD = HEAD + "    - uses: actions/checkout@v3\n    - uses: actions/checkout@v3\n"


def rules(tree, *options):
    return json.loads(tree.codemods("check", "--format", "json", *options).stdout)["rules"]


def test_it_names_what_is_due_with_its_count_and_its_command(tree):
    done = tree.write({FILE: OLD}).codemods("check")
    assert done.exit_code == 1 and "Due in 2 places, by facts of 20" in done.stdout
    assert "codemods run github.upgrade-actions\n    actions/checkout@v3    2 places" in done.stdout
    assert f"{FILE}:7: actions/checkout@v3" in tree.codemods("check", "--all").stdout


@pytest.mark.parametrize("folder", [".", "docs", ".."])
def test_its_commands_leave_nothing_due_from_any_folder(tree, monkeypatch, folder):
    tree.write({FILE: OLD, "docs/a.md": ""}).commit()
    monkeypatch.chdir(tree.root / folder)
    named = ["tree"] if folder == ".." else []
    for rule in rules(tree, *named):
        if not rule["advice"]:
            tree.codemods(*shlex.split(rule["command"])[1:], "--write")
    done = tree.codemods("check", *named)
    assert done.exit_code == 0 and done.stdout.startswith("Nothing is due") and "@v3" not in tree.read(FILE)


def test_advice_fails_nothing(tree):
    tree.write({FILE: HEAD + "    - run: make\n", "pyproject.toml": '[project]\nrequires-python = ">=3.8"\n'})
    done = tree.codemods("check")
    assert done.exit_code == 0 and "codemods run python.drop-version -p version=3.8" in done.stdout
    assert "github.limit-permissions" in done.stdout and all(rule["advice"] for rule in rules(tree))


def test_an_upgrade_with_nothing_to_do_says_nothing(tree):
    done = tree.write({FILE: HEAD + "    - run: make\n"}).codemods("run", "ci.upgrade")
    assert done.exit_code == 0 and len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("name", ["ci.upgrade", "github.upgrade-actions"])
def test_a_waived_place_is_not_due(tree, name):
    assert (
        tree.write({FILE: OLD.replace("@v3", f"@v3  # codemods: ignore[{name}]")}).codemods("check").exit_code
        == 0
    )


def test_only_a_pipeline_that_cannot_be_read_is_an_error(tree):
    assert (
        tree.write({"chart.yaml": "{{- if .a }}\nb: [\n", "tox.ini": b"\xe9"}).codemods("check").exit_code
        == 0
    )
    done = tree.write({FILE: OLD + "  x: [\n"}).codemods("check")
    assert done.exit_code == 2 and f"failed: {FILE}:" in done.stderr and "that could be read" in done.stdout


def test_due_looks_past_the_rules_of_the_settings(tree):
    tree.write({FILE: OLD, "codemods.toml": "check = []\n"})
    assert (tree.codemods("check").exit_code, tree.codemods("check", "--due").exit_code) == (0, 1)


def test_sarif_has_the_recipe_as_its_rule(tree):
    (run,) = json.loads(tree.write({FILE: OLD}).codemods("check", "--format", "sarif").stdout)["runs"]
    assert {each["ruleId"] for each in run["results"] if each["level"] == "warning"} == {
        "github.upgrade-actions"
    }


def test_a_glob_checks_each_repository_by_its_own_settings(tree):
    tree.write({f"clones/{name}/{FILE}": OLD for name in "abcd"})
    tree.write({"clones/b/codemods.toml": 'exclude = [".github/"]\n', "clones/c/codemods.toml": "x = 1\n"})
    done = tree.codemods("check", "clones/*")
    assert done.exit_code == 2 and "clones/c: codemods.toml: unknown setting" in done.stderr
    assert [line.split()[0] for line in done.stdout.splitlines()[1:-1]] == ["clones/a", "clones/d"]
    assert rules(tree, "clones/a")[0]["command"] == "codemods run github.upgrade-actions --root clones/a"
    assert tree.codemods("check", "nowhere/*").exit_code == 2


def test_many_things_fit_one_screen_with_the_nearest_deadline_first():
    def rule(number, is_advice):
        deadline = date(2030 - number, 1, 1)
        places = [FlaggedPlace("a", 1, f"thing-{number}-{n}\x1b", "why", deadline) for n in range(30)]
        return RuleResult("r", "", f"codemods run r{number}", places, is_advice)

    audit = Audit(Path.cwd(), False, [rule(number, number >= 6) for number in range(14)])
    lines = as_text([audit], date(2027, 1, 1), everything=False).splitlines()
    assert len(lines) <= 24 and lines[2] == "codemods run r5" and "\x1b" not in "".join(lines)
    assert "ended 2025-01-01" in lines[3]


def steps(*lines):
    return {FILE: HEAD + "".join(f"    - {line}\n" for line in lines)}


def test_it_counts_the_actions_that_it_does_not_know(tree):
    unlabelled = f"uses: actions/cache@{'1' * 40}"
    tree.write(steps("uses: acme/a@v1", "uses: acme/a@v2", unlabelled, "uses: ./own", "uses: docker://a"))
    done = tree.codemods("check")
    [line] = [line for line in done.stdout.splitlines() if line.startswith("Not checked")]
    assert done.exit_code == 0 and "2 actions" in line and "codemods pins --upgrade" in line
    [unknown] = json.loads(tree.codemods("check", "--format", "json").stdout)["unknown"]
    assert (unknown["count"], unknown["command"]) == (2, "codemods pins --upgrade")
    assert f"{FILE}:7: acme/a;" in tree.codemods("check", "--all").stdout
    assert "Not checked" not in tree.write({FILE: OLD}).codemods("check").stdout


def test_the_command_for_a_pinned_commit_asks_git(tree):
    screen = tree.write(steps(f"uses: actions/checkout@{'1' * 40}  # v3.1.0")).codemods("check").stdout
    for recipe in "github.upgrade-actions", "ci.upgrade":
        assert f'codemods run {recipe} -p releases="$(codemods pins --upgrade)"' in screen
    assert rules(tree)[0]["releases"] == "codemods pins --upgrade"
    assert rules(tree.write({FILE: OLD}))[0]["releases"] is None


PRINTS = '#!/bin/sh\necho "::set-output name=a::b"\n'
SETUP_PYTHON = "{uses: actions/setup-python@v7, with: {python-version: '2.7'}}"
DECLINED = {
    "a script": steps("run: ./out.sh") | {"out.sh": PRINTS},
    "through another": steps("run: sh ci/all.sh") | {"ci/all.sh": "ci/out\n", "ci/out": PRINTS},
    "through a task": steps("run: make out") | {"Makefile": "out:\n\tsh out.sh\n", "out.sh": PRINTS},
    "through an import": steps("run: python a.py") | {"a.py": "import b\n", "b.py": 'print("::add-path::c")'},
    "through a variable": steps("{run: 'sh ${{ env.S }}', env: {S: out.sh}}") | {"out.sh": PRINTS},
    "an image in a script": steps("run: make") | {".github/legs.py": 'print("ubuntu-20.04")\n'},
    "master": steps("uses: actions/upload-artifact@master"),
    "a Python that is gone": steps(SETUP_PYTHON),
}
LEFT_ALONE = {
    "a script that nothing calls": steps("run: ./other.sh") | {"out.sh": PRINTS, "other.sh": "make\n"},
    "a comment": steps("run: ./out.sh") | {"out.sh": "# ::set-output\n", ".github/a.py": "# ubuntu-20.04\n"},
    "master that is meant to be used": steps("uses: dtolnay/rust-toolchain@master"),
}


@pytest.mark.parametrize("name", [*DECLINED, *LEFT_ALONE])
def test_what_the_upgrade_declines_is_due(tree, name):
    tree.write((DECLINED | LEFT_ALONE)[name])
    is_declined = "declined:" in tree.codemods("run", "ci.upgrade").stderr
    assert is_declined == (tree.codemods("check").exit_code == 1) == (name in DECLINED)


def test_a_sunset_branch_is_due_and_replaced(tree):
    tree.write(steps("uses: pypa/gh-action-pypi-publish@master"))
    assert "is a sunset branch" in tree.codemods("check").stdout
    tree.codemods("run", "ci.upgrade", "--write")
    assert "publish@release/v1" in tree.read(FILE) and tree.codemods("check").exit_code == 0
