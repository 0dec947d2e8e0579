"""The presets of a project, which may choose a call's generator and build folder."""

import json
import posixpath
from typing import Any, NamedTuple

from codemods import Workspace
from codemods.commands import Command
from codemods.model.workspace import remembered
from codemods.scripts.folders import SOURCES, in_tree, within

from ._flags import operands, options

Fields = dict[str, Any]
_MAY_TIE = (
    "architecture",
    "toolset",
    "nativeToolOptions",
    "CMAKE_GENERATOR",
    "CMAKE_MAKE_PROGRAM",
    "MAKEFLAGS",
)


class Preset(NamedTuple):
    """`is_plain` says that nothing else in it, or in its build presets, depends on the generator."""

    generator: str
    folder: str
    is_plain: bool
    targets: list[list[str]]  # those of each of its build presets


def preset_of(workspace: Workspace, call: Command) -> Preset | None:
    """Return None if the call names none, or one that the tree does not show."""
    given = {option.name: option.value for option in options(call)}
    sources = given.get("-S") or "".join(word.text for word in operands(call) if word.is_literal) or "."
    home = in_tree(call.path_to(sources)) if "--preset" in given else None
    return _presets_in(workspace, home).get(given["--preset"]) if home else None


@remembered
def _presets_in(workspace: Workspace, home: str) -> dict[str, Preset]:
    try:
        files = _with_included(workspace, posixpath.normpath(f"{home}/CMakePresets.json"))
        configuring, building = (_resolved(files, kind) for kind in ("configurePresets", "buildPresets"))
        return {name: _preset(name, fields, building, home) for name, fields in configuring.items()}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {}  # CMake would not take the file either, or it has comments.


def _with_included(workspace: Workspace, path: str) -> list[Fields]:
    files = [json.loads(workspace.searchable_text(path))]
    for name in files[0].get("include", ()):
        files += _with_included(workspace, posixpath.normpath(posixpath.join(posixpath.dirname(path), name)))
    return files


def _resolved(files: list[Fields], kind: str) -> dict[str, Fields]:
    """Give each preset what it inherits, where the first parent wins. `all` has the text of them all."""
    written = {each["name"]: each for file in files for each in file.get(kind, ())}

    def resolve(name: str) -> Fields:
        parents = written[name].get("inherits", [])
        fields: Fields = written[name] | {"all": json.dumps(written[name])}
        for parent in map(resolve, [parents] if isinstance(parents, str) else parents):
            fields = parent | fields | {"all": parent["all"] + fields["all"]}
        return fields

    return {name: resolve(name) for name in written}


def _preset(name: str, fields: Fields, building: dict[str, Fields], home: str) -> Preset:
    builds = [each for each in building.values() if each.get("configurePreset") == name]
    targets = [each["targets"] for each in builds if isinstance(each.get("targets"), list)]
    text = "".join(each["all"] for each in (fields, *builds))
    sources = within(SOURCES, home)
    folder = fields.get("binaryDir", "").replace("${sourceDir}", sources).replace("${presetName}", name)
    is_plain = "$" not in folder and not any(word in text for word in _MAY_TIE)
    return Preset(fields.get("generator", ""), folder and within(sources, folder), is_plain, targets)
