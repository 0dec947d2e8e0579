import pytest


@pytest.mark.parametrize(
    ("before", "comment", "after"),
    [
        ("uses: a@1   # v1\n", "v2", "uses: a@2   # v2\n"),
        ("uses: a@2 # v1\n", "v2", "uses: a@2 # v2\n"),
        ("uses: 'a@1 # text'\n", "v2", "uses: 'a@2' # v2\n"),
        ("uses: a@1\n", "v2", "uses: a@2  # v2\n"),
        ("uses: a@1\nb: 1 # one\n", "v2", "uses: a@2 # v2\nb: 1 # one\n"),
        ("uses: a@1 # v1\n", "", "uses: a@2\n"),
        ("b: 1\n", "v2", "b: 1\nuses: a@2  # v2\n"),
        ("uses: # v1\n  x: 1\n", "v2", "uses: a@2 # v2\n"),
        ("uses: # v1\n", "v2", "uses: a@2 # v2\n"),
        ("uses: &u a@1 # v1\n", "v2", "uses: &u a@2 # v2\n"),
        ("{\n  uses: a@1, # v1\n}\n", "v2", "{\n  uses: a@2, # v2\n}\n"),
        ("uses: a@1\nv: 3\n", "v<% ^.v %>", "uses: a@2  # v3\nv: 3\n"),
        ("uses: a@1\n", "two\nlines: x", "uses: a@2  # two lines: x\n"),
    ],
)
def test_set_a_value_with_its_comment(one_file, before, comment, after):
    one_file.edits("yaml.set", {"path": "$.uses", "value": "a@2", "comment": comment}, before, after)


@pytest.mark.parametrize(
    ("value", "after"),
    [("2 # new", "a: 2 # new\n"), ("2", "a: 2 # old\n"), ("| # new\n  x\n", "a: | # new\n  x\n")],
)
def test_a_value_with_a_comment_of_its_own_replaces_the_old_one(one_file, value, after):
    one_file.edits("yaml.set", {"path": "$.a", "value": value}, "a: 1 # old\n", after)


def test_replace_text_in_comments(one_file):
    arguments = {"path": "$.a", "old": "v1", "new": "v2", "comments": True}
    one_file.edits("yaml.replace-text", arguments, "a: v1 # v1\nb: 1 # v1\n", "a: v2 # v2\nb: 1 # v1\n")


def test_replace_a_comment_alone(one_file):
    arguments = {"path": "$.a", "text": "new", "beside": True, "replace": True}
    one_file.edits("yaml.add-comment", arguments, "a: | # old\n  x # y\n", "a: | # new\n  x # y\n")
