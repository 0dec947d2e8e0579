"""Where Azure's expressions stand in a text, and what they read."""

import random

import pytest

from codemods.azure.compiler.expressions import parse, walk
from codemods.azure.expressions import expressions_in, reads_in, run_time_expression, with_values


def read_texts(text, reads):
    return [(text[read.start : read.end], read.path) for read in reads]


@pytest.mark.parametrize("read", ["parameters.Os", "parameters['Os']", "PARAMETERS [ 'Os' ]"])
def test_each_spelling_of_a_read_has_one_path(read):
    text = f"é ${{{{ {read} }}}}-x"
    (expression,) = expressions_in(text)
    assert text[expression.start : expression.end] == f"${{{{ {read} }}}}"
    assert read_texts(text, expression.reads) == [(read, ("parameters", "os"))]
    assert (expression.member("parameters"), expression.reads[0].member) == ("os", "Os")
    assert with_values(text, "parameters", {"os": "linux"}) == "é linux-x"


def test_strings_hold_no_reads_and_no_closing_braces():
    text = "${{ format('parameters.a }} {0}', variables[job.key].b, list[0], all.*.c) }}"
    assert read_texts(text, reads_in(text)) == [
        ("variables[job.key].b", ("variables", "*", "b")),
        ("job.key", ("job", "key")),
        ("list[0]", ("list", "0")),
        ("all.*.c", ("all", "*", "c")),
    ]
    assert [read.call and read.call.name for read in reads_in(text)] == ["format", None, "format", "format"]


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("${{ each Leg in parameters['legs'] }}", ("each", "Leg", ("parameters", "legs"))),
        ("${{elseif parameters.a}}", ("elseif", "", ("parameters", "a"))),
        ("${{ if not(parameters.a) }}", ("if", "", ())),
        ("${{ else }}", ("else", "", ())),
        ("${{ iffy.a }}", ("", "", ("iffy", "a"))),
    ],
)
def test_directives(key, expected):
    (expression,) = expressions_in(key)
    assert (expression.keyword, expression.loop, expression.path) == expected


def test_a_malformed_expression_still_tells_its_reads():
    (expression,) = expressions_in("${{ eq(parameters.a == variables.b-c }}")
    assert expression.tree is None
    assert {("parameters", "a"), ("variables",)} <= {read.path for read in expression.reads}


def test_a_condition_is_read_around_what_the_compiler_fills_in():
    text = "$[ and(${{ eq(parameters.a, ')') }}, dependencies.b_${{ job.os }}.result) ]"
    clauses = [text[each.start : each.end] for each in run_time_expression(text).tree.arguments]
    assert clauses == ["${{ eq(parameters.a, ')') }}", "dependencies.b_${{ job.os }}.result"]


def test_any_text_is_read_and_each_span_holds_its_tree():
    chance = random.Random(1)
    words = ["eq(", "a", ".b", "['c']", "[", "]", ")", ",", " ", "'", "1", "'d'", ".*", "\n", "-"]
    for _ in range(2000):
        text = "${{" + "".join(chance.choices(words, k=chance.randint(0, 7))) + "}}"
        for expression in expressions_in(text):
            if expression.tree:
                assert expression.tree == parse(expression.source)
                compound = [each for each in walk(expression.tree) if not hasattr(each, "value")]
                assert compound == [parse(text[each.start : each.end]) for each in compound]
