"""The commands of a pipeline: the scripts that its service names, and values that hold flags."""

import re
from dataclasses import replace
from functools import cache, partial

from codemods.azure.scripts import systems_of
from codemods.azure.structure import argument_of, entries, is_directive, job_of
from codemods.commands import other_pipelines
from codemods.commands.command import Command
from codemods.commands.gathering import PLACES, UNIX, Gathering
from codemods.commands.in_templates import after_step, receiver_of
from codemods.commands.text_host import TextHost
from codemods.commands.yaml_hosts import FILLED, FILLED_ELSEWHERE, host_of, step_remover
from codemods.languages import yaml
from codemods.languages.shell import Dialect
from codemods.pipelines.scripts import Job, Script
from codemods.scripts.folders import within
from codemods.scripts.moves import follow_folders
from codemods.scripts.shells import dialects_of
from codemods.services import service_of

_TITLES = ("name", "displayName", "description", "id", "job", "stage", "needs", "dependsOn", "run-name")


def gather(found: Gathering) -> None:
    _Reader(found).gather()


class _Reader:
    def __init__(self, found: Gathering) -> None:
        self._found, self._workspace = found, found.file.workspace
        self._file = yaml.read(found.file)
        self._service = service_of(self._workspace, found.file.path)
        self._is_azure = self._service is not None and self._service.name == "azure"
        self._filled = FILLED.get(self._service.name, "") if self._service else FILLED_ELSEWHERE
        self._nodes = {
            node.start: node for document in self._file.documents for node in document.walk() if node.text
        }
        self._read: dict[yaml.Node, list[Command]] = {}
        self._hosts: dict[yaml.Node, TextHost] = {}
        self._removed: set[yaml.Node] = set()

    def gather(self) -> None:
        path = self._found.file.path
        jobs = (
            self._service.jobs(self._workspace, path)
            if self._service
            else other_pipelines.jobs_in(self._file, path)
        )
        by_job = {job.node.start: (job, self._scripts(job)) for job in jobs}
        loose: list[Command] = []
        for node in self._nodes.values():
            if node in self._read:
                continue
            if self._found.is_flags(name := _holder(node)):
                owner = (job_of(node) or self._file.root) if self._is_azure else None
                if owner and owner.start not in by_job:
                    by_job[owner.start] = Job("", owner, systems_of(self._workspace, owner), []), []
                (by_job[owner.start][1] if owner else loose).append(self._flags(node, name))
            elif self._is_title(node):
                self._found.inert.append((node.start, node.end))
        for job, commands in by_job.values():
            if self._is_azure:
                commands.sort(key=lambda each: each.step.start if isinstance(each.step, yaml.Node) else 0)
            # Azure's default pool runs Linux. A --config speaks for a caller that has another.
            is_default = (
                self._is_azure
                and job.systems == {"unknown"}
                and not re.search("pool|--config", self._file.text)
            )
            self._found.add_job(commands, UNIX if is_default else job.systems, (job.node.start, job.node.end))
        self._found.add_job(loose, frozenset(["unknown"]), (0, 0))

    def _is_title(self, node: yaml.Node) -> bool:
        """A `name` beside a `value` is that of a variable."""
        entry = node if node.key or not node.parent else node.parent
        return entry.name in _TITLES and not (node.parent and node.parent.get("value"))

    def _scripts(self, job: Job) -> list[Command]:
        commands: list[Command] = []
        folder, fault_count = self._found.start, len(self._found.faults)
        for script in job.scripts:
            new = self._script(script)
            start = folder if script.continues else within(self._found.start, script.folder, PLACES)
            folder = follow_folders(new, start)
            commands += new
        if len(self._found.faults) > fault_count and any(script.continues for script in job.scripts):
            # One shell reads all the items, so an `if` may open in one and close in another.
            for command in commands:
                command.host.result_is_used = True
        return commands

    def _script(self, script: Script) -> list[Command]:
        """A script that has been read for another job gives copies, which have their own folders."""
        if script.node.file.path != self._file.path:
            return []
        node, dialects = self._nodes[script.node.start], dialects_of(script.node.text, script.shells)
        if node in self._read:
            if host := self._hosts.get(node):
                host.dialects = list(dict.fromkeys([*host.dialects, *dialects]))
            return [replace(each, original=each) for each in self._read[node]]
        commands = self._read[node] = []
        if dialects:
            host = self._hosts[node] = host_of(node, dialects, self._filled)
            step = next((each for each in (node, *node.ancestors()) if _is_twin(each, script.step)), node)
            host.remove = step_remover(step, self._removed)
            commands += self._found.script(host)
            for command in commands:
                self._place(command, node)
        return commands

    def _flags(self, node: yaml.Node, name: str) -> Command:
        # The quotes in a variable of the environment are plain characters to the shell that expands it.
        dialect: Dialect = "split" if self._is_in_environment(node, name) else "flags"
        command = self._found.flags(host_of(node, (dialect,), self._filled), name)
        inputs = next((each for each in node.ancestors() if not is_directive(each)), None)
        folder = next((each.text for each in entries(inputs) if each.name == "workingDirectory"), "")
        command.folder = within(self._found.start, folder or ("build" if name == "cmakeArgs" else ""), PLACES)
        if self._is_azure and (passed := argument_of(node)):
            command.completed = cache(partial(receiver_of, self._workspace, *passed))
        is_task = self._is_azure and name == "cmakeArgs" and inputs and inputs.name == "inputs"
        command.is_partial = not is_task
        self._place(command, node)
        return command

    def _is_in_environment(self, node: yaml.Node, name: str) -> bool:
        """Whether a shell expands the value, and not the service."""
        word, text = re.escape(name), self._file.text
        if re.search(rf"\$\{{?(?:{word}|{re.escape(name.upper())})\b", text):
            return True
        sections = ("env", "environment") if self._is_azure else ("env", "environment", "variables")
        is_exported = node.parent is not None and node.parent.name in sections
        return is_exported and not re.search(rf"\benv\.{word}\b", text)

    def _place(self, command: Command, node: yaml.Node) -> None:
        command.step = node if node.key else node.parent
        if self._is_azure:
            command.beyond = partial(after_step, self._workspace, node)


def _holder(node: yaml.Node) -> str:
    """The key of this value or of its list, or the name of the variable or parameter whose value it is."""
    if node.parent and node.name in ("value", "default"):
        return node.parent.text_at("name") or node.parent.name
    return node.name or (node.parent.name if node.parent else "")


def _is_twin(one: yaml.Node, other: yaml.Node) -> bool:
    """The service may have parsed the file on its own."""
    return (one.start, one.end, type(one)) == (other.start, other.end, type(other))
