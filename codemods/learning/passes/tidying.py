"""Steps for what an editor does to a whole file on saving it."""

import re
from collections.abc import Callable
from dataclasses import replace

from codemods.languages import yaml
from codemods.learning.comparing.words import line_set
from codemods.learning.progress import Progress
from codemods.learning.step import LearnedStep
from codemods.model.globs import literal

_TRAILING_SPACE = re.compile(r"[ \t]+$", re.MULTILINE)
_TIDYINGS: list[tuple[LearnedStep, Callable[[str], str]]] = [
    (
        LearnedStep(
            "text.replace",
            {"old": _TRAILING_SPACE.pattern, "new": "", "regex": True},
            "Remove trailing spaces",
        ),
        lambda text: _TRAILING_SPACE.sub("", text),
    ),
    (
        LearnedStep("text.end-with-newline", {}, "End files with one line break"),
        lambda text: text.rstrip("\n") + "\n",
    ),
]


def tidying_steps(progress: Progress) -> Progress:
    """They come first, as they may change a script's text. They are only for files that get the edit."""
    for step, tidy in _TIDYINGS:
        texts, goals = progress.texts, progress.goals
        tidied = [
            path for path in texts if tidy(texts[path]) != texts[path] and tidy(goals[path]) == goals[path]
        ]
        if tidied:
            untidy = [literal(path) for path, goal in goals.items() if tidy(goal) != goal]
            scoped = _scoped(step, tidied, progress)
            progress = progress.after(scoped) or progress.after(replace(scoped, exclude=untidy)) or progress
    return progress


def _scoped(step: LearnedStep, paths: list[str], progress: Progress) -> LearnedStep:
    pairs = [(progress.texts[path], progress.goals[path]) for path in paths]
    if all(text.split() == goal.split() for text, goal in pairs):
        return replace(step, files=yaml.FILES)
    if sign := telling_line(pairs):
        return replace(step, files=yaml.FILES, when={"contains": sign})
    return replace(step, files=list(map(literal, paths)))


def telling_line(pairs: list[tuple[str, str]]) -> str:
    """Return a line that the first text of each pair has, and the second lacks."""
    lines = frozenset.intersection(*(line_set(one) - line_set(other) for one, other in pairs))
    return max(sorted(lines), key=lambda line: min(len(line), 40), default="")
