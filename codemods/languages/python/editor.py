"""The edits that a recipe can ask for."""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache

import libcst as cst

from codemods.languages.brackets import indented
from codemods.languages.lines import indent_at
from codemods.languages.python.draft import Addition, Container, PythonDraft, items_of
from codemods.languages.python.source import PythonFile, read
from codemods.languages.python.syntax import captured, is_same_value, require_python
from codemods.languages.python.values import Code, Value, quote
from codemods.model.edits import Edit, newline_at
from codemods.model.errors import Decline
from codemods.model.file import File


def change(file: File, description: str, at: cst.CSTNode) -> AbstractContextManager["Editor"]:
    """Gather edits to the nodes of `read(file)` into one change that is reported at `at`."""
    return change_in(file, read(file), description, at)


@contextmanager
def change_in(file: File, source: PythonFile, description: str, at: cst.CSTNode) -> Iterator["Editor"]:
    with file.change(description, source.line(at)) as pending:
        editor = Editor(source)
        yield editor
        if editor.draft.edits or editor.draft.added or editor.draft.removed:
            require_python(file.text, file.path)
            pending.drafts.append(editor.draft)


def text_of(node: cst.CSTNode | None) -> str | None:
    """Return the value of a string literal, or None for any other node, such as an f-string or bytes."""
    if not isinstance(node, cst.SimpleString | cst.ConcatenatedString):
        return None
    with warnings.catch_warnings(action="ignore"):  # about an escape such as \d
        value = node.evaluated_value
    return value if isinstance(value, str) else None


class Editor:
    """It records edits. Nodes and indexes refer to the text as it was read, whatever is recorded.

    A `value` is text, which becomes a string in its neighbours' quotes, or Code.
    """

    def __init__(self, file: PythonFile) -> None:
        self._file = file
        self.draft = PythonDraft(file)

    def set(self, node: cst.BaseExpression, value: Value) -> None:
        """Replace an expression, unless it means the same already."""
        start, end = self._file.span(node)
        if isinstance(node, cst.Tuple | cst.GeneratorExp) and node.lpar:
            start, end = self._file.span(node.lpar[-1])[0], self._file.span(node.rpar[0])[1]
        text, intended = self._render(value, node)
        with self._file.within_limits():
            is_same = is_same_value(self._file.text[start:end], text)
        if not is_same:
            whole = self._file.text
            if "\n" in text:
                text = indented(text, newline_at(whole, start), indent_at(whole, start))
            self.draft.edits.append(Edit(start, end, text))
            self.draft.replaced[node] = intended

    def insert(self, container: cst.List | cst.Tuple | cst.Set | cst.Call, index: int, value: Value) -> None:
        """Add an item or a positional argument before the one at `index`, or last if there is none."""
        items = items_of(container)
        index = min(index, len(items))
        text, intended = self._render(value, *reversed(items[:index]), *items[index:])
        node = cst.Arg(intended) if isinstance(container, cst.Call) else cst.Element(intended)
        self.draft.added.setdefault(container, []).append(Addition(index, text, node))

    def add(self, container: cst.Dict | cst.Call, key: str, value: Value) -> None:
        """Add a key to a dict, or a keyword argument to a call, as the last."""
        items = items_of(container)
        text, intended = self._render(value, *reversed(items))
        node: cst.CSTNode
        if isinstance(container, cst.Dict):
            key_text, key_node = self._render(key, *reversed(items))
            text, node = f"{key_text}: {text}", cst.DictElement(key_node, intended)
        else:
            signs = [arg.equal for arg in container.args if isinstance(arg.equal, cst.AssignEqual)]
            spaced = signs and not signs[-1].whitespace_before.empty
            text, node = f"{key}{' = ' if spaced else '='}{text}", cst.Arg(intended, cst.Name(key))
        self.draft.added.setdefault(container, []).append(Addition(len(items), text, node))

    def delete(self, container: Container, index: int) -> None:
        """Remove an item, entry or argument. One that has its line to itself takes its comments along."""
        if index not in range(len(items_of(container))):
            raise Decline(f"it has no item {index}")
        self.draft.removed.setdefault(container, set()).add(index)

    def _render(self, value: Value, *neighbours: cst.CSTNode) -> tuple[str, cst.BaseExpression]:
        """Return the text to write, and the expression that it must be read as."""
        if isinstance(value, Code) and value.source.isidentifier():
            return value.source, cst.Name(value.source)  # it may follow a dot, where brackets cannot
        if isinstance(value, Code):
            return value.source, cst.parse_expression(f"({value.source}\n)")
        return quote(value, self._model_string(neighbours)), cst.SimpleString(ascii(value))

    def _model_string(self, neighbours: tuple[cst.CSTNode, ...]) -> str:
        """Return the string that is being replaced, else the quotes of the nearest one."""
        if neighbours and isinstance(neighbours[0], cst.BaseString):
            return self._file.source(neighbours[0])
        for node in neighbours:
            for part in (getattr(node, "key", None), getattr(node, "value", None)):
                if isinstance(part, cst.SimpleString):
                    return part.quote[0]
        return _usual_quote(self._file.text)


@lru_cache(maxsize=1)
def _usual_quote(text: str) -> str:
    openings = captured(text, "(string_start) @opening").get("opening", [])
    quotes = [text[each.start_byte : each.end_byte].lstrip("bruBRU") for each in openings]
    return "'" if quotes.count("'") > quotes.count('"') else '"'
