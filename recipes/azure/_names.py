"""Names for the parameters, keys and loop variables that recipes write."""

import re
from collections.abc import Collection, Iterable
from itertools import chain, count

from codemods import CodemodsError
from codemods.languages.holes import HOLE

NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)


def check_name(name: str, what: str) -> None:
    if not NAME.fullmatch(name):
        raise CodemodsError(f"{name!r} cannot name {what}: use letters, digits and _")


def camel(text: str, fallback: str = "value") -> str:
    """`JOB_GPU_TARGET` and `python.version` give jobGpuTarget and pythonVersion. Expressions are left out."""
    words = re.findall(r"[A-Za-z0-9]+", re.sub(HOLE, "", text))
    words = [word.lower() if word.isupper() else word for word in words]
    name = "".join(word[0].upper() + word[1:] for word in words).lstrip("0123456789")
    return re.sub(r"^[A-Z]+?(?=[A-Z][a-z]|[^A-Z]|$)", lambda found: found[0].lower(), name) or fallback


def unused(names: str | Iterable[str], taken: Collection[str]) -> str:
    """Give the first of the names that is free, or else the best with a number."""
    wanted = [names] if isinstance(names, str) else list(names)
    numbered = (f"{wanted[0]}{number}" for number in count(2))
    lowered = {each.lower() for each in taken}
    return next(name for name in chain(wanted, numbered) if name.lower() not in lowered)
