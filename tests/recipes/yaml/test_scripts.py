import textwrap

import pytest


def step(key, script):
    return f"steps:\n- {key}: |\n{textwrap.indent(script, '    ')}\n"


@pytest.mark.parametrize(
    ("key", "before", "after"),
    [
        ("bash", "old \\\n  -a\nz", "z"),
        ("pwsh", "old `\n  -a\nz", "z"),
        ("script", "old ^\n  -a\nz", "z"),
        ("pwsh", "old C:\\a\\\nz", "z"),
        ("shell: cmd\n  run", "old don't\necho don't", "echo don't"),
        ("bash", "old `date`\nz", "z"),
        ("bash", "old # a \\\nz", "z"),
        ("bash", "old |\n  tee log\nz", "z"),
        ("bash", "old a &&\n  old b\nz", "z"),
        ("bash", "old <<EOF\nif (\nEOF\nz", "z"),
        ("bash", "old 'a\nb'\nz", "z"),
        ("bash", "if a; then old; fi\nz", "z"),
        ("bash", "if a; then\n  old $(b) ${c} done\n  z\nfi", "if a; then\n  z\nfi"),
    ],
)
def test_remove_lines_takes_whole_statements(one_file, key, before, after):
    arguments = {"path": f"$.steps[0].{key.split()[-1]}", "matching": "old"}
    one_file.edits("yaml.remove-lines", arguments, step(key, before), step(key, after))


@pytest.mark.parametrize(
    ("key", "script", "reason"),
    [
        ("run", "if a:\n    old()\nz()", "nothing in it"),
        ("run", "z()\nif a:\n    old()", "nothing in it"),
        ("bash", "if old; then\n  z\nfi", "opens or closes a block"),
        ("bash", "for a in old\ndo\n  z\ndone", "opens or closes a block"),
        ("bash", "while a; do\n  z\ndone < old", "opens or closes a block"),
        ("bash", "if a; then\n  z\nelif old; then\n  y\nfi", "opens or closes a block"),
        ("bash", "case a in\nb)\n  old ;;\nc) z ;;\nesac", "opens or closes a block"),
        ("pwsh", "if (old) {\n  z\n}", "opens or closes a block"),
        ("bash", "if a; then\n  # why\n  old\nfi", "nothing in it"),
        ("bash", "make && \\\n  old", "chain of commands"),
        ("bash", "old \\\n  && make", "chain of commands"),
        ("bash", "cat <<EOF\nold\nEOF", "heredoc"),
        ("bash", "echo 'a\nold'", "string"),
        ("script", "old C:\\a\\\nz", "depends on the shell"),
        ("script", "old don't\necho don't", "depends on the shell"),
    ],
)
def test_remove_lines_declines_a_part_of_something(one_file, key, script, reason):
    one_file.declines(
        "yaml.remove-lines", {"path": f"$..{key}", "matching": "old"}, step(key, script), reason
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("script: old\n", "not in a list of steps"),
        ("include:\n- os: linux\n  script: old\n", "not in a list of steps"),
        ("steps:\n- bash: make\n  env:\n    script: old\n", "not in a list of steps"),
        ("steps:\n- script: old\n  name: v\n- bash: echo $(v.out)\n", "refers to its step"),
        ("steps:\n- script: old\n", "no step would be left"),
        ("steps:\n- script: old a\n- script: old b\n", "no step would be left"),
        ("script: [old a, old b]\n", "no command would be left"),
        ("script: {a: old}\n", "a mapping, not a script"),
        ("a: &a [old]\nscript: [*a, z]\n", "an alias, not a script"),
    ],
)
def test_remove_lines_deletes_nothing_but_a_step(one_file, text, reason):
    one_file.declines("yaml.remove-lines", {"path": "$..script", "matching": "old"}, text, reason)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("script:\n- old\n- |\n  old\n  z\n", "script:\n- |\n  z\n"),
        ("steps:\n- task: CmdLine@2\n  inputs:\n    script: old\n- z\n", "steps:\n- z\n"),
        ("steps:\n- ${{ if a }}:\n  - script: old\n  - z\n", "steps:\n- ${{ if a }}:\n  - z\n"),
    ],
)
def test_remove_lines_takes_an_emptied_step(one_file, before, after):
    one_file.edits("yaml.remove-lines", {"path": "$..script", "matching": "old"}, before, after)


