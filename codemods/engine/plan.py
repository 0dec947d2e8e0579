"""A recipe and its nested steps, laid out as one list."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from codemods.loading.catalogue import Catalogue, reporting_faults
from codemods.model.errors import CodemodsError
from codemods.model.file import File
from codemods.model.globs import Globs
from codemods.model.recipe import Accounting, Recipe, Use
from codemods.model.retired import Retired

MAX_NESTING = 32
_ARGUMENT = re.compile(r"(?<![\w-])([a-z][a-z-]*)=")


@dataclass(frozen=True)
class PlannedStep:
    """A recipe that visits files, with the limits that the recipes around it set."""

    recipes: tuple[Recipe, ...] = ()  # outermost first
    files: tuple[Globs, ...] = ()
    exclude: tuple[Globs, ...] = ()
    conditions: tuple[Callable[[File], bool], ...] = ()
    expected: bool = False
    retired: Sequence[Retired] = ()
    around: "PlannedStep | None" = None  # the limits that others set, without its own file patterns
    parts: tuple["PlannedStep", ...] = ()  # the steps that it applies together, in place of a visit

    @property
    def recipe(self) -> Recipe:
        return self.recipes[-1]

    @property
    def involved(self) -> list[Recipe]:
        """Return the step's recipes and those of its parts."""
        return [*self.recipes, *(recipe for part in self.parts for recipe in part.involved)]

    @property
    def name(self) -> str:
        """The name that findings are reported under: the step of the recipe that the user ran."""
        return self.names[:2][-1] if self.names else type(self.recipes[0]).__name__

    @cached_property
    def names(self) -> list[str]:
        """Return the names of the step's recipes, outermost first."""
        return [recipe.recipe_name for recipe in self.recipes if recipe.recipe_name]

    def usable(self, advice: str) -> str:
        """The advice, sent to the inner recipe where it sets a parameter that the outermost would refuse."""
        taken = {parameter.name for parameter in self.recipes[0].parameters.values()}
        given = set(_ARGUMENT.findall(advice)) - taken
        for recipe in reversed(self.recipes[1:]):
            if recipe.recipe_name and any(each.name in given for each in recipe.parameters.values()):
                return f"{advice}, in a run of {recipe.recipe_name} alone"
        return advice

    def takes(self, path: str) -> bool:
        return all(path in globs for globs in self.files) and not any(path in globs for globs in self.exclude)

    def narrowed(self, files: Sequence[str], exclude: Sequence[str]) -> "PlannedStep":
        return replace(
            self,
            files=self.files if tuple(files) == ("*",) else (*self.files, Globs(files)),
            exclude=(*self.exclude, Globs(exclude)) if exclude else self.exclude,
        )


class Plan:
    """The steps of a recipe. Making one checks every name and argument, before any file is read.

    `files` replaces the outermost recipe's own file patterns.
    """

    def __init__(
        self,
        recipe: Recipe | str,
        arguments: Mapping[str, object] | None = None,
        catalogue: Catalogue | None = None,
        files: Sequence[str] = (),
    ) -> None:
        self._call = Use(recipe, arguments or {})
        self.catalogue = catalogue or Catalogue()
        self._files = files
        self.recipe = self.steps[0].recipes[0]
        self.name = self.recipe.recipe_name or type(self.recipe).__name__

    def __reduce__(self) -> tuple[object, ...]:
        # A worker process loads the recipe again, since a class read from a file cannot be pickled.
        return Plan, (self._call.recipe, self._call.arguments, self.catalogue, self._files)

    @cached_property
    def steps(self) -> list[PlannedStep]:
        return list(self._expand(self._call, PlannedStep()))

    @property
    def is_as_shipped(self) -> bool:
        """Whether it is an installed recipe with no arguments, so that the user chose nothing in it."""
        name, arguments = self._call.recipe, self._call.arguments
        return isinstance(name, str) and not arguments and self.catalogue.find(name).installed

    @property
    def recipes(self) -> list[Recipe]:
        return [recipe for step in self.steps for recipe in step.involved]

    def _expand(self, use: Use, outer: PlannedStep) -> Iterator[PlannedStep]:
        if len(outer.recipes) > MAX_NESTING:
            name = outer.recipe.recipe_name or "a recipe"
            raise CodemodsError(
                f"{name} calls itself, or recipes nest past the limit of {MAX_NESTING} levels"
            )
        with reporting_faults(use.recipe if isinstance(use.recipe, str) else type(use.recipe).__name__):
            recipe = use.recipe
            if isinstance(recipe, str):
                recipe = self.catalogue.load(recipe)(**use.arguments)
            inner, retired = list(recipe.steps()), recipe.retires()
        if inner and retired and not use.together:
            inner.append(Accounting(retired))
        step = self._step_of(recipe, use, outer, retired)
        if not inner:
            yield step
            return
        shared = replace(step, conditions=()) if use.together else step
        steps = [
            part
            for each in inner
            for part in self._expand(each if isinstance(each, Use) else Use(each), shared)
        ]
        if not use.together:
            yield from steps
        elif any(part.recipe.creates() for part in steps):
            raise CodemodsError(
                f"in {step.name}, a step that creates a file cannot apply together with others"
            )
        else:
            yield replace(step, parts=tuple(steps))

    def _step_of(
        self, recipe: Recipe, use: Use, outer: PlannedStep, retired: Sequence[Retired]
    ) -> PlannedStep:
        own_files = self._files if self._files and not outer.recipes else recipe.files
        limits = outer.narrowed(use.files, use.exclude)
        return replace(
            limits.narrowed(own_files, recipe.exclude),
            around=None if self._files else limits.narrowed(("*",), recipe.exclude),
            recipes=(*outer.recipes, recipe),
            conditions=(*outer.conditions, use.when) if use.when else outer.conditions,
            expected=outer.expected or use.expected,
            retired=retired,
        )
