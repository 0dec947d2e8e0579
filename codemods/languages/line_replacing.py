"""Replacing whole lines, wherever they stand and however deeply they are indented."""

import re
from hashlib import sha256

from codemods.model.edits import Edit

GAP = "<% ... %>\n"  # between the parts of an edit


def line_replacements(text: str, old: str, new: str) -> list[Edit]:
    """The new lines get the indentation that the old ones have. Those that are replaced already stay."""
    made = [found.span() for found in _pattern(new).finditer(text)] if new.strip() else []
    return [
        Edit(*found.span(), _lines_for(found, new))
        for found in _pattern(old).finditer(text)
        if not any(start <= found.start() and found.end() <= end for start, end in made)
    ]


def has_lines(text: str, lines: str) -> bool:
    return not lines.strip() or bool(_pattern(lines).search(text))


def _lines_for(found: re.Match[str], new: str) -> str:
    ending = "\r\n" if "\r\n" in found.string else "\n"
    text = "".join((found["indent"] if line.strip() else "") + line + ending for line in _lines_of(new))
    return text if found[0].endswith("\n") else text.removesuffix(ending)


def _pattern(lines: str) -> re.Pattern[str]:
    """The lines, all with the same indentation added."""
    parts = (("(?P=indent)" if line.strip() else "") + re.escape(line) for line in _lines_of(lines))
    pattern = r"\r?\n".join(parts).replace("(?P=indent)", r"(?P<indent>[ \t]*)", 1)
    return re.compile(rf"^{pattern}(?:\r?\n|\Z)", re.MULTILINE)


def _lines_of(text: str) -> list[str]:
    return re.split(r"\r?\n", text.removesuffix("\n")) if text else []


def digest_of(text: str) -> str:
    """Short, and the same whatever the line endings are."""
    return sha256(
        "\n".join(_lines_of(text.removeprefix("\ufeff").replace("\r\n", "\n"))).encode()
    ).hexdigest()[:12]
