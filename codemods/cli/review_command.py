import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from codemods.cli import options, output
from codemods.cli.apply_command import read_commits
from codemods.cli.prompting import Learn, ask
from codemods.engine.flow import Request, conclude, read_request, verified
from codemods.engine.result import Result
from codemods.languages.diff import patch_of
from codemods.model.errors import CodemodsError
from codemods.model.workspace import FileUpdate, Workspace
from codemods.patches.model import Commit, as_text
from codemods.reports.terminal import count
from codemods.review import rejections
from codemods.review.patch_rounds import PatchRounds
from codemods.review.recipe_rounds import RecipeRounds
from codemods.review.session import Rounds, Session
from codemods.storage import writing
from codemods.storage.folder import Folder, default_root
from codemods.storage.replacing import uninterrupted
from codemods.storage.state import State

if TYPE_CHECKING:
    from codemods.learning.example import Lesson
    from codemods.review.learned_rounds import LearnedRounds

_ACCEPTED = "accepted.patch"


@click.command("review")
@click.argument("recipe", required=False, shell_complete=options.complete_recipe)
@options.paths_argument
@options.parameter_option
@click.option("--patch", type=click.File("rb"), help="Review a unified diff by hunk, in place of a recipe.")
@click.option(
    "--output",
    "saved",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save what is accepted as a patch, and change no file.",
)
@click.option("--forget", is_flag=True, help="Offer again what earlier reviews rejected.")
@options.verify_option
@options.exclude_option
@options.files_option
@options.root_option
def command(
    recipe: str | None,
    paths: tuple[str, ...],
    arguments: dict[str, str],
    patch: BinaryIO | None,
    saved: Path | None,
    forget: bool,
    verify: bool,
    exclude: tuple[str, ...],
    files: tuple[str, ...],
    root: Path | None,
) -> None:
    """Accept or reject a recipe's changes one at a time. Press ? for the keys."""
    if (recipe and patch) or not (recipe or patch or forget):
        raise click.UsageError("Give a RECIPE or --patch.")
    if saved and not saved.absolute().parent.is_dir():
        raise click.BadParameter(f"no such folder: {saved.parent}", param_hint="--output")
    folder = Folder(root or default_root(), writing=not saved)
    if forget:
        rejections.forget(folder.root)
    status = output.DONE
    if recipe:
        request = read_request(recipe, paths, arguments, exclude, files, root, writing=not saved)
        status = _review_recipe(recipe, request, saved, verify)
    elif patch:
        commits = read_commits(patch.read(), patch.name, folder, root)
        status = _review_patch(commits, patch.name, folder, saved, verify)
    click.get_current_context().exit(status)


def _review_recipe(recipe: str, request: Request, saved: Path | None, verify: bool) -> int:
    root = request.folder.root
    learned = _as_learned(recipe, request)
    rounds = learned or RecipeRounds(request.plan, request.folder, request.selection)
    with _asked(rounds, root, learned.learn_from if learned else None) as session:
        run = rounds.finish(session.answered(True))
        with _rescuing(root, run.workspace.updates()):
            result = conclude(run, verify=verify, write=None if saved else root, command="review")
        _keep(session, root, result, saved)
    output.print_messages(result)
    status = _report(session, root, result, saved)
    if learned and learned.has_learned and result.written:
        output.say(f"To keep what it learned: {shlex.join(_learn_command(recipe, learned.lesson))}")
    return output.ERROR if rounds.stale or result.failed else status


def _as_learned(recipe: str, request: Request) -> "LearnedRounds | None":
    file = options.catalogue_at(request.folder.root).find(recipe).file
    if file.suffix == ".py" or b"learned-from" not in file.read_bytes():
        return None
    from codemods.learning.recipe_file import learned_recipe_in, lesson_of, only_edits
    from codemods.review.learned_rounds import LearnedRounds

    text = learned_recipe_in(file)
    try:
        lesson = text and only_edits(text) and lesson_of(text, request.folder.root)
    except CodemodsError as error:
        output.tell("note", f"this review cannot learn, as the recipe's examples are not here: {error}")
        return None
    return LearnedRounds(request.plan, request.folder, request.selection, lesson) if lesson else None


def _learn_command(recipe: str, lesson: "Lesson") -> list[str]:
    """What was accepted now differs from HEAD, so only the files to leave alone need naming."""
    leave = [word for each in lesson.examples if not each.is_edited for word in ("--leave", each.path)]
    return [
        "codemods",
        "learn",
        *lesson.folders,
        "--output" if Path(recipe).is_file() else "--name",
        recipe,
        *leave,
    ]


def _review_patch(commits: list[Commit], name: str, folder: Folder, saved: Path | None, verify: bool) -> int:
    rounds = PatchRounds(commits, Path(name).name, folder)
    if rounds.applied:
        output.tell("note", f"{count(rounds.applied, 'change')} of the patch had been applied already")
    with _asked(rounds, folder.root) as session:
        result = Result(f"--patch {name}", rounds.finish(session.answered(True)[0]))
        with _rescuing(folder.root, result.updates):
            result.verification = verified(Workspace(folder, result.updates)) if verify else None
            if not saved and result.may_be_kept:
                writing.write(folder.root, result.updates, f"review {result.recipe}")
        _keep(session, folder.root, result, saved)
    for path in rounds.stale:
        output.tell("failed", f"{path}: it changed on disk during the review, and is left as it is")
    status = _report(session, folder.root, result, saved)
    return output.ERROR if rounds.stale else status


@contextmanager
def _asked(rounds: Rounds, root: Path, learn: Learn | None = None) -> Iterator[Session]:
    """The session with its answers. The block must keep them and print nothing: the terminal may be gone."""
    session = Session(rounds, rejections.load(root))
    session.current()  # Ctrl-C before the first question has nothing to keep
    with uninterrupted():
        ask(session, learn)
        yield session


@contextmanager
def _rescuing(root: Path, updates: Sequence[FileUpdate]) -> Iterator[None]:
    """If the block cannot write what was accepted, save that as a patch."""
    try:
        yield
    except CodemodsError as error:
        reason = f"{error.reason}. {_set_aside(root, updates)}"
        raise CodemodsError(reason, error.path, error.line) from error


def _set_aside(root: Path, updates: Sequence[FileUpdate]) -> str:
    state = State(root)
    with state.locked():
        state.store(_ACCEPTED, as_text(patch_of(updates)).split("\n")[:-1])
    return _where_accepted(root)


def _where_accepted(root: Path) -> str:
    return f"What you accepted is kept in {State(root).folder / _ACCEPTED}, for apply or review --patch."


def _keep(session: Session, root: Path, result: Result, saved: Path | None) -> None:
    if not result.may_be_kept:
        _set_aside(root, result.updates)
    elif saved:
        saved.write_bytes(result.diff())
    if not saved:
        rejections.add(root, (each.fingerprint for round_ in session.answered(False) for each in round_))


def _report(session: Session, root: Path, result: Result, saved: Path | None) -> int:
    accepted, rejected = (sum(map(len, session.answered(answer))) for answer in (True, False))
    output.print_verdict(result, wanted_to_write=True)
    if result.updates and not result.may_be_kept:
        output.say(_where_accepted(root))
    answers = [f"{accepted} accepted", f"{rejected} rejected"]
    if session.passed_over:
        answers.append(f"{len(session.passed_over)} rejected earlier (--forget offers them again)")
    files = count(len(result.updates) if result.may_be_kept else 0, "file")
    output.say(f"{', '.join(answers)}; {files} {f'saved in {saved}' if saved else 'changed'}")
    return output.DONE if result.may_be_kept else output.FOUND
