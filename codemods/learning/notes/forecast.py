"""What a learned recipe would do to the files that are no examples."""

from collections.abc import Iterator, Mapping
from itertools import islice
from posixpath import dirname

from codemods.engine.result import Result
from codemods.languages import yaml
from codemods.learning.comparing.likeness import is_same_kind, likeness
from codemods.learning.comparing.outcome import Outcome
from codemods.learning.example import is_yaml, plain
from codemods.learning.learner import Learned
from codemods.learning.notes.halves import missing_from
from codemods.learning.notes.leftovers import Leftovers
from codemods.learning.selecting.selector import CONDITIONS
from codemods.learning.step import LearnedStep
from codemods.model.change import Note
from codemods.model.errors import CodemodsError

_ALIKE = 0.3
_MOST_FILES = 20
_MOST_PLACES = 3  # in one file
_ADDING = ("yaml.insert", "yaml.merge", "yaml.append", "yaml.restyle")


def doubts(learned: Learned, others: Mapping[str, str], result: Result) -> list[Note]:
    """Return where the recipe may do too little, without declining anything."""
    forecast = _Forecast(learned, result.recipe)
    after = {update.path: (update.after or b"").decode() for update in result.updates}
    reported = {each.path for each in result.failed} | {each.path for each in result.declined} - {*after}
    outcomes = [
        Outcome(path, plain(text), plain(after.get(path, text)))
        for path, text in others.items()
        if path not in reported and is_yaml(path)
    ]
    # Each kind has its own limit, so that many misses hide nothing else.
    tests = forecast.too_little, forecast.in_part, forecast.not_reached
    kinds = (filter(None, map(test, outcomes)) for test in tests)
    notes = [note for files in kinds for own in islice(files, _MOST_FILES) for note in own]
    return sorted(notes, key=lambda note: (note.path, note.line))


class _Forecast:
    def __init__(self, learned: Learned, recipe: str) -> None:
        self._steps, self._recipe = learned.steps, recipe
        self._examples = [
            Outcome(each.path, plain(each.before), plain(each.after))
            for each in learned.lesson.examples
            if each.is_edited and each.is_yaml
        ]
        self._leftovers = Leftovers(self._steps, self._examples)

    def too_little(self, outcome: Outcome) -> list[Note]:
        return self._notes(outcome, self._leftovers(outcome))

    def in_part(self, outcome: Outcome) -> list[Note]:
        if outcome.before == outcome.after:
            return []
        try:
            step = missing_from(outcome.new, self._steps)
        except CodemodsError:
            return []
        if not step:
            return []
        return [
            Note(outcome.path, 0, self._recipe, f'would get a part of the edit, without "{step.summary}"')
        ]

    def not_reached(self, outcome: Outcome) -> list[Note]:
        try:
            if outcome.before != outcome.after or not self._is_alike(outcome) or self.too_little(outcome):
                return []
            # The step that most examples show is the heart of the edit.
            reason = _why_not(max(self._steps, key=lambda step: len(step.shown_by)), outcome.old)
        except CodemodsError:
            return []
        text = f"looks like the examples, but would not change: {reason}"
        return [Note(outcome.path, 0, self._recipe, text)]

    def _is_alike(self, outcome: Outcome) -> bool:
        """An addition may be meant for any file of the kind. Other edits need what they replace."""
        if any(likeness(outcome.before, example.before) >= _ALIKE for example in self._examples):
            return True
        only_adds = all(step.recipe in _ADDING or step.arguments.get("equals") == "" for step in self._steps)
        beside = (each for each in self._examples if dirname(each.path) == dirname(outcome.path))
        return only_adds and any(is_same_kind(outcome.old, example.old) for example in beside)

    def _notes(self, outcome: Outcome, places: Iterator[tuple[yaml.Node, str]]) -> list[Note]:
        said: dict[int, str] = {}
        try:
            for node, text in places:
                said.setdefault(outcome.line_of(node), text)
        except CodemodsError:  # not YAML, and no step has read it
            return []
        return [Note(outcome.path, line, self._recipe, said[line]) for line in sorted(said)[:_MOST_PLACES]]


def _why_not(step: LearnedStep, file: yaml.YamlFile) -> str:
    arguments = step.arguments
    if not step.takes(file.path):
        return f'"{step.summary}" is only for other files'
    if not step.action:
        return "it does not have the lines that the examples change"
    if "has" in step.when and not yaml.Path(step.when["has"]).find_in(file):
        return f"nothing matches {step.when['has']}, so the rest of the edit would be missing"
    found = [match.node for match in yaml.Path(str(arguments["path"])).find_in(file)]
    if not found:
        return f"nothing matches {arguments['path']}"
    condition = next((name for name in CONDITIONS if name in arguments), None)
    if condition and any(step.action.effect_on(node) == "changes" for node in found):
        return f"it does not meet `{condition}: {arguments[condition]}`"
    if step.recipe == "yaml.rewrite":
        return "it has nothing of what the examples replace or remove"
    wanted = next((arguments[name] for name in ("equals", "old", "matching") if name in arguments), None)
    if wanted is not None:
        lacks = "is not" if "equals" in arguments else "does not have"
        return f"{arguments['path']} {lacks} {' '.join(str(wanted).split()) or 'empty'}"
    return "it has the edit already, or lacks the neighbour that says where"


def differently(earlier: Result, now: Result, examples: list[str]) -> list[str]:
    """Return the other files for which two recipes give different results."""
    old, new = ({update.path: update.after for update in result.updates} for result in (earlier, now))
    return sorted(path for path in {*old, *new} - {*examples} if old.get(path) != new.get(path))
