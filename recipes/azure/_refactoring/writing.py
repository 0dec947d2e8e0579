"""The text of an extracted template, and of the calls that replace its runs."""

import re
from collections.abc import Iterator
from os.path import commonprefix
from typing import NamedTuple

from codemods.azure.structure import scalars
from codemods.languages import yaml
from codemods.languages.yaml.layout import body_end
from codemods.languages.yaml.quoting import quote
from codemods.model.edits import Edit, line_start, newline_at, next_line_start, splice
from codemods.model.errors import Decline
from codemods.model.workspace import Workspace

from .._names import unused
from . import layout, naming
from .merging import Merger, Position, StepRun, merged
from .paths import path_for_call
from .steps import MARK

_OPENING_COMMENTS = re.compile(r"(?:#.*\n)*")
_EMPTY_COMMENTS = re.compile(r"^(?:# *\n)+\Z", re.MULTILINE)
_LEGAL_NOTICE = re.compile(r"copyright|licen[sc]e", re.IGNORECASE)
_COMMENT_LINE = re.compile(r"^[ \t]*(#[^\r\n]*)", re.MULTILINE)


class _Parameter(NamedTuple):
    name: str
    type: str
    arguments: list[str]  # as YAML, for each run
    uses: list[Position]
    spelling: str  # what stands at each use


class Writer:
    """A comment that fits every run moves into the template. The others stay above their call."""

    def __init__(self, workspace: Workspace, runs: list[StepRun], path: str) -> None:
        merger = merged(sorted(runs, key=lambda run: -len(_comments(run))))
        assert merger
        self._workspace, self._merger, self._path = workspace, merger, path
        self._parameters = _parameters(merger)
        self._moves_heading = len({tuple(_heading(run)) for run in runs}) == 1
        self._moved_comments = _fitting_comments(merger)

    def template(self) -> str:
        run = self._merger.runs[0]
        item = run.items[0]
        declarations = "".join(f"- name: {each.name}\n  type: {each.type}\n" for each in self._parameters)
        sections = [_legal_notice(self._merger.runs), f"{MARK}\n"]
        if declarations:
            sections.append(layout.styled_like(item, f"parameters:\n{declarations}", 0) + "\n")
        assert item.parent
        indent = layout.column_of(item) - layout.column_of(item.parent)
        sections.append("steps:\n" + layout.indented(self._body(run), indent))
        return "\n".join(filter(None, sections)).replace("\n", newline_at(item.file.text, item.start))

    def calls(self) -> Iterator[tuple[str, Edit]]:
        """List each file's path, with the edit that replaces a run in it."""
        for number, run in enumerate(self._merger.runs):
            items = run.items
            lines = [each.text for each in _comments(run) if each.text.rstrip() not in self._moved_comments]
            lines.append(f"- template: {path_for_call(self._workspace, items[0], self._path)}")
            if self._parameters:
                lines.append("  parameters:")
                lines += (f"    {each.name}: {each.arguments[number]}" for each in self._parameters)
            yield items[0].file.path, layout.replacing(self._start(run), items, "\n".join(lines) + "\n")

    def _start(self, run: StepRun) -> int:
        item = run.items[0]
        return _heading_start(item) if self._moves_heading else layout.first_line_start(item)

    def _body(self, run: StepRun) -> str:
        items = run.items
        text, start = items[0].file.text, self._start(run)
        end = next_line_start(text, body_end(items[-1]))
        staying = (each for each in _comments(run) if each.text.rstrip() not in self._moved_comments)
        cuts = (_without(text, comment) for comment in staying)
        lines = splice(text[start:end], [Edit(cut.start - start, cut.end - start, "") for cut in cuts])
        lines = layout.lines_between(lines, 0, len(lines), layout.column_of(items[0]))
        # A final line break would become part of a script that ends its file without one.
        is_open_ended = lines.endswith("\n") or run.fields[-1].node.is_block
        copy = yaml.parse(lines if is_open_ended else lines + "\n")
        if not copy.root or copy.root.content() != [item.meaning() for item in items]:
            raise Decline("the steps would read differently in a file of their own")
        edits: list[list[Edit]] = [[] for _ in run.fields]
        for parameter in self._parameters:
            for index, *span in parameter.uses:
                edits[index].append(Edit(span[0], span[1], parameter.spelling))
        for index, field in enumerate(run.fields):
            if field.text != field.node.text:
                edits[index] = [Edit(0, len(field.node.text), splice(field.text, edits[index]))]
        return layout.with_texts(copy, zip(scalars(copy.root), edits, strict=True))


def _parameters(merger: Merger) -> list[_Parameter]:
    found: list[_Parameter] = []
    # Parameters that are passed on choose first, so that they keep their names.
    for given, uses in sorted(merger.inputs.values(), key=lambda each: each[0].context != "parameters"):
        name = unused(naming.input_name(given), [each.name for each in found])
        index, start, end = uses[0]
        argument = quote(f"${{{{ {merger.runs[0].fields[index].text[start:end]} }}}}")
        found.append(_Parameter(name, given.type, [argument] * len(merger.runs), uses, f"parameters.{name}"))
    for difference in merger.differences:
        name = unused(naming.difference_names(merger, difference), [each.name for each in found])
        arguments = [quote(value) if difference.type == "string" else value for value in difference.values]
        spelling = f"${{{{ parameters.{name} }}}}"
        found.append(_Parameter(name, difference.type, arguments, difference.uses, spelling))
    return sorted(found, key=lambda each: each.uses[0])


def _heading_start(item: yaml.Node) -> int:
    """Give the start of the comment lines directly above an item."""
    text, start, floor = item.file.text, layout.first_line_start(item), layout.gap_start(item)
    while start > floor and _COMMENT_LINE.match(text, above := line_start(text, start - 1)):
        start = above
    return start


def _heading(run: StepRun) -> list[str]:
    item = run.items[0]
    return _COMMENT_LINE.findall(item.file.text, _heading_start(item), layout.first_line_start(item))


def _comments(run: StepRun) -> list[yaml.Comment]:
    """List the comments in and between the run's steps."""
    first, *others = run.items
    found = list(yaml.comments_in(first))
    for item in others:
        between = _COMMENT_LINE.finditer(
            item.file.text, layout.gap_start(item), layout.first_line_start(item)
        )
        found += (yaml.Comment(line.start(1), line[1]) for line in between)
        found += yaml.comments_in(item)
    return found


def _fitting_comments(merger: Merger) -> set[str]:
    """A comment fits if every run has it or, where the runs are the same, if most do and none objects."""
    said = [{each.text.rstrip() for each in _comments(run)} for run in merger.runs]
    is_undisputed = not merger.differences and all(each <= said[0] for each in said)
    needed = len(said) / 2 if is_undisputed else len(said)
    return {comment for comment in said[0] if sum(comment in each for each in said) >= needed}


def _without(text: str, comment: yaml.Comment) -> Edit:
    start = line_start(text, comment.start)
    if code := text[start : comment.start].rstrip():
        return Edit(start + len(code), comment.start + len(comment.text), "")
    return Edit(start, next_line_start(text, start), "")


def _legal_notice(runs: list[StepRun]) -> str:
    """Give the licence or copyright that all the files open with."""
    texts = {run.items[0].file.text.replace("\r\n", "\n") for run in runs}
    opening = _OPENING_COMMENTS.match(commonprefix(list(texts)))
    notice = opening[0] if opening and _LEGAL_NOTICE.search(opening[0]) else ""
    return _EMPTY_COMMENTS.sub("", notice)
