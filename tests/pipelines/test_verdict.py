"""`same` only where every changed line of a CI file was compared, or holds no meaning."""

import json

import pytest

from codemods.languages import yaml
from codemods.pipelines.changes import changed_nodes

AZURE = "steps:\n- script: make\n"
CIRCLE = "version: 2.1\njobs:\n  b:\n    steps:\n    - run: make\n"
GITLAB = "build:\n  script: [make]\n"


def report(tree, before, after, *arguments):
    tree.write({"README.md": "make\n"} | before).commit().write({k: v for k, v in after.items() if v})
    for name in (name for name, text in after.items() if text is None):
        (tree.root / name).unlink()
    done = tree.codemods(*(arguments or ["diff"]), "--against", "HEAD", "--format", "json")
    found = json.loads(done.stdout)
    assert done.exit_code == (found["verdict"] != "same")
    return found


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        (".circleci/config.yml", CIRCLE, 5),
        ("shared/jobs.yml", GITLAB, 2),
        (".travis.yml", "language: c\ninstall: make\n", 2),
        ("cloudbuild.yml", "steps:\n- name: gcc\n  args: [make]\n", 3),
        ("task.yml", "apiVersion: tekton.dev/v1\nkind: Task\nspec: {run: make}\n", 3),
        ("Jenkinsfile", "node {\n  sh 'make'\n}\n", 2),
        ("broken.yml", "a: [\nb: make\n", 2),
        ("latin.yml", b"a: \xe9\nb: make\n", 2),
    ],
)
def test_a_changed_line_that_no_comparison_reached_is_named(tree, name, text, line):
    edited = text.replace(b"make", b"ninja") if isinstance(text, bytes) else text.replace("make", "ninja")
    found = report(tree, {name: text}, {name: edited})
    assert found["verdict"] == "unverified"
    assert {(each["path"], each["line"]) for each in found["unverified"]} == {(name, line)}
    assert all(each["reason"] for each in found["unverified"])


@pytest.mark.parametrize("after", [None, CIRCLE.replace("    - run: make\n", "      []\n")])
def test_what_is_deleted_counts_too(tree, after):
    found = report(tree, {".circleci/config.yml": CIRCLE}, {".circleci/config.yml": after})
    assert (5, "before") in [(each["line"], each["side"]) for each in found["unverified"]]


def test_a_new_file_counts(tree):
    assert report(tree, {}, {".circleci/config.yml": CIRCLE})["verdict"] == "unverified"


def test_a_change_that_git_is_told_to_overlook_counts(tree):
    tree.write({"ci.yml": AZURE}).commit().git("update-index", "--assume-unchanged", "ci.yml")
    assert report(tree, {}, {"ci.yml": "steps:\n- script: ninja\n"})["verdict"] == "differs"


def test_comments_and_layout_hold_no_meaning(tree):
    after = "# Build.\r\nbuild:\r\n    script:\r\n    - 'make'  # all\r\n"
    assert report(tree, {".gitlab-ci.yml": GITLAB}, {".gitlab-ci.yml": after})["verdict"] == "same"


def test_other_files_are_listed_and_do_not_count(tree):
    before = {"mkdocs.yml": "site: a\n", "pod.yml": "apiVersion: v1\nkind: Pod\n", "t.yml": "a: {{ .b }}\n"}
    after = {name: text + "c: d\n" for name, text in before.items()} | {
        "README.md": "x\n",
        "new.c": "int a;\n",
    }
    found = report(tree, before, after)
    assert (found["verdict"], found["other_files"]) == ("same", sorted(after))


def test_recipes_and_their_snapshots_are_no_pipelines(tree):
    own = {
        ".codemods/recipes/a.yml": "description: a\nsteps: [b]\n",
        ".codemods/snapshots/a/b/input/ci.yml": AZURE,
    }
    found = report(tree, {}, own)
    assert (found["verdict"], found["other_files"]) == ("same", sorted(own))


def test_one_unreached_file_outweighs_a_pipeline_that_is_the_same(tree):
    before = {"ci.yml": AZURE + "name: a\n", "shared/jobs.yml": GITLAB}
    after = {"ci.yml": "name: a\n" + AZURE, "shared/jobs.yml": GITLAB + "  when: manual\n"}
    assert report(tree, before, after)["verdict"] == "unverified"
    assert tree.codemods("diff", "ci.yml", "--against", "HEAD").exit_code == 0


@pytest.mark.parametrize("name", ["README.md", "Jenkinsfile"])
def test_a_named_file_that_was_not_compared_is_unverified(tree, name):
    before = {".gitlab-ci.yml": "include: jobs.yml\n", "jobs.yml": GITLAB, "Jenkinsfile": "load 'a.groovy'\n"}
    after = {"jobs.yml": GITLAB + "  when: manual\n", "a.groovy": "sh 'x'\n"}
    assert report(tree, before, after, "diff", name)["verdict"] == "unverified"


def test_text_and_markdown_name_the_lines(tree):
    report(tree, {".gitlab-ci.yml": GITLAB}, {".gitlab-ci.yml": GITLAB + ".a: b\n.c: d\n"})
    for output_format in ("text", "markdown"):
        said = tree.codemods("diff", "--against", "HEAD", "--format", output_format).stdout
        assert "it ends up in no job" in said and ".gitlab-ci.yml: line 3-4" in said


@pytest.mark.parametrize(
    ("before", "after", "lines"),
    [
        ("a: [b, c]\n", "a:\n- 'b'\n- c\n", ([], [])),
        ("a: '3.10'\n", "a: 3.10\n", ([1], [1])),
        ("- a: 1\n  b: 2\n", "- a: 1\n- b: 2\n", ([], [2])),
        ("a:\n- x\n- y\nb:\n- z\n", "a:\n- x\nb:\n- y\n- z\n", ([3], [4])),
        ("a: !x [b]\n", "a: !y [b]\n", ([1], [1])),
    ],
)
def test_what_counts_as_changed(before, after, lines):
    found = changed_nodes(yaml.parse(before), yaml.parse(after))
    assert tuple([node.line for node in side] for side in found) == lines


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("cloudbuild.yml", "steps:\n- name: gcc\n", "not a pipeline"),
        ("a.yml", "a: [\n", "not valid YAML"),
    ],
)
def test_expand_says_why_it_cannot(tree, name, text, message):
    done = tree.write({name: text}).codemods("expand", name)
    assert done.exit_code == 2 and message in done.stderr


def test_expand_names_a_parameter_that_the_pipeline_lacks(tree):
    done = tree.write({"ci.yml": AZURE}).codemods("expand", "ci.yml", fast="true")
    assert "ci.yml declares no parameter fast" in done.stderr
