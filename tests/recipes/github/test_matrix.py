import pytest

import codemods
from tests.github.files import CI, job, workflow

LEFT = "still mentioned"
TWO_SYSTEMS = "os: [linux, mac]\n"
UPLOAD = "uses: actions/upload-artifact@v4\nwith:\n  name: %s\n  path: dist"


def add(check, jobs, declined="", **arguments):
    arguments = {"key": "py", "value": "3.10", "like": "3.9"} | arguments
    return check("github.add-matrix-value", arguments, {CI: workflow(jobs)}, declined)


def remove(check, jobs, declined="", **arguments):
    arguments = {"key": "py", "value": "3.8"} | arguments
    return check(
        "github.remove-matrix-value", arguments, {CI: workflow(jobs)}, declined and f"{declined}|{LEFT}"
    )


@pytest.mark.parametrize(
    "matrix",
    [
        "py: [3.8, 3.9«→, '3.10'»]",
        'py: ["3.9"«→, "3.10"», "3.11", pypy]',
        "py: [3.11, «→'3.10', »3.9]",
        "py: ['3.9', 3.9t«→, '3.10'»]",
        "py:\n- 3.9  # old«→\n- '3.10'»\n- pypy",
        "py: [3.9, '3.10']",
        TWO_SYSTEMS + "py: [3.9«→, '3.10'»]\nexclude:\n- os: mac\n  py: 3.9«→\n- os: mac\n  py: '3.10'»",
        "py: [3.8, 3.9«→, '3.10'»]\ninclude:\n- {py: 3.8, tox: py38}\n- {py: 3.9, tox: py39}"
        "«→\n- {py: '3.10', tox: py310}»",
        "py: [3.8, 3.9«→, '3.10'»]\ninclude:\n- {py: 3.9, coverage: true}",
        "include:\n- {name: Python 3.9, py: 3.9, numpy: 1.3.9}"
        "«→\n- {name: Python 3.10, py: '3.10', numpy: 1.3.9}»",
        "include:\n- {py: 3.8, tox: py38}\n- {py: 3.9, tox: py39}«→\n- {py: '3.10', tox: py310}»"
        "\n- {py: 3.9, tox: lint}",
        "include:\n- {py: 3.9, file: ci/py39.txt}«→\n- {py: '3.10', file: ci/py39.txt}»",
        "py: [3.8, 3.11, 3.9«→, '3.10'», 3.7]",
        "py: [3.7, 3.8]",
    ],
)
def test_add(check, matrix):
    add(check, job(matrix=matrix))


def test_add_without_a_sibling(check):
    add(check, job(matrix="py: [3.8«→, 3.11», 3.12]"), value="3.11", like="")


def test_add_a_word(check):
    add(check, job(matrix="os: [linux«→, bsd», mac]"), key="os", value="bsd", like="linux")


def test_remove_tells_what_the_successor_does_not_get(check):
    result = remove(check, job(matrix="py: [«3.8, →»3.9]«\ninclude: [{py: 3.8, a: b}]→»"), successor="3.9")
    assert "the successor does not get it" in result.notes[0].message


def test_add_inside_an_axis(check):
    add(check, job(matrix="on:\n- {py: 3.9, a: b}«→\n- {py: '3.10', a: b}»"), key="on.py")


def test_add_once_to_a_shared_axis(check):
    add(check, job(matrix="py: &all [3.9«→, '3.10'»]") + job(id="other", matrix="py: *all"))


def test_add_to_one_job(check):
    add(check, job(matrix="py: [3.9«→, '3.10'»]") + job(id="other", matrix="py: [3.9]"), job="test")


def test_add_tells_of_a_step_for_the_sibling(check):
    result = add(check, job("if: matrix.py == '3.9'\nrun: make", matrix="py: [3.9«→, '3.10'»]"))
    assert [note.message for note in result.notes] == ["this step runs for only one of 3.9 and 3.10"]


LOOKUP = """run: tox -e ${{ fromJSON('{"3.9":"a"}')[matrix.py] }}"""


