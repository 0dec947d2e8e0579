"""Conditions, and tests in scripts, that compare an image's name with fixed text."""

import re
from typing import NamedTuple

from codemods.azure.compiler.expressions import FunctionCall, Literal
from codemods.azure.uses import ValueUse

_SHELL_TEST = re.compile(r""" +(==?|!=|-eq|-ne) +(["'])([\w. -]*)\2(?=[\s)])""")
_PARTIAL = {"startswith": str.startswith, "endswith": str.endswith, "contains": str.__contains__}


class ImageTest(NamedTuple):
    use: ValueUse
    function: str
    texts: dict[tuple[int, int], str]  # in lower case, by their span in the node's text

    def answer(self, image: str) -> bool:
        """Tell whether one of the texts fits, whatever the function then makes of that."""
        fits = _PARTIAL.get(self.function, str.__eq__)
        return any(fits(image.lower(), text) for text in self.texts.values())

    def spans_of(self, image: str) -> list[tuple[int, int]]:
        return [span for span, text in self.texts.items() if text == image.lower()]


def image_test(use: ValueUse) -> ImageTest | None:
    return _in_expression(use) or _in_script(use)


def _in_expression(use: ValueUse) -> ImageTest | None:
    trees = use.trees
    if len(trees) > 1 and isinstance(trees[1], FunctionCall) and trees[1].name.lower() in ("lower", "upper"):
        trees = trees[1:]
    if len(trees) < 2 or not isinstance(call := trees[1], FunctionCall):
        return None
    function = call.name.lower()
    is_subject = call.arguments[0] is trees[0] and function in ("in", "notin", *_PARTIAL)
    others = [each for each in call.arguments if each is not trees[0]]
    texts = {
        (each.start + 1, each.end - 1): use.node.text[each.start + 1 : each.end - 1].lower()
        for each in others
    }
    are_fixed = all(isinstance(each, Literal) and isinstance(each.value, str) for each in others)
    if not are_fixed or any("${{" in text or "$(" in text for text in texts.values()):
        return None
    return ImageTest(use, function, texts) if is_subject or function in ("eq", "ne") else None


def _in_script(use: ValueUse) -> ImageTest | None:
    """The value must stand alone in quotes, on the left of the operator."""
    text, (start, end) = use.node.text, use.span
    is_quoted = re.fullmatch(r"""[\s(](["'])\1""", text[max(start - 2, 0) : start] + text[end : end + 1])
    found = _SHELL_TEST.match(text, end + 1) if is_quoted else None
    return ImageTest(use, found[1], {found.span(3): found[3].lower()}) if found else None
