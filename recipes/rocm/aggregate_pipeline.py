from collections.abc import Iterator

from codemods import Decline, File, Recipe, Use, Workspace, azure
from codemods.azure.conditions import extend_condition
from codemods.azure.parameters import declares
from codemods.languages import yaml

from ._conventions import COMPONENTS, STEPS, TEST_JOB, is_test_job, require_template

_NAME = "aggregatePipeline"
_DEPENDENCIES, _DOWNLOAD = "dependencies-rocm.yml", "artifact-download.yml"
_DECLARATION = {
    "name": _NAME,
    "type": "boolean",
    "comment": "set to true if doing full build of ROCm stack\n"
    "and dependencies are pulled from same pipeline",
}
_SEPARATE = f"${{{{ if eq(parameters.{_NAME}, false) }}}}"
_SHARED_INPUTS = ("allowPartiallySucceededBuilds", "targetPath")


class AggregatePipeline(azure.AzureRecipe):
    """Add ROCm's `aggregatePipeline` flag, with which components take their dependencies from the same run.

    Each component declares it, and its build jobs pass it through dependencies-rocm.yml to
    artifact-download.yml, whose download branches on it. Test jobs do not run when it is set.
    """

    files = (COMPONENTS, STEPS + _DEPENDENCIES, STEPS + _DOWNLOAD)
    exclude = ("copyHIP.yml",)

    def require(self, workspace: Workspace) -> None:
        require_template(workspace, _DEPENDENCIES)
        require_template(workspace, _DOWNLOAD)

    def steps(self) -> Iterator[Use]:
        passing = {"name": _NAME, "skip-jobs": TEST_JOB}
        yield Use(
            "azure.add-parameter", _DECLARATION | {"before": "componentVarList"}, files=[STEPS + "*.yml"]
        )
        yield Use(_BranchDownload(), files=[_DOWNLOAD])
        yield Use(
            "azure.pass-parameter", passing | {"to": _DOWNLOAD, "after": "pipelineId"}, files=[_DEPENDENCIES]
        )
        yield Use("azure.add-parameter", _DECLARATION | {"after": "checkoutRef"}, files=[COMPONENTS])
        yield Use("azure.pass-parameter", passing | {"to": _DEPENDENCIES}, files=[COMPONENTS])
        yield Use(_SkipTests(), files=[COMPONENTS])


def _require_flag(root: yaml.Node | None) -> None:
    if not declares(root, _NAME):
        raise Decline(f"this file does not declare {_NAME}", "declare it here first")


class _BranchDownload(Recipe):
    def visit(self, file: File) -> None:
        root = yaml.read(file).root
        for step in azure.items(root.get("steps") if root else None):
            inputs = step.get("inputs")
            if (
                inputs
                and step.text_at("task").startswith("DownloadPipelineArtifact@")
                and _NAME not in inputs.source
            ):
                with yaml.change(file, "Download from the same run in an aggregate pipeline", inputs) as edit:
                    _require_flag(root)
                    pattern = "**/${{ parameters.componentName }}*"
                    if declares(root, "fileFilter"):
                        pattern += "${{ parameters.fileFilter }}*"
                    same_run = {"buildType": yaml.Fragment("'current'"), "itemPattern": pattern}
                    shared = {entry.name: entry for entry in inputs.children if entry.name in _SHARED_INPUTS}
                    edit.wrap(inputs.children, _SEPARATE)
                    edit.insert(inputs, yaml.Fragment.of({"${{ else }}": same_run | shared}))


class _SkipTests(Recipe):
    def visit(self, file: File) -> None:
        root = yaml.read(file).root
        for job in filter(is_test_job, azure.jobs(root)):
            if _NAME not in job.text_at("condition"):
                with yaml.change(
                    file, "Skip the tests in an aggregate pipeline", job.get("condition") or job
                ) as edit:
                    _require_flag(root)
                    extend_condition(edit, job, f"eq(${{{{ parameters.{_NAME} }}}}, False)")