@pytest.mark.parametrize(
    ("jobs", "arguments", "reason"),
    [
        (job(matrix="py: [3.9]\ninclude: [{py: '3.10', new: true}]\nos: [a, b]"), {}, "other legs"),
        (job(matrix="py: &a [3.9]") + job(id="b", matrix="py: *a"), {"job": "test"}, "other legs"),
        (job(matrix="py: [3.9]\ninclude: [{py: 3.9, tox: a}]"), {"like": ""}, "would lack a value"),
        (job(LOOKUP, matrix="py: ['3.9']"), {}, "would be empty"),
        (job(UPLOAD % "dist", matrix="py: [3.9]"), {}, "same name"),
        (job(matrix="py: ${{ fromJSON(vars.PY) }}"), {}, "an expression gives"),
        (
            job("run: ${{ matrix.py }}", more="strategy:\n  matrix: ${{ fromJSON(vars.A) }}"),
            {},
            "an expression gives",
        ),
        (job(matrix="py: [cp39-cp39]"), {}, "spelled another way"),
        (job(matrix="include: [{py: 3.9}]"), {"like": ""}, "only include entries"),
        (job(matrix="py: [{a: b}]"), {"like": ""}, "holds mappings"),
        (job(matrix=TWO_SYSTEMS + "include: [{os: mac, py: 3.9}]"), {}, "none to copy"),
        (job(matrix="include: [&a {py: 3.9}]"), {}, "anchor"),
    ],
)
def test_add_declines(check, jobs, arguments, reason):
    add(check, jobs, reason, **arguments)


@pytest.mark.parametrize(
    ("matrix", "successor"),
    [
        ("py: [«3.8, →»3.9]", ""),
        ("py:«\n- '3.8'  # old→»\n- '3.80'", ""),
        (TWO_SYSTEMS + "py: [«3.8, →»3.9]«\nexclude: [{py: 3.8, os: mac}]\ninclude: [{py: 3.8, a: b}]→»", ""),
        ("py: [3.9]«\ninclude:\n- {py: 3.8, deps: oldest}→»", ""),
        ("py: [«3.8, →»3.9]\nos: [a]\ninclude:\n- {py: «3.8→'3.10'», os: b}", "3.10"),
        ("include:«\n- {py: 3.8, os: b}→»\n- {py: 3.9, os: b}", "3.9"),
        ("include:\n- {py: «3.8→3.9», tox: py«38→39»-oldest}", "3.9"),
        ("include:«\n- {py: 3.8, tox: py38}→»\n- {py: 3.9, tox: py39}", "3.9"),
        ("py: [«3.8→3.9»]", "3.9"),
        (TWO_SYSTEMS + "include: [{os: mac, py: «3.8→3.9»}]", "3.9"),
        ("py: [«3.8, →»3.9]\nos: ${{ fromJSON(vars.SYSTEMS) }}", ""),
    ],
)
def test_remove(check, matrix, successor):
    remove(check, job(matrix=matrix), successor=successor)


def test_remove_a_number_that_github_respells(check):
    remove(check, job(matrix="py: [«3.10, →»3.11]"), value="3.10")


def test_remove_a_word(check):
    remove(check, job("run: make debug", matrix="kind: [«debug, →»release]"), key="kind", value="debug")


def test_remove_from_one_job(check):
    remove(check, job(matrix="py: [«3.8, →»3.9]") + job(id="other", matrix="py: [3.8, 3.9]"), job="test")


def test_remove_reports_other_spellings(check):
    remove(check, job("run: build cp38-* py3.8 py380 3.8.1", matrix="py: [«3.8, →»3.9]"), LEFT)


def test_remove_can_keep_an_idle_step(check):
    remove(check, job("if: matrix.py < 3.9\nrun: a", matrix="py: [«3.8, →»3.9]"), idle_steps="keep")


DOWNLOAD = job("uses: actions/download-artifact@v4\nwith:\n  name: dist-3.8", id="ship")


