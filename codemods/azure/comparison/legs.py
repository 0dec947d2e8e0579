"""A compiled pipeline as the jobs that would run: one for each leg of a matrix."""

from collections.abc import Iterator, Mapping, Sequence

from codemods.azure.callers import START_KEYS
from codemods.azure.comparison.fields import fields_of
from codemods.azure.comparison.runtime import Expressions, Neighbours
from codemods.azure.comparison.scopes import Scope
from codemods.azure.comparison.steps import steps_of
from codemods.azure.comparison.work import AzureLeg, seen_from
from codemods.azure.compiler.graph import Unit, jobs_of, stages_of, unwrapped
from codemods.azure.compiler.values import Map, Unknown, Value, all_of, is_null, qualified, to_string
from codemods.model.grouping import grouped
from codemods.model.workspace import Workspace
from codemods.pipelines.compiled import CompiledLeg, Pipeline

# What is compared by itself, and not as a setting.
_APART = (
    "job",
    "deployment",
    "stage",
    "stages",
    "jobs",
    "steps",
    "variables",
    "dependsOn",
    "displayName",
    "pool",
)
# What belongs to the one job of a pipeline that has only steps.
_OF_THE_JOB = ("container", "services", "workspace", "continueOnError", "strategy")
_IMPLIED_JOB = "Job"  # the id that the service gives it


def pipeline_of(compiled: Map, workspace: Workspace, sources: Mapping[str, str]) -> Pipeline:
    """`sources` is the compiler's `Filled.written`."""
    document = unwrapped(compiled)
    scope = Scope().with_blocks(document, "pipeline")
    is_job = bool(document.options("steps"))
    settings = fields_of(document, "pipeline", (*_APART, *_OF_THE_JOB) if is_job else _APART)
    resources = {key: text for key, text in settings.items() if key.startswith("resources")}
    legs = _Legs(document, scope, resources, workspace).all()
    for leg in legs:
        leg.sources = sources
    if document.options("extends"):
        # The template may add jobs, which get what all of ours override.
        settings |= _pool_of([document])
        for name, variable in scope.variables.items():
            if all(leg.scope.variables[name] != variable for leg in legs):
                settings[f"variable {variable.name}"] = variable.value
    seen = seen_from(scope, settings, Expressions(Neighbours(), {}))
    return Pipeline({f"the pipeline's {key}": text for key, text in seen.items()}, legs)


