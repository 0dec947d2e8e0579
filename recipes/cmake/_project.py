"""What the tree's own CMake files say about its targets, and about the generators that can build it."""

import re
from typing import NamedTuple

from codemods import Workspace

# Ninja cannot read make's variables. Those of Visual Studio and Xcode are written only for these.
_FOR_MAKE = re.compile(r"(?<!\$)\$\((?!CONFIGURATION|EFFECTIVE_)[A-Z_]+\)")
_NEEDS_MAKE = re.compile(r'\$\(MAKE\)|(?<=\()CMAKE_GENERATOR\s+"Unix Makefiles"')
_RUNS_MAKE = re.compile(r"\bCOMMAND\s+make\b(?! -C\s+\S*SOURCE_DIR)")
_COMMAND = re.compile(r"(?m)^[ \t]*(\w+)\s*\(\s*([^\s()]*)((?:[^()]|\([^()]*\))*+)\)")


class Project(NamedTuple):
    """`ties` keep every build on Makefiles, and `tied_targets` those that ask for them. Both are reasons.

    `compiled` are the libraries and programs, which say what they depend on and so build in any order.
    """

    ties: list[str]
    tied_targets: dict[str, str]
    compiled: set[str]


def project_in(workspace: Workspace) -> Project:
    project = Project([], {}, set())
    for path in workspace.paths():
        if path.endswith(("CMakeLists.txt", ".cmake")):
            _read(project, path, re.sub(r"(?m)(?<!\S)#.*", "", workspace.searchable_text(path)))
    return project


def _read(project: Project, path: str, text: str) -> None:
    if found := _NEEDS_MAKE.search(text):
        project.ties.append(f"{path} has {' '.join(found[0].split())}, which needs Makefiles")
    is_linked = "IMPORTED_LOCATION" in text or re.search(
        r"(?:link_libraries|set)\s*\([^)]*(?:\.(?:a|so|lib)\b|_LIBRARY_SUFFIX)", text
    )
    if "ExternalProject_Add" in text and is_linked and "BYPRODUCTS" not in text:
        project.ties.append(
            f"{path} links to an external project without BUILD_BYPRODUCTS, which Ninja needs"
        )
    for command, name, rest in _COMMAND.findall(text):
        if command.lower().startswith(("add_custom_", "externalproject_")) and (
            found := _FOR_MAKE.search(rest)
        ):
            project.ties.append(f"{path} has {found[0]}, which needs Makefiles")
        if command.lower() in ("add_library", "add_executable", "swig_add_library", "pybind11_add_module"):
            project.compiled.add(name)
        elif _RUNS_MAKE.search(f"{name} {rest}") and not re.search(
            r"WORKING_DIRECTORY\s+\S*SOURCE_DIR", rest
        ):
            why = f"{path} has COMMAND make, which needs Makefiles"
            if command.lower() == "add_custom_target" and "$" not in name and rest.split()[0] != "ALL":
                project.tied_targets[name] = why
            else:
                project.ties.append(why)
