"""Names that spell an image in words, as "Ubuntu 20.04"."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codemods.languages.yaml import Node
from codemods.model.edits import Edit
from codemods.pipelines.images.facts import Image
from codemods.pipelines.images.needs import Workload


class StaleName(NamedTuple):
    """`text` is the part that spells the old image. Without an `edit`, a person has to change it."""

    node: Node
    text: str
    edit: Edit | None


def stale_names(jobs: Sequence[Workload], old: Image, new: Image) -> Iterator[StaleName]:
    """Only a step's name follows. A branch's protection may require a check by the name of its job."""
    if not old.title or old.title == new.title:
        return
    system, _, version = old.title.rpartition(" ")
    new_system, _, new_version = new.title.rpartition(" ")
    pattern = re.compile(rf"(?i)(?<![a-z]){re.escape(system)}[ _]?({re.escape(version)})(?!\.?\d)")
    # The name of a step that runs only elsewhere, or in a container, is not about this image.
    own_steps = {step for job in jobs for step in job.own_steps}
    for node in dict.fromkeys(node for job in jobs for node in job.names):
        if found := pattern.search(node.text):
            follows = system == new_system and node.parent in own_steps and _is_of_the_image(node, version)
            yield StaleName(node, found[0], Edit(*found.span(1), new_version) if follows else None)


def _is_of_the_image(name: Node, version: str) -> bool:
    """It may be of a container, a download or several images, or be shared with a job that stays."""
    if name.parent is None or any(each.anchor for each in (name, *name.ancestors())):
        return False
    rest = name.text.replace(version, "", 1)
    others = [each for each in name.parent.walk() if each is not name]
    texts = [rest, *(each.text for each in others if each.name not in ("if", "condition"))]
    elsewhere = re.compile(rf"(?i)docker|podman|container|{re.escape(version)}")
    return not re.search(r"[\d$]", rest) and not any(map(elsewhere.search, texts))
