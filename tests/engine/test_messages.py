"""What a run says of a recipe's steps."""

import pytest

from codemods import Recipe, Retired, run

STEPS = "description: x\nsteps:\n- yaml.delete: {path: $.a}\n- yaml.delete: {path: $.b}\n"


@pytest.mark.parametrize(("text", "remarks"), [("a: 1\nc: 1\n", 0), ("c: 1\n", 2)])
def test_a_step_that_matches_nothing_is_news_only_if_no_step_matches(tree, text, remarks):
    done = tree.write({"r.yml": STEPS, "ci.yml": text}).codemods("run", "r.yml")
    assert done.stderr.count("nothing matches") == remarks


@pytest.mark.parametrize("takes_it", [False, True])
def test_advice_names_the_recipe_that_takes_its_parameter(tree, takes_it):
    parameters = "parameters:\n  prune: {description: x, type: boolean, default: true}\n" * takes_it
    recipe = f"description: x\n{parameters}steps:\n- yaml.remove-lines: {{path: $.script, matching: a}}\n"
    said = tree.write({"r.yml": recipe, "ci.yml": "script: |\n  a\n"}).codemods("run", "r.yml").stderr
    assert "prune=false" in said and ("in a run of yaml.remove-lines alone" in said) != takes_it


def test_advice_on_a_mention_names_that_recipe_too(tree):
    recipe = "description: x\nsteps:\n- jenkins.rename-helper: {old: a, new: b}\n"
    said = tree.write({"r.yml": recipe, "Jenkinsfile": "x.a()\n"}).codemods("run", "r.yml").stderr
    assert "in a run of jenkins.rename-helper alone" in " ".join(said.split())


@pytest.mark.parametrize(
    ("name", "text", "where"),
    [
        ("a.yml", "steps:\n- run: |\n    a\n    old\n", " under `run`"),
        ("a.yml", "env:\n  old: 1\n", " in a key"),
        ("a.sh", 'echo "an old one"\n', " inside a string"),
        ("a.sh", "${TOOL:-old} x\n", ""),
    ],
)
def test_a_mention_that_is_left_says_where_it_stands(tree, name, text, where):
    recipe = "description: x\nretires: old\nsteps:\n- text.replace: {old: use old, new: use new}\n"
    assert (
        f"old is still mentioned{where}, as"
        in tree.write({"r.yml": recipe, name: text}).codemods("run", "r.yml").stderr
    )


@pytest.mark.parametrize(("text", "status"), [("{{- if .x }}\nkind: A\n", 0), ("{{- if .x }}\npool: A\n", 2)])
def test_an_unreadable_file_fails_a_run_only_if_it_may_hold_a_match(tree, text, status):
    tree.write({"chart.yaml": text, "ci.yml": "pool: a\nb: 1\n"})
    assert tree.codemods("run", "yaml.delete", path="$.pool").exit_code == status
    assert tree.codemods("run", "yaml.delete", "chart.yaml", path="$.pool").exit_code == 2


@pytest.mark.parametrize(
    ("also_in", "reported"), [(None, []), ("scripts", ["bin/tool"]), ("code", ["bin/tool", "lib.pyx"])]
)
def test_mentions_are_sought_past_the_recipes_own_files_on_request(tree, also_in, reported):
    class Retiring(Recipe):
        files = ("*.yml",)

        def retires(self):
            return [Retired("old", also_in=also_in)]

    tree.write({"bin/tool": "#!/bin/sh\nold  # old\n", "lib.pyx": b"old \xe9\n", "README.md": "old\n"})
    tree.write({"a.png": b"old\0", "waived.sh": "old  # codemods: ignore\n", "vendor/a.sh": "old\n"})
    assert [each.path for each in run(Retiring(), exclude=["vendor/"]).declined] == reported
