"""The commands in the recipes of a Makefile, where each line has a shell of its own."""

import posixpath
import re

from codemods.commands.command import Command
from codemods.commands.gathering import UNIX, Gathering
from codemods.commands.text_host import TextHost
from codemods.model.change import Change
from codemods.model.edits import Edit
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.scripts.code import Code
from codemods.scripts.folders import SOURCES, within
from codemods.scripts.moves import follow_folders
from codemods.scripts.task_files import MAKE_MESSAGE, make_recipes, make_settings
from codemods.scripts.variables import Variables

# This matches what make expands, and after `$$` what the shell does.
_EXPANSION = r"\$\$?(?:\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|\{[^{}]*\})|\$\$\w*|\$."
_RUNS_OTHERWISE = re.compile(
    r"(?m)^(?:\.ONESHELL|\.RECIPEPREFIX|(?:\w+ +)?SHELL\s*[:?]*=(?!.*\b(?:ba)?sh\b))"
)
_DEFINITION = re.compile(r"(?ms)^ *(?:\w+ +)?define .*?^ *endef")


def gather(found: Gathering) -> None:
    """All the rules make one job, since they share the folders that they build in."""
    file, text = found.file, found.file.text
    if _RUNS_OTHERWISE.search(text):
        return
    found.inert += (each.span() for each in MAKE_MESSAGE.finditer(text))
    # An included file runs in the folder of whichever file includes it.
    home, name = posixpath.split(file.path)
    folder = "$CURDIR" if name.endswith(".mk") else within(SOURCES, home)
    settings = make_settings(text, folder)
    places = _places(settings)
    commands: list[Command] = []
    outside_definitions = _DEFINITION.sub(lambda each: "#" * len(each[0]), text)
    for target, start, line in make_recipes(outside_definitions):
        new = found.script(_host(start, line))
        for command in new:
            # The target goes first, as it may hold the other variables.
            is_one_path = re.fullmatch(r"[\w./$()-]+", target) and "$@" in line
            command.places = {r"\$@": target} | places if is_one_path else places
        follow_folders(new, folder)
        commands += new
    # This stands for the rules of the files that it includes.
    any_rule = Code(f"make -f {name} $TARGET", file.path, dialect="sh", folder=within(SOURCES, home))
    commands.append(Command((), file.path, 1, _host(0, ""), code=lambda: [any_rule]))
    found.add_job(commands, UNIX, variables=settings)


def _places(settings: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """Return the variables that are one plain path, by the pattern of their use."""
    variables = Variables()
    variables.add(settings)
    places = {}
    for name, _ in settings:
        value, *others = variables.values(f"${{{name}}}")
        if not others and re.fullmatch(r"[\w./-]+", value):
            places[rf"(?<!\$)\$(?-i:\({re.escape(name)}\)|{re.escape(name)}\b)"] = value
    return places


def _host(start: int, line: str) -> TextHost:
    def write(file: File, change: Change, edits: list[Edit]) -> None:
        new_words = (word for edit in edits for word in edit.text.split())
        if any("$" in word and word not in line for word in new_words):
            raise Decline("make would expand the new text before the shell does", "edit it by hand")
        file.edit(change, *(Edit(start + each.start, start + each.end, each.text) for each in edits))

    def remove(file: File, change: Change) -> None:
        raise Decline("it is all that its line of the recipe runs", "remove the line by hand")

    return TextHost(line, ("sh",), write, lambda at: start + at, _EXPANSION, remove=remove, is_rule=True)
