"""Where a new setting goes in a workflow or job."""

from codemods import github
from codemods.languages import yaml

_BODY = ("env", "defaults", "jobs", "steps", "uses")


def put_setting(edit: yaml.Editor, part: github.Part, key: str, value: object) -> None:
    """It goes after a workflow's triggers or a job's runner, and else before what it runs."""
    after = part.node.get("on") or part.node.get("runs-on")
    body = next((child for child in part.node.children if child.name in _BODY), None)
    edit.put(part.node, key, value, after=after, before=None if after else body)
