import json
import subprocess
import sys

import pytest

from codemods.branches import publishing, update_branches
from codemods.model.errors import CodemodsError

UPDATE = ("branches", "yaml.set", "-p", "path=$.pool", "-p", "value=v{n}", "--branch", "rel-{n}")


@pytest.fixture
def repository(tree):
    tree.write({"ci.yml": "pool: old\n", "run.sh": "true\n"})
    (tree.root / "run.sh").chmod(0o755)
    (tree.root / "link").symlink_to("ci.yml")
    tree.commit().git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
    (tree.root / "module").mkdir()
    tree.git("commit", "-qm", "Add a submodule")
    for name in ("rel-1", "rel-2"):
        tree.git("branch", name)
    return tree


def pools(tree, *branches):
    return [tree.git("show", f"{name}:ci.yml").split()[1] for name in branches or ("rel-1", "rel-2")]


def test_each_branch_gains_one_commit_and_the_work_tree_stays(repository):
    tree = repository.write({"ci.yml": "pool: mine\n"})
    assert "+pool: v2" in tree.codemods(*UPDATE).stdout
    assert [
        tree.codemods(*UPDATE, flag).exit_code for flag in ("--check", "--write", "--check", "--write")
    ] == [1, 0, 0, 0]
    assert pools(tree) == ["v1", "v2"] and tree.read("ci.yml") == "pool: mine\n"
    assert tree.git("diff", "--name-only", "main", "rel-1") == "ci.yml\n"
    message = "Run yaml.set\n\ncodemods run yaml.set -p 'path=$.pool' -p value=v1\n\n"
    assert tree.git("log", "--format=%B", "main..rel-1") == message


def test_undo_moves_back_only_branches_that_have_not_moved(repository):
    repository.codemods(*UPDATE, "--write")
    repository.git("branch", "-f", "rel-2", "rel-1")
    assert "rel-2: it has moved since" in repository.codemods("undo").stderr
    assert pools(repository) == ["old", "v1"]


def test_a_checked_out_branch_follows_if_clean_and_stops_all_if_not(repository, tmp_path):
    repository.git("worktree", "add", "-q", str(tmp_path / "other"), "rel-2")
    (tmp_path / "other/run.sh").write_text("edited")
    done = repository.codemods(*UPDATE, "--write")
    assert (done.exit_code, pools(repository)) == (2, ["old", "old"]) and "uncommitted changes" in done.stderr
    (tmp_path / "other/run.sh").write_text("true\n")
    repository.codemods(*UPDATE, "--write")
    assert (tmp_path / "other/ci.yml").read_text() == "pool: v2\n"
    repository.codemods("undo")
    assert repository.git("-C", str(tmp_path / "other"), "status", "--porcelain") == ""
    assert (tmp_path / "other/ci.yml").read_text() == "pool: old\n"


def test_a_branch_that_moves_meanwhile_stops_all(repository, monkeypatch):
    commit = publishing.commit

    def commit_and_move(results):
        commit(results)
        repository.git("branch", "-f", "rel-2", "main^")

    monkeypatch.setattr(publishing, "commit", commit_and_move)
    with pytest.raises(CodemodsError, match="no branch was moved"):
        update_branches("yaml.set", {"path": "$.pool", "value": "new"}, branches=["rel-*"], write=True)
    assert repository.git("rev-parse", "rel-1", "rel-2") == repository.git("rev-parse", "main", "main^")
    assert "error" not in repository.git("fsck", "--no-dangling")


@pytest.mark.parametrize(("point", "after"), [("uninterrupted", "old"), ("work_trees.checked_out", "v1")])
def test_a_killed_update_moves_all_or_none(repository, point, after):
    # The first call of each is made with the refs locked, and with them moved.
    program = f"""
import os, types
from codemods.branches import refs
from codemods.cli import main
refs.work_trees = types.SimpleNamespace(**vars(refs.work_trees))
refs.{point} = lambda *_: os.kill(os.getpid(), 9)
main()"""
    killed = subprocess.run([sys.executable, "-c", program, *UPDATE, "--write"], cwd=repository.root)
    assert killed.returncode == -9 and pools(repository) == [after, after.replace("1", "2")]
    assert repository.git("fsck", "--no-dangling") == ""
    assert repository.codemods("undo").exit_code == 0 and pools(repository) == ["old", "old"]
    assert repository.process(*UPDATE, "--write").returncode == 0 and pools(repository) == ["v1", "v2"]


