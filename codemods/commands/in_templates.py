"""The commands behind the template calls of an Azure pipeline. They are read, and never edited."""

import re
from collections.abc import Iterator

from codemods.azure.unfolding import Unfolded, later_steps, unfold
from codemods.commands.command import Command
from codemods.commands.gathering import PLACES
from codemods.commands.yaml_hosts import FILLED, host_of
from codemods.languages import shell, yaml
from codemods.model.workspace import Workspace
from codemods.scripts.folders import SOURCES, within
from codemods.scripts.moves import follow_folders
from codemods.scripts.shells import dialects_of, shell_named

_SCRIPT_KEYS = ("bash", "pwsh", "powershell", "script", "inlineScript", "inline")
_MARK = "-DCODEMODS_ARGUMENT"


def receiver_of(workspace: Workspace, call: yaml.Node, name: str) -> Command | None:
    """The command of a template that the call's argument of this name becomes a part of."""
    given = f"{call.text_at('parameters', name)} {_MARK}"
    commands = [command for step in unfold(workspace, call, {name: given}) for command in _commands_of(step)]
    command = next((each for each in commands if any(word.text == _MARK for word in each.words)), None)
    if command:
        command.words = [word for word in command.words if word.text != _MARK]
        command.beyond = lambda _: commands[commands.index(command) + 1 :]
    return command


def after_step(
    workspace: Workspace, node: yaml.Node, pattern: str, *, own: bool = False
) -> Iterator[Command]:
    """What an Azure job runs after the step that holds the node. Steps with no match may be left out.

    Without `own`, the scripts that are written in the node's file are left out too.
    """
    for step in later_steps(workspace, node):
        if own or step.file is not node.file or step.get("template"):
            for each in unfold(workspace, step, {}, re.compile(pattern)):
                yield from _commands_of(each)


def _commands_of(step: Unfolded) -> list[Command]:
    commands: list[Command] = []
    for node, text in step.texts:
        if node.name == "cmakeArgs" or node.name in _SCRIPT_KEYS:
            new = _read(node, text)
            follow_folders(new, within(SOURCES, step.folder, PLACES))
            commands += new
    for command in commands:
        command.is_own = False
    return commands


def _read(node: yaml.Node, text: str) -> list[Command]:
    """A script that cannot be read gives one command with no words, whose `text` is all of it."""
    path, is_flags = node.file.path, node.name == "cmakeArgs"
    dialects = dialects_of(text, [shell_named(node.name)])
    host = host_of(node, ["flags"] if is_flags else dialects, FILLED["azure"])
    host.text = text
    if is_flags:
        return [host.flags(path, node.line, node.name)]
    try:
        statements = host.script.statements
    except shell.Unreadable:
        return [Command([], path, node.line, host)]
    return [
        Command(each.words, path, node.line, host, statement=each, places=PLACES)
        for each in statements
        if not each.variable
    ]
