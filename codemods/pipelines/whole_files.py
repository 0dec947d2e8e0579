"""Pipelines that come, go or are renamed: what they run, and what a renamed one runs differently."""

import posixpath
from collections.abc import Callable, Iterator, Sequence

from codemods.model.errors import CodemodsError
from codemods.model.grouping import grouped
from codemods.model.workspace import Workspace
from codemods.pipelines import kinds
from codemods.pipelines.compiled import ONLY_JOB, Pipeline
from codemods.pipelines.differences import compare_pipelines, outline_of
from codemods.pipelines.files import bytes_of
from codemods.pipelines.findings import GONE_FILE, NEW_FILE, Comparison, Finding
from codemods.pipelines.guard import Fault
from codemods.pipelines.kinds import Kind, Rank
from codemods.pipelines.pairing import first_come

# Compiles a pipeline as a run with the default values would. It raises CodemodsError.
Compile = Callable[[Workspace, str], Pipeline]

_LEAST_SHARED = 0.5  # of their lines, for two files to be taken as one
_GONE = Kind("files are gone", Rank.GONE)
_RENAMED = Kind("files are renamed", Rank.CHECKS)
_NEW = Kind("files are new", Rank.NEW)


def explain_whole_files(
    comparison: Comparison, before: Workspace, after: Workspace, compile: Compile
) -> None:
    """Say more in place of each NEW_FILE and GONE_FILE. Each stays a difference, a mere renaming too."""
    gone = [each.pipeline for each in comparison.differences if each.topic == GONE_FILE]
    new = [each.pipeline for each in comparison.differences if each.topic == NEW_FILE]
    found = [each for each in comparison.differences if each.topic not in (GONE_FILE, NEW_FILE)]
    former = _former_paths(before, gone, after, new)
    renamed = set(former.values())
    for path in gone:
        if path not in renamed:
            found.append(_described(Finding(GONE_FILE, pipeline=path, kind=_GONE), before, compile))
    for path in new:
        if path in former:
            found.append(Finding("the file is renamed", f"from {former[path]}", pipeline=path, kind=_RENAMED))
            found += _changes_on_the_way(before, former[path], after, path, compile)
        else:
            found.append(_described(Finding(NEW_FILE, pipeline=path, kind=_NEW), after, compile))
    comparison.differences = found
    comparison.pipelines = [path for path in comparison.pipelines if path not in renamed]


def _former_paths(
    before: Workspace, gone: Sequence[str], after: Workspace, new: Sequence[str]
) -> dict[str, str]:
    """Pair each new file with one that is gone and is much like it. The most alike are paired first."""
    old_lines = {path: _lines(before, path) for path in gone}
    scored = []
    for path in new:
        lines = _lines(after, path)
        for old, others in old_lines.items():
            shared = 2 * len(lines & others) / max(len(lines) + len(others), 1)
            if shared >= _LEAST_SHARED:
                scored.append((-shared, posixpath.basename(old) != posixpath.basename(path), path, old))
    return first_come((path, old) for _, _, path, old in sorted(scored))


def _lines(tree: Workspace, path: str) -> set[bytes]:
    lines = (line.strip() for line in bytes_of(tree, path).splitlines())
    return {line for line in lines if line and not line.startswith(b"#")}


def _changes_on_the_way(
    before: Workspace, old: str, after: Workspace, new: str, compile: Compile
) -> list[Finding]:
    try:
        return compare_pipelines(new, compile(before, old), compile(after, new)).differences
    except CodemodsError as error:
        topic = f"the renamed file was not compared with {old}: {Fault(error)}"
        return [Finding(topic, pipeline=new, kind=Kind(rank=Rank.BROKEN))]


def _described(finding: Finding, tree: Workspace, compile: Compile) -> Finding:
    sign = "+" if finding.topic == NEW_FILE else "-"
    try:
        lines = tuple(f"{sign} {line}" for line in _outline(compile(tree, finding.pipeline)))
    except CodemodsError as error:
        return finding._replace(detail=f"it does not compile alone: {Fault(error)}")
    return finding._replace(lines=lines)


def _trigger_settings(pipeline: Pipeline) -> list[str]:
    """List each by its name, and with its value if it has only one, such as `none`."""
    names = []
    for subject, text in pipeline.settings.items():
        if kinds.kind_of_setting(subject) == kinds.TRIGGERS:
            name, _, below = subject.partition("'s ")[2].partition(".")
            names.append(name if below else f"{name} ({text})")
    return list(dict.fromkeys(names))


def _outline(pipeline: Pipeline) -> Iterator[str]:
    """Yield a line for what starts the pipeline, and one for each job."""
    if triggers := pipeline.triggers or _trigger_settings(pipeline):
        yield f"triggers: {', '.join(triggers)}"
    names = {leg: leg.title for leg in pipeline.legs}
    for title, legs in grouped(pipeline.legs, lambda leg: leg.job_title).items():
        facts, steps = outline_of(legs, names)
        facts = [f"{len(legs)} legs", *facts] if legs[1:] else facts
        job = "steps" if title == ONLY_JOB else title
        job += f" ({'; '.join(facts)})" if facts else ""
        yield f"{job}: {steps}" if steps else job
