"""Where statements, list items and definitions begin and end among a group's tokens."""

from collections.abc import Iterator, Sequence

from codemods.languages.groovy.nodes import String, Token

DOTS = {".", "?.", "*."}
_DECLARING = {
    *("def", "var", "final", "static", "private", "protected", "public", "abstract", "synchronized"),
    *("void", "boolean", "byte", "char", "short", "int", "long", "float", "double"),
}
_VALUE_WORDS = {"true", "false", "null", "new", "this", "super"}
KEYWORDS = {
    *("as", "assert", "break", "case", "catch", "class", "const", "continue", "default", "do"),
    *("else", "enum"),
    *("extends", "finally", "for", "goto", "if", "implements", "import", "in", "instanceof", "interface"),
    *("package", "return", "switch", "throw", "throws", "trait", "try", "while"),
    *_DECLARING,
    *_VALUE_WORDS,
} - {"var"}
_CONTINUES_THE_LAST_LINE = {*DOTS, "?", ":", "?:", "&&", "||"}


def split_statements(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    current: list[Token] = []
    after_break = False
    for token in tokens:
        if token.kind == "newline":
            after_break = True
            continue
        separator = token.word in (";", "->")
        if current and (separator or token.word == "else" or (after_break and not _goes_on(current, token))):
            yield current
            current = []
        after_break = False
        if not separator:
            current.append(token)
    if current:
        yield current


def _goes_on(statement: list[Token], following: Token) -> bool:
    last = statement[-1]
    if last.kind == "operator":
        return last.word not in ("++", "--", ".*")
    if following.word == "{":
        return last.kind == "name" or last.word == "("
    awaits_body = last.word == "(" and len(statement) > 1 and statement[-2].word in ("if", "for", "while")
    return awaits_body or last.word == "else" or following.word in _CONTINUES_THE_LAST_LINE


def split_items(tokens: Sequence[Token]) -> Iterator[tuple[Token | None, Sequence[Token]]]:
    """Yield the key, if there is one, and the value of each item between commas."""
    commas = [index for index, token in enumerate(tokens) if token.word == ","]
    for before, after in zip([-1, *commas], [*commas, len(tokens)], strict=True):
        item = tokens[before + 1 : after]
        if len(item) > 2 and item[1].word == ":":
            yield item[0], item[2:]
        elif item:
            yield None, item


def key_name(key: Token) -> str:
    return key.show() if isinstance(key, String) else key.source


def receiver_of(tokens: Sequence[Token], index: int) -> str | None:
    """Return the word before this name's dot. It is empty if that is no name, and None without a dot."""
    if index < 2 or tokens[index - 1].word not in DOTS:
        return None
    return tokens[index - 2].word if tokens[index - 2].kind == "name" else ""


def is_type(token: Token) -> bool:
    """Say whether a name after this token is being declared. Like Groovy, it goes by the capital letter."""
    return token.word in _DECLARING or (token.kind == "name" and token.word[0].isupper())


def definition_body(tokens: Sequence[Token], index: int) -> int | None:
    """Return the index of the body, if the name at `index` is that of a function being defined."""
    if not index or index + 2 >= len(tokens) or tokens[index + 1].word != "(":
        return None
    before = tokens[index - 1]
    has_body = tokens[index + 2].word == "{" or (
        tokens[index + 2].word == "throws" and tokens[-1].word == "{"
    )
    if not has_body or not (is_type(before) or before.word in (">", "[")):
        return None
    return index + 2 if tokens[index + 2].word == "{" else len(tokens) - 1


def starts_command(tokens: Sequence[Token], index: int) -> bool:
    """Say whether the name at `index` is called without parentheses, as in `sh 'make'`."""
    if index + 1 == len(tokens):
        return False
    following = tokens[index + 1]
    if following.kind != "name":
        return following.kind in ("string", "number") or following.word == "!"
    if index + 2 < len(tokens) and tokens[index + 2].word == ":":
        return True
    return not is_type(tokens[index]) and (following.word in _VALUE_WORDS or following.word not in KEYWORDS)
