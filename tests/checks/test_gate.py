import json
import shlex

import pytest

WORKFLOW = "on: push\njobs:\n  t:\n    runs-on: ubuntu-24.04\n    steps:\n      - uses: actions/checkout@v4\n"
FILE = ".github/workflows/ci.yml"
SET = """{recipe = "yaml.set", arguments = {path = "$.pool", value = "large"}, \
files = ["ci/"], exclude = ["b.yml"]}"""


def check(tree, entries, *options):
    return tree.write({"codemods.toml": f"check = [{entries}]\n"}).codemods("check", *options)


def test_a_gate_names_each_place_and_is_silent_once_its_command_has_run(tree):
    tree.write({"ci/a.yml": "x: 1\npool: small\n", "ci/b.yml": "pool: small\n", "c.yml": "pool: small\n"})
    done = check(tree, SET)
    place, command = done.stdout.splitlines()
    assert done.exit_code == 1 and place == "ci/a.yml:2: Set $.pool [yaml.set]"
    tree.codemods(*shlex.split(command.removeprefix("To mend: codemods")))
    assert [tree.read(name) for name in ("ci/b.yml", "c.yml")] == ["pool: small\n"] * 2
    done = check(tree, SET)
    assert (done.exit_code, done.output) == (0, "")


def test_sarif_names_the_step_that_fired(tree):
    (run,) = json.loads(check(tree.write({FILE: WORKFLOW}), '"github.harden"', "--format", "sarif").stdout)[
        "runs"
    ]
    fired = {each["ruleId"] for each in run["results"]}
    assert "github.drop-credentials" in fired and "github.harden" not in fired
    assert fired <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}


def test_a_recipe_of_the_users_is_its_own_rule(tree):
    recipe = "description: x\nsteps:\n- yaml.delete: {path: $.pool}\n"
    tree.write({".codemods/recipes/team/tidy.yml": recipe, "a.yml": "pool: a\nb: 1\n"})
    (rule,) = json.loads(check(tree, '"team.tidy"', "--format", "json").stdout)["rules"]
    assert (rule["recipe"], rule["command"]) == ("team.tidy", "codemods run team.tidy")


def test_a_comment_waives_a_place(tree):
    tree.write({FILE: WORKFLOW.replace("@v4", "@v4  # codemods: ignore[github.drop-credentials]")})
    assert check(tree, '"github.drop-credentials"').exit_code == 0


@pytest.mark.parametrize(
    ("strict", "options", "status"), [("false", (), 0), ("true", (), 1), ("false", ("--strict",), 1)]
)
def test_a_declined_place_fails_only_a_strict_rule(tree, strict, options, status):
    entry = f'{{recipe = "yaml.find", arguments = {{path = "$.pool", forbid = true}}, strict = {strict}}}'
    done = check(tree.write({"a.yml": "pool: a\n"}), entry, *options)
    assert done.exit_code == status and ("a.yml:1" in done.stdout or "decline 1 place" in done.stderr)
    assert "To mend" not in done.stdout


def test_bans(tree):
    tree.write(
        {"a.orig": b"\0", "a.sh": "ls\nsudo pip x\nsudo pip y  # codemods: ignore\n", "b.md": "sudo pip\n"}
    )
    done = check(
        tree, '{ban-path = "*.orig"}, {ban-text = "sudo pip", exclude = ["*.md"], reason = "use a venv"}'
    )
    assert done.exit_code == 1
    assert (
        done.stdout
        == "a.orig: *.orig is banned [ban-path]\na.sh:2: sudo pip is banned; use a venv [ban-text]\n"
    )


def test_the_repositorys_python_runs_only_on_request(tree):
    tree.codemods("new", "team.coded", "--python")
    assert "--python" in check(tree.write({"a.yml": "pool: small\n"}), '"team.coded"').stderr
    assert check(tree, '"team.coded"', "--python").exit_code == 1


def test_a_file_that_cannot_be_read_is_an_error(tree):
    done = check(tree.write({"ci/a.yml": "pool: [\n"}), SET)
    assert done.exit_code == 2 and "ci/a.yml" in done.stderr


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("3", "recipe must be a string"),
        ('"no.such"', "no recipe is named no.such"),
        ('"yaml.set"', "needs the parameter path"),
        ('{files = ["a"]}', "it needs recipe"),
        ('{ban-path = "a", regex = true}', "regex does not go with ban-path"),
        ('{ban-text = "(", regex = true}', "not a regular expression"),
        ('{ban-text = "a", files = [1]}', "files must be a list of strings"),
    ],
)
def test_a_faulty_entry_is_named(tree, entry, message):
    done = check(tree, entry)
    assert done.exit_code == 2 and "codemods.toml: " in done.stderr and message in done.stderr


def test_the_upgrade_as_a_rule_fails_on_what_is_due_even_if_it_is_declined(tree):
    tree.write({FILE: WORKFLOW.replace("@v4", f"@{'a' * 40}  # v3.0.0")})
    assert not json.loads(tree.codemods("run", "ci.upgrade", "--format", "json").stdout)["changed"]
    done = check(tree, '"ci.upgrade"')
    assert done.exit_code == 1 and f"{FILE}:6: actions/checkout" in done.stdout
    assert "codemods pins --upgrade" in done.stdout.splitlines()[-1]


def test_the_upgrade_as_a_rule_says_nothing_of_advice_or_of_unknown_actions(tree):
    tree.write({FILE: WORKFLOW.replace("actions/checkout@v4", "nobody/knows@v1")})
    done = check(tree, '"ci.upgrade"')
    assert (done.exit_code, done.output) == (0, "")
