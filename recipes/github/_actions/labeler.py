"""From v5, actions/labeler reads its file of labels in another format."""

from codemods import Decline, github
from codemods.github.structure import decline_at, workflows_of
from codemods.languages import yaml
from codemods.pipelines.files import root_of

from .move import Move

_ADVICE = "rewrite the labels as its README shows, and move the step to v5, by hand"
_MATCHERS = {"any": "all-globs-to-any-file", "all": "all-globs-to-all-files"}


def rewrite_config(move: Move) -> str:
    workspace, path = move.user.workflow.workspace, _config_of(move.user)
    labels = root_of(workspace, path) if "${{" not in path else None
    if not isinstance(labels, yaml.Mapping):
        raise move.decline(f"v5 reads {path} in another format, and that file cannot be read here", _ADVICE)
    workflows = workspace.cached(workflows_of)
    steps = [step for each in workflows for step in each.steps if step.action == "actions/labeler"]
    if any(step.node is not move.user.node and _config_of(step) == path for step in steps):
        raise move.decline(f"v5 reads {path} in another format, and another step reads it too", _ADVICE)
    if labels.file.aliases:
        raise decline_at(
            labels.file.aliases[0], "labeler v5 needs another format, and this is an alias", _ADVICE
        )
    values = {label: _converted(label) for label in labels.children}

    def write(edit: yaml.Editor) -> None:
        for label, value in values.items():
            edit.set(label, value)

    move.other_edits.append(write)
    return f"rewrite {path}"


def _config_of(user: github.Part) -> str:
    return user.text("with", "configuration-path").removeprefix("./") or ".github/labeler.yml"


def _converted(label: yaml.Node) -> object:
    """A label was given if any one of its entries matched, as it is if any one of these matchers does."""
    entries = label.children if isinstance(label, yaml.Sequence) else [label]
    globs = [each for each in entries if isinstance(each, yaml.Scalar)]
    matchers: list[object] = []
    if len(globs) == len(entries):
        matchers.append({"any-glob-to-any-file": label})  # The copy keeps the comments among the globs.
    elif "#" in label.source:
        raise _not_understood(label)
    else:
        matchers += [{"any-glob-to-any-file": globs}] if globs else []
        matchers += [_matcher(each) for each in entries if each not in globs]
    return [{"changed-files": matchers}]


def _matcher(entry: yaml.Node) -> object:
    globs = entry.children[0] if len(entry.children) == 1 else entry
    if globs.name not in _MATCHERS or not all(isinstance(each, yaml.Scalar) for each in globs.children):
        raise _not_understood(entry)
    return {_MATCHERS[globs.name]: globs}


def _not_understood(node: yaml.Node) -> Decline:
    return decline_at(node, "labeler v5 needs another format, and this form cannot be rewritten", _ADVICE)
