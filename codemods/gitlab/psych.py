"""YAML as GitLab reads it, which is with Ruby's Psych."""

import re
from dataclasses import replace

from codemods.gitlab.values import Scalar, Value, spelled
from codemods.languages import yaml
from codemods.languages.yaml import Node
from codemods.languages.yaml.faults import fault
from codemods.languages.yaml.nodes import kept_with_file

_WORDS: dict[str, Scalar] = {
    **dict.fromkeys(("", "~", "null")),
    **dict.fromkeys(("yes", "true", "on"), True),
    **dict.fromkeys(("no", "false", "off"), False),
    **{sign + ".inf": float(sign + "inf") for sign in ("", "+", "-")},
    ".nan": float("nan"),
}
_INTEGER = re.compile(
    r"[-+]?(?:0b[_,]*[01][01_,]*|0[_,]*[0-7][0-7_,]*|0|[1-9](?:[,_]?[0-9])*|0x[_,]*[0-9a-fA-F][0-9a-fA-F_,]*)"
)
_FLOAT = re.compile(r"[-+]?(?:[0-9][0-9_,]*\.[0-9]*|\.[0-9]+)(?:[eE][-+][0-9]+)?")
_BASE_60 = re.compile(r"[-+]?[0-9][0-9_]*(?::[0-5]?[0-9]){1,2}")
_DATE = re.compile(
    r"[0-9]{4}-(?:1[012]|0?[1-9])-(?:[12][0-9]|3[01]|0?[1-9])"
    r"(?:(?:[Tt]|\s+)[0-9]{1,2}:[0-9]{2}:[0-9]{2}[-+0-9:.Z ]*)?"
)
_LONGEST_NUMBER = 1000  # Python refuses to convert a much longer one


def typed(node: Node) -> Scalar:
    """A symbol such as `:a` is read as its name."""
    text = node.text
    if not isinstance(node, yaml.Scalar) or node.style or node.tag in ("!!str", "!"):
        return text
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if text.startswith(":") and text[1:]:
        return text[1:]
    return _number(text) if len(text) < _LONGEST_NUMBER else text


def _number(text: str) -> Scalar:
    digits = text.replace("_", "").replace(",", "")
    if _INTEGER.fullmatch(text):
        return int(digits, 8 if re.match(r"[-+]?0[0-7]", digits) else 0)
    if _FLOAT.fullmatch(text):
        return float(digits)
    if _BASE_60.fullmatch(text):
        return sum(int(part) * 60 ** (2 - place) for place, part in enumerate(digits.split(":")))
    return text


def scalars_in(file: yaml.YamlFile | None) -> list[str]:
    """List each key and scalar with its type. Ruby also types the likes of `1,000` and `:name`."""
    if file is None:
        return []
    return [repr(typed(part)) for node in file.walk() for part in (node.key, node) if part]


@kept_with_file
def value_of(node: Node) -> Value:
    """Raises CodemodsError where Psych would."""
    if isinstance(node, yaml.Alias):
        if node.target is None or node.target.holds(node):
            raise fault(node, f"the alias *{node.label} has no complete anchor before it")
        return value_of(node.target).standing_at(node)
    if isinstance(node, yaml.Mapping):
        return _mapping(node)
    if isinstance(node, yaml.Sequence):
        return Value([value_of(child) for child in node.children], node, node)
    if isinstance(node, yaml.Scalar) and not node.style and not node.tag and _DATE.fullmatch(node.text):
        raise fault(node, f"GitLab reads {node.text} as a date, which it does not allow; put it in quotes")
    return Value(typed(node), node, node)


def _mapping(node: Node) -> Value:
    """The last of a repeated key wins, and a merge key overwrites what is written above it."""
    entries: dict[str, Value] = {}
    via: list[Node] = []
    for child in node.children:
        assert child.key
        value = value_of(child)
        sources = value.data if isinstance(child, yaml.Sequence) else [value]
        assert isinstance(sources, list)
        if child.name == "<<" and all(source.is_mapping for source in sources):
            via.append(child)
            for source in reversed(sources):
                via += (source.node, source.written, *source.via)
                _lay_over(entries, source.entries)
        else:
            _lay_over(entries, {spelled(typed(yaml.followed(child.key))): value})
    return Value(entries, node, node, tuple(dict.fromkeys(via)))


def _lay_over(entries: dict[str, Value], new: dict[str, Value]) -> None:
    for key, value in new.items():
        old = entries.get(key)
        entries[key] = replace(value, overridden=(*value.overridden, old)) if old else value
