"""Learning from the examples that are not YAML, and from the files that a commit adds, moves or deletes."""

import posixpath
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from codemods.languages.line_replacing import digest_of
from codemods.learning.action import Argument
from codemods.learning.example import Lesson
from codemods.learning.passes.line_steps import text_steps
from codemods.learning.passes.settings_steps import steps_by_key
from codemods.learning.progress import Progress
from codemods.learning.step import LearnedStep
from codemods.model.globs import literal


def other_steps(start: Progress, lesson: Lesson, others: Collection[str]) -> Progress:
    """Edit by keys where the format has them, else by lines. `others` are the other files' paths."""
    progress, scope = start, _Scope(lesson.is_commit, others)
    with_keys = set()
    for path, goal in start.goals.items():
        for step in steps_by_key(path, start.texts[path], goal):
            is_made = any(each.arguments == step.arguments and each.takes(path) for each in progress.steps)
            if result := progress if is_made else scope.tried(step, path, progress):
                progress = result
                with_keys.add(path)

    def scoped(step: LearnedStep, path: str, progress: Progress) -> Progress | None:
        # Where a key goes among its neighbours is not worth a step that other files could get in part.
        is_layout = path in with_keys and _only_moves_lines(progress, path)
        return in_its_file(step, path, progress) if is_layout else scope.tried(step, path, progress)

    return text_steps(progress, scoped)


def _only_moves_lines(progress: Progress, path: str) -> bool:
    return sorted(progress.texts[path].split()) == sorted(progress.goals[path].split())


def in_its_file(step: LearnedStep, path: str, progress: Progress) -> Progress | None:
    return progress.after(_only_for(step, [path]))


def _only_for(step: LearnedStep, paths: list[str]) -> LearnedStep:
    """On another branch, each of these files is declined if it lacks the lines."""
    required: dict[str, Argument] = {"required": True} if step.recipe == "text.replace-lines" else {}
    return replace(step, arguments={**step.arguments, **required}, files=list(map(literal, paths)))


@dataclass
class _Scope:
    is_commit: bool
    others: Collection[str]

    def tried(self, step: LearnedStep, path: str, progress: Progress) -> Progress | None:
        """Try the step in all files of its kind. But a commit has made its edit wherever that was meant."""
        result = progress.after_most(replace(step, files=[self._kind(step, path)]), path)
        if result and self.is_commit:
            return progress.after(_only_for(step, result.changed_since(progress)))
        return result

    def _kind(self, step: LearnedStep, path: str) -> str:
        """Return the files of the same name, if there are any, and else those with the same suffix."""
        name, suffix = posixpath.basename(path), posixpath.splitext(path)[1]
        has_namesake = any(posixpath.basename(other) == name for other in self.others)
        if suffix and not has_namesake and "parents" not in step.arguments:
            return "*" + literal(suffix).removeprefix("/")
        return literal(name).removeprefix("/")


def whole_file_steps(lesson: Lesson) -> Iterator[LearnedStep]:
    """They come last, so that a file is only reported as still named if the other steps leave its name."""
    added = list(lesson.added)
    for path, text, _ in lesson.deleted:
        if heir := next((each for each in added if each.text == text and text), None):
            added.remove(heir)
            yield LearnedStep(
                "text.move-file", {"file": path, "to": heir.path}, f"Move {path} to {heir.path}"
            )
        else:
            yield LearnedStep("text.delete-file", {"file": path, "digest": digest_of(text)}, f"Delete {path}")
    for path, text, is_executable in added:
        mode: dict[str, Argument] = {"executable": True} if is_executable else {}
        yield LearnedStep("text.create-file", {"file": path, **mode, "text": text}, f"Create {path}")
