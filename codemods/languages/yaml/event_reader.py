"""Nodes from the event stream of libyaml or of ruamel.yaml, which share its shape."""

import re
from collections.abc import Iterable
from typing import Any

from codemods.languages.yaml.limits import MAX_DEPTH, MAX_VALUES, too_deep
from codemods.languages.yaml.nodes import Alias, Collection, Mapping, Node, Scalar, Sequence, YamlFile
from codemods.languages.yaml.trivia import skip_trivia
from codemods.model.edits import line_end, line_number, next_line_start
from codemods.model.errors import CodemodsError

_TAG = re.compile(r"!<[^>]*>|![^\s,\[\]{}]*")


class Malformed(CodemodsError):
    """One parser's verdict; another may still read the text."""


def read_with_libyaml(text: str, path: str) -> YamlFile:
    import yaml

    try:
        if len(text) > MAX_VALUES and yaml._yaml.CParser(text).raw_parse() > MAX_VALUES:
            raise CodemodsError(f"holds more than the limit of {MAX_VALUES:,} values", path)
        return _build(YamlFile(text, path, "libyaml"), iter(yaml._yaml.CParser(text).get_event, None), yaml)
    except (yaml.YAMLError, UnicodeError) as error:
        # libyaml looks ahead, so it can reach its own, higher limit before any node is built.
        if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark and "nesting depth" in str(error):
            raise too_deep(YamlFile(text, path, "libyaml"), error.problem_mark.index) from error
        raise _malformed(error, text, path) from error


def is_well_formed(text: str) -> bool:
    """Whether libyaml can read the text. Asking takes a fifth of the cost of building its nodes."""
    import yaml

    try:
        yaml._yaml.CParser(text).raw_parse()
    except (yaml.YAMLError, UnicodeError):
        return False
    return True


def read_with_ruamel(text: str, path: str) -> YamlFile:
    from ruamel.yaml import YAML, events
    from ruamel.yaml.error import YAMLError

    try:
        return _build(YamlFile(text, path, "ruamel.yaml"), YAML(typ="safe", pure=True).parse(text), events)
    except (YAMLError, ValueError) as error:
        raise _malformed(error, text, path) from error


def _malformed(error: Any, text: str, path: str) -> Malformed:
    if mark := getattr(error, "problem_mark", None):
        context = f" {error.context}" if error.context else ""
        if error.context_mark and error.context_mark.line != mark.line:
            context += f" that starts on line {error.context_mark.line + 1}"
        return Malformed(
            f"{error.problem}{context}", path, min(mark.line + 1, line_number(text, len(text) - 1))
        )
    line = text.encode(errors="replace").count(b"\n", 0, getattr(error, "position", 0)) + 1
    return Malformed(str(error).partition("\n")[0], path, line)


def _build(file: YamlFile, events: Iterable[Any], kinds: Any) -> YamlFile:
    """This is the hot loop of every run. `kinds` is the module that has the parser's classes of events."""
    scalar, alias = kinds.ScalarEvent, kinds.AliasEvent
    starts = {kinds.MappingStartEvent: Mapping, kinds.SequenceStartEvent: Sequence}
    ends = kinds.MappingEndEvent, kinds.SequenceEndEvent
    stack: list[tuple[Collection | None, Node | None]] = []
    parent: Collection | None = None
    key: Node | None = None
    node: Node
    for event in events:
        kind = event.__class__
        if kind is scalar:
            node = _scalar(file, event, key)
        elif kind in starts:
            if len(stack) >= MAX_DEPTH:
                raise too_deep(file, event.start_mark.index)
            stack.append((parent, key))
            parent, key = _opened(starts[kind], file, event), None
            continue
        elif kind in ends and parent:
            node = parent
            bracketed = parent.flow and event.end_mark.index > event.start_mark.index
            node.end = event.end_mark.index if bracketed else parent.children[-1].end
            parent, key = stack.pop()
        elif kind is alias:
            node = Alias(file, event.start_mark.index, event.end_mark.index)
        else:
            continue
        if parent is None:
            file.documents.append(node)
        elif key is None and parent.__class__ is Mapping:
            key = node
        else:
            parent.adopt(key, node)
            key = None
    return file


def _scalar(file: YamlFile, event: Any, key: Node | None) -> Scalar:
    start, end, style = event.start_mark.index, event.end_mark.index, event.style or ""
    node = Scalar(file, start, end, event.value, style)
    if event.anchor or event.tag:
        _read_properties(node, event)
    elif start == end and key and not file.text.startswith(":", skip_trivia(file.text, key.end)):
        node.head = node.start = node.end = key.end
    if style and style in "|>":
        node.end = _block_end(node)
    return node


def _opened(kind: type[Collection], file: YamlFile, event: Any) -> Collection:
    """The collection reaches to the end of the file until its last event is met."""
    node = kind(file, event.start_mark.index, len(file.text), bool(event.flow_style))
    if event.anchor or event.tag:
        _read_properties(node, event)
    return node


def _read_properties(node: Node, event: Any) -> None:
    text, position = node.file.text, node.head
    for _ in range(bool(event.anchor) + bool(event.tag)):
        if tag := _TAG.match(text, position):
            node.tag, position = tag[0], tag.end()
        else:
            node.anchor = event.anchor or ""
            position += len(node.anchor) + 1
        position = skip_trivia(text, position)
    node.start = min(position, node.end)


def _block_end(node: Node) -> int:
    """The end of the last line that is data. The parser's own mark runs on over blank lines."""
    text, value = node.file.text, node.text
    keeps = "+" in text[node.start : node.start + 3].split()[0]
    solid = value.rstrip(" \n")
    blank = value[len(solid) :].removesuffix("\n") if keeps else value[len(solid) :].rstrip("\n")
    position = node.start + len(node.source.rstrip(" \r\n")) - 1
    for _ in range(blank.count("\n") + bool(value and not solid)):
        position = next_line_start(text, position)
    return line_end(text, position)
