"""Which files are Azure's. Their names tell nothing, so it goes by their shape and by who calls them."""

import re

from codemods.azure.callers import calls_of, may_be_included
from codemods.azure.structure import entries, is_pipeline, items
from codemods.languages.yaml import Node
from codemods.model.workspace import Workspace
from codemods.pipelines.files import bytes_of, root_of

_OTHERS = re.compile(r"(?:^|/)(?:\.github/workflows/[^/]*|cloudbuild[^/]*|[^/]*\.gitlab-ci\.ya?ml)$")
_SECTION = re.compile(rb"^(?:\xef\xbb\xbf)?(?:stages|jobs|steps|extends)\s*:", re.MULTILINE)
_ITEM = re.compile(
    rb"^\s*(?:- +(?:stage|job|deployment|script|bash|pwsh|task)|(?:- +)?template):", re.MULTILINE
)
_RENDERED = re.compile(rb"^\s*\{[{%]|^apiVersion:", re.MULTILINE)
_OWN_KEYS = ("trigger", "pr", "schedules", "pool", "parameters", "resources", "variables", "name")


def owns(workspace: Workspace, path: str) -> bool:
    """Tell whether the file is a pipeline or template. One that does not parse is judged by its text."""
    if _OTHERS.search(path) or not may_be_included(workspace, path):
        return False
    root = root_of(workspace, path)
    if _is_plainly_azure(path, root):
        return True
    data = bytes_of(workspace, path)
    if root is None and looks_like_pipeline(data):
        return True
    return bool(data) and any(
        _is_plainly_azure(call.file.path, call.file.root) for call in calls_of(workspace, path)
    )


def looks_like_pipeline(data: bytes) -> bool:
    return bool(_SECTION.search(data) and _ITEM.search(data) and not _RENDERED.search(data))


def _is_plainly_azure(path: str, root: Node | None) -> bool:
    return is_pipeline(root) or "azure-pipelines" in path.rpartition("/")[2] or _has_only_settings(root)


def _has_only_settings(root: Node | None) -> bool:
    """A template of variables has only settings, and so has a pipeline whose lists are empty."""
    sections = {entry.name: entry for entry in entries(root)}
    if not all(name in _OWN_KEYS or name in ("stages", "jobs", "steps") for name in sections):
        return False
    if any(sections[name].children for name in sections.keys() - _OWN_KEYS):
        return False
    variables = sections.get("variables")
    return (
        bool(sections.keys() & {"trigger", "pr", "pool"})
        or any(item.get("type") or item.get("default") for item in items(sections.get("parameters")))
        or any(item.get("value") or item.get("group") or item.get("template") for item in items(variables))
        or (variables is not None and ("${{" in variables.source or "$(" in variables.source))
    )
