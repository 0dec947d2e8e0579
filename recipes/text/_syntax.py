"""Edits of plain text must not break a file whose format is known."""

import json
import posixpath
import tomllib
from collections.abc import Callable

from codemods import CodemodsError, Decline, File


def _read_yaml(text: str) -> object:
    from codemods.languages import yaml

    return yaml.parse(text)


_FORMATS: dict[str, tuple[str, Callable[[str], object]]] = {
    ".yml": ("YAML", _read_yaml),
    ".yaml": ("YAML", _read_yaml),
    ".json": ("JSON", json.loads),
    ".toml": ("TOML", tomllib.loads),
}


def syntax_check(file: File) -> Callable[[str], None] | None:
    """Return the check for `File.edit`. A file that did not parse, such as a template, has none."""
    name, read = _FORMATS.get(posixpath.splitext(file.path)[1], ("", None))
    if read is None:
        return None

    def check(result: str) -> None:
        if not _parses(read, result) and _parses(read, file.text):
            raise Decline(f"the result would not be valid {name}", "make this edit by hand")

    return check


def _parses(read: Callable[[str], object], text: str) -> bool:
    try:
        read(text)
    except (CodemodsError, ValueError, RecursionError):
        return False
    return True