class _Legs:
    def __init__(
        self, document: Map, scope: Scope, resources: Mapping[str, str], workspace: Workspace
    ) -> None:
        self._resources = resources
        self._is_wrapped = bool(document.options("extends"))
        self._is_started = any(key in document for key in START_KEYS)
        self._document, self._scope, self._workspace = document, scope, workspace
        self._stages = stages_of(document)
        self._is_order_open = _is_order_open(self._stages)
        self._by_job: dict[tuple[str, str], list[CompiledLeg]] = {}
        self._deployments: set[CompiledLeg] = set()

    def all(self) -> list[AzureLeg]:
        by_stage = [list(self._of_stage(index)) for index in range(len(self._stages))]
        every = [leg for legs in by_stage for leg in legs]
        by_name = grouped(every, lambda leg: leg.stage.lower())
        for index, (stage, legs) in enumerate(zip(self._stages, by_stage, strict=True)):
            earlier: list[CompiledLeg] = []
            for name, _ in stage.depends_on:
                earlier += by_name.get(name.lower(), ())
            if index and "dependsOn" not in stage.body:
                earlier += by_stage[index - 1]
            for leg in legs:
                ids = ((stage.id.lower(), name.lower()) for name, _ in leg.unit.depends_on)
                leg.needs = [other for each in ids for other in self._by_job.get(each, ())] or earlier
        return every

    def _of_stage(self, index: int) -> Iterator[AzureLeg]:
        stage = self._stages[index]
        is_root = stage.body is self._document
        stage_scope = self._scope if is_root else self._scope.with_blocks(stage.body, "stage")
        stage_settings = {} if is_root else self._stage_settings(index)
        near = Neighbours(
            self._by_job, stage.id.lower(), frozenset(), self._direct_stages(index), self._deployments
        )
        # A stage whose jobs are out of reach still takes its place in the graph.
        jobs = jobs_of(stage) or [Unit("", stage.body)]
        is_order_open = _is_order_open(jobs)
        for job in jobs:
            is_stage = job.body is stage.body
            job_scope = stage_scope if is_stage else stage_scope.with_blocks(job.body, "job")
            matrix = _static_matrix(job.body)
            settings = _job_settings(job, is_stage, matrix) | _pool_of([self._document, stage.body, job.body])
            is_whole = not self._is_wrapped and (self._is_started or not is_stage)
            job_id = _IMPLIED_JOB if is_whole and self._is_implied(job) else job.id
            phase = job.body.text("displayName") or job_id
            steps = list(steps_of(job.body))
            outline = [_outline(step) for step, _ in steps]
            for position, (name, values) in enumerate(matrix or [("", None)], 1):
                if matrix:
                    scope = job_scope.with_block(values, "leg")
                else:
                    scope = _without_known_legs(job_scope, job.body)
                leg = AzureLeg(
                    job=job_id,
                    name=name,
                    stage=stage.id,
                    shown_name=" ".join(filter(None, (phase, name))),
                    values=_leg_values(scope),
                    outline=outline,
                    unit=job,
                    steps=steps,
                    settings=settings | _turn(settings, position) if matrix else settings,
                    stage_settings=stage_settings,
                    pipeline_settings=self._resources,
                    owners=self._owners(stage, job),
                    pipeline_scope=self._scope,
                    stage_scope=stage_scope,
                    job_scope=job_scope,
                    scope=scope,
                    identity=_identity(job_id, phase, name, position, len(matrix)),
                    neighbours=near._replace(direct_jobs=_lowered([each for each, _ in job.depends_on])),
                    is_order_open=is_order_open and not is_stage,
                    is_whole=is_whole,
                    workspace=self._workspace,
                )
                self._by_job.setdefault((near.stage, job.id.lower()), []).append(leg)
                if job.body.options("deployment"):
                    self._deployments.add(leg)
                yield leg

    def _is_implied(self, job: Unit) -> bool:
        """Say whether it is the one plain job of a pipeline that has only steps."""
        return job.body is self._document and "steps" in job.body and not job.body.options("strategy")

    def _owners(self, stage: Unit, job: Unit) -> dict[str, Map]:
        owners = {"pipeline": self._document}
        if stage.body is not self._document:
            owners["stage"] = stage.body
        if job.body is not stage.body:
            owners["job"] = job.body
        return owners

    def _direct_stages(self, index: int) -> frozenset[str]:
        named = [name for name, _ in self._stages[index].depends_on]
        return _lowered([*named, *(each.id for each in self._before(index))])

    def _before(self, index: int) -> list[Unit]:
        """List the stages that may come right before one that does not say what it depends on."""
        found: list[Unit] = []
        for earlier in reversed(range(0 if "dependsOn" in self._stages[index].body else index)):
            found.append(self._stages[earlier])
            if not found[-1].under:
                break
        return found

    def _stage_settings(self, index: int) -> dict[str, str]:
        stage = self._stages[index]
        settings = fields_of(stage.body, "stage", _APART)
        settings |= {"id": stage.id, "shown name": stage.body.text("displayName") or stage.id}
        if stage.under:
            settings["compile-time condition"] = ", ".join(stage.under)
        if self._is_order_open:
            named = sorted(qualified(name, under) for name, under in stage.depends_on)
            chosen = [
                f"only these when {all_of(under)}" for _, under in stage.body.options("dependsOn") if under
            ]
            implied = [each.id or each.body.text("template") or "a stage" for each in self._before(index)]
            settings["dependsOn"] = ", ".join([*named, *chosen, *implied]) or "nothing"
        return settings


