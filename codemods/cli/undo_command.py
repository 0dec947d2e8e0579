from dataclasses import replace
from pathlib import Path

import click

from codemods.cli import options, output
from codemods.model.errors import CodemodsError
from codemods.reports.terminal import count, visible
from codemods.storage import record
from codemods.storage.folder import default_root
from codemods.storage.state import State
from codemods.storage.undoing import undo


@click.command("undo")
@click.option(
    "--list", "listing", is_flag=True, help="List the writes that can be reverted, the newest first."
)
@click.option("--steps", type=click.IntRange(min=1), metavar="N", help="Revert the first N of that list.")
@options.root_option
def command(listing: bool, steps: int | None, root: Path | None) -> int:
    """Revert the last write of run, review, apply, learn, new or branches.

    A file that has been edited since, or a branch that has moved since, is named and left alone.
    So are the other files of the same change. A second undo reverts nothing more, unless
    --steps asks for it.
    """
    if listing and steps:
        raise click.UsageError("--list and --steps exclude each other.")
    state = State(root or default_root())
    if not record.history(state):
        output.say(f"nothing to undo in {state.top}")
        return output.ERROR if steps else output.DONE
    with state.locked():
        names = record.history(state)
        if listing:
            _list(state, names)
        elif steps and steps > len(names):
            raise CodemodsError(f"only {count(len(names), 'write')} can be reverted; see --list")
        elif steps or record.LAST in names:
            return _undo(state, names[: steps or 1])
        else:
            output.say(f"the last write is undone already; --list shows {len(names)} before it")
    return output.DONE


def _list(state: State, names: list[str]) -> None:
    for number, name in enumerate(names, 1):
        each = record.load(state, name)
        size = count(len(each.refs), "branch", "branches") if each.refs else count(len(each.files), "file")
        output.print_text(visible(f"{number:>2}  {each.time:16}  {each.label} ({size})") + "\n")


def _undo(state: State, names: list[str]) -> int:
    records = {name: record.load(state, name) for name in names}  # a damaged one stops all
    record.clear_crash(state)
    has_left = False
    for name, each in records.items():
        undone, left = _undo_refs(state, name, each) if each.refs else _undo_files(state, name, each)
        for what, reason in left:
            output.tell("declined", f"{what}: {reason}")
        output.say(f"undid `{each.label}`: {undone}, {len(left)} left alone")
        has_left |= bool(left)
    return output.FOUND if has_left else output.DONE


def _undo_files(state: State, name: str, write: record.Record) -> tuple[str, list[tuple[str, str]]]:
    with record.unfinished(state, name):
        try:
            restored, left = undo(state.top, write)
        except KeyboardInterrupt:
            record.clear_crash(state)
            raise
    record.keep(state, name, replace(write, files=[file for file, _ in left]))
    return f"{count(len(restored), 'file')} restored", [(file.path, reason) for file, reason in left]


def _undo_refs(state: State, name: str, write: record.Record) -> tuple[str, list[tuple[str, str]]]:
    from codemods.branches.undo import move_back, remotes_with

    moved, left = move_back(write.refs)
    record.keep(state, name, replace(write, refs=[move for move, _ in left]))
    for move in moved:
        if remotes := ", ".join(remotes_with(move)):
            output.tell("note", f"{move.ref}: {move.new[:9]} was pushed to {remotes}, and stays there")
    undone = f"{count(len(moved), 'branch', 'branches')} moved back"
    return undone, [(move.ref, reason) for move, reason in left]
