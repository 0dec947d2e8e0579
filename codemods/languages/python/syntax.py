"""Whether a text is Python, and whether two texts say the same.

Python's own parser is the judge. Syntax that is newer than this interpreter must suit both libcst and
tree-sitter, since the first does the editing and the second also takes Python 2.
"""

from __future__ import annotations

import ast
import re
import symtable
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.util import decode_source
from typing import TYPE_CHECKING

from codemods.languages.limits import refuse_long_code
from codemods.model.errors import CodemodsError

if TYPE_CHECKING:
    from libcst import Module
    from tree_sitter import Language, Node, Query

MAX_DEPTH = 150
_FRAMES = 30 * MAX_DEPTH  # what libcst may need to walk the deepest tree
_NO_LEVEL = ("argument_list", "keyword_argument", "pair", "block", "expression_statement", "assignment")


def check(text: str, path: str | None = None) -> ast.Module:
    """Read text with Python's own parser, or raise CodemodsError. It suits `File.edit` as `check`."""
    with _parsing(text, path) as data:
        return ast.parse(data)


@contextmanager
def _parsing(text: str, path: str | None) -> Iterator[bytes]:
    """Give the text as bytes, so that a coding line counts as it does when the file runs."""
    refuse_long_code(text, path)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield text.encode()
    except (SyntaxError, ValueError) as error:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        reason, line = getattr(error, "msg", error), getattr(error, "lineno", None)
        raise CodemodsError(f"not valid Python {version}: {reason}", path, line) from error
    except (RecursionError, MemoryError) as error:
        raise CodemodsError("nested too deeply for Python's parser", path) from error


@lru_cache(maxsize=2)
def fault_in(text: str, path: str) -> CodemodsError | None:
    """Return what this interpreter rejects. It is quicker than `check`, as it makes no objects for a tree."""
    try:
        with _parsing(text, path) as data:
            symtable.symtable(data, "<file>", "exec")  # type: ignore[arg-type]
    except CodemodsError as error:
        return error
    return None


@lru_cache(maxsize=2)
def require_python(text: str, path: str) -> None:
    """Raise CodemodsError unless this Python or a later one can read the text."""
    error = fault_in(text, path)
    if error is None:
        return
    if not error.line or outline(text).has_error:  # Without a line, it is no matter of syntax.
        raise error
    try:
        libcst_tree(text, path)
    except CodemodsError:
        raise error from None


def check_result(before: str, path: str, after: str) -> None:
    """Check what an edit makes of a text. If this interpreter could read it, that must stay so."""
    if (error := fault_in(after, path)) and not fault_in(before, path):
        raise error
    require_python(after, path)


@lru_cache(maxsize=2)
def outline(text: str) -> Node:
    """Return tree-sitter's tree. Each character is read as one byte, so that offsets count characters."""
    import tree_sitter

    parser = tree_sitter.Parser(_grammar())
    return parser.parse((text if text.isascii() else re.sub(r"[^\0-\x7f]", "_", text)).encode()).root_node


def captured(text: str, query: str) -> dict[str, list[Node]]:
    """Return the nodes of the `outline` under each name of a tree-sitter query."""
    from tree_sitter import QueryCursor

    return QueryCursor(_compiled(query)).captures(outline(text))


@cache
def _compiled(query: str) -> Query:
    from tree_sitter import Query

    return Query(_grammar(), query)


def _grammar() -> Language:
    import tree_sitter
    import tree_sitter_python

    return tree_sitter.Language(tree_sitter_python.language())


def libcst_tree(text: str, path: str | None) -> Module:
    import libcst

    _refuse_deep(text, path)
    try:
        with room_to_recurse(path):
            return libcst.parse_module(text)
    except (libcst.ParserSyntaxError, libcst.CSTValidationError) as error:
        reason = str(getattr(error, "message", error)).splitlines()[0]
        raise CodemodsError(f"libcst cannot read it: {reason}", path) from error


def _refuse_deep(text: str, path: str | None) -> None:
    """The parser of libcst has no limit of its own, and crashes the process."""
    pending = [(outline(text), 0)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_DEPTH:
            line = text.count("\n", 0, node.start_byte) + 1
            raise CodemodsError(f"nested deeper than the limit of {MAX_DEPTH} levels", path, line)
        if node.end_byte - node.start_byte > MAX_DEPTH - depth:  # each level takes a character
            for child in node.named_children:
                depth += child.type == "elif_clause"  # libcst puts each one inside the last
                pending.append((child, depth + (child.named_child_count > 0 and child.type not in _NO_LEVEL)))


@contextmanager
def room_to_recurse(path: str | None) -> Iterator[None]:
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _FRAMES))
    try:
        yield
    except RecursionError as error:
        raise CodemodsError("holds an expression that is too long for libcst", path) from error
    finally:
        sys.setrecursionlimit(before)


def is_same(one: str, other: str) -> bool:
    """Say whether two programs differ only in layout and quotes. libcst has no say in it."""
    try:
        return _dump(check(one)) == _dump(check(other))
    except CodemodsError:
        one, other = decode_source(one.encode()), decode_source(other.encode())
        return _shape(outline(one), one) == _shape(outline(other), other)


def is_same_value(one: str, other: str) -> bool:
    return is_same(f"({one}\n)", f"({other}\n)")


def _dump(tree: ast.AST) -> str:
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            node.kind = None  # u"a" is "a"
    return ast.dump(tree)


def _shape(node: Node, text: str) -> object:
    source = text[node.start_byte : node.end_byte]
    if node.type == "string" and not re.match(r"(?i)r?[ft]", source):
        return _dump(check(source))
    if not node.children or node.type == "string_content":
        return source
    kept = [each for each in node.children if not each.is_extra and each.type not in (",", "(", ")")]
    parts = [_shape(each, text) for each in kept]
    if node.type == "parenthesized_expression":
        return parts[0]
    return node.type.replace("expression_list", "tuple"), parts
