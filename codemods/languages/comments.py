"""Where a file's comments are, by its name alone. What is in doubt is no comment."""

import re
from collections.abc import Iterator

from codemods.languages.patterns import GROOVY_FILES
from codemods.model.globs import row_for

# A comment after code counts only if no quote, bracket or backslash before it could make it text.
_CODE = r"""(?:[^\n'"`\\#]|'[^'\n]*'|"[^"\\\n]*")*?"""
_HASH = re.compile(rf"^(?:[ \t]*|{_CODE}[ \t])(#(?!!|#vso\[|#\[|\{{).*)", re.MULTILINE)
_SLASHES = re.compile(
    rf"^[ \t]*(/\*(?s:.*?)\*/)|^(?:[ \t]*|{_CODE}[ \t])(//.*)|^[ \t]*(#(?!!).*)", re.MULTILINE
)
# In JavaScript, `#` starts a private name, and `//` after code may be part of a regular expression.
_LEADING_SLASHES = re.compile(r"^[ \t]*(/\*(?s:.*?)\*/|//.*)", re.MULTILINE)
_MARKUP = re.compile(r"<!\[CDATA\[.*?\]\]>|(<!--.*?-->)", re.DOTALL)
_BATCH = re.compile(r"^[ \t]*((?:@?rem\b|::).*)", re.MULTILINE | re.IGNORECASE)
_WITH_HASH = (
    *("*.yml", "*.yaml", "*.py", "*.pyi", "*.sh", "*.bash", "*.ps1", "*.psm1", "*.toml", "*.cmake", "*.mk"),
    *("CMakeLists.txt", "Makefile", "*Dockerfile", "Dockerfile[._-]*", "*.dockerfile", "Containerfile"),
    *("*.ini", "setup.cfg", ".pylintrc", "pylintrc"),
)
_WITH_MARKUP = ("*.xml", "*.xsd", "*.props", "*.targets", "*.*proj", "*.config", "*.nuspec")
_BY_NAME = {
    _WITH_HASH: _HASH,
    GROOVY_FILES: _SLASHES,
    _WITH_MARKUP: _MARKUP,
    ("*.bat", "*.cmd"): _BATCH,
    ("*.[jt]s", "*.[cm][jt]s"): _LEADING_SLASHES,
}


def comment_spans(path: str, text: str) -> Iterator[tuple[int, int]]:
    """Yield the spans in order. A script's comments count also inside a YAML or Groovy string."""
    pattern = _HASH if path.endswith((".yml", ".yaml")) else row_for(path, _BY_NAME)
    if pattern is None and text.startswith("#!"):
        pattern = _HASH
    if pattern is None:
        return
    for found in pattern.finditer(text):
        if found.lastindex:
            yield found.span(found.lastindex)
