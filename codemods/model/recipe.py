"""The base class of recipes."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, dataclass_transform, get_type_hints

from codemods.model.due import Due
from codemods.model.errors import CodemodsError, did_you_mean
from codemods.model.file import File
from codemods.model.guard import Guard
from codemods.model.parameters import Parameter, param
from codemods.model.retired import Retired
from codemods.model.workspace import MAX_FILE_BYTES, Workspace, rough_text


@dataclass_transform(kw_only_default=True, field_specifiers=(param,))
class Recipe:
    """A named transformation. The docstring is its description, and `param` declares its parameters.

    Override `visit` to edit files one at a time, or `steps` to run other recipes in order.
    """

    files: ClassVar[Sequence[str]] = ("*",)
    exclude: ClassVar[Sequence[str]] = ()
    recipe_name: ClassVar[str] = ""  # set by the catalogue, from the file's path
    parameters: ClassVar[Mapping[str, Parameter]] = {}

    def __init_subclass__(cls) -> None:
        cls.recipe_name = ""
        own = {name: value for name, value in vars(cls).items() if isinstance(value, Parameter)}
        hints = get_type_hints(cls) if own else {}
        parameters = dict(cls.parameters)
        for attribute, parameter in own.items():
            if hasattr(Recipe, attribute):
                raise CodemodsError(f"a parameter cannot be named {attribute}; name it {attribute}_")
            name = attribute.rstrip("_").replace("_", "-")
            parameters[attribute] = replace(parameter, name=name, type=hints.get(attribute, str))
        cls.parameters = parameters

    def __init__(self, /, **arguments: Any) -> None:
        attributes = {parameter.name: attribute for attribute, parameter in self.parameters.items()}
        given = {name.rstrip("_").replace("_", "-"): value for name, value in arguments.items()}
        title = self.recipe_name or type(self).__name__
        for name in given:
            if name not in attributes:
                hint = did_you_mean(name, attributes) or f" It takes: {', '.join(attributes) or 'none'}."
                raise CodemodsError(f"{title} has no parameter {name}.{hint}")
        for attribute, parameter in self.parameters.items():
            if parameter.required and parameter.name not in given:
                raise CodemodsError(f"{title} needs the parameter {parameter.name}. {parameter.help}")
            setattr(self, attribute, parameter.convert(given.get(parameter.name, parameter.default)))
        self.validate()

    @classmethod
    def describe(cls) -> str:
        """The description. Its first line is the summary."""
        return inspect.cleandoc(cls.__doc__ or "")

    def validate(self) -> None:
        """Raise CodemodsError if the arguments do not fit together. Runs before any file is read."""

    def require(self, workspace: Workspace) -> None:
        """Raise Decline if the tree lacks something that the recipe needs. The recipe is then skipped."""

    def applies_to(self, file: File) -> bool:
        """Whether the recipe and its steps look at this file, where `files` cannot tell by the name."""
        return True

    def visit(self, file: File) -> None:
        """Look at one file, and record changes, declined places and notes on it."""

    def steps(self) -> Iterable["Recipe | Use"]:
        """The recipes to run in place of `visit`, each on the result of the last."""
        return ()

    def creates(self) -> Sequence[str]:
        """Paths to visit even if they do not exist."""
        return ()

    def looks_for(self) -> str:
        """What the recipe searches for, such as "$.pool". A run that never matches it says so."""
        return ""

    def retires(self) -> Sequence[Retired]:
        """What should be gone afterwards. Each mention that is left is declined: see `File.dismiss`."""
        return ()

    def may_concern(self, path: str, data: bytes) -> bool:
        """Whether a file that cannot be read, and that nobody named, should fail the run.

        By default it should, unless the recipe retires text of which the file has none.
        """
        retired = self.retires()
        if not retired or len(data) > MAX_FILE_BYTES:  # The rest of such a file was not read.
            return True
        return any(span for each in retired for span in each.spans_in(rough_text(data)))

    @classmethod
    def due(cls, file: File) -> Iterable[Due]:
        """What is out of date in the file, for `codemods check`. It is a quick look that records nothing."""
        return ()

    def guard(self) -> Guard | None:
        """A check of the whole run's result. Recipes that return the same function share one call."""
        return None


class Accounting(Recipe):
    """The last step of a recipe that has steps and retires something. It changes nothing."""

    def __init__(self, retired: Sequence[Retired]) -> None:
        self._retired = retired

    def retires(self) -> Sequence[Retired]:
        return self._retired


@dataclass(frozen=True)
class Use:
    """A step: a recipe, or its name and arguments, on fewer files than it would take alone."""

    recipe: Recipe | str
    arguments: Mapping[str, object] = field(default_factory=dict)
    files: Sequence[str] = ("*",)
    exclude: Sequence[str] = ()
    when: Callable[[File], bool] | None = None
    expected: bool = False  # say so if the step finds no file, or nothing that it looks for
    together: bool = False  # the recipe's steps make one change to a file, and only if each matches in it
