"""Which files are GitHub's."""

import re

from codemods.languages.yaml.resolving import value_at
from codemods.model.workspace import Workspace
from codemods.pipelines.files import root_of

_BY_PLACE = re.compile(r"(?:^|/)\.github/(?:workflows/[^/]*|actions/(?:.*/)?action)\.ya?ml$")


def owns(workspace: Workspace, path: str) -> bool:
    """Tell whether the file is a workflow or an action. Outside .github it is known by its shape."""
    if _BY_PLACE.search(path):
        return True
    root = root_of(workspace, path) if path.endswith((".yml", ".yaml")) else None
    return bool(value_at(root, "runs", "using") or (value_at(root, "on") and value_at(root, "jobs")))


def is_usual_place(path: str) -> bool:
    """Tell whether GitHub could take the file for a workflow or an action."""
    return bool(_BY_PLACE.search(path)) or path.rpartition("/")[2] in ("action.yml", "action.yaml")
