"""What the Python recipes share."""

import keyword
import re

import libcst as cst

from codemods import CodemodsError, Decline, File, param
from codemods.languages import python
from codemods.languages.patterns import NO_SUFFIX
from codemods.model.seeking import SeekingRecipe
from codemods.model.workspace import rough_text
from codemods.scripts.shells import interpreter_of

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_COLLECTIONS = (cst.List, cst.Tuple, cst.Set, cst.Dict)
_AS_CODE = "give code=true, with quotes around the value if it is a string"


class PythonRecipe(SeekingRecipe):
    """This is a recipe for Python's modules, and for its programs that have a `#!` line and no suffix."""

    files = (*NO_SUFFIX, *python.FILES)

    def visit(self, file: File) -> None:
        if is_python(file.path, file.text) and all(re.search(each, file.text) for each in self.sought()):
            self.edit(file)

    def edit(self, file: File) -> None:
        raise NotImplementedError

    def may_concern(self, path: str, data: bytes) -> bool:
        return is_python(path, rough_text(data)) and super().may_concern(path, data)


def is_python(path: str, text: str) -> bool:
    is_program = interpreter_of(text).startswith(("python", "pypy")) or re.match(r"#!.*\buv run\b", text)
    return path.endswith((".py", ".pyi")) or bool(is_program)


class ValueRecipe(PythonRecipe):
    value: str = param(
        "The new value. It becomes a string, in the quotes of the old one. A number or boolean stays one."
    )
    code: bool = param("Write the value as a Python expression, and not as a string.", default=False)

    def validate(self) -> None:
        self._code = python.Code(self.value) if self.code else None

    def value_like(self, old: cst.BaseExpression | None) -> str | python.Code:
        """Return the new value, of the type of the one that it replaces or resembles."""
        if self._code:
            return self._code
        while isinstance(old, cst.BinaryOperation):  # as in 60 * 5
            old = old.left
        if isinstance(old, cst.UnaryOperation) and isinstance(old.operator, cst.Minus):
            old = old.expression
        if isinstance(old, cst.Integer | cst.Float):
            if not _is_number(self.value):
                raise Decline(
                    f"the old value is a number, and {self.value} is not how Python prints one", _AS_CODE
                )
            return python.Code(self.value)
        if isinstance(old, cst.Name) and old.value in ("True", "False"):
            if self.value.title() not in ("True", "False", "None"):
                raise Decline(f"the old value is a boolean, and {self.value} is not", _AS_CODE)
            return python.Code(self.value.title())
        is_bytes = isinstance(old, cst.SimpleString) and "b" in old.prefix
        if is_bytes or isinstance(old, _COLLECTIONS):
            raise Decline("the old value is not text", _AS_CODE)
        if self.value in ("true", "false", "True", "False", "None") and not isinstance(old, cst.BaseString):
            return python.Code(self.value.title())  # the string "false" would count as true
        return self.value

    def note_if_computed(self, file: File, line: int, old: cst.BaseExpression) -> None:
        if is_computed(old) and not self.code:
            file.note(line, "the old value was computed, and a fixed one takes its place")

    def note_quoted_number(self, file: File, line: int, old: cst.BaseExpression | None) -> None:
        is_new_string = not isinstance(old, cst.BaseString) and self.value_like(old) == self.value
        if is_new_string and _is_number(self.value):
            file.note(line, f"{self.value} is written as a string; give code=true for a number")


def is_computed(value: cst.BaseExpression) -> bool:
    """Say whether it is more than literals and arithmetic on them."""
    match value:
        case cst.BinaryOperation(left=left, right=right) | cst.ConcatenatedString(left=left, right=right):
            return is_computed(left) or is_computed(right)
        case cst.UnaryOperation(operator=cst.Minus(), expression=number):
            return is_computed(number)
        case cst.FormattedString(parts=parts):
            return any(isinstance(part, cst.FormattedStringExpression) for part in parts)
        case cst.Name(value="True" | "False" | "None") | cst.SimpleString() | cst.Integer() | cst.Float():
            return False
    return not isinstance(value, _COLLECTIONS)


def _is_number(text: str) -> bool:
    """3.10 and 007 do not count, since Python would not give them back."""
    return bool(_NUMBER.fullmatch(text)) and text == str(float(text) if "." in text else int(text))


def dotted(node: cst.CSTNode) -> str | None:
    """`a.b.c`, however it is laid out. None for any other expression."""
    if isinstance(node, cst.Attribute):
        owner = dotted(node.value)
        return owner and f"{owner}.{node.attr.value}"
    return node.value if isinstance(node, cst.Name) else None


def calls_of(source: python.PythonFile, name: str) -> list[cst.Call]:
    """Find the calls by the name as it is written, or as its import spells it in full."""
    module, _, last = name.rpartition(".")
    spellings = {name, last} if f"from {module} import *" in source.text else {name}
    endings = {last, *(each.evaluated_alias for each in source.find(cst.ImportAlias))}
    return [
        call
        for call in source.find(cst.Call)
        if (written := dotted(call.func))
        and written.rpartition(".")[2] in endings
        and (written in spellings or name in source.names(call.func))
    ]


def last_word(name: str) -> str:
    """Return a pattern for the one part of a dotted name that no way of importing it can leave out."""
    word = name.rpartition(".")[2]
    return rf"{word}\b(?<!\w{word})"  # A search skips ahead only by a pattern's first letters.


def check_dotted(*names: str) -> None:
    for name in names:
        if not all(part.isidentifier() and not keyword.iskeyword(part) for part in name.split(".")):
            raise CodemodsError(f"{name!r} is not a Python name")
