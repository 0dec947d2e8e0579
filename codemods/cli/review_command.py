import shlex
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from codemods.cli import options, output
from codemods.cli.apply_command import read_commits
from codemods.cli.prompting import Learn, ask
from codemods.engine.flow import Request, read_request
from codemods.engine.result import Result
from codemods.model.errors import CodemodsError
from codemods.reports.terminal import count
from codemods.review import rejections
from codemods.review.keeping import keep, where_accepted
from codemods.review.patch_rounds import PatchRounds
from codemods.review.recipe_rounds import RecipeRounds
from codemods.review.session import Rounds, Session
from codemods.storage.folder import Folder, default_root
from codemods.storage.replacing import uninterrupted

if TYPE_CHECKING:
    from codemods.learning.example import Lesson
    from codemods.review.learned_rounds import LearnedRounds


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
) -> int:
    """Accept or reject a recipe's changes one at a time. Press ? for the keys."""
    if (recipe and patch) or not (recipe or patch or forget):
        raise click.UsageError("Give a RECIPE or --patch.")
    if saved and not saved.absolute().parent.is_dir():
        raise click.BadParameter(f"no such folder: {saved.parent}", param_hint="--output")
    folder = Folder(root or default_root(), writing=not saved)
    if forget:
        rejections.forget(folder.root)
    if recipe:
        request = read_request(recipe, paths, arguments, exclude, files, root, writing=not saved)
        return _review_recipe(recipe, request, saved, verify)
    if not patch:
        return output.DONE
    rounds = PatchRounds(read_commits(patch.read(), patch.name, folder, root), patch.name, folder)
    if rounds.applied:
        output.tell("note", f"{count(rounds.applied, 'change')} of the patch had been applied already")
    return _exit_code(rounds, _review(rounds, folder.root, saved, verify, None))


def _review_recipe(recipe: str, request: Request, saved: Path | None, verify: bool) -> int:
    learned = _as_learned(recipe, request)
    rounds = learned or RecipeRounds(request)
    result = _review(rounds, request.folder.root, saved, verify, learned.learn_from if learned else None)
    if learned and learned.has_learned and result.written:
        output.say(f"To keep what it learned: {_learn_command(recipe, learned.lesson)}")
    return _exit_code(rounds, result)


def _exit_code(rounds: Rounds, result: Result) -> int:
    if rounds.stale or result.failed:
        return output.ERROR
    return output.DONE if result.may_be_kept else output.FOUND


def _as_learned(recipe: str, request: Request) -> "LearnedRounds | None":
    entry = request.plan.catalogue.find(recipe)
    if entry.is_python or b"learned-from" not in entry.file.read_bytes():
        return None
    from codemods.learning.recipe_file import learned_recipe_in, lesson_of, only_edits
    from codemods.review.learned_rounds import LearnedRounds

    text = learned_recipe_in(entry.file)
    try:
        lesson = text and only_edits(text) and lesson_of(text, request.folder.root)
    except CodemodsError as error:
        output.tell("note", f"this review cannot learn, as the recipe's examples are not here: {error}")
        return None
    return LearnedRounds(request, lesson) if lesson else None


def _learn_command(recipe: str, lesson: "Lesson") -> str:
    """What was accepted now differs from HEAD, so only the files to leave alone need naming."""
    leave = [word for each in lesson.examples if not each.is_edited for word in ("--leave", each.path)]
    option = "--output" if Path(recipe).is_file() else "--name"
    return shlex.join(["codemods", "learn", *lesson.folders, option, recipe, *leave])


def _review(rounds: Rounds, root: Path, saved: Path | None, verify: bool, learn: Learn | None) -> Result:
    session = Session(rounds, rejections.load(root))
    session.current()  # Ctrl-C before the first question has nothing to keep.
    with uninterrupted():
        ask(session, learn)
        # The terminal may be gone by now, so nothing is printed until the answers are kept.
        result = keep(session, root, saved, verify)
    output.print_messages(result)
    output.print_verdict(result, wanted_to_write=True)
    if result.updates and not result.may_be_kept:
        output.say(where_accepted(root))
    accepted, rejected = (sum(map(len, session.answered(answer))) for answer in (True, False))
    answers = [f"{accepted} accepted", f"{rejected} rejected"]
    if session.passed_over:
        answers.append(f"{len(session.passed_over)} rejected earlier (--forget offers them again)")
    files = count(len(result.updates) if result.may_be_kept else 0, "file")
    output.say(f"{', '.join(answers)}; {files} {f'saved in {saved}' if saved else 'changed'}")
    return result
