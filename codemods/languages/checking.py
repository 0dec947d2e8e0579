"""Whether a text parses, for a file that a person has edited."""

from collections.abc import Callable

from codemods.languages import groovy, python, toml, xml, yaml
from codemods.model.globs import row_for

_CHECKS: dict[tuple[str, ...], Callable[[str], object]] = {
    yaml.FILES: yaml.parse,
    python.FILES: python.parse,
    toml.FILES: toml.check,
    xml.FILES: xml.check,
    groovy.FILES: groovy.parse,
}


def check_for(path: str) -> Callable[[str], object] | None:
    """A function that raises CodemodsError on a faulty text, if the file's language is known."""
    return row_for(path, _CHECKS)
