"""Time every command and family of recipes on real repositories, and print the worst first."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.measuring import CODEMODS, measure
from benchmarks.workloads import COMMANDS, RECIPES, Command, Recipe

_ANY_EXIT = (0, 1, 2)  # Real trees hold files that cannot be read.
_MOST_TO_MULTIPLY = 200
_IN_PYTHON = "import codemods; codemods.run({0.name!r}, {0.arguments!r})"


class Row(NamedTuple):
    """Seconds of processor time."""

    seconds: float
    work: str
    repository: str
    files: int
    in_python: float | None
    tenfold: float | None

    def __str__(self) -> str:
        in_python = "" if self.in_python is None else f"{self.in_python:.2f}"
        tenfold = "" if self.tenfold is None else f"{self.tenfold:.2f} ({self.tenfold / self.seconds:.1f}x)"
        cells = f"`{self.work}`", self.repository, str(self.files), f"{self.seconds:.2f}", in_python, tenfold
        return f"| {' | '.join(cells)} |"


@click.command()
@click.argument("revisions", nargs=-1, required=True, metavar="NAME=CLONE[@REV]...")
@click.option(
    "--only", default="", metavar="REGEX", help="Time only the work whose name has a match of this."
)
def main(revisions: tuple[str, ...], only: str) -> None:
    """Give a small and a large repository of each kind. A clone may be bare, and is only read."""
    rows: list[Row] = []
    for given in revisions:
        name, _, source = given.partition("=")
        clone, _, revision = source.partition("@")
        with tempfile.TemporaryDirectory(prefix="codemods-bench-") as scratch:
            tree = _export(clone, revision or "HEAD", Path(scratch, "tree"))
            for row in _rows(name, tree, only):
                click.echo(row, err=True)
                rows.append(row)
    click.echo("| work | repository | files | command line | `codemods.run` | ten times the files |")
    click.echo("|---|---|---|---|---|---|")
    for row in sorted(rows, key=lambda row: -row.seconds):
        click.echo(row)


def _rows(name: str, tree: Path, only: str) -> Iterator[Row]:
    paths = _git(tree, "ls-files", "-z").split("\0")
    works: list[Recipe | Command] = [*RECIPES, *COMMANDS]
    for work in works:
        files = [path for path in paths if re.search(work.needs, path) and (tree / path).is_file()]
        if not files or not re.search(only, work[0]):
            continue
        seconds, in_python, tenfold = _seconds(work, tree, files[0]), None, None
        if isinstance(work, Recipe):
            in_python = measure([sys.executable, "-c", _IN_PYTHON.format(work)], tree).processor_seconds
        if len(files) <= _MOST_TO_MULTIPLY:
            _multiply(tree, files)
            tenfold = _seconds(work, tree, files[0])
            _git(tree, "reset", "-q", "--hard", "HEAD^")
        yield Row(seconds, work[0], name, len(files), in_python, tenfold)


def _seconds(work: Recipe | Command, tree: Path, file: str) -> float:
    if isinstance(work, Recipe):
        arguments = [word for pair in work.arguments.items() for word in ("-p", "=".join(pair))]
        return measure([CODEMODS, "run", work.name, *arguments], tree, allowed=_ANY_EXIT).processor_seconds
    filled = {"FILE": file, "PATCH": str(tree.parent / "edit.patch")}
    for words in *work.before, work.words:
        command = [CODEMODS, *(filled.get(word, word) for word in words)]
        cost = measure(command, tree, allowed=_ANY_EXIT, answers=work.answers)
    _git(tree, "reset", "-q", "--hard")
    _git(tree, "update-ref", "-d", "refs/heads/next")
    return cost.processor_seconds


def _multiply(tree: Path, files: Sequence[str]) -> None:
    """Commit nine more of each file. Blank lines make each differ, so that no cache of texts helps."""
    for file in (tree / path for path in files):
        for number in range(9):
            copy = file.with_name(f"copy{number}_{file.name}")
            shutil.copy(file, copy)
            with copy.open("a") as stream:
                stream.write("\n" * (number + 1))
    _commit(tree)


def _export(clone: str, revision: str, tree: Path) -> Path:
    tree.mkdir()
    _git(tree, "init", "-q", "-b", "main")
    _git(tree, "config", "user.name", "Benchmark")
    _git(tree, "config", "user.email", "benchmark@example.com")
    # A partial clone may lack its largest files, which checkout-index passes over and git archive does not.
    own = [
        "git",
        f"--git-dir={_git(Path(clone), 'rev-parse', '--absolute-git-dir').strip()}",
        f"--work-tree={tree}",
    ]
    env = {**os.environ, "GIT_INDEX_FILE": str(tree.parent / "index"), "GIT_NO_LAZY_FETCH": "1"}
    subprocess.run([*own, "read-tree", revision], env=env, check=True)
    subprocess.run([*own, "checkout-index", "--all"], env=env, stderr=subprocess.DEVNULL)
    _commit(tree)
    return tree


def _commit(tree: Path) -> None:
    _git(tree, "add", "--all", "--force")
    _git(tree, "commit", "-qm", "Files")


def _git(folder: Path, *arguments: str) -> str:
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=True, text=True).stdout


if __name__ == "__main__":
    main()
