"""A change that the published schema objects to is never `same`, and the guards refuse it."""

import random

import pytest

from codemods.languages import yaml
from codemods.model.guard import in_turn
from codemods.model.workspace import Workspace
from codemods.pipelines.service import Inputs
from codemods.pipelines.verdict import Versions, verify
from codemods.services import SERVICES, service_of
from tests.azure.conftest import Memory
from tests.github.files import ACTION, CALLED, CI, action, job, workflow

AZURE = "azure-pipelines.yml"
NIGHTLY = "schedules:\n- cron: 0 0 * * *\n  displayName: Night\nsteps:\n- script: make\n"
BRANCHED = """steps:
- ${{ if eq(variables['Build.Reason'], 'Manual') }}:
  - script: make
    ${{ if true }}:
      enabled: True
    env: ${{ parameters.env }}
- ${{ parameters.more }}
- task: OurOwn@1
  retryCountOnTaskFailure: 2
"""
DISPATCH = "{workflow_dispatch: {inputs: {a: {type: string, required: true}}}}"
REJECTED = {
    "an emptied env": (CI, workflow(job(more="env: {}")), "env: {}", "env:"),
    "a quoted number": (CI, workflow(job(more="timeout-minutes: 10")), "10", "'10'"),
    "a quoted default": (CI, workflow(job("run: make\ncontinue-on-error: false")), "false", "'false'"),
    "a misspelt scope": (CI, workflow(job(more="permissions: {issues: none}")), "issues", "isues"),
    "a rule beside a $ref": (CI, workflow(job(), on=DISPATCH), "true", "'true'"),
    "an expression in a trigger": (CI, workflow(job(), on=DISPATCH), "true", "'${{ true }}'"),
    "beside an old violation": (CI, workflow(job(more="novel: 1\nenv: {}")), "env: {}", "env:"),
    "in an action": (ACTION, action("run: make\nshell: bash\ncontinue-on-error: true"), "true", "'true'"),
    "a first key": (
        AZURE,
        NIGHTLY,
        "cron: 0 0 * * *\n  displayName: Night",
        "displayName: Night\n  cron: 0 0 * * *",
    ),
    "under a branch": (AZURE, BRANCHED, "  - script: make\n", "  - script: make\n    target: []\n"),
}


class Edit:
    def __init__(self, path, before, after):
        self.path = path
        self.trees = Workspace(Memory({path: before})), Workspace(Memory({path: after}))

    def verdict(self):
        return verify(Versions(*self.trees, [self.path]), SERVICES, Inputs(), in_turn).verdict

    def objections(self):
        guard = service_of(self.trees[0], self.path).guard()
        return [each.reason for each in guard(*self.trees, [self.path])]


def violations(path, text):
    tree = Workspace(Memory({path: text}))
    schema = service_of(tree, path).schema(tree, path)
    return [str(each) for each in schema.violations(yaml.parse(text, path).root)]


@pytest.mark.parametrize(("path", "text", "old", "new"), REJECTED.values(), ids=REJECTED)
def test_a_new_violation(path, text, old, new):
    broken = text.replace(old, new)
    assert Edit(path, text, broken).verdict() != "same"
    assert Edit(path, broken, text).verdict() != "same"
    assert "the schema would reject" in Edit(path, text, broken).objections()[0]
    assert not Edit(path, broken, text).objections()


def test_a_violation_names_its_line_and_cause():
    assert violations(CI, workflow(job(more="env:"))) == [f"{CI}:5: env takes a mapping or text, not empty"]


def test_azures_expressions_and_own_tasks_are_no_violations():
    assert violations(AZURE, BRANCHED) == []


def test_a_key_that_the_schema_lacks_is_no_obstacle():
    text = workflow(job(more="novel: 1"))
    assert Edit(CI, text, text.replace("on: push", "on: [push]")).verdict() == "same"
    assert Edit(CI, text, text.replace("novel: 1", "novel: '1'")).verdict() == "unverified"
    copied = workflow(job(id="a", more="novel: 1"), job(id="b", more="novel: 2"))
    assert not Edit(CI, text, copied).objections()


def test_aliases_that_stand_for_too_much(monkeypatch):
    monkeypatch.setattr("codemods.pipelines.schema._MOST_VALUES", 50)
    text = "a: &a [1, 2, 3, 4]\nb: &b [*a, *a, *a, *a]\nc: [*b, *b, *b, *b]\n"
    assert violations(CI, text) == [f"{CI}:1: it is too large or too deep to check"]


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        (CI, workflow(job(runs_on="[a, b]")), "[a, b]", "a, b"),
        (CI, workflow(job(more="continue-on-error: ${{ matrix.a }}", matrix="a: [true]")), "true", "'true'"),
        (
            CI,
            workflow(job(more="continue-on-error: ${{ matrix.a }}", matrix="a: [false]")),
            "false",
            "'false'",
        ),
        (
            CALLED,
            workflow(job(more="permissions: {}"), on="workflow_call"),
            "jobs:",
            "permissions: read-all\njobs:",
        ),
    ],
)
def test_what_no_schema_can_see(path, text, old, new):
    assert Edit(path, text, text.replace(old, new)).verdict() == "differs"


def test_no_emptied_or_quoted_setting_is_the_same():
    """GitHub's parser rejects each of these values when it is empty, or is text."""
    more = (
        "timeout-minutes: 360\ncontinue-on-error: false\nconcurrency: {group: g, cancel-in-progress: false}"
    )
    steps = ["run: make\ncontinue-on-error: false\nenv: {}", "uses: a/b@v1\nwith: {}\ntimeout-minutes: 5"]
    text = workflow(job(*steps, more=f"{more}\nenv: {{}}\nstrategy: {{fail-fast: false}}"), on=DISPATCH)
    typed = [
        node
        for node in yaml.parse(text, CI).root.walk()
        if node.source in ("{}", "true", "false", "360", "5")
    ]
    choose = random.Random(1).choice
    for _ in range(40):
        node = choose(typed)
        mutant = text[: node.start] + choose(["", "''", f"'{node.source}'"]) + text[node.end :]
        assert Edit(CI, text, mutant).verdict() != "same", mutant
