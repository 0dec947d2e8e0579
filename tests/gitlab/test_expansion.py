"""`expand` on GitLab's pipelines."""

import pytest
import yaml

from codemods.gitlab.psych import typed
from codemods.languages.yaml import parse

CI = ".gitlab-ci.yml"
RUNS = """\
workflow:
  rules: [{if: $STOP, when: never}, {when: always}]
always: {script: x}
tag: {script: x, only: [tags]}
main: {script: x, only: [main]}
request: {script: x, only: [merge_requests]}
nightly: {script: x, rules: [{if: $CI_PIPELINE_SOURCE == "schedule", when: manual}]}
asked: {script: x, only: {variables: [$GO]}}
docs: {script: x, rules: [{if: $CI_COMMIT_BRANCH == "docs", changes: [docs/*]}]}
"""


def jobs(tree, files, *arguments):
    done = tree.write({CI: files} if isinstance(files, str) else files).codemods("expand", CI, *arguments)
    assert done.exit_code == 0, done.output
    return {job.pop("name"): job for job in yaml.safe_load(done.stdout)["jobs"]}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("oN", True), ("n", "n"), ("1e3", "1e3"), ("010", 8), ("3.10", 3.1), ("1,000", 1000), ("08", "08")],
        *[("22:22", 80520), (":a", "a"), ("'010'", "010"), ("0x1F", 31), ("~", None), ("1.2.3", "1.2.3")],
    ],
)
def test_scalars_are_typed_as_ruby_types_them(text, value):
    assert repr(typed(parse(f"a: {text}").root.get("a"))) == repr(value)


def test_the_order_of_merging(tree):
    files = {
        CI: "include: [{local: 'ci/*.yml', inputs: {os: [a, b]}}]\ndefault: {retry: 1, tags: [t]}\n"
        "variables: {TOP: t, NO: n}\n.base: {variables: {A: root}}\n"
        "j:\n  extends: .base\n  inherit: {default: [tags], variables: [TOP]}\n  cache: null\n"
        "  script: [!reference [.heir, before_script], own]\n",
        "ci/a.yml": "spec: {inputs: {os: {type: array}, n: {default: abc}}}\n---\n.heir: {extends: .base}\n"
        ".base:\n  variables: {A: a, B: '$[[ inputs.n | truncate(1,1) ]]'}\n  cache: {key: k}\n"
        "  before_script: [[one]]\n  parallel:\n    matrix:\n    - OS: $[[ inputs.os ]]\n",
    }
    found = jobs(tree, files)
    assert list(found) == ["j: [a]", "j: [b]"]
    assert found["j: [b]"] == {
        "stage": "test",
        "only": ["branches", "tags"],
        "variables": {"TOP": "t", "A": "root", "B": "b", "OS": "b"},
        "before_script": ["one"],
        "script": ["one", "own"],
        "tags": ["t"],
    }


@pytest.mark.parametrize(
    ("given", "names"),
    [
        ([], "always tag main request nightly asked docs"),
        (["CI_COMMIT_BRANCH=main"], "always main"),
        (["CI_COMMIT_TAG=main"], "always tag main"),
        (["CI_COMMIT_BRANCH=dev", "GO=1"], "always asked"),
        (["CI_COMMIT_BRANCH=dev", "STOP=1"], ""),
        (["CI_COMMIT_BRANCH=dev", "CI_PIPELINE_SOURCE=schedule"], "always nightly"),
        (["CI_PIPELINE_SOURCE=merge_request_event"], "always request"),
    ],
)
def test_the_jobs_of_one_run(tree, given, names):
    assert list(jobs(tree, RUNS, *(f"--var={each}" for each in given))) == names.split()