@pytest.mark.parametrize("setting", ["attributes", "autocrlf"])
def test_the_result_equals_a_run_in_a_checkout(tree, setting):
    tree.write(
        {"ci.yml": "a: 1\n", ".gitattributes": "*.yml text eol=crlf\n" * (setting == "attributes")}
    ).commit()
    tree.git("config", "core.autocrlf", str(setting == "autocrlf"))
    tree.git("branch", "rel-1")
    assert "+pool: v1\r\n" in tree.codemods(*UPDATE).stdout_bytes.decode()
    tree.codemods(*UPDATE, "--write")
    assert tree.git("show", "rel-1:ci.yml") == "a: 1\npool: v1\n"


def test_the_commit_is_signed_if_the_user_signs(repository, tmp_path):
    signer = tmp_path / "signer"
    signer.write_text("#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\necho signature\n")
    signer.chmod(0o755)
    repository.git("config", "gpg.program", str(signer))
    repository.git("config", "commit.gpgsign", "true")
    repository.codemods(*UPDATE, "--write", "-m", "{branch}: {arguments}")
    assert "gpgsig signature\n\nrel-1: 'path=$.pool' value=v1" in repository.git(
        "cat-file", "commit", "rel-1"
    )


@pytest.fixture
def bare(repository, tmp_path):
    repository.git("clone", "-q", "--bare", ".", str(tmp_path / "bare"))
    repository.git("remote", "add", "origin", str(tmp_path / "bare"))
    repository.git("fetch", "-q", "origin")
    return type(repository)(tmp_path / "bare")


def test_a_bare_repository(bare):
    assert bare.process(*UPDATE, "--write").returncode == 0 and pools(bare) == ["v1", "v2"]
    assert bare.process("undo").returncode == 0 and pools(bare) == ["old", "old"]


def test_new_branches_from_a_remote_are_pushed_once(repository, bare):
    command = (
        *UPDATE,
        "--remote",
        "origin",
        "--new-branch",
        "ci/{branch}",
        "--write",
        "--push",
        "origin",
        "--format",
        "json",
    )
    for status in ("updated", "current"):
        assert {each["status"] for each in json.loads(repository.codemods(*command).stdout)["branches"]} == {
            status
        }
    assert pools(bare, "ci/rel-1", "ci/rel-2", "rel-1") == ["v1", "v2", "old"]


def test_git_am_accepts_the_patches_with_crlf(tree, tmp_path):
    tree.write({"ci.yml": "name: é\r\npool: old\r\n"}).commit().git("branch", "rel-1")
    tree.codemods(*UPDATE, "--patches", tmp_path / "out")
    tree.git("am", str(tmp_path / "out/rel-1.patch"))
    assert tree.read("ci.yml") == "name: é\r\npool: v1\r\n" and pools(tree, "rel-1") != ["v1"]


PLAN = """\
format: 1
repositories:
- branches: rel-{n}
  recipes:
  - yaml.set: {path: $.pool, value: 'v{n}'}
  - rocm.aggregate-pipeline
- path: ../bare
  branches: [rel-2]
  recipes:
  - yaml.delete: {path: $.pool}
"""


def test_a_plan_updates_several_repositories(repository, bare):
    done = repository.write({"plan.yml": PLAN}).codemods(
        "branches", "--plan", "plan.yml", "--write", "--format", "markdown"
    )
    assert "| tree: rel-1 | 1 file | skipped |  | updated" in done.stdout
    assert pools(repository) == ["'v1'", "'v2'"] and bare.git("show", "rel-2:ci.yml") == "{}\n"
    repository.codemods("undo")
    assert pools(bare) == pools(repository) == ["old", "old"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("yaml.delete", "yaml.delet", "plan.yml:10: no recipe is named yaml.delet"),
        ("{path: $.pool}", "{pth: $.pool}", "plan.yml:10: yaml.delete has no parameter pth"),
        ("[rel-2]", "[rel-3]", "no branch matches rel-3"),
        ("format: 1", "format: 2", "plan.yml:1: format 2"),
    ],
)
def test_the_whole_plan_is_checked_first(repository, bare, old, new, message):
    done = repository.write({"plan.yml": PLAN.replace(old, new)}).codemods(
        "branches", "--plan", "plan.yml", "--write"
    )
    assert (done.exit_code, pools(repository)) == (2, ["old", "old"]) and message in done.stderr


