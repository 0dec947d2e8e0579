"""Which values of a step may become parameters, and which parts of them differ from place to place."""

import re
from collections.abc import Sequence
from functools import lru_cache
from os.path import commonprefix
from typing import NamedTuple

from codemods.azure.compiler.expressions import BRACES
from codemods.azure.expressions import sole_expression
from codemods.azure.structure import arguments_around, is_directive, type_of
from codemods.languages import yaml
from codemods.model.workspace import Workspace

from . import places

SCRIPTS = ("script", "bash", "pwsh", "powershell", "inlineScript")
SWITCHES = ("enabled", "continueOnError", "clean", "fetchTags", "lfs", "persistCredentials", "failOnStderr")
_COUNTS = ("timeoutInMinutes", "retryCountOnTaskFailure", "fetchDepth")
_TEXTS = ("displayName", "name", "condition", "workingDirectory", "artifact", "publish", "patterns", "path")
_LONGEST_ARGUMENT = 80
_WHOLE = rf"{BRACES.pattern}|\$\([\w.-]+\)|\$\{{\w+\}}|\$\w+"  # never cut in two
_WORD = re.compile(rf"""(?:{_WHOLE}|[^\s"'=,;:()\[\]|])+""")
_SYLLABLE = re.compile(rf"{_WHOLE}|\d+(?:\.\d+)+|[^\W_]+|.", re.DOTALL)


class Slot(NamedTuple):
    """A value that a parameter of this `type` can carry unchanged."""

    type: str
    is_replaceable: bool  # as a whole, and not only word by word
    outline: str  # equal for values that are worth comparing


class Varying(NamedTuple):
    """`[start:end]` of the first place's text, and what each place has there."""

    start: int
    end: int
    values: tuple[str, ...]

    def core(self) -> "Varying":
        """Drop the start and end that all the values share, to leave the `x64` of `out/x64.zip`."""
        cut = [[each[0] for each in _SYLLABLE.finditer(value)] for value in self.values]
        head = len(commonprefix(cut))
        tail = len(commonprefix([each[head:][::-1] for each in cut]))
        values = tuple("".join(each[head : len(each) - tail]) for each in cut)
        start = self.start + len("".join(cut[0][:head]))
        return Varying(start, start + len(values[0]), values) if all(map(_WORD.fullmatch, values)) else self


def slot_of(workspace: Workspace, node: yaml.Scalar, item: yaml.Node) -> Slot | None:
    if node.is_key or is_directive(node) or node.is_empty or node.text.lower() in ("null", "~"):
        return None
    # A value under a directive of the step may only make sense there, as a loop's variable does.
    inner = (each for each in node.ancestors() if not each.holds(item))
    if "${{" in node.text and any(map(is_directive, inner)):
        return None
    kind = _type_for(workspace, node, item)
    if not kind:
        return None
    is_short = "\n" not in node.source and len(node.text) <= _LONGEST_ARGUMENT
    if is_short and node.name not in SCRIPTS:
        return Slot(kind, True, kind)
    return Slot(kind, False, _WORD.sub("w", node.text)) if kind == "string" and node.is_string else None


def _type_for(workspace: Workspace, node: yaml.Scalar, item: yaml.Node) -> str:
    is_text = node.is_string and not sole_expression(node.text)
    for call, argument in arguments_around(node):
        if not call.holds(item) or call is item:
            declared = type_of(places.callee_of(workspace, call), argument.name)
            if argument is node and declared in ("string", "boolean", "number", "object"):
                return declared
            return "string" if is_text and node.name not in ("template", "task") else ""
    if node.parent and node.parent.name in ("inputs", "env"):
        return "string"
    if node.name in SWITCHES:
        return "boolean" if node.source in ("true", "false") else ""
    if node.name in _COUNTS:
        return "number" if re.fullmatch(r"0|[1-9]\d{0,8}", node.source) else ""
    return "string" if node.name in (*_TEXTS, *SCRIPTS) else ""


@lru_cache(maxsize=4096)
def differing_words(texts: tuple[str, ...]) -> Sequence[Varying] | None:
    """Give None unless the texts are the same but for a few words."""
    if len({_WORD.sub("w", text) for text in texts}) > 1:
        return None
    columns = list(zip(*(_WORD.finditer(text) for text in texts), strict=True))
    parts = [Varying(words[0].start(), words[0].end(), tuple(word[0] for word in words)) for words in columns]
    parts = [part for part in parts if len(set(part.values)) > 1]
    is_long = any(len(value) > _LONGEST_ARGUMENT for part in parts for value in part.values)
    return None if is_long or len(parts) == len(columns) else parts