@pytest.mark.parametrize(
    ("text", "place", "reason"),
    [
        (step("run", "a `\n  b"), {"after": "a"}, "in the middle"),
        (step("run", "a ^\n  b"), {"before": "b"}, "in the middle"),
        (step("run", "a &&\n  b"), {"after": "a"}, "in the middle"),
        (step("run", "a <<EOF\nb\nEOF"), {"after": "b"}, "in the middle"),
        (step("run", 'a "\nb"'), {"after": "a"}, "in the middle"),
        (step("run", "a \\"), {}, "in the middle"),
        (step("run", "if a\nthen z; fi"), {"after": "if a"}, "in the middle"),
        (step("run", "#!/bin/sh\nz"), {"before": "^"}, "must stay first"),
        (step("run", "a"), {"after": "b"}, "no line matches"),
        ("run: [a]\n", {}, "not a script"),
        ("a: &a b\nrun: *a\n", {}, "it is an alias"),
    ],
)
def test_add_lines_declines(one_file, text, place, reason):
    one_file.declines("yaml.add-lines", {"path": "$..run", "lines": "new", **place}, text, reason)


def test_a_backslash_continues_nothing_in_powershell(one_file):
    arguments = {"path": "$..pwsh", "lines": "new", "after": "cd"}
    one_file.edits("yaml.add-lines", arguments, step("pwsh", "cd a\\\nz"), step("pwsh", "cd a\\\nnew\nz"))


@pytest.mark.parametrize("value", ["[--set, b]", "[--other, a]"])
def test_merge_keeps_an_option_with_its_value(one_file, value):
    one_file.declines(
        "yaml.merge", {"path": "$.args", "value": value}, "args: [--set, a]\n", "belong together"
    )


def test_merge_adds_whole_options(one_file):
    arguments = {"path": "$.args", "value": "[-q, -v, --set, b]"}
    one_file.edits("yaml.merge", arguments, "args: [-q]\n", "args: [-q, -v, --set, b]\n")


@pytest.mark.parametrize(
    "value", [">-\n  -a\n  -old\n  -z", "-a\n  -old", "'-old\n  -z'", ">\n  -old\n  -z\n\n  -old"]
)
def test_remove_lines_declines_a_folded_line(one_file, value):
    arguments = {"path": "$.flags", "matching": "^-old$"}
    one_file.declines("yaml.remove-lines", arguments, f"flags: {value}\n", "folded into one")


def test_move_keeps_the_text_of_a_block_that_ends_the_file(one_file):
    arguments = {"path": "$.b", "before": "^.a"}
    one_file.declines("yaml.move", arguments, "a: 1\nb: |\n  x", "would gain a newline")
    one_file.edits("yaml.move", arguments, "a: 1\nb: |-\n  x", "b: |-\n  x\na: 1")


def test_end_with_newline_leaves_the_breaks_that_a_value_keeps(one_file):
    one_file.declines("text.end-with-newline", {}, "a: |+\n  x\n\n", "part of the last value")
    one_file.edits("text.end-with-newline", {}, "a: |+\n  x\nb: 1\n\n", "a: |+\n  x\nb: 1\n")


@pytest.mark.parametrize("block", ["if a", "each a in b"])
def test_set_puts_no_key_beside_a_block_of_items(one_file, block):
    text = f"steps:\n- ${{{{ {block} }}}}:\n  - script: x\n"
    one_file.declines("yaml.set", {"path": "$.steps[*].name", "value": "n"}, text, "takes no key beside it")


def test_copy_splits_no_number(one_file):
    text = "- [3.9, 13.9, 3.91, py3.9]\n"
    arguments = {"path": "$[0]", "replace": {"3.9": "3.8"}}
    one_file.edits("yaml.copy", arguments, text, text + "- [3.8, 13.9, 3.91, py3.8]\n")


def test_remove_lines_notes_a_line_that_only_its_indentation_saves(one_file):
    text = step("run", "a\n  b")
    result, got = one_file.run("yaml.remove-lines", {"path": "$..run", "matching": "^b"}, text, "ci.yml")
    assert got == text
    assert ["spaces around" in each.message for each in result.notes] == [True]


def test_remove_lines_takes_folded_lines_together_only_from_a_command(one_file):
    arguments = {"path": "$.*", "matching": "old", "prune": False}
    one_file.declines("yaml.remove-lines", arguments, "flags: >-\n  -old\n  -z\n", "folded into one")
    one_file.edits("yaml.remove-lines", arguments, "run: >-\n  old\n  -z\n", "run: ''\n")


def test_end_with_newline_uses_the_line_ending_of_the_file(one_file):
    one_file.edits("text.end-with-newline", {}, "a: 1\nb: 2", "a: 1\nb: 2\n")
