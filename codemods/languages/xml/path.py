"""Finding elements by XPath."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from codemods.languages.xml import characters
from codemods.languages.xml.element import Element
from codemods.languages.xml.parser import parse
from codemods.model.edits import line_number
from codemods.model.errors import CodemodsError
from codemods.model.file import File

if TYPE_CHECKING:
    from lxml.etree import _Element as Twin

_LITERAL = re.compile(r"""'[^']*'|"[^"]*\"""")
_PREFIX = re.compile(r"([^\W\d][\w.-]*):(?!:)")
_VERSION_1_1 = re.compile(r"""<\?xml\s+version\s*=\s*["']1\.1["']""")
_CONTROL = re.compile(r"[\x01-\x08\x0b\x0c\x0e-\x1f]")
_XML_NAMESPACE = "http://www.w3.org/XML/1998/namespace"


class Path:
    """XPath 1.0 that selects elements, such as `/manifest/project[@name='x']` or `//default`.

    Names are matched as they are written in the file, and not by their namespaces.
    """

    type_name = "XPath"

    def __init__(self, text: str) -> None:
        from lxml import etree

        self.text = text
        self._path = _written_out(text)
        code = _LITERAL.sub("''", self._path)
        if "namespace-uri(" in code or "{" in code:
            raise CodemodsError(f"{text!r} names a namespace: write the names as the file does")
        if re.search(r"(?<![<>])=\s*\d+\.\d", code):
            raise CodemodsError(f"{text!r} would take 3.10 and 3.1 as equal: put the number in quotes")
        self._prefixes = {prefix: _namespace(prefix) for prefix in _PREFIX.findall(code)}
        self._select(etree.Element("probe"))

    def __str__(self) -> str:
        return self.text

    def find(self, file: File) -> Sequence[Element]:
        """Return the elements that it selects, in the file's order. What an entity may hide is declined."""
        root = parse(file.text, file.path).children[0]
        has_doctype = "<!DOCTYPE" in file.text[: root.start]
        references = characters.entities_among_tags(file.text[root.start : root.end]) if has_doctype else {}
        for name, offset in references.items():
            if name not in root._entities:
                line = line_number(file.text, root.start + offset)
                file.decline(line, f"what &{name}; stands for is not searched", "look there by hand")
        return self.select(file.text, file.path)

    def select(self, text: str, path: str | None = None) -> Sequence[Element]:
        """Return what it selects in a text, such as the result of an edit. `path` is for errors."""
        document = parse(text, path)
        elements: dict[Twin, Element] = {}
        try:
            twin = _twin(document.children[0], None, elements)
        except ValueError as error:
            raise CodemodsError(f"not valid XML: {error}", path) from error
        return [elements[each] for each in self._select(twin)]

    def _select(self, root: Twin) -> list[Twin]:
        from lxml import etree

        try:
            found = root.xpath(self._path, namespaces=self._prefixes)
        except etree.XPathError as error:
            raise CodemodsError(f"{self.text!r} is not a path that can be read here: {error}") from error
        twins = (
            [each for each in found if isinstance(each, etree._Element)] if isinstance(found, list) else []
        )
        if twins != found or re.search(r"/(?:@[\w:*.-]+|text\(\))\s*$", self._path):
            raise CodemodsError(f"{self.text!r} must select elements, and not attributes or text")
        return twins


def _written_out(path: str) -> str:
    """Stored recipes use short forms: `{*}tag`, `{}tag`, no slash at the start, one at the end for `/*`."""
    path = re.sub(rf"({_LITERAL.pattern})|\{{\*?\}}", lambda found: found[1] or "", path)
    if not path.startswith(("/", "(")):
        path = "/" + path
    return path + "*" if path.endswith("/") else path


def _namespace(prefix: str) -> str:
    """Each prefix has a namespace of its own, so that names match as they are written."""
    return _XML_NAMESPACE if prefix == "xml" else "urn:" + prefix.encode().hex()


def _qualified(name: str) -> str:
    prefix, _, local = name.rpartition(":")
    return f"{{{_namespace(prefix)}}}{local}" if prefix else name


def _for_lxml(text: str, element: Element) -> str:
    """XML 1.1, which Jenkins writes, has references to control characters. lxml cannot hold those."""
    return _CONTROL.sub("\ufffd", text) if _VERSION_1_1.match(element.text) else text


def _twin(element: Element, parent: Twin | None, elements: dict[Twin, Element]) -> Twin:
    from lxml import etree

    tag, prefix = _qualified(element.name), element.name.rpartition(":")[0]
    attributes = {_qualified(name): _for_lxml(value, element) for name, value in element.attributes.items()}
    prefixes = {prefix: _namespace(prefix)} if prefix else None
    twin = (
        etree.Element(tag, attributes, prefixes)
        if parent is None
        else etree.SubElement(parent, tag, attributes, prefixes)
    )
    first, *tails = (_for_lxml(text, element) for text in element.texts)
    twin.text = first or None
    for child, tail in zip(element.children, tails, strict=True):
        _twin(child, twin, elements).tail = tail or None
    elements[twin] = element
    return twin
