import subprocess

import pytest

PLAN = "branches: :default\nrecipes:\n- yaml.set: {path: $.pool, value: large}\nrepositories: [../clones/*]\n"


def git(folder, *arguments):
    return subprocess.run(
        ["git", "-C", folder, *arguments], capture_output=True, check=True, text=True
    ).stdout


@pytest.fixture
def clones(tree, tmp_path):
    tree.write({"ci.yml": "pool: small\n"}).commit().git("branch", "-m", "trunk")
    tree.git("clone", "-q", ".", "../clones/a")
    tree.git("clone", "-q", "--bare", ".", "../clones/b.git")
    (tmp_path / "clones/notes").mkdir()
    git(tmp_path / "clones/a", "checkout", "-qb", "feature")
    return tmp_path / "clones"


def test_a_plan_takes_the_default_branch_of_each_repository_that_a_glob_matches(tree, clones):
    assert tree.write({"plan.yml": PLAN}).codemods("branches", "--plan", "plan.yml", "--write").exit_code == 0
    assert [git(clones / name, "show", "trunk:ci.yml") for name in ("a", "b.git")] == ["pool: large\n"] * 2
    assert git(clones / "a", "show", "feature:ci.yml") == "pool: small\n"


def test_a_default_branch_that_is_not_recorded_is_not_guessed(tree, clones):
    git(clones / "a", "remote", "set-head", "origin", "--delete")
    git(clones / "a", "branch", "main")
    done = tree.write({"plan.yml": PLAN}).codemods("branches", "--plan", "plan.yml")
    assert done.exit_code == 2 and "git remote set-head origin --auto" in done.stderr


def test_with_no_remote_the_default_branch_is_main(tree):
    tree.write({"ci.yml": "pool: small\n"}).commit().git("checkout", "-qb", "feature")
    assert (
        "# main"
        in tree.codemods("branches", "yaml.set", "--branch", ":default", path="$.pool", value="b").stdout
    )


def test_a_glob_that_matches_no_repository_is_an_error_with_its_line(tree):
    assert (
        "plan.yml:4: no such folder"
        in tree.write({"plan.yml": PLAN}).codemods("branches", "--plan", "plan.yml").stderr
    )


def test_repositories_of_one_name_each_keep_their_patch(tree, tmp_path):
    tree.write({"ci.yml": "pool: small\n"}).commit()
    for owner in "ab":
        tree.git("clone", "-q", ".", f"../clones/{owner}/tool")
    tree.write({"plan.yml": PLAN.replace("clones/*", "clones/*/tool")})
    done = tree.codemods("branches", "--plan", "plan.yml", "--patches", tmp_path / "out")
    assert "a/tool: main" in done.stderr and "b/tool: main" in done.stderr
    assert all((tmp_path / "out" / owner / "tool/main.patch").is_file() for owner in "ab")
