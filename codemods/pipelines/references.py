"""Where a pipeline spells out a job's id."""

from collections.abc import Sequence
from typing import NamedTuple

from codemods.languages.yaml import Node


class JobReference(NamedTuple):
    """The id stands at `node.text[start:end]`, in a scalar or key of any file."""

    node: Node
    start: int
    end: int


class JobReferences(NamedTuple):
    """All that must change with a job's id, and what else the user should know of that change."""

    definition: Node
    references: Sequence[JobReference]
    notes: Sequence[str] = ()
