"""`codemods pins --upgrade` against bare repositories in a folder, and the recipes that read its answer."""

import json
import subprocess

import pytest

import codemods
from tests.recipes.github.workflows import CI, workflow

OLD = (
    "runs: {using: node16}\ninputs: {url: {}, gone: {}, depth: {default: 1}}\noutputs: {size: {}, old: {}}\n"
)
NEW = "runs: {using: node24}\ninputs: {url: {}, depth: {default: 0}}\noutputs: {size: {}}\n"


class Server:
    def __init__(self, folder):
        self.folder = folder

    def publish(self, repository, *releases, path="action.yml"):
        """Each release is the text of a file and the tags of its commit. Gives the commits."""
        work = self.folder / "work" / repository
        (work / path).parent.mkdir(parents=True)

        def git(*arguments):
            named = ["git", "-C", work, "-c", "user.name=a", "-c", "user.email=a@example.org"]
            return subprocess.run(
                [*named, *arguments], check=True, capture_output=True, text=True
            ).stdout.strip()

        git("init", "-b", "main")
        commits = []
        for text, *tags in releases:
            (work / path).write_text(text)
            git("add", ".")
            git("commit", "--allow-empty", "-m", "Release")
            commits.append(git("rev-parse", "HEAD"))
            for tag in tags:
                git("tag", "-am", "Annotated", tag)
        git("clone", "--bare", ".", self.folder / repository)
        return commits


@pytest.fixture
def server(tmp_path):
    return Server(tmp_path / "server")


@pytest.fixture
def upgrade(tree, server):
    def upgrade(files, recipe="github.upgrade-actions"):
        def once():
            asked = tree.codemods("pins", "--upgrade", "--server", server.folder.as_uri())
            assert asked.exit_code == 0, asked.stderr
            return codemods.run(recipe, {"releases": asked.stdout}, root=tree.root, write=True)

        tree.write(workflow(files) if isinstance(files, str) else files)
        result = once()
        assert not result.failed
        assert not once().changed
        return result

    return upgrade


@pytest.fixture
def fetch(server):
    releases = (
        (OLD, "v1.0.0"),
        (OLD,),
        (OLD, "v1.1.0", "v1"),
        (NEW, "v2.0.1", "v2", "2024.1"),
        (NEW, "v3.0.0-rc1"),
    )
    return server.publish("acme/fetch", *releases)


def test_an_unknown_action_keeps_its_precision_and_its_pin(tree, upgrade, fetch):
    refs = "v1", "v1.0.0", f"{fetch[0]} # v1", fetch[1][:9], "main", fetch[4]
    result = upgrade("".join(f"- uses: acme/fetch@{ref}\n" for ref in refs))
    now = [line.partition("@")[2] for line in tree.read(CI).splitlines() if "@" in line]
    assert now == ["v2", "v2.0.1", f"{fetch[3]} # v2.0.1", f"{fetch[3]} # v2.0.1", "main", fetch[4]]
    assert not result.declined
    assert "the default of depth changes from '1' to '0'" in result.notes[0].message


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        ("  with: {gone: 1}", "acme/fetch@v2 has no input gone"),
        ("  id: a\n- run: echo ${{ steps.a.outputs.old }}", "acme/fetch@v2 has no output old"),
    ],
)
def test_what_is_used_must_stay(upgrade, fetch, rest, reason):
    result = upgrade(f"- uses: acme/fetch@v1\n{rest}")
    assert not result.changed
    assert reason in result.declined[0].reason


def test_an_input_that_is_now_required_is_declined(upgrade, server):
    server.publish("acme/fetch", (OLD, "v1"), (NEW.replace("url: {}", "url: {required: true}"), "v2"))
    assert "needs url" in upgrade("- uses: acme/fetch@v1").declined[0].reason


def test_a_called_workflow_must_keep_its_secrets(upgrade, server):
    path = ".github/workflows/a.yml"
    releases = ("on: {workflow_call: {secrets: {key: {}}}}", "v1"), ("on: {workflow_call: {}}", "v2")
    server.publish("acme/flows", *releases, path=path)
    files = {CI: f"on: push\njobs:\n  a:\n    uses: acme/flows/{path}@v1\n    secrets: {{key: a}}\n"}
    assert "has no secret key" in upgrade(files).declined[0].reason


def test_a_pin_of_a_known_action_gets_its_migrations_whatever_its_comment_says(tree, upgrade, server):
    old, new = server.publish("actions/setup-java", ("", "v1.4.0"), ("", "v4.1.0"))
    upgrade(f"- uses: actions/setup-java@{old} # v3\n  with:\n    java-version: 11")
    assert f"@{new} # v4.1.0\n" in tree.read(CI)
    assert "distribution: zulu" in tree.read(CI)


def test_a_pinned_upload_needs_a_true_comment(upgrade, server):
    old, _ = server.publish("actions/upload-artifact", ("", "v3.1.0"), ("", "v4.1.0"))
    assert "no comment says" in upgrade(f"- uses: actions/upload-artifact@{old}").declined[0].reason


def test_the_successor_of_a_pinned_action_is_pinned(tree, upgrade, server):
    (commit,) = server.publish("gradle/actions", ("", "v5.0.2"))
    upgrade(f"- uses: gradle/wrapper-validation-action@{'1' * 40} # v1", "github.replace-archived-actions")
    assert f"uses: gradle/actions/wrapper-validation@{commit} # v5.0.2\n" in tree.read(CI)


def test_a_fault_is_told_and_the_rest_is_printed(tree, server, fetch):
    tree.write(workflow(f"- uses: acme/fetch@{'1' * 40}\n- uses: acme/fetch/sub@v1\n- uses: acme/fetch@v1"))
    done = tree.codemods("pins", "--upgrade", "--server", server.folder)
    assert (done.exit_code, list(json.loads(done.stdout))) == (2, ["acme/fetch@v1"])
    assert "has no commit 111" in done.stderr
    assert "has no sub/action.yml at v2.0.1" in done.stderr


def test_a_branch_that_is_rewritten_gets_no_pin(tree, server):
    (commit,) = server.publish("dtolnay/rust-toolchain", ("", "stable", "v1"))
    tree.write(workflow("- uses: dtolnay/rust-toolchain@stable\n- uses: dtolnay/rust-toolchain@v1"))
    done = tree.codemods("pins", "--server", server.folder)
    assert (done.exit_code, done.stdout) == (0, f"dtolnay/rust-toolchain@v1={commit}\n")
    result = codemods.run(
        "github.pin-actions", {"pins": f"dtolnay/rust-toolchain@stable={commit}"}, root=tree.root
    )
    assert not result.changed
    assert "is rewritten" in result.declined[0].reason


@pytest.mark.parametrize(
    "text", ["a=b", "[]", '{"a/b@v1": []}', '{"a/b@v1": [{"tags": ["v1"], "commit": "v2"}]}']
)
def test_releases_of_another_form_are_refused(tree, text):
    done = tree.write(workflow("- run: make")).codemods("run", "github.upgrade-actions", releases=text)
    assert done.exit_code == 2
    assert "pins --upgrade" in done.stderr
