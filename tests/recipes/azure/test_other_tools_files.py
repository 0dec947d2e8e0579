"""No Azure recipe fails on, edits or reports a file that is another tool's."""

import shutil
import tomllib
from pathlib import Path

import pytest

import codemods
from codemods import azure

SNAPSHOTS = Path(__file__).parents[3] / "snapshots"
EXAMPLES = sorted([*SNAPSHOTS.glob("azure.*/example"), *SNAPSHOTS.glob("rocm.*/example")])
EXAMPLES.remove(SNAPSHOTS / "rocm.release/example")  # lists an old version's mentions in every kind of file


def disguises(text):
    """What the recipe would edit, as a part of other tools' files."""
    return {
        "manifest": "apiVersion: v1\n" + text,
        "chart": "{{- if .Values.on }}\n" + text + "{{- end }}\n",
        "cloudbuild-": "timeout: 60s\n" + text.replace("template:", "name:"),
    }


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.parent.name)
def test_built_in_recipes(tree, example):
    case = example / "case.toml"
    arguments = tomllib.loads(case.read_text()).get("arguments", {}) if case.exists() else {}
    shutil.copytree(example / "input", tree.root, dirs_exist_ok=True)
    others = {
        Path(path).with_name(f"{kind}{number}.yml").as_posix(): disguised
        for number, (path, text) in enumerate(tree.files().items())
        for kind, disguised in disguises(text).items()
        if path.endswith(".yml")
    }
    tree.write(others)
    result = codemods.run(example.parent.name, arguments, root=tree.root)
    assert result.changed
    reported = {each.path for each in (*result.declined, *result.failed, *result.notes)}
    assert not others.keys() & {*result.changed, *reported}


def test_a_users_own_recipe_passes_over_them_unless_it_says_otherwise(tree):
    class Names(azure.AzureRecipe):
        def visit(self, file):
            file.note(1, "seen")

    class AllNames(Names):
        def applies_to(self, file):
            return True

    tree.write({"cloudbuild.yml": "steps:\n- name: gcc\n", "job.yml": "steps:\n- script: gcc\n"})
    assert [note.path for note in codemods.run(Names(), root=tree.root).notes] == ["job.yml"]
    assert len(codemods.run(AllNames(), root=tree.root).notes) == 2


def test_only_a_pipeline_fails_a_run_by_being_unreadable(tree):
    (tree.root / "words.yml").write_bytes(b"a: caf\xe9\n")
    (tree.root / "build.yml").write_bytes(b"steps:\n- script: caf\xe9\n")
    (tree.root / "wide.yml").write_bytes("steps:\n- script: a\n".encode("utf-16"))
    result = codemods.run("azure.drop-variable", {"name": "a"}, root=tree.root)
    assert [each.path for each in result.failed] == ["build.yml", "wide.yml"]
