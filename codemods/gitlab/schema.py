"""GitLab's published schema."""

import math

from codemods.gitlab.ownership import owns
from codemods.gitlab.psych import typed
from codemods.gitlab.values import Value
from codemods.languages.yaml import Node
from codemods.model.workspace import Workspace
from codemods.pipelines.schema import Json, Schema, Violation


class _GitLabSchema(Schema):
    def violations(self, root: Node) -> list[Violation]:
        """Check every document, since a `spec` may stand first."""
        if self not in root.file.memo:
            root.file.memo[self] = [
                each for document in root.file.documents for each in self._violations(document)
            ]
        return super().violations(root)

    def accepts(self, data: Json) -> bool:
        try:
            return self._validator.is_valid(data)
        except ValueError:
            return False

    def scalar(self, node: Node) -> Json:
        value = typed(node)
        return node.text if isinstance(value, float) and not math.isfinite(value) else value

    def adapted(self, published: Json) -> Json:
        """GitLab takes a wildcard in the short form of an include too."""
        published["definitions"]["include_item"]["oneOf"][0]["pattern"] = r"\.ya?ml$"
        return published

    def excuses(self, node: Node, keyword: str) -> bool:
        """A null clears what `extends` would bring, and the other two stand for any value."""
        is_null = node.key is not None and not node.children and typed(node) is None
        is_reference = any(each.tag == "!reference" for each in (node, *node.ancestors()))
        return is_null or is_reference or "$[[" in node.text


_SCHEMA = _GitLabSchema("gitlab-ci")


def is_valid_job(job: Value) -> bool:
    """The schema lets a hidden key hold anything, so what a template brings only shows in the merged job."""
    settings = {key: value.plain() for key, value in job.entries.items() if value.data is not None}
    for key in "before_script", "script", "after_script", "rules", "needs":
        if isinstance(settings.get(key), list):
            settings[key] = [each.plain() for each in job.items(key)]
    return _SCHEMA.accepts({"job": settings})


def schema_of(workspace: Workspace, path: str) -> Schema | None:
    return _SCHEMA if owns(workspace, path) else None
