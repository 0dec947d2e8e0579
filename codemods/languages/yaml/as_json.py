"""New values for a JSON file, which the YAML recipes edit as YAML between brackets."""

import json
import re

from codemods.languages.lines import indent_at
from codemods.languages.yaml.nodes import Collection, Mapping, Node, Scalar, Sequence, YamlFile
from codemods.model.errors import Decline

_LITERAL = re.compile(r"true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?")
_STEP = re.compile(r"[\[{]\r?\n([ \t]+)")


def is_json(file: YamlFile) -> bool:
    return file.path.endswith(".json")


def json_entry(node: Node, beside: Node) -> str:
    """A fragment's entry, laid out for the place of the file's node `beside`. Lines end in LF."""
    return _Writer(beside).entry(node, indent_at(beside.file.text, (beside.key or beside).start))


def json_value(node: Node, old: Node) -> str:
    """A fragment's value, laid out for the place of `old`."""
    return _Writer(old).value(node, indent_at(old.file.text, (old.key or old).start))


def check_json(file: YamlFile, result: str) -> None:
    """A file that was JSON must stay so."""
    if is_json(file) and not _is_valid(result) and _is_valid(file.whole_text):
        raise Decline("the result would not be valid JSON", "make this edit by hand")


def _is_valid(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


class _Writer:
    def __init__(self, place: Node) -> None:
        text = place.file.text
        step = _STEP.search(text)
        self._step = step[1] if step else ""
        self._is_inline = not self._step or "\n" not in (place.parent or place).source
        self._space = "" if '":' in text and '": ' not in text else " "
        lists = [each for each in place.file.collections if isinstance(each, Sequence) and each.children]
        self._has_inline_lists = any("\n" not in each.source for each in lists)

    def entry(self, node: Node, indent: str) -> str:
        key = json.dumps(node.name, ensure_ascii=False) + ":" + self._space if node.key else ""
        return key + self.value(node, indent)

    def value(self, node: Node, indent: str) -> str:
        if isinstance(node, Scalar):
            is_literal = not node.style and _LITERAL.fullmatch(node.text)
            return node.text if is_literal else json.dumps(node.text, ensure_ascii=False)
        if not isinstance(node, Collection):
            raise Decline("JSON has no aliases")
        opening, closing = "{}" if isinstance(node, Mapping) else "[]"
        inner = indent + self._step
        entries = [self.entry(child, inner) for child in node.children]
        is_flat_list = opening == "[" and not any(child.children for child in node.children)
        if self._is_inline or not entries or (is_flat_list and self._has_inline_lists):
            return opening + f",{self._space}".join(entries) + closing
        return f"{opening}\n{inner}" + f",\n{inner}".join(entries) + f"\n{indent}{closing}"
