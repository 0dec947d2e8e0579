"""A push sends our commits and nothing else, and exit 0 means that the remote holds the result."""

import pytest

WRITE = ("branches", "yaml.set", "-p", "path=$.pool", "-p", "value=new", "--branch", "rel-*", "--write")
OTHER = tuple(word.replace("=new", "=other") for word in WRITE)
PUSH = (*WRITE, "--push", "origin")
PROPOSE = (*PUSH, "--remote", "origin", "--new-branch", "up/{branch}")


def clone(tree, folder, *options):
    tree.git("clone", "-q", *options, ".", str(folder))
    return type(tree)(folder)


@pytest.fixture
def remote(tree, tmp_path):
    tree.write({"ci.yml": "pool: old\n"}).commit()
    for name in "rel-1", "rel-2":
        tree.git("branch", name)
    bare = clone(tree, tmp_path / "bare", "--bare")
    tree.git("remote", "add", "origin", str(bare.root))
    tree.git("fetch", "-q", "origin")
    return bare


def pools(tree, prefix=""):
    return [tree.git("show", f"{prefix}rel-{n}:ci.yml").split()[1] for n in (1, 2)]


def add_commit(tree, branch, subject):
    commit = tree.git("commit-tree", "-p", branch, "-m", subject, f"{branch}^{{tree}}").strip()
    tree.git("update-ref", f"refs/heads/{branch}", commit)


def hook(tree, name, body):
    file = tree.root / tree.git("rev-parse", "--git-path", f"hooks/{name}").strip()
    file.parent.mkdir(exist_ok=True)
    file.write_text(f"#!/bin/sh\n{body}\n")
    file.chmod(0o755)
    return file


@pytest.mark.parametrize(
    "setting",
    [
        ("push.followTags", "true"),
        ("remote.origin.mirror", "true"),
        ("remote.origin.push", "+refs/*:refs/*"),
        ("push.recurseSubmodules", "only"),
    ],
)
def test_no_setting_changes_what_is_sent(tree, remote, setting):
    tree.git("tag", "-a", "private", "-m", "Private")
    tree.git("branch", "mine")
    tree.git("config", *setting)
    assert tree.codemods(*PUSH).exit_code == 0 and pools(remote) == ["new", "new"]
    assert remote.git("for-each-ref", "--format=%(refname:short)").split() == ["main", "rel-1", "rel-2"]


@pytest.mark.parametrize("options", [(), ("--new-branch", "up/{branch}")])
@pytest.mark.parametrize("written_first", [False, True])
def test_a_branch_with_other_unpushed_commits_stops_all(tree, remote, options, written_first):
    add_commit(tree, "rel-2", "Private")
    if written_first:
        tree.codemods(*WRITE, *options)
    before = tree.git("show-ref"), remote.git("show-ref")
    done = tree.codemods(*PUSH, *options)
    assert done.exit_code == 2 and 'did not make: "Private"' in done.stderr
    assert (tree.git("show-ref"), remote.git("show-ref")) == before


def test_a_local_merge_of_what_the_remote_has_elsewhere_is_not_sent(tree, remote):
    add_commit(tree, "main", "Feature")
    tree.git("push", "-q", "origin", "main")
    tree.git("branch", "-f", "rel-1", "main")
    assert '"Feature"' in tree.codemods(*PUSH).stderr and pools(remote) == ["old", "old"]


def test_earlier_writes_are_sent_also_from_a_mirror(remote, tmp_path):
    mirror = clone(remote, tmp_path / "mirror", "--mirror")
    mirror.codemods(*OTHER, "--root", mirror.root)
    mirror.codemods(*WRITE, "--root", mirror.root)
    assert mirror.codemods(*PUSH, "--root", mirror.root).exit_code == 0 and pools(remote) == ["new", "new"]
    assert "was pushed to origin" in mirror.codemods("undo", "--root", mirror.root).stderr


@pytest.mark.parametrize("is_current", [False, True])
def test_a_remote_that_has_gone_on_stops_all(tree, remote, is_current):
    if is_current:
        tree.codemods(*PUSH)
    add_commit(remote, "rel-2", "Theirs")
    before = tree.git("show-ref", "--heads"), remote.git("show-ref")
    for advice in "fetch them first", "pull them first":
        done = tree.codemods(*PUSH)
        assert done.exit_code == 2 and advice in done.stderr
        tree.git("fetch", "-q", "origin")
    assert (tree.git("show-ref", "--heads"), remote.git("show-ref")) == before


