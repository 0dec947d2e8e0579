"""The ways to change a part of a text: some words, or some lines of a script."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from codemods.languages.yaml import Node, Scalar
from codemods.languages.yaml.comments import comment_text
from codemods.learning import costs
from codemods.learning.action import Action, Argument, Offer
from codemods.learning.comparing.differences import Changed
from codemods.learning.comparing.identity import essence
from codemods.learning.comparing.words import Hunk, brief, hunks, is_telling, words_of

_Way = tuple[Action, float]  # with its cost


@dataclass(frozen=True, eq=False)
class Reworded:
    """One of the `count` changes that turn the text of `node` into that of `new`."""

    node: Node
    new: Node
    kind: Hashable  # the same wherever these words come or go
    ways: list[_Way]  # the first is a plain replacement
    count: int = 1

    @property
    def replacement(self) -> tuple[str, str]:
        arguments = self.ways[0][0].arguments
        return str(arguments["old"]), str(arguments["new"])

    def offers(self) -> Iterator[Offer]:
        for action, cost in self.ways:
            is_all = action.looks_for == self.node.text  # then `yaml.set` says it more plainly
            yield Offer(
                replace(action, aim=self.kind), self.node, costs.WORDS + cost + is_all * costs.WHOLE_VALUE
            )


def rewordings(changed: Changed) -> list[Reworded]:
    """Return None if the value can only be replaced as a whole."""
    old, new = changed.node, changed.new
    if not (isinstance(old, Scalar) and isinstance(new, Scalar)) or comment_text(old) != comment_text(new):
        return []
    if essence(old) and essence(old) == essence(new) and "@" in old.text:
        return []
    old_lines, new_lines = old.text.splitlines(), new.text.splitlines()
    is_new_script = (
        len(old_lines) > 1 and len(old_lines) != len(new_lines) and {*old_lines}.isdisjoint(new_lines)
    )
    if is_new_script:
        return []
    found: dict[Hashable, list[_Way]] = {}
    for hunk in hunks(old_lines, new_lines):
        for each in _line_by_line(hunk):
            found |= dict(_for_lines(old_lines, new_lines, each))
    if not all(found.values()):
        return []
    return [Reworded(old, new, kind, ways, len(found)) for kind, ways in found.items()]


def _line_by_line(hunk: Hunk) -> list[Hunk]:
    if hunk.end - hunk.start != hunk.new_end - hunk.new_start:
        return [hunk]
    starts = zip(range(hunk.start, hunk.end), range(hunk.new_start, hunk.new_end), strict=True)
    return [Hunk(old, old + 1, new, new + 1) for old, new in starts]


def _for_lines(old: list[str], new: list[str], hunk: Hunk) -> Iterator[tuple[Hashable, list[_Way]]]:
    gone, come = old[hunk.start : hunk.end], new[hunk.new_start : hunk.new_end]
    if len(gone) == len(come) == 1 and (parts := dict(_within_line(gone[0], come[0]))):
        yield from parts.items()
        return
    kind = tuple(map(str.strip, gone)), tuple(map(str.strip, come))
    ways: list[_Way] = []
    if not gone:
        ways += ((each, 0) for each in _add_lines(come, old[: hunk.start], old[hunk.end :]))
    elif not come and any(map(str.strip, gone)):
        ways.append((_remove_lines(gone), 0))
    if not (gone and come):  # lines that only come or go need a neighbour to be found by
        above, below = (old[hunk.start - 1 : hunk.start], []) if hunk.start else ([], old[hunk.end :][:1])
        gone, come = [*above, *gone, *below], [*above, *come, *below]
    before, after = "\n".join(gone), "\n".join(come)
    yield kind, [(_replace(before, after), costs.ODD_CUT), *ways] if before.strip() else []


def _within_line(old_line: str, new_line: str) -> Iterator[tuple[Hashable, list[_Way]]]:
    """Yield nothing if the words that change could stand anywhere by chance."""
    old, new = words_of(old_line), words_of(new_line)
    found = _lost_words(old, new) or hunks(old, new)
    if not all(is_telling("".join(old[i:j])) for i, j, _, _ in found):
        found = [Hunk(found[0].start, found[-1].end, found[0].new_start, found[-1].new_end)]
    for hunk in found:
        gone, come = "".join(old[hunk.start : hunk.end]), "".join(new[hunk.new_start : hunk.new_end])
        is_of_command = _is_of_command(old, come, hunk)
        ways = []
        # Several changes may lie in one word, and must not overlap.
        for start, end, cost in _contexts(old, hunk)[:: 1 if len(found) == 1 else -1]:
            if is_of_command:
                start = next(at for at, word in enumerate(old) if not word.isspace())
            head, tail = "".join(old[start : hunk.start]), "".join(old[hunk.end : end])
            if is_telling(head + gone + tail):
                ways.append((_replace(head + gone + tail, head + come + tail), cost))
        if ways and len(found) == 1:
            ways += _for_command(old_line.strip(), new_line.strip())
        if not come and re.fullmatch(r" ?--?\w\S+ ?", gone) and gone != gone.strip():
            ways = [(_replace(gone, ""), costs.ODD_CUT), (_drop(gone.strip()), 0), *ways]
        if ways:
            yield come.strip() or (gone.strip(), ""), ways


def _lost_words(old: list[str], new: list[str]) -> list[Hunk]:
    """If one run of whole words goes and nothing else changes, return it with the space before it."""
    length = len(old) - len(new)
    starts = (at for at, word in enumerate(old) if word == " " and length > 0)
    fitting = (at for at in starts if not "".join(old[at + length : at + length + 1]).strip())
    return [Hunk(at, at + length, at, at) for at in fitting if old[:at] + old[at + length :] == new][:1]


def _is_of_command(old: list[str], come: str, hunk: Hunk) -> bool:
    """Tell whether a subcommand changes, or an option is added. Neither is meant for another command."""
    head = "".join(old[: hunk.end])
    if hunk.start == hunk.end:
        return come.lstrip().startswith("--") and bool(re.match(r" *[a-z]\w* ", head))
    is_whole_word = not "".join(old[hunk.end : hunk.end + 1]).strip()
    return is_whole_word and hunk.start > 0 and bool(re.fullmatch(r" *[a-z]\w* +[a-z]+", head))


def _contexts(words: Sequence[str], hunk: Hunk) -> list[tuple[int, int, float]]:
    """Give the changed words more or less around them, as start, end and cost. The last has nothing."""
    spaces = [at for at, word in enumerate(words) if word.isspace()]
    starts = [0, *(at + 1 for at in spaces if at < hunk.start)][::-1]
    ends = [*(at for at in spaces if at >= hunk.end), len(words)]
    assigns = [at + 1 for at in range(starts[0], hunk.start) if words[at] == "="]
    spans = [(start, ends[0]) for start in (*assigns[-1:], starts[0], *starts[1:2])]
    spans += [(starts[0], end) for end in ends[1:2]]
    found = [(start, end, rank * costs.SECOND_CHOICE) for rank, (start, end) in enumerate(spans)]
    return [*found, (hunk.start, hunk.end, costs.ODD_CUT)]


def _for_command(old: str, new: str) -> Iterator[_Way]:
    """A word that gets others before it is a command only at the start of a line."""
    words = old.split()
    if new.endswith(" " + old) and new.split()[0] != words[0]:
        prefix = new.removesuffix(old)
        pattern = rf"(?m)^( *){_escaped(words[0])}(?!\S)"
        replacement = r"\g<1>" + (prefix + words[0]).replace("\\", r"\\")
        summary = f"Put {brief(prefix)} before {brief(words[0])}"
        yield _replace_pattern(pattern, replacement, summary, words[0]), costs.PLAINER


def _drop(option: str) -> Action:
    return _replace_pattern(
        rf"(?<=\S) {_escaped(option)}(?!\S)|(?<!\S){_escaped(option)} ", "", f"Remove {brief(option)}", option
    )


def _replace_pattern(old: str, new: str, summary: str, looks_for: str) -> Action:
    return Action("yaml.replace-text", {"old": old, "new": new, "regex": True}, summary, looks_for=looks_for)


def _replace(old: str, new: str) -> Action:
    summary = f"Replace {brief(old)} with {brief(new)}" if new.strip() else f"Remove {brief(old)}"
    arguments: dict[str, Argument] = {"old": old, "new": new, "words": True}
    if not re.fullmatch(r"[\w.]+", old):
        arguments["whole"] = True
    return Action("yaml.replace-text", arguments, summary, looks_for=old)


def _add_lines(lines: list[str], above: list[str], below: list[str]) -> Iterator[Action]:
    if not any(map(str.strip, lines)):
        return
    for where, neighbour in ("after", "".join(above[-1:])), ("before", "".join(below[:1])):
        if neighbour.strip():
            indent = neighbour.removesuffix(neighbour.lstrip())
            text = "\n".join(line.removeprefix(indent) for line in lines)
            yield _add_beside(text, where, neighbour.strip())
    if not above:
        yield _add_beside("\n".join(lines), "before", "")
    if not below:
        yield _add_beside("\n".join(lines), "", "")


def _add_beside(lines: str, where: str, neighbour: str) -> Action:
    arguments: dict[str, Argument] = {where: _escaped(neighbour) or "^"} if where else {}
    arguments["lines"] = lines + "\n" if "\n" in lines else lines
    return Action("yaml.add-lines", arguments, f"Add the line {brief(lines)}", looks_for=neighbour)


def _remove_lines(lines: list[str]) -> Action:
    texts = [line.strip() for line in lines if line.strip()]
    choice = "|".join(map(_escaped, texts))
    pattern = rf"^\s*({choice})$" if len(texts) > 1 else rf"^\s*{choice}$"
    summary = f"Remove the line {brief(texts[0])}"
    return Action("yaml.remove-lines", {"matching": pattern}, summary, looks_for=texts[0])


def _escaped(text: str) -> str:
    """This is easier to read than what `re.escape` gives."""
    return re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)
