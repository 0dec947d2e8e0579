"""ROCm's own pipelines and branches."""

import subprocess
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.bulk import RUAMEL
from benchmarks.measuring import CODEMODS, Cost, measure, medians

_BEFORE_MIGRATION = "cb27cda5c"
_BRANCHES = 20
_ENDED = (0, 2)  # two of the commits hold a manifest that is not valid XML
_UPDATES = (
    ("rocm.release", "-p", "version=6.3.9", "-p", "date=2025-03-01"),
    ("yaml.append", "-p", "path=$.parameters[?@.name=='aptPackages'].default", "-p", "value=ccache"),
    ("rocm.ninja",),
)
_IDENTITY = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")


def _git(folder: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", "-C", folder, *arguments], text=True, stderr=subprocess.DEVNULL)


def _checkout(scratch: Path, clone: Path) -> Path:
    _git(scratch, "clone", "-q", "--shared", "--no-checkout", *_IDENTITY, str(clone), "rocm")
    _git(scratch / "rocm", "checkout", "-q", "--detach", _BEFORE_MIGRATION)
    return scratch / "rocm"


def migration(scratch: Path, clone: Path) -> Iterator[str]:
    root = _checkout(scratch, clone)
    migrate = (CODEMODS, "run", "rocm.modernize")
    ours, theirs = medians(
        21, lambda: measure(migrate, root), lambda: measure((*RUAMEL, "dump"), root / ".azuredevops")
    )
    yield f"rocm.modernize: {ours}; ruamel.yaml load and dump: {theirs.beside(ours)}"
    measure((*migrate, "--write"), root)
    ours, theirs = medians(
        5,
        lambda: measure((CODEMODS, "diff", "--against", "HEAD"), root, allowed=[1]),
        lambda: measure((*RUAMEL, "dump"), root / ".azuredevops"),
    )
    yield f"diff after rocm.modernize: {ours}; ruamel.yaml load and dump: {theirs.beside(ours)}"


def branches(scratch: Path, clone: Path) -> Iterator[str]:
    """The branches are every fifth of the last commits to the pipelines, so no two are the same."""
    root = _checkout(scratch, clone)
    commits = _git(root, "log", "--format=%H", f"-{_BRANCHES * 5}", "--", ".azuredevops").split()[::5]

    def reset() -> None:
        _git(root, "checkout", "-q", "--detach", _BEFORE_MIGRATION)
        for index, commit in enumerate(commits):
            _git(root, "branch", "-f", f"release-{index}", commit)

    def at_once(recipe: Sequence[str]) -> Cost:
        reset()
        return measure(
            (CODEMODS, "branches", *recipe, "--branch", "release-*", "--write"), root, allowed=_ENDED
        )

    def in_a_loop(recipe: Sequence[str]) -> Cost:
        reset()
        commands = [
            command
            for index in range(len(commits))
            for command in (
                ("git", "checkout", "-q", f"release-{index}"),
                (CODEMODS, "run", *recipe, "--write"),
                ("git", "commit", "-qam", "Update"),
            )
        ]
        costs = [measure(command, root, allowed=_ENDED) for command in commands]
        seconds, megabytes, processor_seconds = zip(*costs, strict=True)
        return Cost(sum(seconds), max(megabytes), sum(processor_seconds))

    for recipe in _UPDATES:
        ours, loop = medians(3, partial(at_once, recipe), partial(in_a_loop, recipe))
        yield f"{recipe[0]}: {ours}; checkout, run and commit: {loop.beside(ours)}"
