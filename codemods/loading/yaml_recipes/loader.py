"""A recipe file in YAML, turned into a Recipe class."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from codemods.languages import yaml
from codemods.languages.yaml.faults import blaming, fault
from codemods.languages.yaml.nodes import parts_in
from codemods.loading.yaml_recipes import reading
from codemods.loading.yaml_recipes.arguments import arguments_for, declare, filled_texts
from codemods.loading.yaml_recipes.conditions import Conditions
from codemods.loading.yaml_recipes.filling import Filler, names_in
from codemods.loading.yaml_recipes.retiring import retired_in
from codemods.model.errors import CodemodsError, did_you_mean
from codemods.model.globs import Globs, literal
from codemods.model.guard import Guard
from codemods.model.recipe import Accounting, Recipe, Use
from codemods.model.workspace import Workspace

SCOPE_KEYS = ("files", "exclude", "when", "unless", "requires")
RECIPE_KEYS = (
    "format",
    "description",
    "parameters",
    *SCOPE_KEYS,
    "guard",
    "retires",
    "together",
    "steps",
    "learned-from",
)

Loader = Callable[[str], type[Recipe]]


class _WrittenStep(NamedTuple):
    """A step as it is written."""

    node: yaml.Node
    recipe: type[Recipe]
    arguments: Mapping[str, yaml.Node]
    scope: Mapping[str, yaml.Node]

    def use(self, filler: Filler, *, is_narrowed: bool) -> Use:
        conditions = Conditions(self.scope, filler)
        if not conditions.switched_on:
            return _NOTHING
        parameters = {parameter.name: parameter for parameter in self.recipe.parameters.values()}
        with blaming(self.node):
            recipe = self.recipe(**arguments_for(parameters, self.arguments, filler))
        if conditions.test_tree:
            recipe = _Group([Use(recipe)], conditions)
        files, exclude = (_globs(self.scope.get(name), filler) for name in ("files", "exclude"))
        when = conditions.allow if conditions.test_files else None
        # The recipe's own patterns may leave the step's no file, which should not go unsaid.
        return Use(recipe, {}, files or ("*",), exclude, when, expected=bool(files) and is_narrowed)


class _Group(Recipe):
    """Steps that share conditions. It has no name, so findings are not reported under it."""

    def __init__(self, uses: Sequence[Use], conditions: Conditions) -> None:
        self._uses = uses
        self._conditions = conditions

    def require(self, workspace: Workspace) -> None:
        self._conditions.require(workspace)

    def steps(self) -> Sequence[Use]:
        return self._uses


_NOTHING = Use(Recipe(), files=())


class _YamlRecipe(Recipe):
    _keys: ClassVar[Mapping[str, yaml.Node]]
    _calls: ClassVar[Sequence[_WrittenStep]]
    _own_file: ClassVar[Sequence[str]]
    _guard: ClassVar[Guard | None]

    def validate(self) -> None:
        filler = Filler({each.name: getattr(self, attribute) for attribute, each in self.parameters.items()})
        self._conditions = Conditions(self._keys, filler)
        calls = self._calls if self._conditions.switched_on else []
        uses = [call.use(filler, is_narrowed="files" in self._keys) for call in calls]
        self._uses = [use for use in uses if use is not _NOTHING] or [_NOTHING]
        if _is_together(self._keys.get("together")):
            self._uses = [Use(_Group(self._uses, self._conditions), together=True)]
        if uses and (retired := retired_in(self._keys.get("retires"), filler)):
            self._uses.append(Use(Accounting(retired)))
        vars(self)["files"] = _globs(self._keys.get("files"), filler) or self.files
        vars(self)["exclude"] = [*_globs(self._keys.get("exclude"), filler), *self._own_file]

    def require(self, workspace: Workspace) -> None:
        self._conditions.require(workspace)

    def guard(self) -> Guard | None:
        return type(self)._guard

    def steps(self) -> Sequence[Use]:
        if self._conditions.test_files:
            return [Use(_Group(self._uses, self._conditions), when=self._conditions.allow)]
        return self._uses


def _is_together(node: yaml.Node | None) -> bool:
    if node and reading.text(node) not in ("true", "false"):
        raise fault(node, "together must be true or false")
    return reading.text(node) == "true"


def build(root: yaml.Node, load: Loader, own_path: str | None) -> type[Recipe]:
    """`load` gives the recipe that a step names. `own_path` is the recipe's file, if it is under the root."""
    keys = reading.entries(root, RECIPE_KEYS)
    description = reading.description_of(root)
    declared = reading.entries(keys["parameters"]) if "parameters" in keys else {}
    # The suffix keeps a parameter named `files` or `steps` apart from the attribute of that name.
    parameters = {name.replace("-", "_") + "_": declare(node) for name, node in declared.items()}
    for name in (*SCOPE_KEYS, "retires", "steps"):
        if name in keys:
            _check_names(keys[name], declared)
    steps = keys.get("steps")
    if not isinstance(steps, yaml.Sequence) or not steps.children:
        raise fault(steps or root, "a recipe needs steps: a list of the recipes to run")
    guard = _guard_named(keys["guard"]) if "guard" in keys else None
    namespace = {
        **parameters,
        "__doc__": description,
        "__annotations__": {attribute: parameter.type for attribute, parameter in parameters.items()},
        "_keys": keys,
        "_calls": [_call(step, load) for step in steps.children],
        "_own_file": [literal(own_path)] if own_path else [],
        "_guard": guard,
        "files": yaml.FILES if guard else Recipe.files,
    }
    for name in ("files", "exclude"):
        if name in keys:
            namespace[name] = tuple(reading.texts(keys[name]))
    return type("YamlRecipe", (_YamlRecipe,), namespace)


