"""What a job is taken to run, and where, must hold for every branch."""

import pytest

from codemods import Workspace
from codemods.azure.scripts import jobs_in
from codemods.storage.folder import Folder

TEMPLATE = "parameters:\n  tool: ls\nsteps:\n- script: ${{ parameters.tool }} push\n"


def only_job(tree, files):
    workspace = Workspace(Folder(tree.write(files).root))
    (job,) = jobs_in(workspace, "p.yml")
    return workspace, job


@pytest.mark.parametrize(
    ("arguments", "is_absent"),
    [
        ("tool: cat", True),
        ("other: git", True),
        ("tool: git", False),
        ("${{ if parameters.a }}:\n      tool: git\n    ${{ else }}:\n      tool: ls", False),
        ("${{ insert }}: ${{ parameters.a }}", False),
    ],
)
def test_an_argument_is_filled_in_only_if_it_is_certain(tree, arguments, is_absent):
    caller = f"steps:\n- template: t.yml\n  parameters:\n    {arguments}\n"
    workspace, job = only_job(tree, {"p.yml": caller, "t.yml": TEMPLATE})
    assert job.trace(workspace).search("git push").is_absent == is_absent


@pytest.mark.parametrize(
    ("later", "system"),
    [
        ("variables:\n  - ${{ if parameters.a }}:\n    - {name: other, value: x}", "linux"),
        ("variables:\n  - {name: image, value: windows-2025}", "windows"),
        ("variables:\n  - ${{ if parameters.a }}:\n    - {name: image, value: windows-2025}", "unknown"),
        ("variables:\n  - name: image\n    ${{ if parameters.a }}:\n      value: windows-2025", "unknown"),
        ("variables:\n  - ${{ if parameters.a }}:\n    - template: windows.yml", "unknown"),
        ("variables:\n    ${{ if parameters.a }}:\n      image: windows-2025", "unknown"),
        ("${{ if parameters.a }}:\n    variables: {image: windows-2025}", "unknown"),
    ],
)
def test_a_variable_that_a_branch_sets_again_tells_no_system(tree, later, system):
    job = f"- job: a\n  pool: {{vmImage: $(image)}}\n  {later}\n  steps: [script: make]\n"
    files = {
        "p.yml": f"variables: {{image: ubuntu-24.04}}\njobs:\n{job}",
        "windows.yml": "variables: {image: windows-2025}\n",
    }
    assert only_job(tree, files)[1].systems == {system}


def test_no_shell_reads_the_arguments_of_the_cmake_task(tree):
    pipeline = 'steps:\n- task: CMake@1\n  inputs:\n    cmakeArgs: -DA=a;b -DB="c;d" -DC=>1 ..\n'
    workspace, job = only_job(tree, {"p.yml": pipeline})
    (call,) = (call for body in job.trace(workspace).bodies for call in body.calls)
    assert [word.text for word in call.words] == ["cmake", "-DA=a;b", "-DB=c;d", "-DC=>1", ".."]
