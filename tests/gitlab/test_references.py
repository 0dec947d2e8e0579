"""The recipes of all services, on GitLab's pipelines."""

import re

import pytest

import codemods

CI = ".gitlab-ci.yml"
EDIT = re.compile(r"«(.*?)→(.*?)»", re.DOTALL)
B = "«build→b»"


def run(tree, recipe, arguments, files):
    """On files in which «old→new» marks each edit. Gives the reasons of the declines."""
    tree.write({path: EDIT.sub(r"\1", text) for path, text in files.items()})
    result = codemods.run(recipe, arguments, root=tree.root, write=True)
    assert not result.failed
    assert tree.files() == {path: EDIT.sub(r"\2", text) for path, text in files.items()}, result.declined
    return " ".join(each.reason for each in result.declined)


def test_a_job_is_renamed_in_every_file(tree):
    files = {
        CI: f"include: a.yml\n{B}: {{retry: 1}}\nk:\n  extends: {B}\n  script: !reference [{B}, script]\n"
        f"t:\n  needs: ['{B} 1/2', {{project: a/b, job: build, ref: main}}]\n"
        f"  trigger: {{include: [{{artifact: c.yml, job: {B}}}]}}\n",
        "a.yml": f"{B}: {{script: make build, stage: build, parallel: 2}}\n.unused:\n  dependencies: [{B}]\n"
        f".rules:\n- needs: [{B}]\n",
    }
    assert not run(tree, "ci.rename-job", {"old": "build", "new": "b"}, files)


@pytest.mark.parametrize(
    ("old", "new", "text", "reason"),
    [
        ("j", "k", "j: {script: x}\nk: {script: x}", "already"),
        ("j", "image", "j: {script: x}", "keyword"),
        ("j", "pages", "j: {script: x}", "publishes a site"),
        ("pages", "k", "pages: {script: x}", "what publishes"),
        ("j", "k", "j: {script: make $CI_JOB_NAME}", "its own name"),
        ("j", "k", "include: [{template: A.yml}]\nj: {retry: 1}", "overrides"),
        ("j", "k", "j: {script: &n j}\nl: {script: x, needs: [*n]}", "an anchor shares"),
    ],
)
def test_a_rename_is_declined(tree, old, new, text, reason):
    assert reason in run(tree, "ci.rename-job", {"old": old, "new": new}, {CI: text + "\n"})


def test_an_address_of_its_artifacts_is_reported(tree):
    files = {CI: f"{B}: {{script: x}}\nk:\n  script: curl $API/download?job=build\n"}
    assert "could not be followed" in run(tree, "ci.rename-job", {"old": "build", "new": "b"}, files)


@pytest.mark.parametrize(
    "text",
    [
        "j:\n  image: python:$V\n  script: x\n  parallel:\n    matrix:\n    - V: [«'3.9', →»'3.10']\n",
        "variables:\n  V: '«3.9→3.10»'\n  OTHER: '3.9'\nj:\n  image: python:${V}-slim\n  script: x\n",
        "spec:\n  inputs:\n    v: {default: '«3.9→3.10»'}\n---\n"
        "j:\n  image: python:$[[ inputs.v ]]\n  script: x\n",
    ],
)
def test_a_version_is_followed_to_where_it_is_set(tree, text):
    run(tree, "python.drop-version", {"version": "3.9"}, {CI: text})


@pytest.mark.parametrize("needs", ["'t: [«3.9→3.10», a]'", "«'t: [3.9, a]', →»'t: [3.10, a]'"])
def test_a_need_follows_its_leg(tree, needs):
    matrix = "  parallel:\n    matrix:\n    - V: [«'3.9', →»'3.10']\n      OS: a\n"
    text = f"t:\n  image: python:$V\n  script: x\n{matrix}w:\n  script: x\n  needs: [{needs}]\n"
    assert not run(tree, "python.drop-version", {"version": "3.9"}, {CI: text})


def test_a_need_of_another_matrix_stays(tree):
    text = "t: {image: 'alpine:$V', script: x, parallel: {matrix: [{V: '3.9'}]}}\nw: {needs: ['t: [3.9]']}\n"
    run(tree, "python.drop-version", {"version": "3.9"}, {CI: text})


def test_a_pattern_for_one_branch_is_renamed(tree):
    text = "j:\n  script: x\n  only:\n  - /^«master→v\\/1\\.0»$/\n"
    assert not run(tree, "ci.rename-branch", {"old": "master", "new": "v/1.0"}, {CI: text})
