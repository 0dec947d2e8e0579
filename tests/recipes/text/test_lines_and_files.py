from codemods.languages.line_replacing import digest_of
from tests.recipes.one_file import check_decline, check_edit

REPLACE = "text.replace-lines 'old=if a:\n  b\n' 'new=if a:\n  b\n  c\n'"


def test_lines_are_replaced_at_their_indentation(tree):
    check_edit(tree, "a.txt", REPLACE, "x\n\tif a:\n\t  b\nif a:\n", "x\n\tif a:\n\t  b\n\t  c\nif a:\n")


def test_required_lines_that_are_missing_are_declined(tree):
    check_decline(tree, "a.txt", REPLACE + " required=true", "if a:\n", "does not have the lines at `if a:`")


def test_lines_that_would_break_a_known_format_are_declined(tree):
    check_decline(
        tree, "a.toml", "text.replace-lines 'old=a = 1' 'new=a = ['", "a = 1\n", "not be valid TOML"
    )


def test_a_file_is_created_with_its_mode(tree):
    tree.write({"a.txt": ""}).codemods(
        "run", "text.create-file", "--write", file="bin/x", text="y\n", executable="true"
    )
    assert tree.read("bin/x") == "y\n"
    assert (tree.root / "bin/x").stat().st_mode & 0o100


def test_a_file_with_other_text_is_not_overwritten(tree):
    check_decline(tree, "a.txt", "text.create-file file=a.txt text=new", "own\n", "there already")


def test_a_file_with_another_digest_is_not_deleted(tree):
    command = f"text.delete-file file=a.txt digest={digest_of('old')}"
    check_decline(tree, "a.txt", command, "own\n", "other text than expected")
