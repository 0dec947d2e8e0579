"""Conditions, and tests in scripts, that compare an image's name with fixed text."""

import re
from typing import NamedTuple

from codemods.azure.uses import ValueUse

_READ = r"(?:@|'\$\{\{\s*@\s*\}\}'|(?:lower|upper)\(\s*@\s*\))"
_FORMS = (
    rf"\b(?P<function>eq|ne|in|notIn|startsWith|endsWith|contains)\(\s*{_READ}(?P<texts>(?:\s*,\s*'[^']*')+)\s*\)",
    rf"\b(?P<function>eq|ne)\(\s*(?P<texts>'[^']*')\s*,\s*{_READ}\s*\)",
    r"""(?<=[\s(])(["'])(?:@|\$\{\{\s*@\s*\}\})\1 +(?P<function>==?|!=|-eq|-ne) +"""
    r"""(?P<texts>"[\w. -]*"|'[\w. -]*')(?=[\s)])""",
)
_PARTIAL = {"startswith": str.startswith, "endswith": str.endswith, "contains": str.__contains__}


class ImageTest(NamedTuple):
    use: ValueUse
    function: str
    texts: dict[tuple[int, int], str]  # in lower case, by their span in the node's text

    def answer(self, image: str) -> bool:
        """Whether one of the texts fits, whatever the function then makes of that."""
        fits = _PARTIAL.get(self.function, str.__eq__)
        return any(fits(image.lower(), text) for text in self.texts.values())

    def spans_of(self, image: str) -> list[tuple[int, int]]:
        return [span for span, text in self.texts.items() if text == image.lower()]


def image_test(use: ValueUse) -> ImageTest | None:
    for form in _FORMS:
        if found := re.search(form, use.masked, re.IGNORECASE):
            texts = {}
            for each in re.compile(r"""['"]([^'"]*)['"]""").finditer(use.masked, *found.span("texts")):
                shift = use.end - use.start - 1 if each.start() > use.start else 0
                texts[each.start(1) + shift, each.end(1) + shift] = each[1].lower()
            return ImageTest(use, found["function"].lower(), texts)
    return None