def test_a_run_shows_what_its_rule_decides_and_what_is_open(tree):
    assert jobs(tree, RUNS, "--var=CI_PIPELINE_SOURCE=schedule")["nightly"]["when"] == "manual"
    assert "whether docs/* changes" in jobs(tree, RUNS, "--var=CI_COMMIT_BRANCH=docs")["docs"]["depends on"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("j: {script: x, extends: .t}", "there is no .t to extend"),
        ("j: {script: x, extends: j}", "extends itself"),
        ("j: {script: !reference [.t, a]}", "could not be found"),
        ("j: {script: [!reference [j, script]]}", "in a circle"),
        ("include: .gitlab-ci.yml", "includes itself"),
        ("include: a.yml", "a.yml does not exist"),
        ("include: [{file: a.yml}]", "exactly one of"),
        (".t: {script: x}", "no job that is not hidden"),
        ("j: {stage: test}", "neither script nor trigger"),
        ("j: {script: x, stage: biuld}", "Did you mean build"),
        ("j: {script: [{a: b}]}", "put it in quotes"),
        ("j: {script: x, tags: a}", "tags takes a list"),
        ("j: {script: x, variables: {A: 2020-01-01}}", "as a date"),
        ("j: {script: x, only: [a], rules: []}", "cannot be used with rules"),
        ("j: {script: x, only: a}", "a list of texts"),
        ("j: {script: x, when: later}", "when takes one of"),
        ("j: {script: x, when: delayed}", "needs start_in"),
        ("j: {script: x, rules: [{if: $A = 1}]}", "no valid expression"),
        ("j: {script: x, rules: [{if: '$A =~ /(?!a)/'}]}", "RE2"),
        ("j: {script: x, start_in: 1 day}", "start_in needs"),
        ("j: {script: x, rules: [{when: never, start_in: 1 day}]}", "start_in needs"),
        ("j: {script: x, rules: [{when: never, image: a}]}", "takes no image"),
        ("j: {script: x, rules: [{allow_failure: {exit_codes: 1}}]}", "true or false"),
        ("j: {script: x, rules: [{needs: [k, k]}]}\nk: {script: x}", "needed twice"),
        ("workflow: {rules: [{when: on_success}]}\nj: {script: x}", "always, never"),
        ("include: [{template: A.yml, rules: [{when: manual}]}]", "always, never"),
        ("j: {trigger: a/b, image: a}", "a trigger takes no image"),
        (f"j: {{script: {'[' * 11}x{']' * 11}}}", "deeper than 10"),
        (".a: {}\n.b: {extends: [[.a]]}\nj: {script: x}", "a flat list"),
        ("j: {script: x, parallel: 201}", "1 to 200"),
        ("j: {script: x, needs: [k]}\nk: {script: x, needs: [j]}", "wait for each other"),
        ("j: {script: x, needs: [k]}\nk: {script: x, stage: deploy}", "later stage"),
        ("j: {script: x, needs: [], dependencies: [k]}\nk: {script: x}", "not among"),
        ("image: a\ndefault: {image: b}\nj: {script: x}", "both at the top level"),
        ("spec: {inputs: {}}\n---\nj: {script: '$[[ inputs.a ]]'}", "there is no input a"),
        ("spec: {inputs: {a: {default: c, options: [b]}}}\n---\nj: {script: x}", "takes one of b"),
        (".0: &0 [x]\n" + "".join(f".{n + 1}: &{n + 1} [*{n}, *{n}]\n" for n in range(30)), "limit"),
    ],
)
def test_what_gitlab_rejects_is_an_error(tree, text, message):
    done = tree.write({CI: text + "\n"}).codemods("expand", CI)
    assert done.exit_code == 2 and message in " ".join(done.stderr.split()) and CI in done.stderr


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize(("levels", "exit_code"), [(11, 0), (12, 2)])
def test_the_depth_of_extends_counts_in_any_order(tree, order, levels, exit_code):
    chain = [".t1: {script: x}", *(f".t{n + 1}: {{extends: .t{n}}}" for n in range(1, levels))]
    text = "\n".join(order([*chain, f"j: {{extends: .t{levels}}}"]))
    assert tree.write({CI: text}).codemods("expand", CI).exit_code == exit_code


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ("--branch main", "always main"),
        ("--tag v1", "always tag"),
        ("--branch dev --source schedule", "always nightly"),
        ("--branch main --source merge_request_event", "always request"),
    ],
)
def test_options_choose_a_run(tree, arguments, names):
    assert list(jobs(tree, RUNS, *arguments.split())) == names.split()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (f"{CI} --branch a --tag b", "not also for a branch"),
        (f"{CI} --source schedules", "Did you mean schedule"),
        ("azure-pipelines.yml --tag v1", "cannot be expanded for one branch"),
    ],
)
def test_a_run_that_cannot_be_shown_is_an_error(tree, arguments, message):
    tree.write({CI: RUNS, "azure-pipelines.yml": "steps:\n- script: x\n"})
    done = tree.codemods("expand", *arguments.split())
    assert done.exit_code == 2 and message in " ".join(done.stderr.split())


@pytest.mark.parametrize(
    ("condition", "need", "exit_code", "message"),
    [
        ("only: [tags]", "a", 2, "b needs a, which is not in this run"),
        ("only: {changes: [x]}", "a", 0, "a run that lacks it is refused"),
        ("only: [tags]", "{job: a, optional: true}", 0, ""),
        ("only: [main]", "a", 0, ""),
    ],
)
def test_a_need_that_the_run_lacks(tree, condition, need, exit_code, message):
    tree.write({CI: f"a: {{script: x, {condition}}}\nb: {{script: x, needs: [{need}]}}\n"})
    done = tree.codemods("expand", CI, "--branch", "main")
    assert done.exit_code == exit_code and message in " ".join(done.stderr.split())
    assert bool(done.stderr) == bool(message)
