import pytest

COMPONENT, STEPS = ".azuredevops/components/a.yml", ".azuredevops/templates/steps/"
SCRIPT = "steps:\n- script: x\n"
LIST = "- name: {}\n  type: object\n  default: [«hip, →»llvm]\n"
READS_ALL = "- script: ${{ convertToJson(parameters) }}\n"


def test_a_dependency_leaves_every_list(check):
    names = ("rocmDependencies", "rocmTestDependencies", "rocmDependenciesAMD")
    check(
        "rocm.remove-dependency",
        {"name": "hip"},
        {COMPONENT: "parameters:\n" + "".join(map(LIST.format, names))},
    )


def test_aggregate_needs_the_templates(check):
    check("rocm.aggregate-pipeline", {}, {COMPONENT: SCRIPT}, "this tree has no")


def test_aggregate_never_reads_a_flag_that_it_could_not_declare(check):
    download = "steps:\n- task: DownloadPipelineArtifact@2\n  inputs: {a: b}\n" + READS_ALL
    files = {STEPS + "artifact-download.yml": download, STEPS + "dependencies-rocm.yml": SCRIPT + READS_ALL}
    result = check("rocm.aggregate-pipeline", {}, files, "aggregatePipeline")
    assert any("does not declare" in each.reason for each in result.declined)


@pytest.mark.parametrize("argument", ["gfx90a", "$(JOB_GPU_TARGET)"])
def test_a_template_keeps_the_variable_if_a_caller_passes_something_else(check, argument):
    template = f"parameters:\n  gpuTarget: ''\n{SCRIPT}  condition: eq(variables.JOB_GPU_TARGET, 'x')\n"
    caller = (
        "jobs:\n- job: a\n  variables:\n    JOB_GPU_TARGET: ${{ job.target }}\n  steps:\n"
        f"  - template: /{STEPS}t.yml\n    parameters:\n      gpuTarget: {argument}\n"
    )
    files = {STEPS + "t.yml": template, COMPONENT: caller}
    result = check("rocm.job-matrix", {}, files, "JOB_GPU_TARGET")
    assert any("does not pass the value" in each.reason for each in result.declined)
