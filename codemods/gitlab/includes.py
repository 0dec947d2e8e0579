"""Merging a pipeline's file with all that it includes."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from typing import NamedTuple

from codemods.gitlab.inputs import arguments_for, filled
from codemods.gitlab.ownership import Root, matching
from codemods.gitlab.psych import value_of
from codemods.gitlab.values import Value, as_text, merged
from codemods.languages import yaml
from codemods.languages.yaml import Node
from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace
from codemods.pipelines.files import load

_MOST_INCLUDES = 150
_KINDS = ("local", "project", "remote", "template", "component")
_TEMPLATES = "gitlab-org/gitlab", "lib/gitlab/ci/templates"
# GitLab's rules for its job templates forbid them defaults and a workflow. These are the common ones.
_JOB_TEMPLATE = re.compile(
    r"(?:Jobs/|Security/)?(?:SAST|SAST-IaC|Secret-Detection|(?:Dependency|Container)-Scanning|Code-Quality)"
    r"(?:\.latest)?\.gitlab-ci\.yml"
)
_COMPONENT = re.compile(r"[^/]+/(.+)/([^/@]+)@.+")


@dataclass(frozen=True)
class Options:
    """`repositories` are checkouts by project path. `takes` decides an include from its `rules`.

    With `leaves_inputs_open`, the pipeline's own inputs that `parameters` lacks are not given their defaults.
    """

    parameters: Mapping[str, str] = field(default_factory=dict)
    repositories: Mapping[str, Workspace] = field(default_factory=dict)
    takes: Callable[[Value], bool] = lambda rules: True
    leaves_inputs_open: bool = False


class _Place(NamedTuple):
    workspace: Workspace
    top: str
    path: str
    rules: tuple[Value, ...] = ()  # of the includes that lead to it


class Included:
    """`document` is the merged result. A file with a fault is left out of it."""

    def __init__(self, workspace: Workspace, root: Root, options: Options) -> None:
        self.faults: list[CodemodsError] = []
        self.files: dict[str, None] = {}  # those of this tree that were asked for
        self.unseen: list[str] = []  # the includes that could not be read
        self.unbounded: list[str] = []  # those of them that may set defaults or a workflow
        self.unsettled: list[str] = []  # those of them that are local, with a variable in the path
        self.conditions: dict[str, set[Value]] = {}  # for each file, the rules that it is included under
        self.foreign: list[Value] = []  # the includes that are not local, read or not
        self.rules: list[Value] = []  # of the includes that have some
        self.nodes: list[Node] = []  # what decided which files are read
        self.own_inputs: Value | None = None
        # For each top-level key, what the files say of it, by how many unseen includes come before them.
        self.layers: dict[str, dict[int, Value]] = {}
        self._workspace, self._options, self._count = workspace, options, 0
        self._open: list[_Place] = []
        empty = value_of(yaml.parse("{}", root.path).documents[0])
        self.document = self._file(_Place(workspace, root.top, root.path), None) or empty

    def _file(self, place: _Place, item: Value | None) -> Value | None:
        if place.workspace is self._workspace:
            path = place.workspace.resolve(place.path) or place.path
            self.files[path] = None
            self.conditions.setdefault(path, set()).update(place.rules)
        try:
            own = self._content(place, item)
        except CodemodsError as error:
            self.faults.append(error)
            return None
        self._open.append(place)
        parts = [part for each in own.items("include") for part in self._include(each, place)]
        self._open.pop()
        if "include" in own.entries:
            self.nodes += own.entries["include"].nodes()
        entries = {key: value for key, value in own.entries.items() if key != "include"}
        for key, value in entries.items():
            layers, position = self.layers.setdefault(key, {}), len(self.unseen)
            layers[position] = merged(layers[position], value) if position in layers else value
        return reduce(partial(merged, is_include=True), [*parts, replace(own, data=entries)])

    def _content(self, place: _Place, item: Value | None) -> Value:
        def error(reason: str) -> CodemodsError:
            return item.error(f"{place.path} {reason}") if item else CodemodsError(f"it {reason}", place.path)

        self._count += item is not None
        if place in self._open and not (item and item.get("inputs")):
            raise error("includes itself")
        if self._count > _MOST_INCLUDES:
            raise error(f"is past the limit of {_MOST_INCLUDES} includes")
        file = load(place.workspace, place.path)
        if file is None:
            raise error("does not exist")
        documents = [value_of(document) for document in file.documents]
        header = documents.pop(0) if len(documents) > 1 and "spec" in documents[0].entries else None
        if not documents or not documents[0].is_mapping:
            raise error("holds no mapping")
        given = item.get("inputs") if item else None
        if header is None:
            if given and given.entries:
                raise error("is given inputs, and has no spec")
            return documents[0]
        values = (given.entries if given else {}) if item else self._own_arguments(header)
        arguments = arguments_for(header, values, item or header)
        self.nodes += (node for argument in arguments.values() for node in argument.via)
        return filled(documents[0], arguments)

    def _own_arguments(self, header: Value) -> dict[str, Value]:
        """Whoever starts the pipeline gives these."""
        self.own_inputs = header.get("spec", "inputs")
        declared = self.own_inputs.entries if self.own_inputs else {}
        arguments = {}
        for name, declaration in declared.items():
            if self._options.leaves_inputs_open or "default" not in declaration.entries:
                arguments[name] = Value(f"$[[ inputs.{name} ]]", declaration.node, declaration.written)
        for name, text in self._options.parameters.items():
            arguments[name] = Value(text, header.node, header.written)
            if name in declared and declared[name].text_at("type") not in ("", "string"):
                arguments[name] = value_of(yaml.parse(text or "null", f"the input {name}").documents[0])
        return arguments

    def _include(self, item: Value, place: _Place) -> Iterator[Value]:
        rules = item.get("rules")
        if rules:
            self.rules.append(rules)
            if not self._options.takes(rules):
                return
        kinds = _kinds_of(item)
        if len(kinds) != 1 and not item.is_reference:
            self.faults.append(item.error(f"an include needs exactly one of {', '.join(_KINDS)}"))
            return
        places = self._places(kinds[0], item, place) if kinds else None
        if kinds != ["local"] or places is None:
            self.foreign.append(item)
        if places is None:
            self._note_unseen(item)
        under = (*place.rules, rules) if rules else place.rules
        for each in places or ():
            if content := self._file(each._replace(rules=under), item):
                yield content

    def _note_unseen(self, item: Value) -> None:
        title = _title(item)
        self.unseen.append(title)
        if not _JOB_TEMPLATE.fullmatch(item.text_at("template")):
            self.unbounded.append(title)
        if _kinds_of(item) == ["local"] and "$" in title:
            self.unsettled.append(title)

    def _places(self, kind: str, item: Value, place: _Place) -> list[_Place] | None:
        """Return None if the files are out of sight."""
        location = item.text or item.text_at(kind)
        if kind == "local":
            return _local_places(location, place, is_optional=item.get("rules") is not None)
        project, paths = location, [each.text for each in item.items("file")]
        if kind == "template":
            project, paths = _TEMPLATES[0], [f"{_TEMPLATES[1]}/{location}"]
        component = _COMPONENT.fullmatch(location) if kind == "component" else None
        if component:
            project, paths = component[1], [f"templates/{component[2]}.yml"]
        checkout = self._options.repositories.get(project.strip("/"))
        if checkout is None or not paths or any("$" in path for path in paths):
            return None
        if component and not checkout.exists(paths[0]):
            paths = [f"templates/{component[2]}/template.yml"]
        return [_Place(checkout, "", path.lstrip("/")) for path in paths]


def _kinds_of(item: Value) -> list[str]:
    if isinstance(item.data, str):
        return ["remote" if "://" in item.text else "local"]
    return [kind for kind in _KINDS if item.get(kind)]


def _local_places(location: str, place: _Place, *, is_optional: bool) -> list[_Place] | None:
    if "$" in location:
        return None
    paths = matching(place.workspace, posixpath.join(place.top, location.lstrip("/")))
    if "*" in location:
        paths = [path for path in paths if path != place.path]
    # Its rules may be there because only some branches have the file.
    if is_optional and not all(map(place.workspace.exists, paths)):
        return None
    return [place._replace(path=path) for path in paths]


def _title(item: Value) -> str:
    words = [item.text, *(each.text for key in (*_KINDS, "file") for each in item.items(key))]
    return " ".join(filter(None, words)) or as_text(item.plain())
