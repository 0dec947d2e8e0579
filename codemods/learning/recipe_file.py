"""The text of a learned recipe, and what it records of its examples."""

import textwrap
from collections.abc import Sequence
from pathlib import Path

from codemods.languages.yaml import Fragment
from codemods.learning.comparing.wording import joined
from codemods.learning.example import Example, Lesson
from codemods.learning.gathering import text_in
from codemods.learning.step import LearnedStep, listing
from codemods.learning.trying import applied, plan_of
from codemods.loading.yaml_recipes import reading
from codemods.model.errors import CodemodsError
from codemods.model.globs import literal
from codemods.model.workspace import decode
from codemods.storage.commit import Commit
from codemods.storage.git import Repository

_OF_LAYOUT = ("yaml.restyle", "text.replace", "text.end-with-newline")


def recipe_text(steps: Sequence[LearnedStep], lesson: Lesson) -> str:
    paths = [*lesson.paths, *lesson.whole_paths]
    outside = [path for path in paths if not path.startswith(tuple(f"{f}/" for f in lesson.folders))]
    files = [*(literal(folder) + "/" for folder in lesson.folders), *map(literal, outside)]
    examples = (listing("examples", lesson.paths) or "examples: []\n") + listing("first", lesson.first)
    return (
        Fragment.of({"description": lesson.description or _description(steps)}).text
        + (listing("files", files) if lesson.folders else "")
        + listing("exclude", list(map(literal, lesson.passed_over)))
        + "steps:\n"
        + "".join(step.text for step in steps)
        + f"learned-from:\n  commit: '{lesson.commit[:12]}'\n{textwrap.indent(examples, '  ')}"
    )


def _description(steps: Sequence[LearnedStep]) -> str:
    """Edits of layout are mentioned only if there are no others."""
    of_data = [step for step in steps if step.recipe not in _OF_LAYOUT]
    return joined(step.summary for step in of_data or steps).removesuffix(".") + "."


def learned_recipe_in(file: Path) -> str | None:
    """Return the file's text, if it is a recipe that `codemods learn` wrote."""
    try:
        is_learned = file.suffix != ".py" and reading.read_document(file, str(file)).get("learned-from")
    except CodemodsError:
        return None
    return decode(file.read_bytes(), str(file)) if is_learned else None


def examples_named_in(recipe: str, key: str = "examples") -> list[str]:
    named = Fragment(recipe).node.get("learned-from", key)
    return [each.text for each in named.children] if named else []


def first_examples_of(recipe: str) -> list[str]:
    return examples_named_in(recipe, "first") or examples_named_in(recipe)


def only_edits(recipe: str) -> bool:
    """Tell whether no step creates, moves or deletes a file."""
    steps = reading.one_or_more(Fragment(recipe).node.get("steps"))
    return not any(entry.name.endswith("-file") for step in steps for entry in step.children)


def lesson_of(recipe: str, root: Path) -> Lesson:
    """Rebuild the examples: each file as its commit has it, and what the recipe makes of that."""
    with Commit(Repository(root), Fragment(recipe).node.text_at("learned-from", "commit")) as commit:
        before = {path: text_in(commit, path) for path in examples_named_in(recipe)}
    after = applied(plan_of(recipe), before)
    examples = tuple(Example(path, text, after.get(path, text)) for path, text in before.items())
    if not examples:
        raise CodemodsError("learned-from names none")
    files = reading.one_or_more(Fragment(recipe).node.get("files"))
    folders = tuple(each.text.strip("/") for each in files if each.text.endswith("/"))
    return Lesson(examples, commit.id, folders).following(first_examples_of(recipe))
