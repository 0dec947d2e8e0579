import re

import pytest

from codemods.github.expressions.parser import parse_text
from codemods.languages.holes import HOLE, masked


@pytest.mark.parametrize(
    "holes",
    [
        ["${{ a }}", "${{b}}"],
        ["${{ a &&\n  b }}"],
        ["${{ a &&\r\n  b }}"],
        ["${{ format('{{{0}}}', a) }}", "${{ b }}"],
        ["${{ 'it''s }}' }}"],
    ],
)
def test_a_hole_ends_where_the_service_ends_the_expression(holes):
    text = "echo '" + "' it's '".join(holes) + "' }}"
    assert re.findall(HOLE, text) == holes
    assert [text[each.start : each.end] for each in parse_text(text)] == holes


@pytest.mark.parametrize("text", ["${a}", "{{ a }}", "${{ a }", "${{ 'a }}"])
def test_other_braces_are_no_hole(text):
    assert masked(text) == text


def test_masking_keeps_the_offsets():
    assert masked("a ${{ 'b\n' }} c") == "a xxxxxxxxxxx c"
