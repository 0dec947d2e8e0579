"""Undo reverts a change whole or not at all."""

import json
import os

import pytest

from codemods import Edit, Recipe, run
from codemods.storage.replacing import Disk

STEPS = "trigger: none\nsteps:\n" + "".join(
    f"- script: tool{n} build\n  displayName: S{n}\n" for n in range(6)
)


def move(tree):
    tree.write({"a.txt": "only copy\n"}).codemods(
        "run", "text.move-file", "--write", file="a.txt", to="b.txt"
    )
    return tree


def as_released(tree):
    """The first release did not record which files belong together."""
    file = tree.root / ".git/codemods/undo.jsonl"
    header, *rest = file.read_text().splitlines()
    file.write_text(
        "\n".join([json.dumps({k: v for k, v in json.loads(header).items() if k != "ties"}), *rest])
    )


@pytest.mark.parametrize("is_released", [False, True])
def test_the_only_copy_of_a_moved_file_stays_until_its_place_is_free(tree, is_released):
    move(tree.write({"x": ""}).commit()).write({"a.txt": "other\n"})
    if is_released:
        as_released(tree)
    done = tree.codemods("undo")
    assert done.exit_code == 1 and "b.txt: it belongs with a.txt" in done.stderr
    assert (tree.read("a.txt"), tree.read("b.txt")) == ("other\n", "only copy\n")
    (tree.root / "a.txt").unlink()
    assert tree.codemods("undo").exit_code == 0 and tree.files() == {"x": "", "a.txt": "only copy\n"}


def test_a_moved_file_stays_if_the_old_one_cannot_be_written(tree, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    move(tree)
    monkeypatch.setattr(Disk, "prepare", fail)
    assert tree.codemods("undo").exit_code == 1 and tree.files() == {"b.txt": "only copy\n"}


def extracted(tree):
    tree.write({f"ci/p{n}.yml": STEPS for n in range(3)}).commit()
    tree.codemods("run", "azure.extract-template", "--write", folder="t")
    (template,) = (path for path in tree.files() if path.startswith("t/"))
    return template


def test_a_template_stays_with_a_caller_that_was_edited(tree):
    extracted(tree)
    before = tree.write({"ci/p1.yml": tree.read("ci/p1.yml") + "# note\n"}).files()
    assert tree.codemods("undo").exit_code == 1 and tree.files() == before


def test_a_template_stays_with_a_caller_that_was_written_later(tree):
    template = extracted(tree)
    before = tree.write({"ci/new.yml": f"steps:\n- template: ../{template}\n"}).files()
    os.utime(tree.root / template, (1e9, 1e9))  # The clock may not have ticked since it was written.
    os.utime(tree.root / "ci/new.yml", (1, 1))  # `cp -p` keeps an old time.
    assert "ci/new.yml names it" in tree.codemods("undo").stderr and tree.files() == before


def test_a_template_stays_with_a_caller_outside_a_sparse_checkout(tree):
    template = extracted(tree)
    tree.write({"other/p.yml": f"steps:\n- template: /{template}\n"}).commit()
    tree.git("sparse-checkout", "set", "ci", "t")
    assert "other/p.yml names it" in tree.codemods("undo").stderr and template in tree.files()


def test_a_copy_stays_once_its_source_is_gone(tree):
    tree.write({"a.txt": "only copy\n"}).codemods(
        "run", "text.copy-file", "--write", source="a.txt", to="b.txt"
    )
    (tree.root / "a.txt").unlink()
    assert "only copy of a.txt" in tree.codemods("undo").stderr and tree.files() == {"b.txt": "only copy\n"}
    assert tree.write({"a.txt": "x"}).codemods("undo").exit_code == 0 and tree.files() == {"a.txt": "x"}


def test_a_file_stays_with_one_that_names_it(tree):
    files = {"p.yml": "pool: a\ntemplate: ${{ variables.top }}/t/x.yml\n", "ci/t/x.yml": "pool: a\n"}
    tree.write(files).codemods("run", "yaml.set", "--write", path="$.pool", value="b")
    tree.write({"p.yml": tree.read("p.yml") + "# note\n"}).codemods("undo")
    assert tree.read("ci/t/x.yml") == "pool: b\n"


def test_files_that_changed_each_on_its_own_go_back_each_on_its_own(tree):
    tree.write({f"{name}/ci.yml": "pool: a\npaths: [ci.yml]\n" for name in "ab"})
    tree.codemods("run", "yaml.set", "--write", path="$.pool", value="b")
    tree.write({"a/ci.yml": "mine: 1\n"}).codemods("undo")
    assert tree.files() == {"a/ci.yml": "mine: 1\n", "b/ci.yml": "pool: a\npaths: [ci.yml]\n"}


def test_the_files_of_one_change_stay_together_below_the_top(tree):
    class Both(Recipe):
        files = ("one",)

        def visit(self, file):
            with file.change("Both") as change:
                for each in file, file.open("two"):
                    each.edit(change, Edit(0, 3, "new"))

    run(Both(), root=tree.write({"sub/one": "old", "sub/two": "old"}).commit().root / "sub", write=True)
    tree.write({"sub/one": "mine"}).codemods("undo")
    assert tree.files() == {"sub/one": "mine", "sub/two": "new"}
