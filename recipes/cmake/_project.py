"""What the tree's own CMake files say about its targets, and about the generators that can build it."""

import re
from typing import NamedTuple

from codemods import Workspace

# CMake writes the other targets only into Makefiles.
TARGET = r"install/(?:strip|local)|(?!(?:preinstall|depend|help|default_target)(?!\S))\w[\w+.-]*(?<!\.[ois])"
# Ninja cannot read make's variables. Those of Visual Studio and Xcode are written only for these.
_FOR_MAKE = re.compile(r"(?<!\$)\$\((?!CONFIGURATION|EFFECTIVE_)[A-Z_]+\)")
_NEEDS_MAKE = re.compile(r'\$\(MAKE\)|(?<=\()CMAKE_GENERATOR\s+"Unix Makefiles"')
_RUNS_MAKE = re.compile(r"\bCOMMAND\s+make\b(?! -C\s+\S*SOURCE_DIR)")
# The tool's arguments end at the next keyword.
_RUNS_TOOL = re.compile(
    r'COMMAND\s+"?(\$\{CMAKE_(?:MAKE_PROGRAM|BUILD_TOOL)\})"?((?:\s+(?![A-Z_]+(?!\S)|[&|>])\S+)*)'
)
_FOR_BOTH = re.compile(rf"(?:(?:-[jl] ?[\d$]\S*|-C (?!\S*SOURCE_DIR)\S+|\$\{{\w+\}}|{TARGET}) )*+")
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


def _call_of_make(arguments: str) -> str:
    """Return make where it runs on the build, or the build's own tool where it is taken to be make."""
    is_in_sources = re.search(r"WORKING_DIRECTORY\s+\S*SOURCE_DIR", arguments)
    if _RUNS_MAKE.search(arguments) and not is_in_sources:
        return "COMMAND make"
    has_own_makefile = is_in_sources or re.search(r"CONFIGURE_COMMAND\s+(?!\S*(?i:cmake_command))", arguments)
    for tool, given in _RUNS_TOOL.findall(arguments):
        words = given.replace('"', "").split()
        if "--version" not in words and (has_own_makefile or not _FOR_BOTH.fullmatch(" ".join([*words, ""]))):
            return " ".join([tool, *words])
    return ""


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
        elif call := _call_of_make(f"{name} {rest}"):
            why = f"{path} has {call}, which needs Makefiles"
            if command.lower() == "add_custom_target" and "$" not in name and rest.split()[0] != "ALL":
                project.tied_targets[name] = why
            else:
                project.ties.append(why)
