"""What `diff` says of a change that the service would or may reject. «old→new» marks each edit."""

import json

import pytest

from tests.github.files import ACTION, CI, action, job, workflow
from tests.github.test_diff import EDIT, compared

AZURE = "azure-pipelines.yml"
HASH = "«a→${{ true && 'a' || hashFiles('x') }}»"
STATUS = "«a→${{ true && 'a' || failure() }}»"
STEP = "run: make\nshell: bash"
JOBS = "jobs:\n- job: a\n  steps: [{script: a}]\n- job: b\n  dependsOn: NAMES\n  steps: [{script: b}]\n"
STAGES = (
    "stages:\n- stage: a\n  jobs: [{job: a, steps: [{script: a}]}]\n"
    "- stage: b\n  dependsOn: NAMES\n  jobs: [{job: b, steps: [{script: b}]}]\n"
)


def outside_steps(value):
    return [
        {CI: f"run-name: {value}\n" + workflow(job())},
        {CI: workflow(job(more=f"env:\n  A: {value}"))},
        {CI: workflow(job(more=f"outputs:\n  a: {value}"))},
        {CI: workflow(job(), on=f'{{workflow_call: {{outputs: {{a: {{value: "{value}"}}}}}}}}')},
        {
            CI: workflow(
                job(), on=f'{{workflow_call: {{inputs: {{a: {{type: string, default: "{value}"}}}}}}}}'
            )
        },
        {ACTION: action(STEP) + f"outputs:\n  a:\n    description: A\n    value: {value}\n"},
        {ACTION: f'name: A\nruns: {{using: docker, image: Dockerfile, args: ["{value}"]}}\n'},
    ]


REJECTED = [
    *outside_steps(HASH),
    *outside_steps(STATUS),
    {CI: workflow(job(more="«→if: success() || hashFiles('x') && false»"))},
    {CI: workflow(job(f"run: {STATUS}"))},
    {CI: workflow(job("run: a«→\nif: success(1)»"))},
    {CI: workflow(job("run: a\nid: «x→__x»"))},
    {ACTION: action(STEP, inputs=f'{{a: {{description: A, default: "{STATUS}"}}}}')},
]
ACCEPTED = [
    {CI: workflow(job(f"run: {HASH}"))},
    {CI: workflow(job("run: a«→\nif: success() || false && hashFiles('x')»"))},
    {ACTION: action(f"run: {HASH}\nshell: bash")},
    {ACTION: action(STEP, inputs=f'{{a: {{description: A, default: "{HASH}"}}}}')},
]


def report(tree, text, path=CI):
    tree.write({path: EDIT.sub(r"\1", text)}).commit()
    return tree.write({path: EDIT.sub(r"\2", text)}).codemods("diff", "--against", "HEAD").stdout


@pytest.mark.parametrize("files", REJECTED)
def test_what_is_not_available_at_its_place(tree, files):
    verdict, said = compared(tree, files)
    assert verdict == "differs"
    assert "no longer compiles" in said


@pytest.mark.parametrize("files", ACCEPTED)
def test_what_is_available_at_its_place(tree, files):
    assert "no longer compiles" not in compared(tree, files)[1]


@pytest.mark.parametrize("text", [JOBS, STAGES])
@pytest.mark.parametrize(
    ("names", "verdict"),
    [("«a→[a, A]»", "unverified"), ("«[a, a]→a»", "unverified"), ("«[a, a]→[a, A]»", "same")],
)
def test_a_repeated_dependency_on_azure(tree, text, names, verdict):
    assert compared(tree, {AZURE: text.replace("NAMES", names)})[0] == verdict


@pytest.mark.parametrize(
    "more",
    [
        "timeout-minutes: «5→'5'»",
        "permissions:« {contents: read}→»",
        "strategy: {fail-fast: «false→no», matrix: {a: [1, 2]}}",
        "strategy: {max-parallel: «1→'1'», matrix: {a: [1, 2]}}",
    ],
)
def test_a_rejection_comes_before_the_differences(tree, more):
    lines = report(tree, workflow(job("run: «a→b»", more=more))).splitlines()
    assert lines[0].startswith("The service would reject")
    assert lines[1].endswith("(line 5)")
    assert lines[2] == "Differences:"


def test_a_rejection_outlasts_a_long_report(tree):
    jobs = [job(id=f"«a→b»{n}", runs_on=f"«c→d»{n}", more=f"timeout-minutes: «5→'{n}'»") for n in range(60)]
    assert report(tree, workflow(*jobs)).startswith("The service would reject")


def test_an_old_violation_is_no_rejection(tree):
    verdict, said = compared(tree, workflow(job("run: «a→b»", more="novel: «1→2»")))
    assert (verdict, json.loads(said)["rejected"]) == ("differs", [])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (CI, workflow(job(more="«→needs: none»"))),
        (CI, workflow(job("run: «a→[a»"))),
        (AZURE, "steps:\n- «script: a→template: none.yml»\n"),
    ],
)
def test_a_file_that_no_longer_compiles_is_said_once(tree, path, text):
    said = report(tree, text, path)
    assert "it no longer compiles: line " in said
    assert "Unverified" not in said
