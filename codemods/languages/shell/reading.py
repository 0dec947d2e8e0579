"""Reading a script, in the shell that it is written for."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from codemods.languages.limits import refuse_long_code
from codemods.languages.shell.bash import Bash
from codemods.languages.shell.syntax import Script
from codemods.languages.shell.windows import Cmd, PowerShell
from codemods.languages.shell.words import Dialect

if TYPE_CHECKING:
    from tree_sitter import Parser


@lru_cache(maxsize=64)
def parse(text: str, dialect: Dialect = "sh", filled: str = "") -> Script:
    """Matches of the pattern `filled` are read as unknown text, as `${{ }}` must be. Raises Unreadable."""
    refuse_long_code(text)
    spans = [found.span() for found in re.finditer(filled, text)] if filled else []
    parser = PowerShell if dialect == "pwsh" else Cmd if dialect == "cmd" else Bash
    return parser(text, spans).parse()


def has_new_faults(before: str, after: str, filled: str = "") -> bool:
    """Whether a second parser of bash takes the one text and rejects the other."""

    def has_fault(text: str) -> bool:
        plain = re.sub(r"[^\x00-\x7f]", "_", re.sub(filled, "_", text) if filled else text)
        return _second_parser().parse(plain.replace("\r", "").encode() + b"\n").root_node.has_error

    return has_fault(after) and not has_fault(before)


@cache
def _second_parser() -> "Parser":
    import tree_sitter
    import tree_sitter_bash

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))
