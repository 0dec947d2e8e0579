"""`learn` and `new` write as every other command does, and spare a recipe that was edited by hand."""

import pytest

from codemods.storage.replacing import Disk

RECIPE = ".codemods/recipes/t/x.yml"
DESTINATIONS = [("--name", "t.x"), ("--output", "x.yml")]


@pytest.fixture
def edited(tree):
    return (
        tree.write({f"{name}.yml": "pool: small\n" for name in "ab"}).commit().write({"a.yml": "pool: big\n"})
    )


@pytest.mark.parametrize("command", [("new", "t.x"), *(("learn", *each) for each in DESTINATIONS)])
def test_what_is_saved_can_be_undone(edited, command):
    before = edited.files()
    assert edited.codemods(*command).exit_code == 0 and edited.files() != before
    assert edited.codemods("undo").exit_code == 0 and edited.files() == before


@pytest.mark.parametrize(("destination", "file"), list(zip(DESTINATIONS, [RECIPE, "x.yml"], strict=True)))
def test_a_recipe_that_was_edited_by_hand_is_replaced_only_with_force(edited, destination, file):
    edited.codemods("learn", *destination)
    edited.write({file: "# mine\n" + edited.read(file)})
    done = edited.codemods("learn", *destination)
    assert done.exit_code == 2 and "--force" in done.stderr and "# mine" in edited.read(file)
    assert edited.codemods("learn", *destination, "--force").exit_code == 0
    assert "# mine" not in edited.read(file)


def test_other_line_endings_are_no_edit(edited):
    edited.codemods("learn", "--name", "t.x")
    edited.write({RECIPE: edited.read(RECIPE).replace("\n", "\r\n")})
    assert edited.codemods("learn", "--name", "t.x").exit_code == 0


def test_a_full_disk_leaves_the_recipe_and_its_snapshot(edited, monkeypatch):
    edited.codemods("learn", "--name", "t.x")
    before, prepare = edited.write({"a.yml": "pool: huge\n"}).files(), Disk.prepare

    def fail_at_the_diff(disk, path, *rest):
        if path.endswith(".diff"):
            raise OSError(28, "No space left on device")
        return prepare(disk, path, *rest)

    monkeypatch.setattr(Disk, "prepare", fail_at_the_diff)
    assert edited.codemods("learn", "--name", "t.x").exit_code == 2 and edited.files() == before


def test_a_recipe_can_be_saved_outside_the_root(edited, tmp_path):
    assert edited.codemods("learn", "--output", tmp_path / "x.yml").exit_code == 0
    assert "big" in (tmp_path / "x.yml").read_text()