def _guard_named(guard: yaml.Node) -> Guard | None:
    from codemods.services import guarding

    services = guarding()
    return services[reading.one_of(guard, services)].guard()


def _check_names(node: yaml.Node, declared: Mapping[str, object]) -> None:
    for part in parts_in(node):
        for match in names_in(reading.followed(part).text):
            name = match["name"]
            if name not in declared:
                line = part.file.line_at(part.start + max(part.source.find(match[0]), 0))
                advice = f" Declare it under parameters, or write <%% {name} %> to keep it."
                hint = did_you_mean(name, declared) or advice
                raise CodemodsError(f"no parameter is named {name}.{hint}", part.file.path, line)


def _call(step: yaml.Node, load: Loader) -> _WrittenStep:
    if isinstance(reading.followed(step), yaml.Scalar):
        node, name, scope, given = step, reading.text(step), {}, {}
    else:
        scope = reading.entries(step)
        name = next((key for key in scope if key not in SCOPE_KEYS), "")
        node = scope.pop(name, step)
        given = reading.entries(node) if name else {}
    if not name:
        raise fault(step, "a step needs the name of a recipe, as in `- yaml.set:`")
    with blaming(node):
        recipe = load(name)
    call = _WrittenStep(node, recipe, given, scope)
    _check_keys(call, name)
    return call


def _check_keys(call: _WrittenStep, name: str) -> None:
    parameters = call.recipe.parameters.values()
    names = [parameter.name for parameter in parameters]
    for key, node in call.scope.items():
        if key not in SCOPE_KEYS:
            hint = f" Indent it under {name}." if key in names else did_you_mean(key, SCOPE_KEYS)
            raise fault(node, f"unknown key {key}.{hint or ' A step runs one recipe.'}")
    for key, node in call.arguments.items():
        if key not in names:
            hint = did_you_mean(key, names) or f" It takes: {', '.join(names) or 'none'}."
            hint = f" Line it up with {name}." if key in SCOPE_KEYS else hint
            raise fault(node, f"{name} has no parameter {key}.{hint}")
    for parameter in parameters:
        if parameter.required and parameter.name not in call.arguments:
            raise fault(call.node, f"{name} needs the parameter {parameter.name}. {parameter.help}")


def _globs(node: yaml.Node | None, filler: Filler) -> list[str]:
    patterns = filled_texts(node, filler)
    if node:
        with blaming(node):
            Globs(patterns)
    return patterns
