"""The commands of a pipeline: the scripts that its service names, and values that hold flags."""

import re
from dataclasses import replace
from functools import partial

from codemods.commands import other_pipelines
from codemods.commands.command import Command
from codemods.commands.gathering import ANY_SYSTEM, Gathering, places
from codemods.commands.text_host import TextHost
from codemods.commands.yaml_hosts import host_of, step_remover
from codemods.languages import yaml
from codemods.languages.shell import Dialect
from codemods.pipelines.scripts import JobScripts, Script
from codemods.scripts.folders import SOURCES, within
from codemods.scripts.moves import follow_folders
from codemods.scripts.shells import dialects_of
from codemods.services import service_of

_TITLES = ("name", "displayName", "description", "id", "job", "stage", "needs", "dependsOn", "run-name")


def gather(found: Gathering) -> None:
    _Reader(found).gather()


class _Reader:
    def __init__(self, found: Gathering) -> None:
        self._found, self._file = found, yaml.read(found.file)
        self._service = service_of(found.file.workspace, found.file.path)
        self._conventions = self._service.conventions if self._service else other_pipelines.CONVENTIONS
        self._nodes = {node.start: node for node in self._file.walk() if node.text}
        self._read: dict[yaml.Node, list[Command]] = {}
        self._hosts: dict[yaml.Node, TextHost] = {}
        self._removed: set[yaml.Node] = set()

    def gather(self) -> None:
        workspace, path = self._found.file.workspace, self._found.file.path
        jobs = (
            self._service.jobs(workspace, path)
            if self._service
            else other_pipelines.jobs_in(self._file, path)
        )
        calls = {script.step.start: script.step for job in jobs for script in job.scripts if script.called}
        by_job = [(job, self._scripts(job)) for job in jobs]
        values: dict[yaml.Node | None, list[Command]] = {}
        for node in self._nodes.values():
            if node not in self._read and self._found.is_flags(name := _holder(node)):
                # A value that is passed to a template or action goes with the step that calls that.
                call = next((calls[each.start] for each in node.ancestors() if each.start in calls), None)
                values.setdefault(call, []).append(self._flags(node, name, call))
            elif _is_title(node):
                self._found.inert.append((node.start, node.end))
        for job, commands in by_job:
            passed = [each for script in job.scripts for each in values.pop(script.step, ())]
            span, variables = (job.node.start, job.node.end), [v for s in job.scripts for v in s.variables]
            self._found.add_job([*passed, *commands], job.likely_systems or job.systems, span, variables)
        self._found.add_job([each for own in values.values() for each in own], ANY_SYSTEM, (0, 0))

    def _scripts(self, job: JobScripts) -> list[Command]:
        commands: list[Command] = []
        folder, fault_count = SOURCES, len(self._found.faults)
        for script in job.scripts:
            new = self._script(script)
            start = folder if script.continues else within(SOURCES, script.folder, places())
            folder = follow_folders(new, start)
            for command in new:
                command.step = script.step
                command.systems = (
                    frozenset()
                    if script.systems == job.systems or "unknown" in script.systems
                    else script.systems
                )
            commands += new
        if len(self._found.faults) > fault_count and any(script.continues for script in job.scripts):
            # One shell reads all the items, so an `if` may open in one and close in another.
            for command in commands:
                command.host.result_is_used = True
        return commands

    def _script(self, script: Script) -> list[Command]:
        """A script that has been read for another job gives copies, which have their own folders."""
        filled = self._conventions.filled
        if script.called or script.node.file.path != self._file.path:
            host, code = host_of(script.node, ("sh",), filled), partial(script.code, filled, places())
            return [Command((), self._file.path, script.node.line, host, code=code, places=places())]
        if not (node := self._nodes.get(script.node.start)):
            return []
        dialects = ("flags",) if script.program else dialects_of(node.text, script.shells)
        if node in self._read:
            if known := self._hosts.get(node):
                known.dialects = list(dict.fromkeys([*known.dialects, *dialects]))
            return [replace(each, original=each) for each in self._read[node]]
        self._read[node] = []
        if dialects:
            host = self._hosts[node] = host_of(node, dialects, filled)
            step = next((each for each in (node, *node.ancestors()) if _is_twin(each, script.step)), node)
            host.remove = step_remover(step, self._conventions.emptied_by(step), self._removed)
            self._read[node] = (
                [self._found.flags(host, node.name)] if script.program else self._found.script(host)
            )
        return self._read[node]

    def _flags(self, node: yaml.Node, name: str, step: yaml.Node | None) -> Command:
        # The quotes in a variable of the environment are plain characters to the shell that expands it.
        dialect: Dialect = "split" if self._is_in_environment(node, name) else "flags"
        command = self._found.flags(host_of(node, (dialect,), self._conventions.filled), name)
        command.folder, command.is_partial, command.step = SOURCES, True, step
        return command

    def _is_in_environment(self, node: yaml.Node, name: str) -> bool:
        """Whether a shell expands the value, and not the service."""
        word, text = re.escape(name), self._file.text
        if re.search(rf"\$\{{?(?:{word}|{re.escape(name.upper())})\b", text):
            return True
        is_exported = node.parent is not None and node.parent.name in self._conventions.environment_keys
        return is_exported and not re.search(rf"\benv\.{word}\b", text)


def _is_title(node: yaml.Node) -> bool:
    """A `name` beside a `value` is that of a variable."""
    entry = node if node.key or not node.parent else node.parent
    return entry.name in _TITLES and not (node.parent and node.parent.get("value"))


def _holder(node: yaml.Node) -> str:
    """The key of this value or of its list, or the name of the variable or parameter whose value it is."""
    if node.parent and node.name in ("value", "default"):
        return node.parent.text_at("name") or node.parent.name
    return node.name or (node.parent.name if node.parent else "")


def _is_twin(one: yaml.Node, other: yaml.Node) -> bool:
    """The service may have parsed the file on its own."""
    return (one.start, one.end, type(one)) == (other.start, other.end, type(other))