def test_tags_start_new_branches(repository):
    repository.git("tag", "-a", "v1.2", "-m", "Release")
    repository.git("tag", "v1.3", "main^")
    command = (*UPDATE[:-2], "--tag", "v1.{n}", "--write")
    assert "name a new branch" in repository.codemods(*command).stderr
    for _ in range(2):
        assert repository.codemods(*command, "--new-branch", "fix/{tag}").exit_code == 0
    assert pools(repository, "fix/v1.2", "fix/v1.3", "v1.2") == ["v2", "v3", "old"]
    repository.codemods("undo")
    plan = (
        "repositories:\n- {tags: v1.3, new-branch: 'p/{tag}', recipes: [yaml.set: {path: $.pool, value: x}]}"
    )
    repository.write({"plan.yml": plan}).codemods("branches", "--plan", "plan.yml", "--write")
    assert repository.git("branch", "--list", "*/*").split() == ["p/v1.3"]


def test_a_branch_with_an_unreadable_file_is_not_current(tree):
    tree.write({"ci.yml": "pool: v1\n", "bad.yml": "pool: [\n"}).commit().git("branch", "rel-1")
    done = tree.codemods(*UPDATE, "--format", "json")
    assert (done.exit_code, json.loads(done.stdout)["branches"][0]["status"]) == (2, "failed")


@pytest.mark.parametrize(("mine", "created"), [("a.yml", "a.yml"), ("a", "a/b.yml"), ("a.yml/b", "a.yml")])
def test_an_ignored_file_is_not_overwritten(tree, mine, created):
    tree.write({".gitignore": "a*\n", mine: "mine"}).commit()
    done = tree.codemods(
        "branches", "yaml.create-file", "--branch", "main", "--write", file=created, value="a: 1"
    )
    assert (done.exit_code, tree.read(mine)) == (2, "mine") and "would be overwritten" in done.stderr


def test_undo_does_not_overwrite_an_ignored_file(tree):
    tree.write({"a.yml": "a: 1\n"}).commit()
    tree.codemods("branches", "text.delete-file", "--branch", "main", "--write", file="a.yml")
    done = tree.write({".git/info/exclude": "a.yml\n", "a.yml": "mine"}).codemods("undo")
    assert (done.exit_code, tree.read("a.yml")) == (1, "mine")


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_that_git_was_told_to_overlook_is_not_overwritten(repository, flag):
    repository.git("checkout", "-q", "rel-1")
    repository.git("update-index", flag, "ci.yml")
    done = repository.write({"ci.yml": "pool: mine\n"}).codemods(*UPDATE, "--write")
    assert (done.exit_code, repository.read("ci.yml")) == (2, "pool: mine\n")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("rebase-merge/head-name", "refs/heads/rel-2\n"),
        ("rebase-merge/update-refs", "refs/heads/rel-2\n1\n0\n"),
        ("BISECT_START", "rel-2\n"),
        ("MERGE_HEAD", "1\n"),
        ("index.lock", ""),
    ],
)
def test_a_branch_in_the_middle_of_something_is_left_alone(repository, name, text):
    repository.git("checkout", "-q", "rel-1")
    done = repository.write({f".git/{name}": text}).codemods(*UPDATE, "--write")
    assert "under way" in done.stderr and pools(repository) == ["old", "old"]


def test_a_work_tree_apart_from_its_git_directory_follows(tree, tmp_path):
    tree.git("init", "-q", "-b", "rel-1", f"--separate-git-dir={tmp_path / 'apart'}")
    tree.write({"ci.yml": "pool: old\n"}).commit().codemods(*UPDATE, "--write")
    assert (tree.read("ci.yml"), tree.git("status", "--porcelain")) == ("pool: v1\n", "")


def test_bare_repositories_may_have_to_be_explicit(repository, bare):
    repository.git("config", "--global", "safe.bareRepository", "explicit")
    for each in repository, bare:
        assert each.codemods(*UPDATE, "--write", "--root", each.root).exit_code == 0
        assert "2 branches moved back" in each.codemods("undo", "--root", each.root).stderr


def test_undo_names_an_edit_in_its_way(tree):
    tree.write({"ci.yml": "pool: old\n"}).commit()
    tree.codemods("branches", "text.replace", "--branch", "main", "--write", old="old", new="new")
    done = tree.write({"ci.yml": "pool: mine\n"}).codemods("undo")
    assert "which has uncommitted changes" in done.stderr and tree.read("ci.yml") == "pool: mine\n"
