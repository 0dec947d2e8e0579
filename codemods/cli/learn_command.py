import shlex
from dataclasses import replace
from pathlib import Path

import click

from codemods.cli import options, output
from codemods.engine.bulk import run_all
from codemods.engine.result import Result
from codemods.engine.selection import Selection
from codemods.learning.gathering import gather
from codemods.learning.learner import Learned, kept_to_its_commit, learn, other_files
from codemods.learning.notes import forecast, shortfalls
from codemods.learning.recipe_file import examples_named_in, first_examples_of, learned_recipe_in
from codemods.learning.seal import is_sealed, sealed
from codemods.learning.trying import plan_of
from codemods.loading.settings import Settings, load_settings
from codemods.model.errors import CodemodsError
from codemods.model.globs import Globs, literal
from codemods.model.workspace import Workspace
from codemods.reports.terminal import count, some
from codemods.storage.commit import Commit
from codemods.storage.folder import Folder
from codemods.storage.git import Repository
from codemods.storage.writing import save_files
from codemods.testing.scaffold import recipe_file, save_with_snapshot


@click.command("learn")
@click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[EXAMPLE|FOLDER]...")
@click.option("--from", "revision", metavar="REV", help="Learn from this commit, in place of the work tree.")
@click.option("--leave", multiple=True, metavar="FILE", help="An example of a file to leave alone.")
@click.option("--name", help="Save the recipe under this name, with a snapshot of the examples.")
@click.option(
    "--output", "file", type=click.Path(dir_okay=False, path_type=Path), help="Save only the recipe, here."
)
@click.option("--force", is_flag=True, help="Replace the learned recipe even if it was edited by hand.")
@options.root_option
def command(
    paths: tuple[str, ...],
    revision: str | None,
    leave: tuple[str, ...],
    name: str | None,
    file: Path | None,
    force: bool,
    root: Path | None,
) -> int:
    """Write the recipe for an edit that you made by hand.

    The examples are the text files that differ from HEAD, or those that you name. A FOLDER keeps the
    recipe to the files in it. Without --name or --output, the recipe is printed.
    """
    if name and file:
        raise click.UsageError("--name and --output exclude each other.")
    settings = load_settings(root)
    file = _destination(name, file, settings)
    earlier = _earlier_recipe(file)
    if earlier and not force and not is_sealed(earlier):
        reason = "it may have been edited by hand; choose another name, or replace it with --force"
        raise CodemodsError(reason, str(file))
    exclude = [*settings.exclude, *_own_pattern(file, settings.root)]
    lesson, unusable = gather(settings.root, paths, leave, revision, Globs(exclude))
    if earlier:
        lesson = lesson.following(first_examples_of(earlier))
    workspace = Workspace(Folder(settings.root))
    selection = Selection([f"{folder}/" for folder in lesson.folders] or [""], exclude)
    others = other_files(lesson, workspace, selection)
    learned = learn(lesson, others)
    if lesson.is_complete and learned.steps:
        with Commit(Repository(settings.root), lesson.commit) as parent:
            learned = kept_to_its_commit(learned, Workspace(parent), selection)
    has_faults = _tell_shortfalls(learned, unusable)
    if not learned.steps:
        raise CodemodsError("no recipe was written, since no step makes any part of the edit")
    _save(learned, name, file, settings)

    result = run_all(learned.plan, workspace, selection).result()
    for guess in shortfalls.guesses(learned):
        output.tell("note", guess)
    output.print_messages(replace(result, notes=forecast.doubts(learned, others, result)))
    if earlier:
        earlier_result = run_all(plan_of(earlier), workspace, selection).result()
        _compare(learned, examples_named_in(earlier), earlier_result, result)
    _conclude(learned, result, name or str(file or ""), revision)
    return output.FOUND if has_faults else output.DONE


def _tell_shortfalls(learned: Learned, unusable: list[str]) -> bool:
    """Return whether the recipe falls short of what was asked."""
    faults, notes = list(shortfalls.unexpressed(learned)), list(shortfalls.contradictions(learned))
    if learned.lesson.is_commit:  # its contradictions are settled, and must not stop a scripted backport
        faults += [f"{path}: it is not UTF-8 text, so no step brings it along" for path in unusable]
    else:
        faults, notes = faults + notes, []
        if unusable:
            notes.append(f"not text, new or deleted, and so no example: {', '.join(some(unusable))}")
    for fault in faults:
        output.tell("declined", fault)
    for note in notes:
        output.tell("note", note)
    return bool(faults)


def _destination(name: str | None, file: Path | None, settings: Settings) -> Path | None:
    if name:
        file = recipe_file(name, settings, ".yml")
        if name in settings.catalogue.files and settings.catalogue.files[name].file != file:
            raise CodemodsError(f"a recipe is named {name} already; choose another name")
    elif file and file.suffix not in (".yml", ".yaml"):
        raise click.BadParameter("a recipe's file ends in .yml or .yaml", param_hint="--output")
    elif file and not file.absolute().parent.is_dir():
        raise click.BadParameter(f"no such folder: {file.parent}", param_hint="--output")
    return file


def _earlier_recipe(file: Path | None) -> str | None:
    if not (file and file.exists() and file.stat().st_size):
        return None
    if recipe := learned_recipe_in(file):
        return recipe
    raise CodemodsError("exists, and is not a learned recipe; choose another name", str(file))


def _own_pattern(file: Path | None, root: Path) -> list[str]:
    """The recipe is neither an example nor a target."""
    if file and file.resolve().is_relative_to(root):
        return [literal(file.resolve().relative_to(root).as_posix())]
    return []


def _save(learned: Learned, name: str | None, file: Path | None, settings: Settings) -> None:
    text = sealed(learned.text)
    if name and file:
        inputs = {example.path: example.before for example in learned.lesson.examples}
        inputs |= {each.path: each.text for each in learned.lesson.deleted}
        save_with_snapshot(name, file, text, inputs, settings, f"learn {name}")
    elif file:
        save_files(settings.root, {file: text.encode()}, f"learn {file}")
    else:
        output.print_text(text)


def _compare(learned: Learned, earlier_examples: list[str], earlier: Result, result: Result) -> None:
    new = [path for path in learned.lesson.paths if path not in earlier_examples]
    cause = f"Learning from {', '.join(some(new, 3))} too" if new else "Learning again"
    paths = forecast.differently(earlier, result, learned.lesson.paths)
    heading = f"{cause} changes the result for {count(len(paths), 'other file')}{':' if paths else '.'}"
    output.say("\n    ".join([heading, *some(paths, 20)]))


def _conclude(learned: Learned, result: Result, saved_as: str, revision: str | None) -> None:
    lesson = learned.lesson
    steps = count(len(learned.steps), "step")
    examples = count(len(lesson.paths + lesson.whole_paths), "example")
    output.say(f"Learned {steps} from {examples}{f', and saved as {saved_as}' if saved_as else ''}.")
    output.say(f"{count(len(result.updates), 'file')} would change.")
    recipe = shlex.quote(saved_as or "NAME")
    if not saved_as:
        output.say("To save the recipe, run this command again with --name NAME.")
    if revision:
        output.say(f"For other branches: codemods branches {recipe} --branch GLOB")
    output.say(
        "If a file is missed, edit it too and learn again. If one should stay as it is, add --leave FILE."
    )
    if result.updates:
        output.say(f"Next: codemods review {recipe}")
