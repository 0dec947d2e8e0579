import json

import pytest

RECIPE = "azure.upgrade-images"
UBUNTU = "ubuntu-«20.04→24.04»"


def python(version):
    return f"- task: UsePythonVersion@0\n  inputs:\n    versionSpec: {version}\n"


def pipeline(image, steps="- script: make\n", more=""):
    return f"trigger: [main]\n{more}pool:\n  vmImage: {image}\nsteps:\n{steps}"


def legs(*values):
    lines = [f"    leg{index}: {{{each}}}\n" for index, each in enumerate(values)]
    return "strategy:\n  matrix:\n" + "".join(lines)


MOVED = {
    "plain": pipeline(UBUNTU),
    "a step's name": pipeline(UBUNTU, "- script: make\n  displayName: Build on Ubuntu «20→24».04\n"),
    "a plain macOS is Intel": pipeline("macOS-«13→15»"),
    "old Python on another leg": pipeline(
        "$(image)", python("$(py)"), legs(f"image: {UBUNTU}, py: '3.12'", "image: windows-2022, py: '3.6'")
    ),
    "old Python in a job with a pool of its own": f"pool: {{vmImage: {UBUNTU}}}\njobs:\n- job: a\n"
    "  pool: {vmImage: windows-2022}\n"
    "  steps:\n  - task: UsePythonVersion@0\n    inputs: {versionSpec: 3.6}\n",
    "in a container": pipeline(UBUNTU, python(3.6), "container: ubuntu:20.04\n"),
    "step of another system": pipeline(
        UBUNTU, "- script: nuget install a\n  condition: eq(variables['Agent.OS'], 'Windows_NT')\n"
    ),
}
STAYS = {
    "Python of a leg": (pipeline("ubuntu-20.04", python("$(py)"), legs("py: '3.6'", "py: '3.12'")), "3.6"),
    "Python of a variable": (pipeline("ubuntu-22.04", python("$(py)"), "variables: {py: 3.7}\n"), "3.7"),
    "Visual Studio": (pipeline("windows-2019", "- task: VSBuild@1\n  inputs: {vsVersion: '16.0'}\n"), "16.0"),
    "generator": (
        pipeline("windows-2019", '- task: CMake@1\n  inputs: {cmakeArgs: -G "Visual Studio 16 2019"}\n'),
        "Visual Studio 2019",
    ),
    "compiler of a leg": (pipeline("ubuntu-22.04", more=legs("CC: gcc-10")), "GCC 10"),
    "task that needs Mono": (pipeline("ubuntu-22.04", "- task: NuGetCommand@2\n"), "has no mono"),
}
TEMPLATE = """parameters: {python: '3.12', system: linux}
steps:
- task: UsePythonVersion@0
  inputs:
    versionSpec: ${{ parameters.python }}
- ${{ if eq(parameters.system, 'windows') }}:
  - script: nuget install a
"""


@pytest.mark.parametrize("text", MOVED.values(), ids=MOVED)
def test_moved(check, text):
    check(RECIPE, {}, text)


@pytest.mark.parametrize(("text", "reason"), STAYS.values(), ids=STAYS)
def test_a_job_that_would_break_stays(check, text, reason):
    check(RECIPE, {}, text, reason)


@pytest.mark.parametrize(
    ("image", "arguments", "reason"),
    [
        (UBUNTU, "{}", ""),
        (UBUNTU, "{system: linux_$(arch)}", ""),
        ("ubuntu-22.04", "{python: 3.7}", "3.7"),
        ("ubuntu-22.04", "{system: windows}", "mono"),
    ],
)
def test_a_template_counts_with_its_arguments(check, image, arguments, reason):
    call = f"- template: t.yml\n  parameters: {arguments}\n"
    check(RECIPE, {}, {"azure-pipelines.yml": pipeline(image, call), "t.yml": TEMPLATE}, reason)


def test_a_template_with_its_own_image_counts_with_its_callers(check):
    steps = "".join(f"  {line}\n" for line in python("${{ parameters.python }}").splitlines())
    files = {
        "azure-pipelines.yml": "trigger: [main]\njobs:\n- template: t.yml\n  parameters: {python: 3.7}\n",
        "t.yml": "parameters: {python: '3.12'}\njobs:\n- job: a\n  pool: {vmImage: ubuntu-22.04}\n  steps:\n"
        + steps,
    }
    check(RECIPE, {}, files, "Python 3.7")


def test_a_called_script_may_test_a_variable(check):
    text = pipeline("$(image)", "- script: ./ci.sh\n", legs("image: ubuntu-20.04"))
    files = {"azure-pipelines.yml": text, "ci.sh": '#!/bin/sh\n[ "$IMAGE" = ubuntu-20.04 ] && make old\n'}
    check("azure.replace-image", {"old": "ubuntu-20.04", "new": "ubuntu-24.04"}, files, "ci.sh:2 may test")


def test_an_image_may_name_its_leg(check):
    text = (
        "parameters:\n- {name: images, type: object, default: [windows-«2019→2022»]}\nstrategy:\n  matrix:\n"
        "    ${{ each image in parameters.images }}:\n      ${{ image }}:\n        name: ${{ image }}\n"
    )
    check(RECIPE, {}, text + pipeline("$(name)"))


def test_due(tree):
    tree.write(
        {"azure-pipelines.yml": pipeline("macOS-14"), ".readthedocs.yml": "build: {os: ubuntu-20.04}\n"}
    )
    [rule] = json.loads(tree.codemods("check", "--format", "json").stdout)["rules"]
    assert (rule["recipe"], rule["count"]) == (RECIPE, 1)


def test_an_image_from_a_file_of_variables(check):
    text = pipeline("$(image)", python(3.7), "variables:\n- template: v.yml\n")
    check(RECIPE, {}, {"azure-pipelines.yml": text, "v.yml": "variables: {image: ubuntu-22.04}\n"}, "3.7")
