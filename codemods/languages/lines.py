"""Adding and removing whole lines, in languages whose comments start with `#`."""

import re

from codemods.languages.notices import is_notice
from codemods.model.edits import Edit, line_end, line_start, newline_at, next_line_start

# A comment that is a setting or an item which someone has switched off.
_SWITCHED_OFF = re.compile(r"""[#;]+\s*(?:[\w."'-]+\s*=|["'\[{].*["'\]}],?\s*$)""")
_UP_TO_NUMBER = re.compile(r"[^\d\n=]*(?=\d)")


def indent_at(text: str, offset: int) -> str:
    line = text[line_start(text, offset) : line_end(text, offset)]
    return line[: len(line) - len(line.lstrip(" \t"))]


def opens_line(text: str, offset: int) -> bool:
    return not text[line_start(text, offset) : offset].strip(" \t")


def comments_start(text: str, offset: int, floor: int = 0) -> int:
    """The start of this line, counting the comment lines directly above it that are about it alone.

    Nothing before `floor` is a comment. Those that open the file are about the file.
    """
    own = top = line_start(text, offset)
    indent = indent_at(text, offset)
    while top > floor:
        above = line_start(text, top - 1)
        line = text[above:top]
        is_comment = above >= floor and line.startswith((indent + "#", indent + ";"))
        if not is_comment or is_notice(line) or _SWITCHED_OFF.match(line.strip()):
            break
        top = above
    return own if not top or _heads_series(text, top, own) else top


def _heads_series(text: str, top: int, own: int) -> bool:
    """Whether the lines below the comment differ only from a number on, and the comment has no number."""
    first, second = (_UP_TO_NUMBER.match(text, start) for start in (own, next_line_start(text, own)))
    return bool(first and second and first[0] == second[0] and not re.search(r"\d", text[top:own]))


def without_lines(text: str, start: int, end: int) -> Edit:
    """Remove the lines from the one that holds `start` to the one that holds `end`."""
    return Edit(line_start(text, start), next_line_start(text, end), "")


def lines_below(text: str, offset: int, *lines: str) -> Edit:
    """Add lines below the one that holds the offset."""
    below, newline = next_line_start(text, offset), newline_at(text, offset)
    body = "".join(line + "\n" for line in lines).replace("\n", newline)
    is_unended = below == len(text) and text != "" and not text.endswith("\n")
    return Edit(below, below, newline + body.removesuffix(newline) if is_unended else body)


def paragraph_at_end(text: str, *lines: str) -> Edit:
    """Add lines at the end of the text, with a blank line above them."""
    gap = [""] if text.strip() and not text.endswith(("\n\n", "\n\r\n")) else []
    return lines_below(text, len(text), *gap, *lines)


def lines_above(text: str, offset: int, *lines: str) -> Edit:
    """Add lines above the one that holds the offset."""
    top = line_start(text, offset)
    return Edit(top, top, "".join(line + "\n" for line in lines).replace("\n", newline_at(text, offset)))


def ending_like(original: str, text: str) -> str:
    """The edited text without a final line break, if the original had none."""
    if original and not original.endswith("\n"):
        return text.removesuffix("\n").removesuffix("\r")
    return text
