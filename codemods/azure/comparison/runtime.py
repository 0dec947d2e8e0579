"""One spelling for each run-time expression, with known variables filled in and jobs by shared names."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from codemods.azure.compiler import expressions
from codemods.azure.compiler.expressions import Expression, FunctionCall, Literal, Lookup, Name, member
from codemods.azure.compiler.values import to_string
from codemods.model.errors import CodemodsError
from codemods.pipelines.compiled import CompiledLeg

_STATUS = ("succeeded", "failed", "succeededorfailed")
_STAND_IN = re.compile(r"_unknown(\d+)_", re.IGNORECASE)
ValueOf = Callable[[str], str | None]  # of a variable, by its name in lower case


class Neighbours(NamedTuple):
    """The jobs that an expression may name. All ids are in lower case."""

    legs: Mapping[tuple[str, str], Sequence[CompiledLeg]] = {}  # by stage and job
    stage: str = ""
    direct_jobs: frozenset[str] = frozenset()
    direct_stages: frozenset[str] = frozenset()
    deployments: Collection[CompiledLeg] = frozenset()

    @property
    def direct(self) -> frozenset[str]:
        return self.direct_jobs | self.direct_stages


class Expressions:
    def __init__(self, neighbours: Neighbours, names: Mapping[CompiledLeg, str]) -> None:
        self._neighbours = neighbours
        self._names = names

    def spelled(self, text: str, value_of: ValueOf) -> str:
        parsed, unknowns = _parsed(text)
        if parsed is None:
            return text.strip()
        rendered = expressions.render(self._filled(parsed, value_of))
        return _STAND_IN.sub(lambda found: unknowns.get(found[1], found[0]), rendered)

    def job_names(self, job: str) -> list[str]:
        """List the shared names of the legs of a job in the same stage."""
        legs = self._neighbours.legs.get((self._neighbours.stage, job.lower()), ())
        return [self._names[leg] for leg in legs] or [f"the id {job}"]

    def _filled(self, part: Expression, value_of: ValueOf) -> Expression:
        if (name := member(part, "variables")) is not None:
            value = value_of(name.lower())
            return Lookup(Name("variables"), Literal(name.upper())) if value is None else Literal(value)
        if isinstance(part, Lookup):
            if job := self._job_reference(part):
                return Name(job)
            if isinstance(part.target, Name) and isinstance(part.index, Literal):
                return part
            return Lookup(
                self._filled(part.target, value_of), part.index and self._filled(part.index, value_of)
            )
        if isinstance(part, Name) and part.name.lower() in ("dependencies", "stagedependencies"):
            # Read as a whole, it shows which jobs are named directly, and not only which must end first.
            direct = " and ".join(sorted(self._neighbours.direct)) or "nothing"
            return Name(f"{part.name.lower()} on {direct}")
        if not isinstance(part, FunctionCall):
            return part
        name = part.name.lower()
        if name in _STATUS and all(isinstance(each, Literal) for each in part.arguments):
            return FunctionCall(name, self._legs_named(part))
        return FunctionCall(name, tuple(self._filled(each, value_of) for each in part.arguments))

    def _legs_named(self, status: FunctionCall) -> tuple[Literal, ...]:
        ids = [to_string(each.value) for each in status.arguments if isinstance(each, Literal)]
        legs = {
            leg if job.lower() in self._neighbours.direct else f"{leg}, which is no direct dependency"
            for job in ids
            for leg in self.job_names(job)
        }
        return tuple(map(Literal, sorted(legs)))

    def _job_reference(self, lookup: Lookup) -> str | None:
        """Give one name to a job's result or output, however it is reached."""
        near = self._neighbours
        path: list[str] = []
        part: Expression = lookup
        while isinstance(part, Lookup) and isinstance(part.index, Literal):
            path.insert(0, to_string(part.index.value).lower())
            part = part.target
        match [part.name.lower() if isinstance(part, Name) else "", *path]:
            case ["stagedependencies", stage, job, *rest] if rest:
                way = "" if stage in near.direct_stages else "indirect "
            case ["dependencies", job, *rest] if rest and (near.stage, job) in near.legs:
                stage, way = near.stage, "" if job in near.direct_jobs else "indirect "
            case ["dependencies", stage, "outputs", output] if "." in output:
                job, _, output = output.partition(".")
                rest, way = (
                    ["outputs", output],
                    "staged " if stage in near.direct_stages else "indirect staged ",
                )
            case ["dependencies", stage, "result"] if stage not in near.direct_stages:
                return f"the result of {stage}, which is no direct dependency"
            case _:
                return None
        return self._outcome(near.legs.get((stage, job), ()), rest, way)

    def _outcome(self, legs: Sequence[CompiledLeg], rest: list[str], way: str) -> str | None:
        """`rest` are the keys that follow the job's id, and `way` tells how the job is reached."""
        if rest == ["result"] and legs:
            return f"the {way}result of {' and '.join(self._names[leg] for leg in legs)}"
        if len(rest) != 2 or rest[0] != "outputs":
            return None
        for leg in legs:
            # A deployment's outputs repeat its id.
            first = (leg.job if leg in self._neighbours.deployments else leg.name).lower()
            if not first or rest[1].startswith(f"{first}."):
                output = rest[1].removeprefix(f"{first}.")
                return f"the {way}output {output} of {self._names[leg]}"
        return None


@lru_cache(maxsize=1024)
def _parsed(text: str) -> tuple[Expression | None, Mapping[str, str]]:
    """Parse it with a numbered name in place of each open `${{ }}`, and say what each number stands for."""
    if _STAND_IN.search(text):
        return None, {}
    unknowns: dict[str, str] = {}
    try:
        plain, *rest = expressions.split(text.strip())
        for number, (source, after) in enumerate(zip(rest[::2], rest[1::2], strict=True)):
            # Spelled apart, since `a.${{ x }}` and `a['${{ x }}']` differ where x holds a dot.
            is_quoted = plain.count("'") % 2
            unknowns[str(number)] = f"${{{{ {source} }}}}" if is_quoted else f"${{{{{source}}}}}"
            plain += f"_unknown{number}_{after}"
        return expressions.parse(plain), unknowns
    except CodemodsError:
        return None, {}
