"""The verdict on a change to a tree. `same` is given only where every changed line is accounted for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Literal, NamedTuple

from codemods.languages.diff import changed_spans
from codemods.model.errors import CodemodsError
from codemods.model.guard import Spread
from codemods.model.workspace import Workspace
from codemods.pipelines.changes import changed_nodes
from codemods.pipelines.files import bytes_of, load, root_of
from codemods.pipelines.findings import BROKEN, Comparison, Finding
from codemods.pipelines.kinds import Kind
from codemods.pipelines.recognising import is_yaml, looks_like_ci
from codemods.pipelines.service import Inputs, Service
from codemods.pipelines.violations import changed_violations, new_violations

Verdict = Literal["same", "differs", "unverified"]
Side = Literal["before", "after"]
_REJECTED = Kind("keys or values are not allowed")
_NO_SERVICE = "it is no file of a CI service that can be compared"


class Versions(NamedTuple):
    """Two versions of a tree, and the files that differ."""

    before: Workspace
    after: Workspace
    changed: Sequence[str]


class Unreached(NamedTuple):
    """A changed line that no comparison reached. A line that goes is on the side `before`."""

    path: str
    line: int
    side: Side
    reason: str


@dataclass
class Verification:
    comparison: Comparison = field(default_factory=Comparison)
    unreached: list[Unreached] = field(default_factory=list)
    rejected: list[Finding] = field(default_factory=list)  # what newly breaks a schema, beside differences
    cosmetic: list[str] = field(default_factory=list)  # CI files in which only comments or layout change
    others: list[str] = field(default_factory=list)  # changed files that are no CI files
    doubt: str = ""  # why the whole is unverified, where no line is the cause

    @property
    def verdict(self) -> Verdict:
        if self.comparison.differences:
            return "differs"
        return "unverified" if self.unreached or self.comparison.incomplete or self.doubt else "same"


def verify(
    versions: Versions,
    services: Sequence[Service],
    inputs: Inputs,
    spread: Spread,
    named: Sequence[str] = (),
) -> Verification:
    """With `named`, only the pipelines that are or read those files count."""
    before, after, changed = versions
    result = Verification()
    meaningful = [path for path in changed if not _holds_the_same(versions, path, services)]
    if meaningful:
        for service in services:
            result.comparison.extend(service.compare(before, after, named or meaningful, inputs, spread))
    broken = _broken_files(meaningful, result.comparison)
    _check_schemas(versions, meaningful, broken, services, result)

    def is_ci(path: str) -> bool:
        return result.comparison.has_read(path) or any(
            any(service.owns(tree, path) for service in services) or looks_like_ci(tree, path)
            for tree in (before, after)
            if bytes_of(tree, path)
        )

    cosmetic = set(changed).difference(meaningful)
    for path in changed:
        if named and path not in named and not result.comparison.has_read(path):
            continue
        if not is_ci(path):
            result.others.append(path)
        elif path in cosmetic:
            result.cosmetic.append(path)
        elif path not in broken:
            result.unreached += sorted(set(_unreached(versions, path, result.comparison)))
    for path in named:
        if not is_ci(path):
            result.doubt = f"{path} is no CI file"
        elif meaningful and not _was_compared(after, path, result.comparison):
            result.doubt = f"{path} was not compared"
    return result


def _check_schemas(
    versions: Versions,
    paths: Sequence[str],
    broken: set[str],
    services: Sequence[Service],
    into: Verification,
) -> None:
    (before, after, _), comparison = versions, into.comparison
    if not comparison.differences:
        # A comparison reads past much that a service rejects, such as an empty section or a quoted number.
        for path, service in product(filter(comparison.has_read, paths), services):
            comparison.incomplete += changed_violations(before, after, path, service.schema)
        return
    for service in services:
        for path, violations in new_violations(before, after, paths, service.schema).items():
            if comparison.has_read(path) and path not in broken:
                into.rejected += (
                    Finding(each.reason, f"{path} line {each.node.line}", pipeline=path, kind=_REJECTED)
                    for each in violations
                )


def _broken_files(paths: Sequence[str], comparison: Comparison) -> set[str]:
    """Find those that a difference says no longer compile, which accounts for all their lines."""
    faults = [each for each in comparison.differences if each.topic.startswith(f"{BROKEN}:")]
    return {
        path
        for path, fault in product(paths, faults)
        if not fault.when and (fault.pipeline == path or fault.topic.startswith(f"{BROKEN}: {path}:"))
    }


def _was_compared(after: Workspace, path: str, comparison: Comparison) -> bool:
    root = root_of(after, path) if is_yaml(path) else None
    return path in comparison.pipelines or (root is not None and not comparison.after.why_not(root))


def _holds_the_same(versions: Versions, path: str, services: Sequence[Service]) -> bool:
    """Say whether only comments and layout change."""
    try:
        old, new = (load(tree, path) if is_yaml(path) else None for tree in versions[:2])
    except CodemodsError:
        return False
    if old is None or new is None:
        return False
    if [each.meaning() for each in old.documents] != [each.meaning() for each in new.documents]:
        return False
    return not any(service.retypes(versions.before, versions.after, path) for service in services)


def _unreached(versions: Versions, path: str, comparison: Comparison) -> Iterator[Unreached]:
    if not is_yaml(path) and not comparison.has_read(path):
        yield from _changed_lines(versions, path, _NO_SERVICE)
        return
    try:
        before, after = load(versions.before, path), load(versions.after, path)
    except CodemodsError as error:
        yield from _changed_lines(versions, path, error.reason)
        return
    if before and after and comparison.before.has_all_of(before) and comparison.after.has_all_of(after):
        return
    old, new = changed_nodes(before, after)
    yield from (Unreached(path, n.line, "before", why) for n in old if (why := comparison.before.why_not(n)))
    yield from (Unreached(path, n.line, "after", why) for n in new if (why := comparison.after.why_not(n)))


def _changed_lines(versions: Versions, path: str, reason: str) -> Iterator[Unreached]:
    old, new = (bytes_of(tree, path).decode("latin-1").split("\n") for tree in versions[:2])
    for i1, i2, j1, j2 in changed_spans(old, new):
        yield from (Unreached(path, line + 1, "before", reason) for line in range(i1, i2))
        yield from (Unreached(path, line + 1, "after", reason) for line in range(j1, j2))
