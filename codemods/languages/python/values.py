"""New values: text, which is quoted, and code, which is not."""

import ast
import re
from dataclasses import dataclass

from codemods.languages.python.syntax import check
from codemods.model.errors import CodemodsError

_OPENING = re.compile(r"""([A-Za-z]{0,2})('''|\"\"\"|'|")""")


@dataclass(frozen=True)
class Code:
    """This is an expression to write as it is. Making one checks its syntax."""

    source: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "source", self.source.strip().replace("\r\n", "\n"))
        try:
            statements = check(self.source).body
        except CodemodsError as error:
            raise CodemodsError(f"{self.source!r} is {error.reason}") from error
        if len(statements) != 1 or not isinstance(statements[0], ast.Expr):
            raise CodemodsError(f"{self.source!r} is not one Python expression")


Value = str | Code


def quote(text: str, like: str = '""') -> str:
    """Write a string with the prefix and quotes of the literal `like`, where they can hold the text."""
    opening = _OPENING.match(like)
    prefix, quotes = opening.groups() if opening else ("", '"')
    prefix = re.sub("[bft]", "", prefix, flags=re.IGNORECASE)
    other = "'" if quotes[0] == '"' else '"'
    if quotes in text and len(quotes) == 1 and other not in text:
        quotes = other
    if prefix.lower() == "r":
        if text.isprintable() and quotes[0] not in text and not text.endswith("\\"):
            return f"{prefix}{quotes}{text}{quotes}"
        prefix = ""
    body = "".join(f"\\{each}" if each == quotes[0] else repr(each)[1:-1] for each in text)
    return f"{prefix}{quotes}{body}{quotes}"
