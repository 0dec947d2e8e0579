"""Mentions of what a recipe retires in the files that it does not edit."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from codemods.engine.mentions import account
from codemods.engine.plan import PlannedStep
from codemods.engine.waiving import drop_waived_messages, waivers_in
from codemods.model.change import Findings
from codemods.model.errors import CodemodsError
from codemods.model.globs import Globs
from codemods.model.workspace import Workspace
from codemods.scripts.code import Code
from codemods.scripts.shells import shell_of_file
from codemods.scripts.trace import Trace
from codemods.services import service_of

# Nothing runs these, and most of them record the past.
_PROSE = Globs(
    [
        *("*.md", "*.markdown", "*.rst", "*.adoc", "*.txt", "!CMakeLists.txt", "*.html", "*.po", "*.svg"),
        *("CHANGE*", "NEWS*", "HISTORY*", "README*", "*.lock", "*-lock.*", "*.patch", "*.diff", "*.log"),
        *("*.mdx", "*.dox", "*.texi", "*.README", "Change[Ll]og", "INSTALL", "BUILDING", "HOWTO*"),
    ]
)


def mentions_elsewhere(step: PlannedStep, paths: Iterable[str], workspace: Workspace) -> Findings:
    """Search those of the `paths` that the step would take but for its own file patterns."""
    findings = Findings()
    sought = [
        replace(each, reason="this recipe does not edit such files") for each in step.retired if each.also_in
    ]
    only_scripts = all(each.also_in == "scripts" for each in sought)
    is_traced = False
    for path in paths:
        if step.takes(path) or not (step.around and step.around.takes(path)) or path in _PROSE:
            continue
        text = workspace.searchable_text(path)
        # The trace is put off until a mention needs it. After that, asking it is quicker than a search.
        if only_scripts and is_traced and not _may_run(path, text, workspace):
            continue
        mentioned = [each for each in sought if any(each.spans_in(text))]
        is_traced |= bool(mentioned) and shell_of_file(path, text) == "unknown"
        retired = [each for each in mentioned if each.also_in == "code" or _may_run(path, text, workspace)]
        account(path, text, text, retired, step.name, findings)
    drop_waived_messages(findings, waivers_in(workspace, step.names))
    return findings


def _may_run(path: str, text: str, workspace: Workspace) -> bool:
    return shell_of_file(path, text) != "unknown" or path in workspace.cached(_reached_from_jobs)


def _reached_from_jobs(workspace: Workspace) -> set[str]:
    """The files of tasks and the scripts that the trace finds, whatever their suffix."""
    code: list[Code] = []
    for path in workspace.paths():
        if path.endswith((".yml", ".yaml")) and (service := service_of(workspace, path)):
            with suppress(CodemodsError):  # A pipeline that cannot be read runs nothing.
                scripts = [script for job in service.jobs(workspace, path) for script in job.scripts]
                code += (each for script in scripts for each in script.code())
    return {body.code.path for body in Trace(workspace, code).bodies} - {each.path for each in code}
