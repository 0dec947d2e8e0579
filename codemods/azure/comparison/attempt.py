"""Both versions of one pipeline, compiled with one set of values and compared."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from codemods.azure.comparison.legs import pipeline_of
from codemods.azure.comparison.unset import newly_unset
from codemods.azure.compiler.compiling import Compiler
from codemods.azure.compiler.expansion import Compilation
from codemods.azure.compiler.faults import faults_of, open_questions
from codemods.azure.compiler.graph import repeated_dependencies, unwrapped
from codemods.azure.compiler.journal import PastLimit
from codemods.azure.compiler.undecided import flattened
from codemods.azure.compiler.values import Map, Under, Value, spelling_of
from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace
from codemods.pipelines.compiled import Pipeline
from codemods.pipelines.differences import compare_pipelines
from codemods.pipelines.findings import BROKEN, Comparison, Finding
from codemods.pipelines.guard import Fault

_QUOTED = re.compile(r"'(\w+)'[,\]}]")
# They are apart because a pattern that opens with fixed text is found many times faster.
_JOB_READS = (
    r"succeeded(?=(\([^()]*))",
    r"failed(?=(\([^()]*))",
    r"stagedependencies((?:[.\[\]']+\w+){2})",
    r"dependencies([.\[']+\w+)",
)
Sides = tuple[Compiler, Compiler]


class Attempt(NamedTuple):
    """`compiled` is empty if either version fails. `failure` says why, if that hides how they differ."""

    found: Comparison
    compiled: tuple[Compilation, ...] = ()
    failure: str = ""

    def new_doubts(self) -> list[str]:
        old, new = self.compiled
        known = set(old.journal.doubts)
        return [each for each in new.journal.doubts if each not in known]

    def changed_questions(self) -> list[str]:
        old, new = (set(open_questions(each)) for each in self.compiled)
        return sorted(old ^ new)

    def differing_parts(self) -> list[str]:
        """List each value that only one version has, with the tests that it stands under."""
        old, new = (Counter(_parts(each.document, "", ())) for each in self.compiled)
        return list((old - new) + (new - old))

    def all_parts(self) -> list[str]:
        return [part for each in self.compiled for part in _parts(each.document, "", ())]


def attempt(path: str, sides: Sides, scripts: Workspace, values: Sequence[Mapping[str, Value]]) -> Attempt:
    """The scripts that the steps call are read from `scripts`, for both versions."""
    old, new = (_compiled(side, path, own) for side, own in zip(sides, values, strict=True))
    if isinstance(old, CodemodsError) and isinstance(new, CodemodsError):
        return Attempt(Comparison(), failure=f"it does not compile: {Fault(new)}")
    if isinstance(old, CodemodsError) or isinstance(new, CodemodsError):
        error = old if isinstance(old, CodemodsError) else new
        assert isinstance(error, CodemodsError)
        topic = "it compiles now, and did not before" if error is old else BROKEN
        found = Comparison(differences=[Finding(f"{topic}: {Fault(error)}")])
        return Attempt(found, failure=error.reason.partition("\n")[0] if isinstance(error, PastLimit) else "")
    try:
        pipelines = tuple(
            pipeline_of(each.document, scripts, side.shared.filled.written)
            for each, side in zip((old, new), sides, strict=True)
        )
        found = compare_pipelines(path, *pipelines)
    except CodemodsError as error:
        return Attempt(Comparison(), failure=error.reason)
    _compare_faults(faults_of(old), faults_of(new), found)
    if not found.differences:
        found.differences += _ids_still_named(new, *pipelines)
        found.incomplete += _changed_repeats(old, new)
    found.warnings += newly_unset(*pipelines)
    for name in dict.fromkeys(call.text("template") for call in new.journal.unread):
        found.opaque.append(Finding(f"{name} is out of reach, so only its arguments were compared"))
    return Attempt(found, (old, new))


def _compare_faults(old: list[Fault], new: list[Fault], found: Comparison) -> None:
    known = {(each.gist, each.when) for each in old}
    for fault in new:
        if (fault.gist, fault.when) not in known:
            found.differences.insert(0, Finding(f"{BROKEN}: {fault}", when=fault.when))
    if not found.differences:
        left = {each.gist for each in new}
        gone = [each for each in old if each.gist not in left and not each.when]
        found.incomplete += (Finding(f"it may not have compiled before: {each}") for each in gone)


def _changed_repeats(old: Compilation, new: Compilation) -> Iterator[Finding]:
    """It is not known whether Azure accepts a dependency that is named twice."""
    before, after = (set(repeated_dependencies(each.document)) for each in (old, new))
    for each in sorted(before ^ after):
        yield Finding(f"in only one version, a dependsOn repeats {each}, which Azure may reject")


def _compiled(compiler: Compiler, path: str, values: Mapping[str, Value]) -> Compilation | CodemodsError:
    try:
        return compiler.compile(path, values)
    except CodemodsError as error:
        return error


def _ids_still_named(compiled: Compilation, old: Pipeline, new: Pipeline) -> Iterator[Finding]:
    """Find the ids that are gone in what could not be read: arguments, and expressions left open."""
    kept = {name.lower() for leg in new.legs for name in (leg.job, leg.stage)}
    gone = {leg.job.lower() for leg in old.legs if leg.job} - kept
    if not gone:
        return
    calls = [call for call in compiled.journal.unread if call.node.name != "extends"]
    passed = _QUOTED.findall(spelling_of([*calls, unwrapped(compiled.document).get("extends")]).lower())
    for job in sorted(gone.intersection(passed)):
        yield Finding(f"no job is named {job} now, but a template out of reach is given that id")
    spelling = compiled.document.spelling.lower()
    reads = {read for pattern in _JOB_READS for read in re.findall(pattern, spelling)}
    named = re.findall(r"\w+", " ".join(reads))
    for job in sorted(gone.intersection(named)):
        yield Finding(f"no job is named {job} now, but an expression reads that id")


def _parts(value: Value, key: str, under: Under) -> Iterator[str]:
    if isinstance(value, Map):
        for pair, tests in value.branches(under):
            yield from _parts(pair.value, pair.key, tests)
    elif isinstance(value, list) and value:
        for item, tests in flattened(value, under):
            yield from _parts(item, key, tests)
    else:
        yield " ".join((*under, key, spelling_of(value)))
