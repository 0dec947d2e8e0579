"""Moving refs: all of them or none, and only from where they were seen."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from codemods.branches import work_trees
from codemods.model.errors import CodemodsError
from codemods.model.grouping import grouped
from codemods.storage.git import Repository, failure, start
from codemods.storage.record import RefMove
from codemods.storage.replacing import uninterrupted


class NotMoved(CodemodsError):
    pass


def move(moves: Sequence[RefMove], reason: str, *, back: bool = False) -> None:
    """Each repository locks its refs before any commits. `reason` goes into the reflogs."""
    by_git_dir = grouped(moves, lambda each: each.git_dir)
    by_repository = {Repository(git_dir, is_known=True): own for git_dir, own in by_git_dir.items()}
    with ExitStack() as stack:
        commits = [
            stack.enter_context(_transaction(repository, [_command(each, back) for each in own], reason))
            for repository, own in by_repository.items()
        ]
        stack.enter_context(uninterrupted())
        for commit in commits:
            commit()
        for repository, own in by_repository.items():
            folders = work_trees.checked_out(repository)
            for each in own:
                if each.old and each.ref in folders:
                    before, after = (each.new, each.old) if back else (each.old, each.new)
                    work_trees.follow(folders[each.ref], before, after)


@contextmanager
def _transaction(repository: Repository, commands: list[str], reason: str) -> Iterator[Callable[[], None]]:
    """Lock the refs, and give the function that moves them. A git whose input ends early gives up."""
    arguments = *repository.options, "update-ref", "--create-reflog", "-m", reason, "--stdin"
    # Hooks print to standard error, and would wait for ever on a pipe that is full.
    with (
        tempfile.TemporaryFile() as log,
        start(repository.folder, *arguments, stderr=log, detached=True) as process,
    ):

        def fault() -> CodemodsError:
            log.seek(0)
            return failure("update-ref", log.read())

        def commit() -> None:
            process.communicate(b"commit\n")
            if process.returncode:
                raise fault()

        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            process.stdin.write(os.fsencode("".join(["start\n", *commands, "prepare\n"])))
            process.stdin.flush()
        if process.stdout.readline() + process.stdout.readline() != b"start: ok\nprepare: ok\n":
            process.communicate()
            raise NotMoved(f"no branch was moved: {fault().reason}")
        yield commit


def _command(each: RefMove, back: bool) -> str:
    if each.old is None:
        return f"{'delete' if back else 'create'} {each.ref} {each.new}\n"
    before, after = (each.new, each.old) if back else (each.old, each.new)
    return f"update {each.ref} {after} {before}\n"
