"""Finds the calls, assignments and definitions among the tokens, and what each string belongs to."""

from collections.abc import Sequence
from typing import NamedTuple

from codemods.languages.groovy.nodes import Argument, Assignment, Call, Code, Function, Group, String, Token
from codemods.languages.groovy.statements import (
    KEYWORDS,
    definition_body,
    key_name,
    receiver_of,
    split_items,
    split_statements,
    starts_command,
)


class _Place(NamedTuple):
    parent: Call | None = None
    call: str | None = None
    argument: str | None = None
    variable: str | None = None


class Structure:
    """Each list is in the order of the file."""

    def __init__(self, root: Group) -> None:
        self.calls: list[Call] = []
        self.assignments: list[Assignment] = []
        self.functions: list[Function] = []
        self.strings: list[String] = []
        self._block(root, None)

    def _block(self, group: Group, parent: Call | None) -> None:
        for tokens in split_statements(group.tokens):
            group.statements.append(self._statement(tokens, _Place(parent)))

    def _statement(self, tokens: Sequence[Token], place: _Place) -> Code:
        equals = next((index for index, token in enumerate(tokens) if token.word in ("=", "+=")), 0)
        if not 0 < equals < len(tokens) - 1:
            statement = self._code(tokens, place, commands=True)
            if statement.call:
                statement.call.statement = statement
            return statement
        statement = _span(tokens, place)
        self._code(tokens[:equals], place)
        target, position = tokens[equals - 1], len(self.assignments)
        name = target.word if target.kind == "name" else None
        value = self._code(tokens[equals + 1 :], place._replace(variable=name), commands=True)
        if name and tokens[equals].word == "=":
            receiver = receiver_of(tokens, equals - 1)
            statement.assignment = Assignment(target.document, target.start, value.end, name, receiver, value)
            statement.assignment.parent = place.parent
            self.assignments.insert(position, statement.assignment)
        return statement

    def _code(self, tokens: Sequence[Token], place: _Place, *, commands: bool = False) -> Code:
        code = _span(tokens, place)
        index = 0
        path_only = True  # nothing but `a.b.` has come so far
        while index < len(tokens):
            token = tokens[index]
            token.parent = place.parent
            if token.kind != "name" or token.word in KEYWORDS:
                self._token(token, place)
                path_only &= token.word in (".", "this")
            elif body := definition_body(tokens, index):
                self.functions.append(Function(token.document, token.start, tokens[body].end, token.word))
            elif found := self._call(tokens, index, place, commands):
                call, index = found
                if path_only and index == len(tokens):
                    code.call = call
                path_only = False
                continue
            index += 1
        if code.string:
            code.string.whole = True
        return code

    def _call(
        self, tokens: Sequence[Token], index: int, place: _Place, commands: bool
    ) -> tuple[Call, int] | None:
        """Return the call that starts with the name at `index`, and the index after it."""
        name, end = tokens[index], index + 1
        parentheses, body = _group_at(tokens, end, "("), None
        end += bool(parentheses)
        if not (index and tokens[index - 1].word in ("class", "interface", "enum", "extends", "implements")):
            body = _group_at(tokens, end, "{")
            end += bool(body)
        arguments: Sequence[Token] = parentheses.tokens if parentheses else ()
        if not parentheses and not body:
            if not (commands and starts_command(tokens, index)):
                return None
            arguments, end = tokens[end:], len(tokens)
        receiver = receiver_of(tokens, index)
        call = Call(name.document, name.start, tokens[end - 1].end, name.word, receiver, parentheses, body)
        call.parent = place.parent
        self.calls.append(call)
        call.arguments = self._items(arguments, _Place(call, call.name, None, place.variable))
        if body:
            self._block(body, call)
        return call, end

    def _items(self, tokens: Sequence[Token], place: _Place) -> list[Argument]:
        items = []
        for key, value in split_items(tokens):
            if key:
                self._token(key, _Place(place.parent))
            name = key_name(key) if key else None
            code = self._code(value, place._replace(argument=name or place.argument))
            items.append(Argument(code.document, key.start if key else code.start, code.end, name, code))
            items[-1].parent = place.parent
        return items

    def _token(self, token: Token, place: _Place) -> None:
        if isinstance(token, String):
            token.parent, token.call, token.argument, token.variable = place
            self.strings.append(token)
            for interpolation in token.interpolations:
                self._block(interpolation, place.parent)
        elif isinstance(token, Group) and token.word == "{":
            self._block(token, place.parent)
        elif isinstance(token, Group):
            token.items = self._items(token.tokens, place)


def _span(tokens: Sequence[Token], place: _Place) -> Code:
    code = Code(tokens[0].document, tokens[0].start, tokens[-1].end, tokens)
    code.parent = place.parent
    return code


def _group_at(tokens: Sequence[Token], index: int, bracket: str) -> Group | None:
    token = tokens[index] if index < len(tokens) else None
    return token if isinstance(token, Group) and token.word == bracket else None
