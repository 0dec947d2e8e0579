"""What a recipe retires is searched for in its result."""

import re

import pytest

from codemods import CodemodsError, Edit, Recipe, Retired, Use, run


def renaming(*retired):
    class Rename(Recipe):
        """Knows only the form `use old`, and that `not old` is something else."""

        def retires(self):
            return retired or [Retired("old")]

        def visit(self, file):
            for found in re.finditer("use (old)", file.text):
                with file.change("Rename", file.text.count("\n", 0, found.start()) + 1) as change:
                    file.edit(change, Edit(*found.span(1), "lib.old" if "keep" in file.text else "new\nline"))
            for found in re.finditer("not old", file.text):
                file.dismiss(*found.span())
            for found in re.finditer("odd old", file.text):
                file.decline(file.text.count("\n", 0, found.start()) + 1, "it is odd")

    return Rename()


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("a.sh", "use old\n", []),
        ("a.sh", "use old\nrun old\n", [2]),
        ("a.sh", "use old\r\nrun old\r\n", [2]),
        ("a.sh", "use old; run old\n", [1]),
        ("a.sh", "use old\nnot old\n", []),
        ("a.sh", "use old; not old\n", []),
        ("a.sh", "not old; run old\n", [1]),
        ("a.sh", "odd old\n", [1]),
        ("a.sh", "bold old-school old_x old.2 x-old\n", []),
        ("a.sh", "# old\nrun  # old\nrun 'a' \"b\" # old\n", []),
        ("a.sh", "echo 'a # old'\necho \"a # old\"\necho a#old\necho ${#old}\n", [1, 2, 3, 4]),
        ("a.sh", "#!/bin/old\necho\n##vso[task.x]old\n", [1, 3]),
        ("tool", "#!/bin/sh\n# old\n", []),
        ("a.md", "# old\n", [1]),
        ("Jenkinsfile", "// old\n/* a\n old */\nx = 1 // old\nurl = 'a //old'\n", [5]),
        ("a.xml", "<!-- a\nold -->\n<a><![CDATA[<!-- old -->]]></a>\n", [3]),
        ("a.cmd", "REM old\n:: old\nremove old\n", [3]),
    ],
)
def test_each_mention_goes_or_is_dismissed_or_declined(tree, name, text, lines):
    tree.write({name: text})
    assert [each.line for each in run(renaming()).declined] == lines


def test_lines_are_those_of_the_written_file(tree):
    tree.write({"a.sh": "use old\nrun old\n"})
    assert [each.line for each in run(renaming(), write=True).declined] == [3]


@pytest.mark.parametrize(
    ("retired", "text", "lines"),
    [
        (Retired("old"), "use old # keep\n", [1]),
        (Retired("old", unless=r"lib\.old"), "use old # keep\nrun old\nlib.old\n", [2]),
        (Retired("old", in_comments=True), "# old\n", [1]),
        (Retired("old", ignore_case=True), "run OLD\n", [1]),
        (Retired(r"^ol+d", "the old tool", regex=True), "run old\nolld\n", [2]),
    ],
)
def test_options(tree, retired, text, lines):
    tree.write({"a.sh": text})
    assert [each.line for each in run(renaming(retired)).declined] == lines


def test_together_a_file_changes_only_if_all_its_mentions_go(tree):
    tree.write({"a.sh": "use old\nrun old\n", "b.sh": "use old\nnot old\n"})
    result = run(renaming(Retired("old", "the old tool", together=True)))
    assert result.changed == ["b.sh"]
    assert result.declined[0].reason == "the old tool would stay at line 2"


def test_a_mention_that_a_later_step_removes_is_not_reported(tree):
    class Both(Recipe):
        def steps(self):
            return [renaming(), Use("text.replace", {"old": "run old", "new": "run new"})]

    tree.write({"a.sh": "use old\nrun old\nstart old\n"})
    assert [each.line for each in run(Both()).declined] == [3]


def test_a_recipe_of_steps_is_accounted_for_after_the_last(tree):
    class Steps(Recipe):
        def steps(self):
            return [Use("text.replace", {"old": "run old", "new": "run new"})]

        def retires(self):
            return [Retired("old")]

    tree.write({"a.sh": "run old\nstart old\n"})
    assert [each.line for each in run(Steps()).declined] == [2]


def test_check_and_strict_mean_that_it_is_gone_and_one_cause_is_printed_once(tree):
    recipe = "description: x\nretires: old\nsteps:\n- text.replace: {old: use old, new: use new}\n"
    tree.write({"r.yml": recipe, "a.sh": "run old\n" * 59})
    done = tree.codemods("run", "r.yml", "--check", "--strict")
    assert done.exit_code == 1
    assert done.stderr.count("is still mentioned") == 1 and "59 places" in done.stderr


@pytest.mark.parametrize(
    "arguments", [{"text": ""}, {"text": "a+", "regex": True}, {"text": "a", "unless": "("}]
)
def test_a_faulty_description_is_refused(arguments):
    with pytest.raises(CodemodsError):
        Retired(**arguments)


@pytest.mark.parametrize(("gone", "lines"), [("run old", []), ("not old", [1]), ("# old", [1])])
def test_a_dismissal_holds_when_its_line_is_edited_later(tree, gone, lines):
    class Both(Recipe):
        def steps(self):
            return [renaming(), Use("text.replace", {"old": gone, "new": "x"})]

    tree.write({"a.sh": "  not old; run old  # old\n"})
    assert [each.line for each in run(Both()).declined] == lines
