import pytest


@pytest.mark.parametrize(
    "entry",
    [
        "  - run: |\n      mark\n\n      # a comment of the script\n      b\n",
        "  - run: mark\n\n    if: b\n",
        "  - run: mark\n# at the margin\n    if: b\n",
        "  - run: mark\n  # at the dash\n    if: b\n",
        "  - run: mark\n    # if: off\n",
        "  - run: mark\n  #   if: off\n",
        "  - run: [\n      mark,\n    ]\n",
        "  - run: mark  # why\n    with:\n    - a\n",
    ],
)
@pytest.mark.parametrize("below", ["  - z\n", "\n# About the name.\nname: z\n", ""])
def test_uncomment_undoes_comment_out(one_file, entry, below):
    text = f"steps:\n  - a\n{entry}{below}"
    _, commented = one_file.run("yaml.comment-out", {"path": "$.steps[1]"}, text)
    assert commented != text
    one_file.edits("yaml.uncomment", {"path": "$.steps", "containing": "mark"}, commented, text)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("$.s", "s:\n- a\n#- k: x\n#  n: 1\n- b\n", "s:\n- a\n- k: x\n  n: 1\n- b\n"),
        ("$.s", "s:\n  - a\n#  - k: x\n#    n: 1\n", "s:\n  - a\n  - k: x\n    n: 1\n"),
        ("$.s", "s:\n  - a\n# - x\n  - b\n", "s:\n  - a\n  - x\n  - b\n"),
        ("$.s", "s:\n- a\n# Off for now:\n# - x\n", "s:\n- a\n# Off for now:\n- x\n"),
        ("$", "a: 1\n# s:\n# - w\n\n# - x\n", "a: 1\ns:\n- w\n\n- x\n"),
        ("$.s[0].k", "s:\n- k:\n  - a\n  # - x\n- b\n", "s:\n- k:\n  - a\n  - x\n- b\n"),
    ],
)
def test_the_ways_that_people_comment(one_file, path, before, after):
    one_file.edits("yaml.uncomment", {"path": path, "containing": "x"}, before, after)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("$.s", "s:\n- k:\n  - a\n  # - x\n- b\n"),
        ("$.s.*", "s:\n  a:\n    k: 1\n  # b:\n  #   x: 5\n  c:\n    k: 1\n"),
    ],
)
def test_an_entry_of_another_level_stays(one_file, path, text):
    one_file.edits("yaml.uncomment", {"path": path, "containing": "x"}, text, text)


@pytest.mark.parametrize("text", ["a: 1\ns: |\n  mark", "a: 1\ns:\n- mark\n# - off:\n#     for: now\n"])
def test_the_data_comes_back_as_it_was(one_file, text):
    _, commented = one_file.run("yaml.comment-out", {"path": "$.s"}, text)
    assert commented != text
    one_file.edits("yaml.uncomment", {"path": "$", "containing": "mark"}, commented, text)


@pytest.mark.parametrize(
    ("containing", "before", "after"),
    [
        ("B", "A: 1\n#B: 2\n# Note: B is slow\n", "A: 1\nB: 2\n# Note: B is slow\n"),
        ("B", "A: 1\n#B: 2\n# then the rest\n", "A: 1\nB: 2\n# then the rest\n"),
        ("B", "A: 1\n#B: |\n# text\n", "A: 1\nB: |\n text\n"),
        ("CFLAGS", "A: 1\n# CFLAGS: -O2 -g\n", "A: 1\nCFLAGS: -O2 -g\n"),
    ],
)
def test_prose_stays_a_comment(one_file, containing, before, after):
    one_file.edits("yaml.uncomment", {"path": "$", "containing": containing}, before, after)


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("$", "a: 1\n# Note: x is slow\n", "may be a sentence"),
        ("$", "a: 1\n# off until x works:\n", "may be a sentence"),
        ("$.s", "s:\n#  - x\n", "is empty"),
    ],
)
def test_what_is_not_brought_back_is_reported(one_file, path, text, reason):
    one_file.declines("yaml.uncomment", {"path": path, "containing": "x"}, text, reason)
