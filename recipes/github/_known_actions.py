"""What a step's action does with the job's token, by facts/permissions.toml and the user's own list."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import TypeVar

from codemods import CodemodsError, Decline, github
from codemods.model.facts import Table

_OFF = ("", "false", "never", "disabled")
ADD_ACTION = "add it to actions"
T = TypeVar("T")


class _Unknown(Decline):
    def __init__(self, subject: str) -> None:
        super().__init__(f"the needs of {subject} are not known", ADD_ACTION)
        self.subject = subject


def listed_for(name: str, listed: Mapping[str, T]) -> T | None:
    """Give the value of the first pattern that names this action or workflow."""
    return next((listed[each] for each in listed if fnmatchcase(name, each.lower().partition("@")[0])), None)


def facts_of(step: github.Step) -> Table:
    """Give the table's entry for the step's action, whatever its inputs. It is empty if there is none."""
    actions = step.workflow.workspace.facts.table("permissions")["actions"]
    entry: Table | None = actions.get(step.action) or listed_for(step.action, actions)
    if entry is None:
        return {}
    if not isinstance(entry, Mapping):
        raise CodemodsError(
            f'write the facts on {step.action} as a table, such as {{ needs = "issues:write" }}'
        )
    check_scopes(step.action, entry.get("needs", ""))
    return entry


def check_scopes(name: str, scopes: object) -> None:
    """Raises CodemodsError unless they are written as "contents:read issues:write"."""
    if not isinstance(scopes, str) or not re.fullmatch(r"(?: *[a-z-]+:(?:read|write)\b)* *", scopes):
        raise CodemodsError(f"write the needs of {name} as SCOPE:read or SCOPE:write, not {scopes!r}")


def scopes_of(step: github.Step, listed: Mapping[str, str]) -> list[str]:
    """Give what the step's action needs, as "contents:read". Raises Decline if that is not known."""
    if (own := listed_for(step.action, listed)) is not None:
        return own.split()
    table, entry = step.workflow.workspace.facts.table("permissions"), facts_of(step)
    if step.action not in table["inputs"] and listed_for(step.action, table["actions"]) is None:
        raise _Unknown(step.action)
    given = {name.lower(): _value(step, name) for name in step.entries("with")}
    checked = table["inputs"][step.action].split() if step.action in table["inputs"] else given
    scopes: list[str] = entry.get("needs", "").split()
    for name, value in given.items():
        added = [text for test, text in entry.get("with", {}).items() if _holds(test, name, value)]
        if "unknown" in added or name not in checked:
            raise _Unknown(f"{step.action} with {name}")
        scopes += " ".join(added).split()
    for name, text in entry.get("without", {}).items():
        if not given.get(name):
            scopes += text.split()
    return scopes


def unknown_in(step: github.Step, listed: Mapping[str, str]) -> str:
    """Name the step's action or input that is not known. A local composite action's steps are read."""
    try:
        if step.action and not is_composite(step):
            scopes_of(step, listed)
    except _Unknown as unknown:
        return unknown.subject
    return ""


def is_composite(step: github.Step) -> bool:
    return step.called is not None and step.called.text("runs", "using") == "composite"


def _value(step: github.Step, name: str) -> str:
    """For a file that holds more inputs, it is that file's text. One out of sight counts as an expression."""
    text, workspace = step.text("with", name), step.workflow.workspace
    if name.lower() != "config-file" or not text:
        return text
    path = workspace.resolve(text)
    return ((path and workspace.read(path)) or b"${{").decode(errors="replace")


def _holds(test: str, name: str, value: str) -> bool:
    """Tell whether a key of an entry's `with` may apply to the input. An expression may come to anything."""
    tested, _, pattern = test.partition("=")
    return tested == name and value not in _OFF and ("${{" in value or bool(re.search(pattern, value)))
