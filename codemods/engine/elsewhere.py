"""Mentions of what a recipe retires in the files that it does not edit."""

from collections.abc import Iterable
from dataclasses import replace

from codemods.engine.mentions import account
from codemods.engine.plan import Step
from codemods.engine.waiving import drop_waived_messages, waivers_in
from codemods.model.change import Findings
from codemods.model.globs import Globs
from codemods.model.workspace import Workspace
from codemods.scripts.shells import shell_of_file

# Nothing runs these, and most of them record the past.
_PROSE = Globs(
    [
        *("*.md", "*.markdown", "*.rst", "*.adoc", "*.txt", "!CMakeLists.txt", "*.html", "*.po", "*.svg"),
        *("CHANGE*", "NEWS*", "HISTORY*", "README*", "*.lock", "*-lock.*", "*.patch", "*.diff", "*.log"),
    ]
)


def mentions_elsewhere(step: Step, paths: Iterable[str], workspace: Workspace) -> Findings:
    """Search those of the `paths` that the step would take but for its own file patterns."""
    findings = Findings()
    sought = [
        replace(each, reason="this recipe does not edit such files") for each in step.retired if each.also_in
    ]
    for path in paths:
        if step.takes(path) or not (step.around and step.around.takes(path)) or path in _PROSE:
            continue
        text = workspace.searchable_text(path)
        is_script = shell_of_file(path, text) != "unknown"
        retired = [each for each in sought if each.also_in == "code" or is_script]
        account(path, text, text, retired, step.name, findings)
    drop_waived_messages(findings, waivers_in(workspace, step.names))
    return findings