def _is_order_open(units: Sequence[Unit]) -> bool:
    """Say whether the graph may be another in some runs, so that only the very same edges mean the same."""
    ids = _lowered([unit.id for unit in units])
    return any(
        not unit.is_certain or any(name.lower() not in ids for name, _ in unit.depends_on) for unit in units
    )


def _leg_values(scope: Scope) -> list[str]:
    return [each.value for each in scope.variables.values() if each.level == "leg"]


def _lowered(names: Sequence[str]) -> frozenset[str]:
    return frozenset(name.lower() for name in names)


def _job_settings(job: Unit, is_stage: bool, matrix: Sequence[tuple[str, Value]]) -> dict[str, str]:
    settings = fields_of(job.body, "job", _APART)
    if is_stage:
        settings = {key: text for key, text in settings.items() if key.startswith(_OF_THE_JOB)}
    if matrix:
        settings = {key: text for key, text in settings.items() if not key.startswith("strategy.matrix.")}
        cap = settings.get("strategy.maxParallel", "")
        if cap.isdecimal() and not 0 < int(cap) < len(matrix):
            del settings["strategy.maxParallel"]
    if job.under:
        settings["compile-time condition"] = ", ".join(job.under)
    if job.body.options("deployment"):
        # The environment keeps its history under the id.
        settings |= {"kind": "deployment", "id as a deployment": job.id}
    return settings


def _turn(settings: Mapping[str, str], position: int) -> dict[str, str]:
    """Where not all legs may run at once, their order counts."""
    is_capped = "strategy.maxParallel" in settings
    return {"place in the order in which its legs start": str(position)} if is_capped else {}


def _pool_of(owners: Sequence[Map]) -> dict[str, str]:
    """Give the innermost pool. One that only some runs set leaves the outer one in force in the others."""
    settings: dict[str, str] = {}
    for owner in dict.fromkeys(owners):
        own = fields_of(owner, "job", {pair.key for pair, _ in owner.branches()} - {"pool"})
        if own and "pool" in owner:
            settings = own
        elif own:
            settings = {f"{key} otherwise": text for key, text in settings.items()} | own
    return settings


def _static_matrix(job: Map) -> list[tuple[str, Value]]:
    """List each leg's name and variables, or nothing if there is no matrix or its legs are not known."""
    strategy = job.get("strategy")
    matrix = strategy.get("matrix") if isinstance(strategy, Map) else None
    if not isinstance(matrix, Map) or matrix.undecided:
        return []
    legs = [(pair.key, pair.value) for pair in matrix]
    return legs if all(isinstance(values, Map) or is_null(values) for _, values in legs) else []


def _without_known_legs(scope: Scope, job: Map) -> Scope:
    """A matrix whose legs are not known may set any variable, as a group may."""
    if any(_may_hold_legs(pair.value) for pair, _ in job.options("strategy")):
        return scope._replace(groups=(*scope.groups, "the matrix"))
    return scope


def _may_hold_legs(strategy: Value) -> bool:
    if not isinstance(strategy, Map):
        return isinstance(strategy, Unknown)
    return any(pair.key == "matrix" or isinstance(pair.key, Unknown) for pair, _ in strategy.branches())


def _identity(job: str, phase: str, leg: str, position: int, total: int) -> dict[str, str]:
    return {
        "System.JobName": leg or "__default",
        "System.PhaseName": job,
        "System.PhaseDisplayName": phase,
        "System.JobPositionInPhase": str(position),
        "System.TotalJobsInPhase": str(total or 1),
        "System.ParallelExecutionType": "MultiConfiguration" if total else "None",
        "System.JobIdentifier": f"the identifier of {job}.{leg}".removesuffix("."),
        "System.JobId": f"the id of {job}.{leg}",
        "System.PhaseId": f"the id of {job}",
    }


def _outline(step: Value) -> str:
    if not isinstance(step, Map) or not step.pairs:
        return ""
    return f"{step.pairs[0].key} {to_string(step.pairs[0].value)[:8]}"