@pytest.mark.parametrize(
    ("jobs", "arguments", "reason"),
    [
        (job(matrix="py: [3.8]"), {}, "no such value"),
        (job(matrix="include: [{py: 3.8}]"), {}, "no such value"),
        (job(matrix=TWO_SYSTEMS + "include: [{os: mac, py: 3.8}]"), {}, "no such value"),
        (job(matrix="py: [3.9]\ninclude: [{py: 3.8, deps: oldest}]"), {"successor": "3.9"}, "other legs"),
        (
            job(
                matrix=TWO_SYSTEMS
                + "py: [3.8, 3.9]\nexclude: [{os: mac, py: 3.9}]\ninclude: [{os: mac, a: b}]"
            ),
            {},
            "other legs",
        ),
        (job("if: matrix.py < 3.9\nrun: a", matrix="py: [3.8, 3.9]"), {}, "no longer run on any leg"),
        (
            job(UPLOAD % "dist-${{ matrix.py }}", matrix="py: [3.8, 3.9]") + DOWNLOAD,
            {},
            "no longer be uploaded",
        ),
    ],
)
def test_remove_declines(check, jobs, arguments, reason):
    remove(check, jobs, reason, **arguments)


@pytest.mark.parametrize("arguments", [{"key": "include"}, {"value": " "}, {"successor": "3.8"}])
def test_bad_arguments(tmp_path, arguments):
    with pytest.raises(codemods.CodemodsError):
        codemods.run("github.remove-matrix-value", {"key": "py", "value": "3.8"} | arguments, root=tmp_path)


@pytest.mark.parametrize(
    ("rest", "note"),
    [
        ("«\ninclude: [{py: 3.8, coverage: true}]→»", "no leg is left with coverage"),
        ("\nos: [linux, mac]\nexclude: [{os: mac, py: 3.9}]", "no leg with os mac"),
    ],
)
def test_remove_tells_what_went_with_the_value(check, rest, note):
    assert note in remove(check, job(matrix="py: [«3.8, →»3.9]" + rest)).notes[0].message


@pytest.mark.parametrize(
    "matrix",
    [
        "py: [3.8, 3.9«→, '3.10'»]\nx: [all]\nexclude:\n- {py: 3.9, x: all}«→\n- {py: '3.10', x: all}»"
        "\ninclude:\n- {py: 3.9, x: none}«→\n- {py: '3.10', x: none}»",
        "include:\n- {name: A, py: 3.9, tox: py39}«→\n- {name: A, py: '3.10', tox: py310}»"
        "\n- {name: B, py: 3.8, tox: py38}\n- {name: Docs, py: 3.9, tox: docs}",
    ],
)
def test_add_copies_the_entries_that_test_the_sibling(check, matrix):
    add(check, job(matrix=matrix))


@pytest.mark.parametrize(
    ("matrix", "reason"),
    [
        ("include: [{py: 3.9, a: b}, {py: 3.9, a: c}, {py: 3.8, a: d}]", "no other value has a leg like"),
        ("py: [3.8, 3.9]\nexclude: [{py: 3.9}]", "leave the new value no leg"),
    ],
)
def test_add_does_not_guess(check, matrix, reason):
    add(check, job(matrix=matrix), reason)


@pytest.mark.parametrize(
    "entries",
    [
        "# Too old«\n- {os: mac, py: 3.8}→»\n- {os: mac, py: 3.9}",
        "«# 3.8 hangs\n- {os: mac, py: 3.8}\n→»- {os: mac, py: 3.9}",
    ],
)
def test_remove_keeps_a_comment_that_is_on_the_next_entry_too(check, entries):
    remove(check, job(matrix=TWO_SYSTEMS + "py: [«3.8, →»3.9, 3.11]\nexclude:\n" + entries))


def test_remove_reports_pypy(check):
    remove(check, job(matrix="py: [«3.8, →»3.9, pypy-3.8]"), LEFT)
