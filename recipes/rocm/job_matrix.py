import re
from collections.abc import Iterator

from codemods import Decline, Edit, File, Recipe, Use, azure
from codemods.azure.callers import calls_of
from codemods.azure.conditions import clause_lines, clauses
from codemods.azure.parameters import declares
from codemods.azure.structure import job_of, variables_in
from codemods.languages import yaml
from codemods.model.edits import line_number

from ..azure._matrix.conversion import convert_matrices
from ..azure._matrix.options import MatrixOptions
from ._conventions import COMPONENTS, STEPS, id_reads, is_test_job

_TARGET = "JOB_GPU_TARGET"
_KEYS = {_TARGET: "target", "TEST_CONF_DIR": "confDir"}
_POOL = {"JOB_TEST_POOL": "${{ job.target }}_test_pool"}
_TEST_SWITCH = re.compile(r"variables(?:\.|\[')(ENABLE|DISABLED)_GFX\w+?_TESTS(?:'\])?")
_TARGET_READ = re.compile(rf"variables(?:\.{_TARGET}\b|\['{_TARGET}'\])")


class JobMatrix(azure.AzureRecipe):
    """Turn the GPU matrices of ROCm's components into a `jobMatrix` parameter and loops.

    Job `X` becomes `X_build_${{ job.target }}` and `X_testing` becomes `X_test_${{ job.target }}`. A test
    leg waits for its own build leg, and its condition names its own target. `JOB_GPU_TARGET` is dropped
    once the step templates read their `gpuTarget` parameter instead.
    """

    files = (COMPONENTS, STEPS + "*.yml")

    def steps(self) -> Iterator[Use]:
        yield Use(_Convert(), files=[COMPONENTS])
        yield Use(_NotePools(), files=[COMPONENTS])
        yield Use(_TestPerTarget(), files=[COMPONENTS])
        yield Use(_ReadParameter(), files=[STEPS + "*.yml"])
        yield Use("azure.drop-variable", {"name": _TARGET, "value": "${{ job.target }}"}, files=[COMPONENTS])


class _Options(MatrixOptions):
    derive = _POOL
    label_legs = True


class _Convert(Recipe):
    def visit(self, file: File) -> None:
        jobs = {job.text_at("job"): job for job in azure.jobs(yaml.read(file).root)}
        names, lists = {}, {}
        for name, job in jobs.items():
            if name.endswith("_testing") and job.get("strategy"):
                names[name], lists[name] = name.removesuffix("ing"), "testJobs"
            elif job.get("strategy") or (
                f"{name}_testing" in jobs and jobs[f"{name}_testing"].get("strategy")
            ):
                names[name], lists[name] = name.removesuffix("_build") + "_build", "buildJobs"
        options = _Options(
            job_names=names,
            list_names=lists,
            keys=_KEYS,
            drop_variables=[*_KEYS, *_POOL],
            pair_legs=True,
            keep_shown_names=False,
            accept_unknown_callers=True,
        )
        convert_matrices(file, options)


class _NotePools(Recipe):
    """The pools are the same today, but whoever sets those variables should know that they do nothing."""

    def visit(self, file: File) -> None:
        pool = _POOL["JOB_TEST_POOL"]
        if pool in file.text and pool not in (file.workspace.original_text(file.path) or ""):
            line = line_number(file.text, file.text.index(pool))
            file.note(line, f"the pool variable JOB_TEST_POOL is dropped; a test's pool is now {pool}")


class _TestPerTarget(Recipe):
    """The matrix had one condition for all legs, which named one target."""

    def visit(self, file: File) -> None:
        for job in azure.jobs(yaml.read(file).root):
            condition = job.get("condition")
            if (
                condition
                and is_test_job(job)
                and id_reads(job, "target")
                and _TEST_SWITCH.search(condition.text)
            ):
                text = _TEST_SWITCH.sub(r"variables['\1_${{ upper(job.target) }}_TESTS']", condition.text)
                parts = [text[start:end] for start, end in clauses(text) or ()]
                with yaml.change(file, "Switch each target's tests by its own variables", condition) as edit:
                    if len(parts) > 1:
                        edit.set_lines(condition, clause_lines("and", parts, first_beside=True))
                    else:
                        edit.set_text(condition, text)


class _ReadParameter(Recipe):
    """A step's condition can read `gpuTarget` only if every caller gives it the variable's value."""

    def visit(self, file: File) -> None:
        root = yaml.read(file).root if _TARGET in file.text else None
        if not root or not declares(root, "gpuTarget"):
            return
        conditions = [
            node for node in root.walk() if node.name == "condition" and _TARGET_READ.search(node.text)
        ]
        calls = calls_of(file.workspace, file.path)
        if not conditions or not any(_target_of(call) == "${{ job.target }}" for call in calls):
            return
        with yaml.change(file, f"Read the gpuTarget parameter in place of {_TARGET}", conditions[0]) as edit:
            for call in calls:
                if _target_of(call) != call.text_at("parameters", "gpuTarget"):
                    where = f"{call.file.path}:{call.line}"
                    raise Decline(
                        f"{where} does not pass the value of {_TARGET} as gpuTarget at compile time"
                    )
            for node in conditions:
                found = _TARGET_READ.finditer(node.text)
                edit.edit_text(node, *(Edit(*each.span(), "'${{ parameters.gpuTarget }}'") for each in found))


def _target_of(call: yaml.Node) -> str | None:
    """Give the variable's value in the calling job; None if only the run knows it."""
    job = job_of(call)
    if job is None or _TARGET in (job.get("strategy") or job.children[0]).source:
        return None
    values = [value for name, value, _ in variables_in(job.get("variables")) if name == _TARGET.lower()]
    # Where the variable is gone already, the argument is all that there is.
    dropped = call.text_at("parameters", "gpuTarget") if id_reads(job, "target") else ""
    return values[-1] if values else dropped
