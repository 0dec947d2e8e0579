"""The files of a pipeline, in this repository and in others, each prepared once."""

import posixpath
from collections.abc import Mapping
from typing import NamedTuple

from codemods.azure.compiler.evaluation import Context
from codemods.azure.compiler.filling import Filled, Filler
from codemods.azure.compiler.forms import Constant, Form, MapForm, form_of
from codemods.azure.compiler.journal import Journal
from codemods.azure.compiler.signature import Signature
from codemods.azure.compiler.values import Map, Value
from codemods.azure.compiler.variables import TemplateVariables
from codemods.azure.templates import Reference
from codemods.languages import yaml
from codemods.languages.yaml.faults import fault
from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace
from codemods.pipelines.files import load


class Template(NamedTuple):
    """A pipeline or template. `alias` names its repository, and is empty for this one."""

    path: str
    alias: str
    form: MapForm
    signature: Signature

    @property
    def name(self) -> str:
        return self.form.node.file.path


class Sources:
    def __init__(self, workspace: Workspace, repositories: Mapping[str, Workspace]) -> None:
        self._workspace = workspace
        self._repositories = repositories
        self._templates: dict[tuple[str, str], Template | None] = {}

    def can_reach(self, reference: Reference, caller: Template) -> bool:
        alias = _alias(reference, caller)
        return not alias or alias in self._repositories

    def called(self, reference: Reference, caller: Template) -> Template | None:
        alias = _alias(reference, caller)
        folder = posixpath.dirname(caller.path) if alias == caller.alias else None
        return next(filter(None, (self.read(path, alias) for path in reference.paths(folder))), None)

    def read(self, path: str, alias: str = "") -> Template | None:
        if (path, alias) not in self._templates:
            if alias:
                text = self._repositories[alias].text(path)
                file = None if text is None else yaml.parse(text, f"{path}@{alias}")
            else:
                file = load(self._workspace, path)
            self._templates[path, alias] = Template(path, alias, *_prepared(file)) if file else None
        return self._templates[path, alias]


def _alias(reference: Reference, caller: Template) -> str:
    return "" if reference.is_self else reference.alias or caller.alias


def _prepared(file: yaml.YamlFile) -> tuple[MapForm, Signature]:
    """It depends on the text alone, so the file keeps it, and all versions of a tree share it."""
    if _prepared not in file.memo:
        form = form_of(file.root) if len(file.documents) == 1 and file.root else None
        if not isinstance(form, MapForm):
            raise CodemodsError("a pipeline or template must be one mapping", file.path, 1)
        named = ((key.value, body) for key, body in form.entries if isinstance(key, Constant))
        declared = next((body for name, body in named if name == "parameters"), None)
        if declared and (reader := next(filter(_reads_context, declared.node.walk()), None)):
            raise fault(reader, "a parameter's default cannot read variables or parameters")
        file.memo[_prepared] = form, Signature(constant(declared) if declared else None, form.node)
    prepared: tuple[MapForm, Signature] = file.memo[_prepared]
    return prepared


def constant(form: Form) -> Value:
    """Give the value of YAML that reads no parameter and no variable."""
    filler = Filler(Journal(), Filled(), lambda item, _variables, _node: [item])
    return filler.value(form, Context(Map([], form.node), TemplateVariables()))


def _reads_context(node: yaml.Node) -> bool:
    return any(f"{name}." in node.text.partition("${{")[2] for name in ("variables", "parameters"))
