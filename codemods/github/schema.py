"""The published schemas of workflows and actions."""

import math
import re
from collections.abc import Iterator

from codemods.github.expressions.in_yaml import typed
from codemods.github.ownership import owns
from codemods.languages.yaml import Node
from codemods.model.workspace import Workspace
from codemods.pipelines.files import root_of
from codemods.pipelines.schema import Json, Schema, Violation

# Where GitHub's parser takes an expression, by the keys from the top. The published schema sees only text.
_IN_WORKFLOW = (
    r"run-name|concurrency|env|on/workflow_call/(?:inputs/[^/]+/default|outputs/[^/]+/value)"
    r"|jobs/[^/]+/(?!(?:uses|needs|permissions|steps/(?:uses|id|shell))(?:/|$))[^/]+"
)
_IN_ACTION = (
    r"inputs/[^/]+/default|outputs/[^/]+/value|runs/(?:args|env|pre-if|post-if|steps/(?!(?:uses|id)$)[^/]+)"
)


class _GitHubSchema(Schema):
    def __init__(self, name: str, takes_expressions: str) -> None:
        super().__init__(name)
        self._takes_expressions = re.compile(rf"(?:{takes_expressions})(?:/|$)")

    def further_violations(self, root: Node) -> Iterator[Violation]:
        for node in root.walk():
            if "${{" not in node.text:
                continue
            keys = [each.name for each in (node, *node.ancestors()) if each.key]
            if keys and not self._takes_expressions.match("/".join(reversed(keys))):
                reason = f"{keys[0]} takes no expression"
                yield Violation(node, reason, reason)

    def scalar(self, node: Node) -> Json:
        value = typed(node)
        return node.text if isinstance(value, float) and not math.isfinite(value) else value


class _WorkflowSchema(_GitHubSchema):
    def adapted(self, published: Json) -> Json:
        """GitHub's parser takes one pattern for a list and a strategy with no matrix, and both are common."""
        definitions = published["definitions"]
        definitions["globs"] = {"anyOf": [definitions["globs"], definitions["globs"]["items"]]}
        for job in "normalJob", "reusableWorkflowCallJob":
            strategy = definitions[job]["properties"]["strategy"]
            strategy.pop("required", None)
            # The published schema takes any text for these, and the parser only an expression.
            for key in "fail-fast", "max-parallel":
                strategy["properties"][key]["pattern"] = r"\$\{\{"
        return published


_WORKFLOW = _WorkflowSchema("github-workflows", _IN_WORKFLOW)
_ACTION = _GitHubSchema("github-actions", _IN_ACTION)


def schema_of(workspace: Workspace, path: str) -> Schema | None:
    root = root_of(workspace, path) if owns(workspace, path) else None
    if root is None:
        return None
    return _ACTION if root.get("runs") else _WORKFLOW
