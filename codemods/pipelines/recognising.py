"""Telling the CI files that no service owns from source code and docs. What is in doubt is a CI file."""

import re
from functools import cache

from codemods.languages.patterns import GROOVY_FILES
from codemods.languages.yaml import Node
from codemods.model.errors import CodemodsError
from codemods.model.globs import Globs
from codemods.model.workspace import Workspace
from codemods.pipelines.files import bytes_of, load

_NOT_YAML = (
    *GROOVY_FILES,
    *(".teamcity/", ".drone.star", ".drone.jsonnet", ".cirrus.star", "cloudbuild*.json", "*.pipeline"),
)
_BY_NAME = re.compile(
    r"(?:^|/)(?:\.(?:circleci|buildkite|woodpecker|semaphore|tekton|builds|forgejo|gitea)/|\.?zuul\.d/"
    r"|\.?(?:travis|appveyor|drone|cirrus|woodpecker|zuul|cloudbuild|buildspec|bitrise|codemagic)[^/]*$)"
)
_CI_KEYS = {
    *("jobs", "steps", "stages", "phases", "pipeline", "pipelines", "workflows", "script", "extends"),
    *("variables", "parameters", "trigger"),
}
_CI_KINDS = re.compile(r"Pipeline|Task|Workflow")
_RENDERED = re.compile(rb"(?<!\$)\{\{|\{%")


@cache
def _not_yaml() -> Globs:
    """It is made on demand, since it imports pathspec."""
    return Globs(_NOT_YAML)


def is_yaml(path: str) -> bool:
    return path.lower().endswith((".yml", ".yaml"))


def may_be_ci(path: str) -> bool:
    """Judge the file by its name alone."""
    return is_yaml(path) or path in _not_yaml()


def looks_like_ci(workspace: Workspace, path: str) -> bool:
    if not is_yaml(path):
        return path in _not_yaml()
    if _BY_NAME.search(path):
        return True
    try:
        file = load(workspace, path)
    except CodemodsError:
        return not _RENDERED.search(bytes_of(workspace, path))
    return file is not None and any(map(_has_ci_shape, file.documents))


def _has_ci_shape(document: Node) -> bool:
    if document.get("apiVersion"):
        return _CI_KINDS.search(document.text_at("kind")) is not None
    # GitLab's jobs have any name, and so has a file of them that another repository includes.
    return any(
        child.name in _CI_KEYS or child.get("script") or "${{" in child.name for child in document.children
    )
