"""The entries of the `check` setting."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from codemods.loading.tables import check_table
from codemods.model.errors import CodemodsError
from codemods.model.globs import Globs

# Each kind of entry, by the key that makes it so, with the other keys that it takes.
_KINDS: Mapping[str, Mapping[str, type]] = {
    "recipe": {"arguments": dict, "files": list, "exclude": list, "strict": bool},
    "ban-path": {"exclude": list, "reason": str},
    "ban-text": {"regex": bool, "files": list, "exclude": list, "reason": str},
}


class CheckRule(NamedTuple):
    """A recipe that must have nothing to change, or a path or text that must not be there."""

    recipe: str = ""
    ban_path: str = ""
    ban_text: str = ""
    arguments: Mapping[str, object] = {}
    files: Sequence[str] = ()
    exclude: Sequence[str] = ()
    strict: bool = False
    regex: bool = False
    reason: str = ""


def read_rules(entries: object) -> list[CheckRule]:
    if not isinstance(entries, list):
        raise CodemodsError("check must be a list of recipes' names or of tables")
    rules = []
    for number, entry in enumerate(entries, 1):
        try:
            rules.append(_rule(entry if isinstance(entry, dict) else {"recipe": entry}))
        except CodemodsError as error:
            raise CodemodsError(f"entry {number} of check: {error.reason}") from error
    return rules


def _rule(entry: dict[str, Any]) -> CheckRule:
    kind = next((kind for kind in _KINDS if entry.get(kind)), None)
    if kind is None:
        raise CodemodsError("it needs recipe, ban-path or ban-text")
    check_table(entry, {kind: str, **_KINDS[kind]}, "{} does not go with " + kind)
    rule = CheckRule(**{key.replace("-", "_"): value for key, value in entry.items()})
    Globs([rule.ban_path, *rule.files, *rule.exclude])
    try:
        re.compile(rule.ban_text if rule.regex else "")
    except re.error as error:
        raise CodemodsError(f"ban-text is not a regular expression: {error}") from error
    return rule
