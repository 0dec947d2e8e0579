"""The entries of the `check` setting."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from codemods.model.errors import CodemodsError, did_you_mean
from codemods.model.globs import Globs

# The first key of each says what kind of entry it is.
_KINDS = (
    ("recipe", "arguments", "files", "exclude", "strict"),
    ("ban-path", "exclude", "reason"),
    ("ban-text", "regex", "files", "exclude", "reason"),
)
_TYPES: Mapping[str, tuple[type, str]] = {
    "arguments": (dict, "a table"),
    "files": (list, "a list of strings"),
    "exclude": (list, "a list of strings"),
    "strict": (bool, "true or false"),
    "regex": (bool, "true or false"),
}


@dataclass(frozen=True)
class CheckRule:
    """A recipe that must have nothing to change, or a path or text that must not be there."""

    recipe: str = ""
    ban_path: str = ""
    ban_text: str = ""
    arguments: Mapping[str, object] = field(default_factory=dict)
    files: Sequence[str] = ()
    exclude: Sequence[str] = ()
    strict: bool = False
    regex: bool = False
    reason: str = ""


def read_rules(entries: object, path: str) -> list[CheckRule]:
    if not isinstance(entries, list):
        raise CodemodsError("check must be a list of recipes' names or of tables", path)
    rules = []
    for number, entry in enumerate(entries, 1):
        try:
            rules.append(_rule(entry if isinstance(entry, dict) else {"recipe": entry}))
        except CodemodsError as error:
            raise CodemodsError(f"entry {number} of check: {error.reason}", path) from error
    return rules


def _rule(entry: dict[str, Any]) -> CheckRule:
    keys = next((kind for kind in _KINDS if entry.get(kind[0])), None)
    if keys is None:
        raise CodemodsError("it needs recipe, ban-path or ban-text")
    for key, value in entry.items():
        if key not in keys:
            raise CodemodsError(f"{key} does not go with {keys[0]}.{did_you_mean(key, keys)}")
        kind, called = _TYPES.get(key, (str, "a string"))
        if not isinstance(value, kind) or (
            isinstance(value, list) and not all(isinstance(each, str) for each in value)
        ):
            raise CodemodsError(f"{key} must be {called}")
    rule = CheckRule(**{key.replace("-", "_"): value for key, value in entry.items()})
    Globs([rule.ban_path, *rule.files, *rule.exclude])
    try:
        re.compile(rule.ban_text if rule.regex else "")
    except re.error as error:
        raise CodemodsError(f"ban-text is not a regular expression: {error}") from error
    return rule
