"""What a job waits for, and whose artifacts it takes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codemods.gitlab.jobs import Compiled, Instance, instances_of
from codemods.gitlab.values import Value

_OF_MATRIX = re.compile(r"\$\[\[\s*matrix\.([\w-]+)\s*\]\]")


class Need(NamedTuple):
    """`name` is that of a job or of one instance. `found` is empty if the pipeline has none of that name."""

    name: str
    found: list[Instance]
    item: Value

    @property
    def is_optional(self) -> bool:
        return self.item.text_at("optional") == "true"


def is_elsewhere(item: Value) -> bool:
    """Tell whether an item of `needs` means a job of another pipeline."""
    return item.is_reference or any(item.get(key) for key in ("project", "pipeline"))


def needs_in(instance: Instance, listed: Value | None) -> Iterator[Need]:
    """Read the `needs` or `dependencies` of the job, or of one of its rules."""
    if not listed:
        return
    for item in listed.items():
        if not is_elsewhere(item):
            for written, _ in instances_of(item.text or item.text_at("job"), item):
                name = _OF_MATRIX.sub(lambda found: instance.matrix.get(found[1], found[0]), written)
                yield Need(name, instance.pipeline.named(name), item)


def needed_by(instance: Instance) -> list[Instance]:
    return [each for need in needs_in(instance, instance.value.get("needs")) for each in need.found]


def waits_of(pipeline: Compiled, instances: list[Instance]) -> dict[Instance, list[Instance]]:
    """Return what each of these jobs waits for directly: its needs, or else the stages before its own.

    The jobs of a stage share one list, since a copy for each would be quadratic.
    """
    waits: dict[Instance, list[Instance]] = {}
    stages: dict[str, list[Instance]] = {stage: [] for stage in pipeline.stages}
    for instance in instances:
        waits[instance] = needed_by(instance)
        stages.get(instance.stage, []).append(instance)
    earlier: list[Instance] = []
    for members in stages.values():
        in_turn = [instance for instance in members if instance.value.get("needs") is None]
        waits |= dict.fromkeys(in_turn, earlier)
        earlier = members if in_turn else earlier + members
    return waits
