"""The jobs of a pipeline, each instance of a parallel one apart, with the runs in which it is added."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from codemods.gitlab.conditions.evaluation import Scope
from codemods.gitlab.conditions.rules import Outcome, Policy, outcomes_of, policies_of, policy_runs
from codemods.gitlab.conditions.sets import Runs, TooComplex
from codemods.gitlab.conditions.world import Cases, Fact, Term, Unknown, World
from codemods.gitlab.configuration import Configuration, inherits
from codemods.gitlab.values import Value
from codemods.model.errors import CodemodsError

_USUAL_STAGES = ("build", "test", "deploy")
_MOST_INSTANCES = 200
UNSEEN_WORKFLOW = Fact("an include that was not read has workflow rules", "", is_plain=False)


@dataclass(eq=False)
class Instance:
    """`value` is the job with its defaults. `matrix` has the variables that only this instance has."""

    job: str
    name: str
    value: Value
    matrix: dict[str, str]
    pipeline: "Compiled"

    @property
    def stage(self) -> str:
        return self.value.text_at("stage") or "test"

    @cached_property
    def inherited(self) -> dict[str, Value]:
        """Return the top-level variables that it takes and does not set itself."""
        own = {*variables_in(self.value), *self.matrix}
        variables = variables_in(self.pipeline.configuration.document).items()
        return {name: each for name, each in variables if name not in own and self.inherits(name)}

    def inherits(self, variable: str) -> bool:
        return inherits(self.value, "variables", variable)

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """They leave aside whether the workflow creates a pipeline. Raises CodemodsError."""
        scope = self._scope()
        if rules := self.value.get("rules"):
            return outcomes_of(scope, rules)
        only, excepted = (self.value.get(key) for key in ("only", "except"))
        if any(each and each.has_reference for each in (only, excepted)):
            written = [each and each.plain() for each in (only, excepted)]
            return [Outcome(scope.world.holds(Fact(f"{written} holds", "", is_plain=False)))]
        policies = policies_of(self.value)
        try:
            runs = policy_runs(scope, *policies)
        except TooComplex:
            raise
        except CodemodsError as error:
            raise (only or excepted or self.value).error(error.reason) from None
        # Even a `rules` that is null takes away the usual `only`.
        if only is None and "rules" not in self.value.entries:
            runs &= self.pipeline.has_workflow_rules | policy_runs(scope, Policy(), None)
        return [Outcome(runs)]

    @cached_property
    def runs(self) -> Runs:
        return self.pipeline.world.union(outcome.runs for outcome in self.outcomes)

    def _scope(self) -> Scope:
        world = self.pipeline.world
        written = {name: cases for name, cases in self.pipeline.variables.items() if self.inherits(name)}
        written |= {name: [(world.all, _term(name, each))] for name, each in variables_in(self.value).items()}
        return Scope(world, written | {name: [(world.all, text)] for name, text in self.matrix.items()})


class Compiled:
    """Its parts are worked out when they are asked for. `faults.faults_in` asks for all of them."""

    def __init__(self, configuration: Configuration, world: World) -> None:
        self.configuration = configuration
        self.world = world
        self.workflow_rules = configuration.document.get("workflow", "rules")

    @cached_property
    def instances(self) -> list[Instance]:
        found = []
        for job, own in self.configuration.jobs.items():
            value = self.configuration.with_defaults(own)
            found += [Instance(job, name, value, matrix, self) for name, matrix in instances_of(job, value)]
        return found

    @cached_property
    def stages(self) -> list[str]:
        written = self.configuration.document.get("stages")
        names = [each.text for each in written.items()] if written else _USUAL_STAGES
        return [".pre", *dict.fromkeys(name for name in names if name not in (".pre", ".post")), ".post"]

    @cached_property
    def has_workflow_rules(self) -> Runs:
        """It holds in all runs or none, unless an include that was not read could have some."""
        if self.configuration.has_workflow_rules:
            return self.world.all
        return self.world.holds(UNSEEN_WORKFLOW) if self.configuration.unbounded else self.world.none

    @cached_property
    def workflow(self) -> list[Outcome]:
        if self.workflow_rules is None:
            return [Outcome(self.world.all)]
        return outcomes_of(Scope(self.world, self._top_variables()), self.workflow_rules)

    @cached_property
    def runs(self) -> Runs:
        """Return the runs for which the workflow creates a pipeline."""
        return self.world.union(outcome.runs for outcome in self.workflow)

    @cached_property
    def variables(self) -> dict[str, Cases]:
        """Return the top-level ones, with those of the workflow's rules laid over them."""
        variables = self._top_variables()
        for runs, rule in self.workflow:
            for name, value in variables_in(rule).items():
                below = variables.get(name, [(self.world.all, None)])
                variables[name] = [(runs, _term(name, value)), *((each - runs, term) for each, term in below)]
        return variables

    def named(self, name: str) -> list[Instance]:
        """Return all instances of a job, or the one with this whole name."""
        return self._by_name.get(name, [])

    @cached_property
    def _by_name(self) -> dict[str, list[Instance]]:
        found: dict[str, list[Instance]] = {}
        for instance in self.instances:
            for name in {instance.job, instance.name}:
                found.setdefault(name, []).append(instance)
        return found

    def _top_variables(self) -> dict[str, Cases]:
        variables = variables_in(self.configuration.document).items()
        return {name: [(self.world.all, _term(name, value))] for name, value in variables}


def variables_in(holder: Value | None) -> dict[str, Value]:
    section = holder.get("variables") if holder else None
    return section.entries if section else {}


def variable_data(value: Value) -> Any:
    """Return the variable's text, or a mapping if it has more that matters to a job."""
    if not value.is_mapping:
        return value.text if isinstance(value.data, str | int | float) else value.plain()
    rest = {key: each.plain() for key, each in value.entries.items() if key not in ("description", "options")}
    if rest.get("expand") is True:
        del rest["expand"]
    inner = value.get("value")
    text = variable_data(inner) if inner else ""
    return text if rest.keys() <= {"value"} else rest | {"value": text}


def _term(name: str, value: Value) -> Term:
    text = value.text or value.text_at("value")
    # Other variables are filled in. A pattern often ends in a `$` that is none.
    is_fixed = not any(each[:1].isalnum() or each[:1] in ("{", "_", "[") for each in text.split("$")[1:])
    return text if is_fixed and not value.is_reference else Unknown(f"{text or value.plain()} in ${name}")


def instances_of(name: str, holder: Value) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield the names and variables that the `parallel` of a job, or of a need, gives."""
    parallel = holder.get("parallel")
    if parallel is None or parallel.is_unseen:
        yield name, {}
    elif type(parallel.data) is int and 1 <= parallel.data <= _MOST_INSTANCES:
        yield from ((f"{name} {index + 1}/{parallel.data}", {}) for index in range(parallel.data))
    else:
        legs = list(itertools.islice(_matrix_legs(parallel), _MOST_INSTANCES + 1))
        if not 1 <= len(legs) <= _MOST_INSTANCES:
            raise parallel.error(f"parallel takes a number or a matrix, for 1 to {_MOST_INSTANCES} jobs")
        yield from ((f"{name}: [{', '.join(leg.values())}]", leg) for leg in legs)


def _matrix_legs(parallel: Value) -> Iterator[dict[str, str]]:
    for entry in parallel.items("matrix"):
        axes = [[each.text or str(each.plain()) for each in axis.items()] for axis in entry.entries.values()]
        yield from (dict(zip(entry.entries, leg, strict=True)) for leg in itertools.product(*axes))
