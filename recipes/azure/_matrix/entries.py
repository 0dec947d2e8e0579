"""Writing the legs as a list for the parameter, with the comments that stood among them."""

from bisect import bisect_left
from collections.abc import Iterator

from codemods.languages import yaml
from codemods.languages.lines import opens_line
from codemods.languages.yaml.layout import comments_start, style_at
from codemods.languages.yaml.quoting import quote

from .legs import MatrixLeg
from .loop import Loop


class _Comments:
    """Hands out the strategy's comments, each to the first line at or below its own."""

    def __init__(self, strategy: yaml.Node) -> None:
        self._file = file = strategy.file
        top = comments_start(strategy)
        above = file.text[top : (strategy.key or strategy).start].split("\n")[:-1]
        self.leading = [line.strip() for line in above]
        self._left = list(yaml.comments_in(strategy))

    def take(self, line: int) -> tuple[list[str], str]:
        """Give the comments above a line of the matrix, and the one at its end with its spaces."""
        count = bisect_left(self._left, line + 1, key=lambda comment: self._file.line_at(comment.start))
        taken, self._left = self._left[:count], self._left[count:]
        if (
            not taken
            or self._file.line_at(taken[-1].start) != line
            or opens_line(self._file.text, taken[-1].start)
        ):
            return [comment.text for comment in taken], ""
        before = self._file.text[max(taken[-1].start - 40, 0) : taken[-1].start]
        return [comment.text for comment in taken[:-1]], before[len(before.rstrip(" ")) :] + taken[-1].text

    def rest(self) -> list[str]:
        return [comment.text for comment in self._left]


def leg_list(loop: Loop, *, labelled: bool) -> str:
    """Give `NAME:` and its items, as YAML text."""
    comments = _Comments(loop.matrix.strategy)
    lines = [*comments.leading, f"{loop.list_name}:"]
    indent = " " * (style_at(loop.matrix.job.file, 0).list_step or 0)
    for leg in loop.matrix.legs:
        lines += (indent + line if line else "" for line in _leg_lines(loop, leg, comments, labelled))
    return "\n".join([*lines, *(indent + text for text in comments.rest())]) + "\n"


def _spelled(value: yaml.Node, text: str) -> str:
    """In an object parameter, `3.10` and `true` keep their text only in quotes."""
    if text == value.text and isinstance(value, yaml.Scalar) and value.is_string:
        return str(yaml.Fragment.of(value))
    return quote(text)


def _heading(loop: Loop, leg: MatrixLeg, labelled: bool) -> list[str]:
    """List the lines that say which leg it is."""
    lines = []
    if labelled and leg.name.lower() not in map(str.lower, loop.keys.values()):
        lines.append(f"{quote(leg.name)}:")
    if loop.own_name:
        lines.append(f"name: {quote(leg.name)}")
    if loop.own_id:
        lines.append(f"id: {quote(loop.suffixes[leg.name])}")
    return lines


def _leg_lines(loop: Loop, leg: MatrixLeg, comments: _Comments, labelled: bool) -> Iterator[str]:
    above, beside = comments.take(leg.node.line)
    heading = _heading(loop, leg, labelled)
    if heading:
        heading[0] += beside
    elif beside:
        above.append(beside.strip())
    shared, own = heading, ["variables:"]
    for name, value in leg.values.items():
        over, after = comments.take(value.line)
        is_own = name not in loop.expressions
        if not is_own and name not in loop.keys:
            shared += over
            if after:
                shared.append(after.strip())
            continue
        key = quote(value.name) if is_own else loop.keys[name]
        first, *more = f"{key}: {_spelled(value, loop.entry_value(leg, name))}".split("\n")
        # The comment beside a value of several lines goes above it, where it cannot become text.
        lines = [after.strip(), *over, first, *more] if after and more else [*over, first + after, *more]
        if is_own:
            own += (f"  {line}" if line else "" for line in lines)
        else:
            shared += lines
    body = shared + own if len(own) > 1 else shared
    first_key = next(index for index, line in enumerate(body) if not line.startswith("#"))
    yield from (*above, *body[:first_key], f"- {body[first_key]}")
    yield from (f"  {line}" if line else "" for line in body[first_key + 1 :])
