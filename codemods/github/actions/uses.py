"""A `uses` that names another repository, and the comments that name its version."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codemods.github.actions.versions import COMMIT, is_commit, numbers_of
from codemods.github.structure import Job, Step
from codemods.languages import yaml

_REMOTE = re.compile(r"(\w[\w.-]*/[\w.-]+)(/[^@\s]*)?@(\S+)")
_NUMBER = r"(?:[\w-]+/)?(?:v\d|\d+\.\d)[\w.+-]*|(?<= )\d\d?"
_BRANCH = r"main|master|stable|nightly|beta|latest|develop|trunk"
_LABEL = r"(?:renovate: *)?tag=|pin@|(?:ratchet:)?[\w.-]+/[\w./-]+@|https://\S+/tag/"
_ENDS = r"(?=\s*$|\s+#|[\s,;]+[\w-]+: *(?:ignore|disable))"
_NAMES_VERSION = re.compile(rf"#\s*(?:(?:{_LABEL})(?P<labelled>\S+)|@?(?P<bare>{_NUMBER}|{_BRANCH})){_ENDS}")


class Label(NamedTuple):
    """The part of a comment that names a version."""

    comment: yaml.Comment
    start: int
    end: int


class ActionRef(NamedTuple):
    """`name` is the repository with the folder or file in it, and `ref` is what follows the `@`."""

    node: yaml.Node
    repository: str
    name: str
    ref: str

    @property
    def is_pinned(self) -> bool:
        return is_commit(self.ref)

    @property
    def version(self) -> str:
        """Give the ref, or for a commit what a comment calls it. Empty if none does."""
        if not self.is_pinned:
            return self.ref
        return next((comment.text[start:end] for comment, start, end in self.labels), "")

    @property
    def major(self) -> int | None:
        """This is None for a branch, and for a commit whose version no comment gives."""
        return next(iter(numbers_of(self.version)), None)

    @property
    def labels(self) -> list[Label]:
        """Give where the comment beside it, or the one above a pinned commit, names a version."""
        beside = yaml.line_comment(self.node)
        found = []
        for comment in filter(None, (beside, _comment_above(self))):
            if named := (_NAMES_VERSION.search if comment is beside else _NAMES_VERSION.match)(comment.text):
                found.append(Label(comment, *named.span(named.lastgroup or 0)))
        return found


def use_at(node: yaml.Node | None) -> ActionRef | None:
    """Return None for a local action, a Docker image or anything else that names no repository."""
    if node and (found := _REMOTE.fullmatch(node.text.strip())):
        return ActionRef(node, found[1], found[1] + (found[2] or "").rstrip("/"), found[3])
    return None


def use_of(user: Job | Step) -> ActionRef | None:
    return use_at(user.get("uses"))


def uses_in(file: yaml.YamlFile) -> Iterator[ActionRef]:
    """Wherever they stand. A value that aliases share comes once, where it is defined."""
    values = dict.fromkeys(yaml.followed(node) for node in file.walk() if node.name == "uses")
    return filter(None, map(use_at, values))


def _comment_above(use: ActionRef) -> yaml.Comment | None:
    """Give the comment line above `uses`, or above its step, if it may speak of a pinned commit."""
    if not COMMIT.fullmatch(use.ref):
        return None
    text = use.node.file.text
    for node in filter(None, (use.node.key, use.node.parent)):
        end = text.rfind("\n", 0, node.start)
        start = text.rfind("\n", 0, max(end, 0)) + 1
        found = re.compile(r" *(#[^\r\n]*)").match(text, start, max(end, 0))
        # One that names another action, as a commented-out step does, is not about this one.
        if found and ("@" not in found[1] or use.repository.lower() in found[1].lower()):
            return yaml.Comment(found.start(1), found[1])
    return None
