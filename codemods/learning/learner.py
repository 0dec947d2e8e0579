"""From examples to a recipe.

1. `comparing/` finds how each YAML example's data differs before and after the edit.
2. `offering/` gathers the differences of one step or entry into one edit, and lists the actions that
   would make it.
3. `selecting/` finds the cheapest selector for each action, and then keeps it from the examples that lack
   the edit. Both go by the table in `costs`.
4. `passes/rules` runs the best of these steps on the examples, keeps one, and starts again from its result.

The passes `tidying` and `reshaping` come before this, as their steps change what there is to compare.
`line_steps` comes after it, for comments and layout, and `other_formats` takes what is not YAML.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap
from posixpath import basename, splitext

from codemods.engine.bulk import run_all
from codemods.engine.plan import Plan
from codemods.engine.selection import Selection
from codemods.learning.comparing.likeness import likeness
from codemods.learning.example import Example, Lesson, as_yaml, is_yaml, plain
from codemods.learning.passes.line_steps import layout_steps, text_steps
from codemods.learning.passes.other_formats import in_its_file, other_steps, whole_file_steps
from codemods.learning.passes.reshaping import reshaping_steps
from codemods.learning.passes.rules import data_steps
from codemods.learning.passes.tidying import tidying_steps
from codemods.learning.progress import Progress
from codemods.learning.recipe_file import recipe_text
from codemods.learning.step import LearnedStep
from codemods.learning.trying import applied, plan_of
from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace

_MOST_COMPARED = 80  # more files would not change a ranking, and would slow the search


@dataclass(frozen=True)
class Learned:
    """There are no `steps` if nothing of the examples could be expressed."""

    lesson: Lesson
    steps: tuple[LearnedStep, ...]

    @cached_property
    def text(self) -> str:
        return recipe_text(self.steps, self.lesson) if self.steps else ""

    @cached_property
    def plan(self) -> Plan:
        return plan_of(self.text)

    @cached_property
    def doubts(self) -> Counter[str]:
        """Tell for each other file how likely the rules are that would treat it otherwise."""
        doubts: Counter[str] = Counter()
        for step in self.steps:
            doubts.update(step.doubts)
        return doubts


def learn(lesson: Lesson, others: Mapping[str, str]) -> Learned:
    """`others` are the texts of the files that the recipe is meant for."""
    in_yaml = _yaml_steps(lesson, {path: text for path, text in others.items() if is_yaml(path)})
    # A YAML file that is to be left alone is spared by the steps for templates too.
    as_text = _start([each for each in lesson.examples if not (each.is_yaml and each.is_edited)])
    rest = other_steps(replace(as_text, as_yaml=False), lesson, others)
    return Learned(lesson, (*in_yaml, *rest.steps, *whole_file_steps(lesson)))


def kept_to_its_commit(learned: Learned, parent: Workspace, selection: Selection) -> Learned:
    """Exclude the files that the commit could have edited, and left alone."""
    lesson = learned.lesson
    changed = {update.path for update in run_all(learned.plan, parent, selection).workspace.updates()}
    others = sorted(changed - {*lesson.paths, *lesson.whole_paths})
    return Learned(replace(lesson, passed_over=tuple(others)), learned.steps)


def _start(examples: list[Example]) -> Progress:
    return Progress(
        {each.path: plain(each.before) for each in examples},
        {each.path: plain(each.after) for each in examples},
    )


def _yaml_steps(lesson: Lesson, others: Mapping[str, str]) -> tuple[LearnedStep, ...]:
    examples = [each for each in lesson.examples if each.is_yaml]
    models = [each.before for each in examples if each.is_edited]
    if not models:
        return ()
    likest = sorted(others, key=lambda path: -likeness(others[path], models[0]))[:_MOST_COMPARED]
    compared = {path: others[path] for path in likest}
    start = _start(examples)
    tidied = tidying_steps(start)
    progress = reshaping_steps(tidied)
    for step in progress.steps[len(tidied.steps) :]:
        compared = applied(step.plan, compared)
    progress = data_steps(progress, list(filter(None, starmap(as_yaml, compared.items()))), lesson.first)
    progress = layout_steps(progress, start, others.values())
    return (text_steps(progress, in_its_file) if lesson.is_commit else progress).steps


def other_files(lesson: Lesson, workspace: Workspace, selection: Selection) -> dict[str, str]:
    """Return the selected files that are of an example's kind, and no examples themselves."""
    texts, examples = {}, set(lesson.paths)
    kinds = set(map(_kind, examples))
    for path in selection.files(workspace):
        if _kind(path) in kinds and path not in examples:
            try:
                texts[path] = workspace.text(path) or ""
            except CodemodsError:
                continue  # a run of the recipe reports it
    return texts


def _kind(path: str) -> str:
    return ".yml" if is_yaml(path) else splitext(path)[1] or basename(path)
