"""Users' text made safe for a terminal or for Markdown."""

import re
from collections.abc import Sequence

# C0 and C1 controls but tab and LF, bidirectional overrides, and bytes of a file name that are not UTF-8.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """Spell control characters out, so that they cannot drive the terminal."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def in_markdown(text: str) -> str:
    """Make one line that renders as it is written, and mentions nobody."""
    escaped = re.sub(
        r"[\\`*\[\]<>|~#&$]|(?<!\w)_|_(?!\w)|^[-+=]|(?<=^\d)[.)]", r"\\\g<0>", " ".join(visible(text).split())
    )
    return escaped.replace("@", "@&#8203;")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def some(items: Sequence[str], most: int = 10) -> list[str]:
    """List the first of a long list, and how many more there are."""
    return [*items[:most], f"and {len(items) - most} more"] if len(items) > most + 1 else list(items)
