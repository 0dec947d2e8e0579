"""How two texts differ: in a few words where those are plain, and else as lines."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from os.path import commonprefix
from typing import NamedTuple

from codemods.languages.diff import changed_spans
from codemods.languages.holes import HOLE
from codemods.languages.yaml import Node

CHANGES = "changes"  # the predicate that leaves all to the lines
_WORD = re.compile(rf"(?:{HOLE}|[^\s,()'])+|'[^'\s]*'|\S")
# Words with one of these, cut out of their line, no longer read as what they were.
_SYNTAX = re.compile(r"[\n|&;]|(?:^|\s)[][{}\\=!]+(?:\s|$)")
_LOGIC = re.compile(r"&&|\|\||[!=]=")
_QUOTED = re.compile("'[^']*'")
_LIST = re.compile(r"\['[^']*'(?:, '[^']*')*\]")
_SHOWN_CHARACTERS = 70
_MOST_PARTS = 2


class Wording(NamedTuple):
    """`predicate` is such as `gains -GNinja`. Each of `lines` opens with "- " or "+ "."""

    predicate: str
    lines: tuple[str, ...] = ()


def short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _SHOWN_CHARACTERS else text[: _SHOWN_CHARACTERS - 3] + "..."


def where(node: Node) -> str:
    return f"{node.file.path} line {node.line}"


@lru_cache(maxsize=1024)  # one edit to a template shows in every job
def change_in(old: str | None, new: str | None, *, is_script: bool = False) -> Wording:
    """None stands for a value that is not set. A script always gets its lines."""
    if old is None or new is None:
        text = (old or new or "").strip()
        predicate = f"{'is now' if old is None else 'is no longer'} {short(text) or 'empty'}"
        return Wording(predicate, () if short(text) == text else _changed_lines(old, new))
    if old.split() == new.split():
        return Wording(_change_of_spaces(old, new))
    words = _changed_words(old, new)
    if not words or (is_script and len(words) > _SHOWN_CHARACTERS // 2):
        return Wording(CHANGES, _changed_lines(old, new))
    # A few words out of a test do not say what is tested.
    return Wording(words, _changed_lines(old, new) if is_script or _LOGIC.search(new) else ())


def field_changes(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yield each key whose text differs, with a predicate that needs no lines."""
    for key in changed_keys(old, new):
        predicate = change_in(old.get(key), new.get(key)).predicate
        yield key, from_to(short(old[key]), short(new[key])) if predicate == CHANGES else predicate


def changed_keys(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    return [key for key in dict.fromkeys([*old, *new]) if old.get(key) != new.get(key)]


def from_to(old: str, new: str) -> str:
    return f"changes from {old} to {new}"


def _changed_lines(old: str | None, new: str | None) -> tuple[str, ...]:
    """Lines that are only indented anew are left out, unless nothing else changes."""
    before, after = (_lines_of(text or "") for text in (old, new))
    for spelling in str.strip, str:
        lines = []
        for i1, i2, j1, j2 in changed_spans(list(map(spelling, before)), list(map(spelling, after))):
            lines += [f"- {line}" for line in before[i1:i2]] + [f"+ {line}" for line in after[j1:j2]]
        if lines:
            break
    return tuple(lines)


def _lines_of(text: str) -> list[str]:
    """A list of strings has a line for each."""
    return _QUOTED.findall(text) if _LIST.fullmatch(text) else text.splitlines()


def _changed_words(old: str, new: str) -> str:
    """The text is empty where a few words cannot say all of it."""
    pattern = _QUOTED if _LIST.fullmatch(old) and _LIST.fullmatch(new) else _WORD
    before, after = list(pattern.finditer(old)), list(pattern.finditer(new))
    was, now = pattern.findall(old), pattern.findall(new)
    if pattern is _QUOTED and sorted(was) == sorted(now):
        return f"is reordered to {new}" if len(new) <= _SHOWN_CHARACTERS else ""
    parts: dict[str, None] = {}
    for i1, i2, j1, j2 in changed_spans(was, now):
        lost, gained = _text_of(before[i1:i2]), _text_of(after[j1:j2])
        if not (lost or gained) or not _reads_alone(lost) or not _reads_alone(gained):
            return ""
        if lost and gained:
            parts[f"has {gained} in place of {lost}"] = None
        else:
            parts[f"loses {lost}" if lost else f"gains {gained}"] = None
    return "; ".join(parts) if len(parts) <= _MOST_PARTS else ""


def _text_of(words: list[re.Match[str]]) -> str:
    return words[0].string[words[0].start() : words[-1].end()].strip(", ") if words else ""


def _reads_alone(piece: str) -> bool:
    bare = re.sub(HOLE, "x", piece)
    is_balanced = all(bare.count(left) == bare.count(right) for left, right in ("()", "[]", "{}"))
    has_closed_quotes = bare.count("'") % 2 == bare.count('"') % 2 == 0
    is_whole = is_balanced and has_closed_quotes and not bare.startswith(")") and not _SYNTAX.search(bare)
    return is_whole and len(piece) <= _SHOWN_CHARACTERS


def _change_of_spaces(old: str, new: str) -> str:
    """Spaces and line ends only show if both texts are quoted as they are."""
    start = max(len(commonprefix([old, new])) - _SHOWN_CHARACTERS // 4, 0)
    before, after = (text[start : start + _SHOWN_CHARACTERS // 2] for text in (old, new))
    return f"has {after!r} in place of {before!r}"
