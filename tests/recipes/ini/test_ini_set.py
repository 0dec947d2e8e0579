import pytest

from tests.recipes.one_file import check_decline, check_edit, check_refusal

EDITS = {
    "a comment stays": ("key=k value=2", "[a]\nK : 1  # é\n", "[a]\nK : 2  # é\n"),
    "a colour is no comment": ("key=k value=red", "[a]\nk = #fff\n", "[a]\nk = red\n"),
    "an empty value": ("key=k value=2", "[a]\nk =\n", "[a]\nk = 2\n"),
    "a new key": ("key=n value=2", "[a]\nk=1\n\n# About b\n[b]\n", "[a]\nk=1\nn=2\n\n# About b\n[b]\n"),
    "no final newline": ("key=n value=2", "[a]\nk = 1", "[a]\nk = 1\nn = 2"),
    "a missing section is not made": ("key=n value=2", "[b]\n", "[b]\n"),
    "a new section": ("key=n value=2 parents=true", "[b]\nk = 1\n", "[b]\nk = 1\n\n[a]\nn = 2\n"),
    "lines keep their comments": (
        "key=k 'value=\nkept\nnew\nlast'",
        "[a]\nk =\n\t# Gone\n\tgone\n\t# Kept\n\tkept  # here\n\tlast\n",
        "[a]\nk =\n\t# Kept\n\tkept  # here\n\tnew\n\tlast\n",
    ),
    "one line becomes several": ("key=k 'value=\np\nq'", "[a]\nk = p\n", "[a]\nk =\n    p\n    q\n"),
    "several become one": ("key=k value=p", "[a]\nk =\n  p\n  q\nz = 1\n", "[a]\nk = p\nz = 1\n"),
}


@pytest.mark.parametrize("name", EDITS)
def test_edit(tree, name):
    arguments, before, after = EDITS[name]
    check_edit(tree, "tox.ini", f"ini.set section=a {arguments}", before, after)


def test_a_line_that_would_be_read_as_a_comment_is_declined(tree):
    check_decline(tree, "a.ini", "ini.set section=a key=k 'value=p\n#q'", "[a]\nk = 1\n", "as intended")


def test_bad_input_is_named(tree):
    check_refusal(
        tree, "a.ini", "ini.set section=a key=k value=2", "[a]\nk=1\nk=3\n", "a.ini:3: not valid INI"
    )
    check_refusal(tree, "a.ini", "ini.set section=[a] key=k value=2", "[a]\n", "leave out the brackets")
    check_refusal(tree, "a.ini", "ini.set section=a key=k=1 value=2", "[a]\n", "cannot name an option")
    check_refusal(
        tree, "a.ini", "ini.rename-key section=a key=k to=n=1", "[a]\nk=2\n", "cannot name an option"
    )


def test_a_file_of_another_format_does_not_fail_the_run(tree):
    tree.write({"other.cfg": "no sections here\n", "a.ini": "[a]\n"})
    assert tree.codemods("run", "ini.set", section="a", key="k", value="1").exit_code == 0