def test_a_new_branch_may_start_from_what_was_fetched_last(tree, remote):
    for branch in "main", "rel-1", "rel-2":
        add_commit(remote, branch, "Theirs")
    assert tree.codemods(*PROPOSE).exit_code == 0 and pools(remote, "up/") == ["new", "new"]


def test_a_fresh_clone_finds_the_proposal_of_an_earlier_one(tree, remote, tmp_path, monkeypatch):
    tree.codemods(*PROPOSE)
    before = remote.git("show-ref")
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2040-01-01T00:00:00Z")
    fresh = clone(remote, tmp_path / "fresh")
    assert fresh.codemods(*PROPOSE, "--root", fresh.root).exit_code == 0
    fresh.codemods("undo", "--root", fresh.root)
    done = fresh.codemods(*OTHER, *PROPOSE[len(WRITE) :], "--root", fresh.root)
    assert done.exit_code == 2 and "up/rel-1 on origin has other commits" in done.stderr
    assert remote.git("show-ref") == before


def test_a_result_that_would_stay_at_home_is_no_success(tree, remote):
    tree.codemods(*WRITE)
    assert "lacks an earlier update" in tree.codemods(*PUSH, "--new-branch", "up/{branch}").stderr
    tree.codemods(*PUSH)
    tree.git("branch", "rel-3", "rel-1")
    assert "has no such branch" in tree.codemods(*PUSH).stderr


def test_a_rejected_push_sends_nothing_and_can_be_retried(tree, remote):
    protection = hook(remote, "update", 'test "$1" != refs/heads/rel-2')
    assert (tree.codemods(*PUSH).exit_code, pools(remote)) == (2, ["old", "old"])
    assert "pushed" not in tree.codemods("undo").stderr
    tree.codemods(*PUSH)
    protection.unlink()
    assert (tree.codemods(*PUSH).exit_code, pools(remote)) == (0, ["new", "new"])


def test_a_remote_that_drops_the_push_is_an_error(tree, remote):
    hook(remote, "post-receive", "git update-ref refs/heads/rel-2 main")
    done = tree.codemods(*PUSH)
    assert done.exit_code == 2 and "does not hold our commit" in done.stderr


def test_the_push_url_counts_and_not_the_fetch_url(tree, remote, tmp_path):
    other = clone(remote, tmp_path / "other", "--bare")
    tree.codemods(*PUSH)
    tree.git("config", "remote.origin.pushurl", str(other.root))
    assert (tree.codemods(*PUSH).exit_code, pools(other)) == (0, ["new", "new"])


def test_undo_says_what_the_user_pushed(tree, remote):
    tree.codemods(*WRITE, "-m", "{branch}")
    tree.git("push", "-q", "origin", "rel-2")
    assert tree.codemods("undo").stderr.count("was pushed to origin") == 1


def test_hooks_may_talk_and_refuse(tree, remote):
    hook(tree, "reference-transaction", "seq 30000")
    assert tree.codemods(*PUSH).exit_code == 0
    hook(tree, "reference-transaction", "seq 30000; echo not today; false")
    done = tree.codemods(*OTHER)
    assert "no branch was moved" in done.stderr and "not today" in done.stderr and len(done.stderr) < 1000


def test_a_commit_that_the_remote_has_dropped_is_not_sent_again(tree, remote):
    add_commit(remote, "rel-1", "Leak")
    tree.git("fetch", "-q", "origin")
    remote.git("update-ref", "refs/heads/rel-1", "rel-1^")
    add_commit(remote, "rel-1", "Rewritten")
    before = tree.git("show-ref"), remote.git("show-ref")
    done = tree.codemods(*PROPOSE)
    assert done.exit_code == 2 and '"Leak"' in done.stderr
    assert (tree.git("show-ref"), remote.git("show-ref")) == before


def test_a_hook_s_reason_on_standard_output_is_shown(tree, remote):
    hook(tree, "pre-push", "echo Frozen until Monday; exit 1")
    assert "Frozen until Monday" in tree.codemods(*PUSH).stderr
