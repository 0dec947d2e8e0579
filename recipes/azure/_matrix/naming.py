"""The names in a loop: keys for the variables, and ids for the jobs."""

import re
from collections.abc import Collection

from codemods.azure.compiler.graph import MAX_NAME
from codemods.model.errors import Decline

_NOT_IN_ID = re.compile(r"[^A-Za-z0-9_]")


def camel(text: str, fallback: str) -> str:
    """`JOB_GPU_TARGET` and `python.version` give jobGpuTarget and pythonVersion."""
    words = [word.lower() if word.isupper() else word for word in re.findall(r"[A-Za-z0-9]+", text)]
    name = "".join(word[0].upper() + word[1:] for word in words).lstrip("0123456789")
    return re.sub(r"^[A-Z]+?(?=[A-Z][a-z]|[^A-Z]|$)", lambda found: found[0].lower(), name) or fallback


def as_id(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]+", "_", text.replace("+", "p")).strip("_")


def one_bad_character(names: Collection[str]) -> str | None:
    """The character that alone keeps these names from being ids, so that `replace` can clean them."""
    bad = {character for name in names for character in _NOT_IN_ID.findall(name)}
    return bad.pop() if len(bad) == 1 and bad <= set(" .-") else None


def is_clean(names: Collection[str]) -> bool:
    return not any(_NOT_IN_ID.search(name) for name in names)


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
