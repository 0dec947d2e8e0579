"""The stages and jobs of a compiled pipeline, and the rules for their names and dependencies."""

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from codemods.azure.compiler.undecided import flattened
from codemods.azure.compiler.values import Map, Pair, Under, Unknown, to_string
from codemods.languages.yaml.faults import fault
from codemods.model.errors import CodemodsError, did_you_mean

MAX_NAME = 100
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_WORK = ("stages", "jobs", "steps")


class Unit(NamedTuple):
    """A stage or job. `under` are the tests of the undecided branches around it."""

    id: str
    body: Map
    under: Under = ()

    @property
    def depends_on(self) -> list[tuple[str, Under]]:
        return [
            (to_string(name), tests)
            for pair, under in self.body.options("dependsOn")
            for name, tests in flattened(pair.value, under)
            if to_string(name)
        ]

    @property
    def is_opaque(self) -> bool:
        """Whether it stands for any number of stages or jobs, which a template or an unknown value gives."""
        return "template" in self.body

    @property
    def is_certain(self) -> bool:
        """Whether its place in the graph is the same in every run."""
        has_chosen_list = any(under for _, under in self.body.options("dependsOn"))
        if self.under or isinstance(self.id, Unknown) or has_chosen_list:
            return False
        return not any(under or isinstance(name, Unknown) for name, under in self.depends_on)


def _units(scope: Map, section: str) -> Iterator[Unit]:
    for (_, items, node), around in scope.options(section):
        for item, under in flattened(items, around, ordered=section == "stages"):
            if isinstance(item, Map):
                kind = next((word for word in ("stage", "job", "deployment") if item.options(word)), "")
                yield Unit(item.text(kind), item, under)
            else:
                yield Unit("", Map([Pair("template", item, node)], node), under)


def stages_of(document: Map) -> list[Unit]:
    """A pipeline without stages is its own one stage."""
    own = [Unit("", document)]
    stages = list(_units(document, "stages"))
    return own + stages if document.options("jobs") or document.options("steps") else stages or own


def jobs_of(stage: Unit) -> list[Unit]:
    own = [Unit("", stage.body)] if stage.body.options("steps") else []
    return own + list(_units(stage.body, "jobs"))


def unwrapped(document: Map) -> Map:
    """Take the stages or jobs that are passed to a template out of reach as the pipeline's own."""
    call = document.get("extends")
    arguments = call.get("parameters") if isinstance(call, Map) else None
    if not isinstance(arguments, Map):
        return document
    work = [pair for pair in arguments if pair.key in _WORK and isinstance(pair.value, list)]
    if len(work) != 1 or work[0].key in document:
        return document
    if not all(isinstance(item, Map | Unknown) for item, _ in flattened(work[0].value)):
        return document
    rest = Map([p._replace(value="its own") if p is work[0] else p for p in arguments], arguments.node)
    pairs = document.with_value("extends", lambda _: call.with_value("parameters", lambda _: rest))
    return Map([*pairs, *work], document.node)


def _groups(document: Map) -> Iterator[tuple[str, list[Unit]]]:
    """Yield the units that can depend on each other."""
    stages = stages_of(unwrapped(document))
    yield "stage", stages
    yield from (("job", jobs_of(stage)) for stage in stages)


def graph_faults(document: Map) -> Iterator[CodemodsError]:
    for kind, units in _groups(document):
        yield from _faults(units, kind)


def graph_doubts(document: Map) -> Iterator[str]:
    """Yield all that decides whether a name is unique or a dependency exists, where some is not known."""
    for kind, units in _groups(document):
        places: dict[str, list[Under]] = {}
        for unit in units:
            places.setdefault(unit.id.lower(), []).append(unit.under)
        open_ids = [unit.id for unit in units if isinstance(unit.id, Unknown)]
        yield from (f"the {kind} {name} among {sorted(places)}" for name in open_ids)
        yield from (f"the {kind} {name} under {each}" for name, each in places.items() if name and each[1:])
        for unit in units:
            for name, under in unit.depends_on:
                found = places.get(name.lower())
                if found is None:
                    yield f"{name} under {unit.under + under} among {list(places.items())}"
                elif under or any(found):
                    yield f"{name} under {found}, needed under {unit.under + under}"


def repeated_dependencies(document: Map) -> Iterator[str]:
    """Yield each stage or job that one `dependsOn` may name more than once, with the tests that decide it."""
    for kind, units in _groups(document):
        for unit in units:
            places: dict[str, list[Under]] = {}
            for name, under in unit.depends_on:
                places.setdefault(name.lower(), []).append(unit.under + under)
            for name, found in places.items():
                if len(found) > 1:
                    tests = ", ".join(sorted({test for under in found for test in under}))
                    yield f"the {kind} {name}" + (f" (under {tests})" if tests else "")


def _faults(units: list[Unit], kind: str) -> Iterator[CodemodsError]:
    names = {unit.id.lower() for unit in units}
    # What is missing may come from a template or a name that is not known here.
    complete = not any(isinstance(unit.id, Unknown) or unit.is_opaque for unit in units)
    certain: dict[str, list[str]] = {}
    for unit in units:
        node = unit.body.node
        if unit.id and not isinstance(unit.id, Unknown):
            if not _NAME.fullmatch(unit.id) or len(unit.id) > MAX_NAME:
                yield fault(node, f"{unit.id!r} cannot name a {kind}; use letters, digits and _")
            if not unit.under:
                if unit.id.lower() in certain:
                    yield fault(node, f"two {kind}s are named {unit.id}")
                certain[unit.id.lower()] = [name.lower() for name, under in unit.depends_on if not under]
        for name, _ in unit.depends_on:
            if complete and name.lower() not in names and not isinstance(name, Unknown):
                hint = did_you_mean(name, (each.id for each in units))
                where = (unit.body.pair("dependsOn") or unit.body).node
                yield fault(where, f"the {kind} {name}, which this one depends on, does not exist.{hint}")
    try:
        TopologicalSorter(certain).prepare()
    except CycleError as error:
        yield fault(units[0].body.node, f"{kind}s depend on each other: {' -> '.join(error.args[1])}")
