import pytest

from codemods import CodemodsError

JOB = "name: build\nsteps:\n- run: make\n"


@pytest.mark.parametrize(
    ("value", "added"),
    [
        ("a: <% ^.name %>\nb: <% ^.os | optional %>", "- a: build\n"),
        ("a: 1\nwith:\n  os: on <% ^.os | optional %>", "- a: 1\n"),
        ("a: 1\n<% ^.os | optional %>:\n  b: <% ^.none %>", "- a: 1\n"),
        ("a: <% ^.name | optional | upper %>", "- a: BUILD\n"),
        ("a: <% ^.os | optional %>", ""),
        ("<% ^.os | optional %>", ""),
        ("<% ^.os | default('linux') | upper %>", "- LINUX\n"),
        ("<% ^.name | default('linux') %>", "- build\n"),
        ("<% $file %>", "- jobs/ci.yml\n"),
        ("test-<% $file | stem %>", "- test-ci\n"),
    ],
)
def test_in_a_value(one_file, value, added):
    one_file.edits("yaml.append", {"path": "$.steps", "value": value}, JOB, JOB + added, "jobs/ci.yml")


@pytest.mark.parametrize(
    ("arguments", "before", "after"),
    [
        ({"old": "all", "new": "<% ^.n %>"}, "n: a\nrun: make all\n", "n: a\nrun: make a\n"),
        ({"old": "<% ^.n %>", "new": "$N"}, "n: x\nrun: cd x\n", "n: x\nrun: cd $N\n"),
        ({"old": "<% ^.n %>", "new": "N", "regex": True}, "n: a+\nrun: a+ a\n", "n: a+\nrun: N a\n"),
        (
            {"old": "(v)x", "new": r"\1<% ^.n %>", "regex": True},
            "n: 1\\2\nrun: vx\n",
            "n: 1\\2\nrun: v1\\2\n",
        ),
        ({"old": "all", "new": "<% ^.n %>"}, "run: make\n", "run: make\n"),
        ({"old": "all", "new": "<% ^.n | optional %>"}, "run: all\n", "run: all\n"),
        ({"old": "<% @a.b %>", "new": "<%% @.b %>"}, "run: x <% @a.b %>\n", "run: x <% @.b %>\n"),
    ],
)
def test_in_replace_text(one_file, arguments, before, after):
    one_file.edits("yaml.replace-text", {"path": "$.run", **arguments}, before, after)


def test_in_add_lines(one_file):
    arguments = {"path": "$.run", "lines": "test <% $file | stem %>\nuse <% ^.os | optional %>"}
    one_file.edits("yaml.add-lines", arguments, "run: |\n  make\n", "run: |\n  make\n  test ci\n")


def test_an_unknown_filter_is_refused_before_any_file_is_read(one_file):
    with pytest.raises(CodemodsError, match="unknown filter uper"):
        one_file.run("yaml.add-lines", {"path": "$.none", "lines": "<% @ | uper %>"}, JOB)


@pytest.mark.parametrize(
    ("condition", "changed"),
    [
        ({"follows": "^.a"}, "b"),
        ({"precedes": "^[?@ == 3]"}, "b"),
        ({"key-matches": "^[ac]$"}, "ac"),
        ({"having": "^.c"}, "abc"),
        ({"having": "^.d"}, ""),
        ({"lacking": "^.c"}, ""),
        ({"lacking": "$.d"}, "abc"),
    ],
)
def test_conditions_on_a_match(one_file, condition, changed):
    before = "m:\n  a: 1\n  b: 2\n  c: 3\n"
    _, got = one_file.run("yaml.set", {"path": "$.m.*", "value": "x", **condition}, before)
    assert "".join(line[2] for line in got.splitlines() if line.endswith("x")) == changed


def test_conditions_hold_for_a_key_that_is_created(one_file):
    arguments = {"path": "$[*].b", "value": "2", "having": "^.a"}
    one_file.edits("yaml.set", arguments, "- a: 1\n- c: 1\n", "- a: 1\n  b: 2\n- c: 1\n")
