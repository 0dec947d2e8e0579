"""A first look at Python: which of its text is never run, and whether the slow libcst is needed."""

import re

from tree_sitter import Node

from codemods.commands.gathering import ANY_SYSTEM, UNIX, WINDOWS, Gathering
from codemods.languages.limits import refuse_long_code
from codemods.languages.python.syntax import captured, outline, require_python

_MAY_RUN = re.compile(r"subprocess|\.(?:system|popen)\b|from +os +import")
_CMAKE = re.compile(r"""cmake["']""")
_PRINTS = re.compile(r"print|(?:\w+\.)*(?:debug|info|warn|warning|error|exception|exit|\w*Error|Exception)")
_KNOWS_WINDOWS = re.compile(r"""["'](?:win32|Windows|nt|win|msvc)["']""")
# A holder is a name that a list may be stored under, or added to.
_PARTS = """
[(string) (ERROR)] @text
(assignment left: (_) @holder) (augmented_assignment left: (_) @holder) (keyword_argument name: (_) @holder)
(binary_operator left: (identifier) @holder) (call function: (attribute object: (_) @holder))
"""


def gather(found: Gathering) -> None:
    text = found.file.text
    refuse_long_code(text, found.file.path)
    parts = captured(text, _PARTS)
    strings = parts.get("text", [])
    found.keep_only([each.byte_range for each in strings])
    messages = {each for each in strings if each.type == "string" and _is_message(each)}
    found.inert += (each.byte_range for each in messages)
    sought = re.compile(found.sought)
    is_sought = any(sought.search(text, *each.byte_range) for each in strings if each not in messages)
    places = [each.start() for each in _CMAKE.finditer(text)]
    places += (each.start_byte for each in parts.get("holder", []) if found.is_flags(_source(each)))
    if places or is_sought:
        require_python(text, found.file.path)
    commands, knows_windows = [], bool(_KNOWS_WINDOWS.search(text))
    if places or (is_sought and _MAY_RUN.search(text)) or outline(text).has_error:
        from codemods.commands.python_calls import commands_in

        commands = commands_in(found, places, knows_windows=knows_windows)
    found.add_job(commands, UNIX | WINDOWS if knows_windows else ANY_SYSTEM)


def _is_message(node: Node) -> bool:
    """Whether a string is a docstring or help, or is printed, logged or raised."""
    around = node.parent
    while around and around.type in ("concatenated_string", "parenthesized_expression"):
        around = around.parent
    if around and around.type == "keyword_argument":
        if _keyword(around) == "help":
            return True
        around = around.parent
    if around and around.type == "argument_list":
        is_printed = _PRINTS.fullmatch(_source(around.prev_named_sibling))
        return bool(is_printed) and "file" not in map(_keyword, around.named_children)
    return around is not None and around.type == "expression_statement" and around.child_count == 1


def _keyword(argument: Node) -> str:
    return _source(argument.child_by_field_name("name"))


def _source(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""
