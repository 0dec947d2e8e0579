"""The ways in which text reads or sets a variable at run time."""

import re
from functools import lru_cache

from codemods.azure.compiler.expressions import BRACES

MACRO = re.compile(r"\$\(((?:[^$()\s]| )+)\)")
FILLED_IN = re.compile(rf"{BRACES.pattern}|\$\(.*?\)")  # by the compiler or by the agent
SETS_VARIABLE = re.compile(r"task\.setvariable[^\]\n]*?variable=([^;\]\s]+)", re.IGNORECASE)


def variables_set(text: str) -> list[str] | None:
    """List the variables that a script sets, in lower case. Give None if it works a name out."""
    names = [name.lower() for name in SETS_VARIABLE.findall(text)]
    return names if all(re.fullmatch(r"[\w.-]+", name) for name in names) else None


def with_macros_filled(text: str, variables: dict[str, str]) -> str:
    """Fill in each `$(name)` whose lower-case name is among the variables."""
    return MACRO.sub(lambda macro: variables.get(macro[1].lower(), macro[0]), text)


def macro_of(name: str) -> str:
    """Make a pattern for `$(name)`."""
    return rf"\$\({re.escape(name)}\)"


def lookup_of(name: str) -> str:
    """Make a pattern for `variables.NAME` and `variables['NAME']`."""
    return rf"\bvariables\s*(?:\.\s*{re.escape(name)}(?![\w.])|\[\s*'{re.escape(name)}'\s*\])"


@lru_cache(maxsize=256)
def readers_of(name: str) -> re.Pattern[str]:
    """Find the variable as a macro, in an expression, or under its name in the environment."""
    variable = re.escape(re.sub(r"[. ]", "_", name).upper())
    # A bare word counts only in upper case: the macro $(python) does not make `python -V` a reader.
    environment = rf"(?:\$\{{?|env:|%|!){variable}(?!\w)|(?-i:(?<![\w$])(?<!\$\(){variable}(?![\w=]))"
    return re.compile(f"{environment}|{macro_of(name)}|{lookup_of(name)}", re.IGNORECASE)
