"""What a list item is known by, so that a path can name it without its index."""

import posixpath

from codemods.languages.yaml import Mapping, Node, Sequence

# The earlier keys say what an item does, and so tend to be the same from file to file.
_KEYS = (
    *("uses", "task", "template", "job", "deployment", "stage", "group", "checkout"),
    *("name", "displayName", "id", "run", "script", "bash", "pwsh", "powershell"),
)
# Such a name tends to be the file's own, but for its last word: `rocBLAS_testing`.
NAMED_BY_FILE = ("job", "stage", "deployment")
TITLES = ("name", "displayName")


def is_job(node: Node) -> bool:
    """A stage counts as a job too. Its name is seldom the same in another file."""
    is_gitlab_job = bool(node.key and node.get("script"))
    return is_gitlab_job or any(map(node.get, (*NAMED_BY_FILE, "steps", "jobs", "stages")))


def step_around(collection: Node | None) -> Node | None:
    """Return the step that is this list or mapping, or that it belongs to.

    Any item that is a mapping counts, such as a parameter's declaration, unless it holds steps itself.
    """
    while collection and collection.parent:
        if isinstance(collection, Sequence) and any(item.children for item in collection.children):
            return None
        if isinstance(collection, Mapping) and (not collection.key or collection.get("uses")):
            return None if is_job(collection) else collection
        collection = collection.parent
    return None


def names(item: Node) -> list[Node]:
    """Return the entries that name a mapping: at most two, the better first."""
    scalars = {child.name: child for child in item.children if child.key and child.text}
    return [scalars[key] for key in _KEYS if key in scalars][:2] or list(scalars.values())[:1]


def identity(item: Node) -> Node | None:
    return next(iter(names(item)), None)


def essence(entry: Node) -> str:
    """Return the part of a name that outlasts a new version or folder: `actions/checkout@`."""
    if entry.name in ("uses", "task") and "@" in entry.text:
        return entry.text.partition("@")[0] + "@"
    if entry.name == "template" and "/" in entry.text:
        return "/" + posixpath.basename(entry.text)
    return ""


def label(node: Node) -> str:
    """Return a few words for an entry or item, for a description."""
    if node.key:
        return node.name
    named = identity(node) or next(iter(node.children), node)
    return essence(named).strip("@/") or named.text.strip().partition("\n")[0] or named.name or "an item"
