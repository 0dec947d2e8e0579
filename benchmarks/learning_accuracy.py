"""How many files of a real bulk commit `learn` gets right, from one to three of them.

    python -m benchmarks.learning_accuracy CLONES [--part unseen] [--only TEXT] [--misses]

The commit's most typical file is the first example. The first file that then comes out differently is the
next one: edited, or to be left alone if the commit left it so. Look at the misses of the development part
only, or the figure of the unseen part no longer says how the learner does on new files.
"""

import csv
import difflib
import json
import posixpath
import re
import subprocess
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import click

from codemods.learning.example import Example, Lesson
from codemods.learning.learner import learn
from codemods.learning.trying import applied

ROUNDS = 3
_COMMITS = Path(__file__).with_name("learning_commits.tsv")


class Round(NamedTuple):
    """`verdicts` and `results` are by path, for the files that are no examples."""

    examples: list[str]
    recipe: str
    results: dict[str, str]
    verdicts: dict[str, str]

    def count(self, verdict: str) -> int:
        return list(self.verdicts.values()).count(verdict)


def files_of(row: Mapping[str, str], clones: Path, cache: Path | None) -> dict[str, Example]:
    """The YAML files that the commit's folders hold both before and after it."""
    saved = cache / f"{row['commit']}.json" if cache else None
    if saved and saved.exists():
        return {each[0]: Example(*each) for each in json.loads(saved.read_text())}
    clone, folders = clones / row["repo"].replace("/", "+") / "repo", row["folders"].split(",")
    before, after = (_yaml_files(clone, row["commit"] + end, folders) for end in ("^", ""))
    files = {path: Example(path, text, after[path]) for path, text in before.items() if path in after}
    if saved:
        saved.write_text(json.dumps(list(files.values())))
    return files


def _yaml_files(clone: Path, revision: str, folders: list[str]) -> dict[str, str]:
    def git(*arguments: str) -> bytes:
        return subprocess.run(["git", "-C", clone, *arguments], capture_output=True, check=True).stdout

    texts = {}
    for row in git("ls-tree", "-rz", revision, "--", *folders).decode().split("\0")[:-1]:
        facts, path = row.split("\t", 1)
        mode, _, blob = facts.split()
        is_wanted = path.endswith((".yml", ".yaml")) and (posixpath.dirname(path) or ".") in folders
        if is_wanted and mode.startswith("100"):
            with suppress(UnicodeDecodeError):
                texts[path] = git("cat-file", "blob", blob).decode()
    return texts


def changed_lines(before: str, after: str) -> list[str]:
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    lines = []
    for tag, i, j, k, m in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if tag != "equal":
            lines += ["-" + line for line in old[i:j]] + ["+" + line for line in new[k:m]]
    return lines


def most_typical(files: Mapping[str, Example]) -> str:
    """The file whose changed lines the others share most, numbers and hashes aside."""

    def shape(line: str) -> str:
        return line[0] + re.sub(r"\d+", "0", re.sub(r"\b[0-9a-f]{40}\b", "H", " ".join(line[1:].split())))

    def likeness(path: str) -> float:
        own, others = shapes[path], (shapes[other] for other in shapes if other != path)
        return round(sum(len(own & other) / (len(own | other) or 1) for other in others), 9)

    edits = {path: changed_lines(each.before, each.after) for path, each in files.items() if each.is_edited}
    shapes = {path: {each for each in map(shape, lines) if len(each) > 1} for path, lines in edits.items()}
    return min(edits, key=lambda path: (-likeness(path), len(edits[path]), path))


def verdict(file: Example, result: str) -> str:
    if result == file.after:
        return "exact" if file.is_edited else "quiet"
    if result == file.before:
        return "missed"
    if not file.is_edited:
        return "extra"
    detour = Counter(changed_lines(file.before, result) + changed_lines(result, file.after))
    return "wrong" if detour - Counter(changed_lines(file.before, file.after)) else "partial"


def rounds_of(files: Mapping[str, Example], commit: str) -> list[Round]:
    examples, rounds = [most_typical(files)], list[Round]()
    while len(rounds) < ROUNDS:
        others = {path: each.before for path, each in files.items() if path not in examples}
        learned = learn(Lesson(tuple(sorted(files[path] for path in examples)), commit), others)
        results = applied(learned.plan, others) if learned.steps else others
        verdicts = {path: verdict(files[path], results[path]) for path in others}
        rounds.append(Round(examples, learned.text, results, verdicts))
        off = [path for path, each in verdicts.items() if each not in ("exact", "quiet")]
        if not off:
            break
        examples = [*examples, min(off)]
    return rounds + rounds[-1:] * (ROUNDS - len(rounds))


def summary(commits: list[list[Round]]) -> Iterator[str]:
    """Rates are of the files that the commits changed, examples aside."""
    for number in range(ROUNDS):
        total = Counter(each for rounds in commits for each in rounds[number].verdicts.values())
        changed = total.total() - total["quiet"] - total["extra"]
        kinds = ("exact", "partial", "missed", "wrong", "extra")
        rates = ", ".join(f"{kind} {100 * total[kind] / changed:.1f}%" for kind in kinds)
        yield f"{number + 1} examples, {changed} files: {rates}"
    # A file that has become an example no longer counts as exact.
    worse = sum(last.count("exact") < first.count("exact") - (ROUNDS - 1) for first, *_, last in commits)
    yield f"{worse} of {len(commits)} commits get worse from their corrections"


def misses(files: Mapping[str, Example], last: Round) -> Iterator[str]:
    """The recipe, and what each file would still need."""
    yield last.recipe
    for path, outcome in last.verdicts.items():
        if outcome not in ("exact", "quiet"):
            yield f"{outcome}: {path}\n" + "".join(changed_lines(last.results[path], files[path].after))


_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(help="CLONES holds a clone of each listed repository, as OWNER+NAME/repo.")
@click.argument("clones", type=_FOLDER)
@click.option("--part", type=click.Choice(["development", "unseen"]), default="development")
@click.option("--only", default="", help="Only the commits whose repository or hash has this text.")
@click.option("--misses", "shows_misses", is_flag=True, help="Print each last recipe, and what it misses.")
@click.option("--cache", type=_FOLDER, help="Keep each commit's files in this folder, for the next run.")
def main(clones: Path, part: str, only: str, shows_misses: bool, cache: Path | None) -> None:
    commits = []
    for row in csv.DictReader(_COMMITS.read_text().splitlines(), delimiter="\t"):
        if row["part"] == part and (only in row["repo"] or only in row["commit"]):
            files = files_of(row, clones, cache)
            commits.append(rounds_of(files, row["commit"]))
            exact = [each.count("exact") for each in commits[-1]]
            edited = sum(each.is_edited for each in files.values())
            click.echo(f"{row['repo']} {row['commit'][:9]}: exact {exact} of {edited}")
            if shows_misses:
                click.echo("\n".join(misses(files, commits[-1][-1])))
    if not commits:
        raise click.UsageError("No listed commit is selected.")
    click.echo("\n".join(summary(commits)))
    click.echo(f"{time.process_time():.0f} s of processor time")


if __name__ == "__main__":
    main()
