"""The jobs of CircleCI, with the steps of each reusable command in the place of its call."""

import re
from collections.abc import Iterator, Mapping

from codemods.languages.yaml import Node, Scalar
from codemods.languages.yaml.resolving import entries_of, items_of, text_at, value_at
from codemods.pipelines.scripts import JobScripts, Script, System
from codemods.scripts.shells import Shell, shell_of_program


def jobs_in(root: Node) -> list[JobScripts]:
    """A command that no job calls counts as a job on an unknown system."""
    uncalled = entries_of(value_at(root, "commands"))
    commands = dict(uncalled)
    jobs = []
    for name, job in entries_of(value_at(root, "jobs")).items():
        system = _system_of(job, root)
        steps = list(_steps_of(job, commands, uncalled))
        jobs.append(JobScripts(name, job, frozenset([system]), list(_scripts(steps, system))))
    for name, command in list(uncalled.items()):
        steps = list(_steps_of(command, commands, {}))
        jobs.append(JobScripts(name, command, frozenset(["unknown"]), list(_scripts(steps, "unknown"))))
    return jobs


def _steps_of(owner: Node, commands: Mapping[str, Node], uncalled: dict[str, Node]) -> Iterator[Node]:
    for step in items_of(value_at(owner, "steps")):
        name, inner = next(iter(entries_of(step).items()), (step.text, step))
        if name in commands:
            uncalled.pop(name, None)
            others = {other: node for other, node in commands.items() if other != name}
            yield from _steps_of(commands[name], others, uncalled)
        yield step
        yield from _steps_of(inner, commands, uncalled)  # `when` and some commands are given steps.


def _scripts(steps: list[Node], system: System) -> Iterator[Script]:
    for step in steps:
        run = value_at(step, "run")
        node = value_at(run, "command") or run
        if isinstance(node, Scalar) and node.text:
            shell: Shell = "bash" if system == "linux" else "unknown"
            if named := text_at(run, "shell").removeprefix("/usr/bin/env ").split():
                shell = shell_of_program(named[0])
            yield Script(node, step, frozenset([shell]), text_at(run, "working_directory"))


def _system_of(job: Node, root: Node) -> System:
    """macOS counts as Linux, since the same shell runs there."""
    name = text_at(job, "executor") or text_at(job, "executor", "name")
    executor = value_at(root, "executors", name) or job
    machine = " ".join(
        text
        for key in ("machine", "resource_class", "shell")
        for part in items_of(value_at(executor, key))
        for text in (part.text, *(each.text for each in entries_of(part).values()))
    )
    if re.search(r"(?i)windows|^win/|powershell", f"{name} {machine}"):
        return "windows"
    is_named = value_at(executor, "docker") or value_at(executor, "macos") or machine.strip()
    return "linux" if is_named and "<<" not in machine else "unknown"
