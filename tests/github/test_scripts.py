import pytest

from codemods.github.service import GitHub
from codemods.model.workspace import Workspace
from codemods.storage.folder import Folder
from tests.github.files import CI, job, workflow

BY_OS = {"runs_on": "${{ matrix.os }}"}


@pytest.mark.parametrize(
    ("jobs", "shells"),
    [
        (job(matrix="os: [ubuntu-24.04, windows-2022]\nexclude: [os: windows-2022]", **BY_OS), {"bash"}),
        (job(runs_on="${{ github.ref_protected && 'ubuntu-big' || 'ubuntu-24.04' }}"), {"bash"}),
        (job(runs_on="${{ inputs.runner || 'ubuntu-24.04' }}"), {"unknown"}),
        (job(runs_on="acme-windows"), {"pwsh"}),
        (job("run: a\nshell: ${{ matrix.sh }}", matrix="sh: [cmd, '/bin/bash -l {0}']"), {"cmd", "bash"}),
        (job(matrix="py: []"), {"bash"}),
    ],
)
def test_the_shells_of_a_script_are_those_of_its_legs(tree, jobs, shells):
    tree.write({CI: workflow(jobs)})
    (found,) = GitHub().jobs(Workspace(Folder(tree.root)), CI)
    assert found.scripts[0].shells == shells


@pytest.mark.parametrize(
    ("container", "runs_on", "system", "shell"),
    [
        ("debian", "${{ inputs.os }}", "linux", "sh"),
        ("debian:${{ inputs.tag }}", "${{ inputs.os }}", "linux", "sh"),
        ("${{ inputs.image || 'debian' }}", "${{ inputs.os }}", "linux", "sh"),
        ("${{ inputs.image }}", "${{ inputs.os }}", "unknown", "unknown"),
        ("${{ inputs.image }}", "ubuntu-24.04", "linux", "sh"),
        ("${{ inputs.image }}", "windows-2022", "windows", "pwsh"),
        ("{image: '${{ matrix.image }}'}", "macos-15", "macos", "bash"),
        ("''", "ubuntu-24.04", "linux", "bash"),
    ],
)
def test_a_container_means_linux_only_if_its_image_cannot_be_empty(tree, container, runs_on, system, shell):
    lines = [
        "on: push",
        "jobs:",
        " a:",
        f"  container: {container}",
        f"  runs-on: {runs_on}",
        "  steps: [run: a]",
    ]
    tree.write({CI: "\n".join(lines)})
    (found,) = GitHub().jobs(Workspace(Folder(tree.root)), CI)
    assert (found.systems, found.scripts[0].shells) == ({system}, {shell})
