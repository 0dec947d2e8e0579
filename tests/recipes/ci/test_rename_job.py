"""What `ci.rename-job` does for all services. Each service's references are tested with its own recipe."""

import pytest

import codemods
from codemods.azure.service import Azure
from codemods.gitlab.service import GitLab
from codemods.pipelines.references import JobReferences
from codemods.pipelines.service import Service

WORKFLOW = ".github/workflows/ci.yml"
GITHUB = "on: push\njobs:\n  {}:\n    runs-on: a\n    steps:\n    - run: make build\n"
AZURE = "jobs:\n- job: {}\n  steps:\n  - script: make build\n"


def test_an_id_that_one_service_rejects_is_declined_there_only(check):
    files = {WORKFLOW: GITHUB.format("«build→build-all»"), "azure-pipelines.yml": AZURE.format("build")}
    check("ci.rename-job", {"old": "build", "new": "build-all"}, files, "cannot name a job")


@pytest.mark.parametrize(
    ("recipe", "azure", "github"),
    [("azure.rename-job", "«build→b»", "build"), ("github.rename-job", "build", "«build→b»")],
)
def test_a_services_own_recipe_leaves_the_others_alone(check, recipe, azure, github):
    files = {WORKFLOW: GITHUB.format(github), "azure-pipelines.yml": AZURE.format(azure)}
    check(recipe, {"old": "build", "new": "b"}, files)


def test_a_service_that_cannot_follow_references_is_declined(check, monkeypatch):
    monkeypatch.setattr(GitLab, "job_references", Service.job_references)
    files = {".gitlab-ci.yml": "build:\n  script: make\n"}
    check("ci.rename-job", {"old": "build", "new": "b"}, files, "cannot be followed in GitLab")


def test_a_missed_reference_is_caught_by_the_services_guard(tree, monkeypatch):
    monkeypatch.setattr(
        Azure, "job_references", lambda _, __, job, ___: JobReferences(job.node.get("job"), [])
    )
    tree.write({"azure-pipelines.yml": AZURE.format("build") + "- job: t\n  dependsOn: build\n  steps: []\n"})
    result = codemods.run("ci.rename-job", {"old": "build", "new": "b"}, root=tree.root)
    assert result.declined
    assert not result.changed


def test_an_empty_id_is_an_error(tree):
    with pytest.raises(codemods.CodemodsError, match="empty"):
        codemods.run("ci.rename-job", {"old": "", "new": "b"}, root=tree.root)
