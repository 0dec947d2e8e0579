"""A recipe and its arguments, as a user would type them."""

import shlex
from collections.abc import Mapping

from codemods.model.parameters import as_typed


def typed_pairs(arguments: Mapping[str, object]) -> list[str]:
    return [f"{name}={as_typed(value)}" for name, value in arguments.items()]


def run_command(recipe: str, arguments: Mapping[str, object], *more: str) -> str:
    """Return the line for a shell. `more` are its paths and options."""
    options = [word for pair in typed_pairs(arguments) for word in ("-p", pair)]
    return shlex.join(["codemods", "run", recipe, *options, *more])
