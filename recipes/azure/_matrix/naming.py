"""The ids of the jobs in a loop."""

import re
from collections.abc import Collection

from codemods.azure.compiler.graph import MAX_NAME
from codemods.model.errors import Decline

_NOT_IN_ID = re.compile(r"[^A-Za-z0-9_]")


def as_id(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]+", "_", text.replace("+", "p")).strip("_")


def bad_characters(names: Collection[str]) -> set[str]:
    """Find the characters that keep these names from being ids."""
    return set(_NOT_IN_ID.findall("".join(names)))


def check_ids(ids: dict[str, str]) -> None:
    """`ids` has the new id of each leg."""
    seen: dict[str, str] = {}
    for leg, new in ids.items():
        if seen.setdefault(new.lower(), leg) != leg:
            raise Decline(
                f"the legs {seen[new.lower()]!r} and {leg!r} would both get the id {new}", "rename one"
            )
        if len(new) > MAX_NAME and "${{" not in new:
            raise Decline(
                f"the id {new} would be longer than {MAX_NAME} characters", "shorten the leg's name"
            )
