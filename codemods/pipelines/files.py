"""Reading the files of a tree as YAML, each once."""

from codemods.languages.yaml import Node, YamlFile, parse
from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace, remembered


@remembered
def load(workspace: Workspace, path: str) -> YamlFile | None:
    """Give None if there is no such file. Raises CodemodsError if it is not YAML."""
    text = workspace.text(path)
    return None if text is None else parse(text, workspace.resolve(path) or path)


def root_of(workspace: Workspace, path: str) -> Node | None:
    """Give the file's document, or None if it is missing or is not YAML."""
    try:
        file = load(workspace, path)
    except CodemodsError:
        return None
    return file.root if file else None


def bytes_of(workspace: Workspace, path: str) -> bytes:
    """They are empty for a file that is missing or cannot be read."""
    try:
        return workspace.read(path) or b""
    except CodemodsError:
        return b""
