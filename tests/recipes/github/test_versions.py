import pytest

from tests.recipes.github.workflows import CI, workflow

OLD, NEW = "a" * 40, "b" * 40
SET = {"action": "acme/fetch", "version": NEW, "comment": "v5.0.0"}
PINS = {"pins": f"acme/fetch@v4={NEW}"}


@pytest.mark.parametrize(
    "steps",
    [
        f"- uses: acme/fetch@«v4→{NEW}  # v5.0.0»",
        f"- uses: 'Acme/Fetch/save@«{OLD}→{NEW}»' # «v4→v5.0.0»",
        f"- uses: acme/fetch@«{OLD}→{NEW}» # tag=«v4→v5.0.0»",
        f"- uses: acme/fetch@«{OLD}→{NEW}» # ratchet:acme/fetch@«v4→v5.0.0»",
        f"- uses: acme/fetch@«{OLD}→{NEW}» # «release/v1→v5.0.0» # zizmor: ignore[artipacked]",
        f"- uses: acme/fetch@«v4→{NEW}» # «→v5.0.0 # »keep it first",
        f"- uses: acme/fetch@{NEW} # «v4→v5.0.0»",
        f"# «v4.1→v5.0.0»\n- name: Fetch\n  uses: acme/fetch@«{OLD}→{NEW}»",
        f"# acme/other@v2\n- uses: acme/fetch@«{OLD}→{NEW}  # v5.0.0»",
        f"- uses: &fetch acme/fetch@«{OLD}→{NEW}» # «v4→v5.0.0»\n- uses: *fetch",
        f"- {{uses: acme/fetch@«v4→{NEW}»}}«→  # v5.0.0»",
        f"- uses: acme/fetch@«v4→{NEW}» # «→v5.0.0 # »see #123",
        f"- uses: acme/fetch@«v4→{NEW}» # «→v5.0.0 # »2024-01-31",
        "- uses: acme/fetch-more@v4",
    ],
)
def test_a_version_and_its_comment_move_together(check, steps):
    check("github.set-action-version", SET, workflow(steps))


@pytest.mark.parametrize(
    ("steps", "comment", "reason"),
    [
        (f"- uses: acme/fetch@{OLD} # v4", "", "would become untrue"),
        (f"# v4\n- uses: acme/fetch@{OLD}", "", "would become untrue"),
        (f"- uses: acme/fetch@{OLD} # v4.1, as v4.2 hangs", "v5", "may become untrue"),
        ("- uses: acme/retry@v1\n  with:\n    action: acme/fetch@v4", "", "still mentioned"),
    ],
)
def test_a_version_is_declined(check, steps, comment, reason):
    check("github.set-action-version", SET | {"comment": comment}, workflow(steps), reason)


def test_pins_cover_folders_and_workflows_and_leave_the_rest(check):
    steps = (
        f"- uses: acme/fetch/save@«v4→{NEW}  # v4»\n- uses: acme/other@{OLD}\n- uses: docker://a/b@sha256:1"
    )
    files = workflow(steps)
    files[CI] += f"  call:\n    uses: acme/fetch/.github/workflows/a.yml@«v4→{NEW}  # v4»\n"
    check("github.pin-actions", PINS, files)


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        ("- uses: acme/fetch@v4.1", "pins has no acme/fetch@v4.1"),
        ("- uses: acme/fetch@v4 # ratchet:exclude", "asks not to pin"),
        ("- uses: slsa-framework/slsa-github-generator/actions/a@v2", "by its tag"),
        ("- uses: ./retry\n  with:\n    action: acme/fetch@v4", "still mentioned"),
    ],
)
def test_a_pin_is_declined(check, steps, reason):
    check("github.pin-actions", PINS, workflow(steps), reason)


@pytest.mark.parametrize(
    ("recipe", "arguments", "message"),
    [
        ("pin-actions", {"pins": "acme/fetch@v4=abc123"}, "not a full commit"),
        ("pin-actions", {"pins": f"fetch={NEW}"}, "owner/repo@tag"),
        ("set-action-version", {"action": "acme/fetch@v4", "version": "v5"}, "without a version"),
        ("set-action-version", {"action": "acme/fetch", "version": "@v5"}, "no tag"),
        ("limit-permissions", {"actions": "acme/label=issues"}, "SCOPE:read"),
    ],
)
def test_bad_arguments_are_refused(tree, recipe, arguments, message):
    done = tree.write(workflow("- run: make")).codemods("run", f"github.{recipe}", **arguments)
    assert done.exit_code == 2
    assert message in done.output


@pytest.fixture
def server(tree, tmp_path):
    """A folder with the bare repository acme/fetch. Its refs are all at the tree's first commit."""
    tree.write({"a": ""}).commit()
    tree.git("tag", "-am", "Annotated", "v4")
    tree.git("tag", "v3")
    tree.git("clone", "-q", "--bare", ".", str(tmp_path / "server/acme/fetch"))
    return tmp_path / "server"


def test_the_printed_table_pins_tags_and_branches_to_commits(tree, server):
    commit = tree.git("rev-parse", "HEAD").strip()
    uses = ["acme/fetch@v4", "acme/fetch/save@v3", "acme/fetch@main", f"acme/gone@{OLD}"]
    tree.write(workflow("".join(f"- uses: {each}\n" for each in uses)))
    table = tree.codemods("pins", "--server", server).stdout
    assert table == "".join(f"acme/fetch@{each}={commit}\n" for each in ("main", "v3", "v4"))
    assert tree.codemods("run", "github.pin-actions", "--write", "--strict", pins=table).exit_code == 0
    assert tree.read(CI).count(commit) == 3


def test_a_missing_tag_is_an_error_and_the_others_are_printed(tree, server):
    tree.write(workflow("- uses: acme/fetch@v9\n- uses: acme/fetch@v4"))
    done = tree.codemods("pins", "--server", server)
    assert (done.exit_code, done.stdout.count("\n")) == (2, 1)
    assert "acme/fetch has no tag or branch v9" in done.stderr


def test_a_full_ref_and_a_name_with_capitals(tree, server):
    (server / "acme").rename(server / "Acme")
    commit = tree.git("rev-parse", "HEAD").strip()
    done = tree.write(workflow("- uses: Acme/fetch@refs/tags/v4")).codemods("pins", "--server", server)
    assert done.stdout == f"Acme/fetch@refs/tags/v4={commit}\n"


def test_a_short_commit_id_is_told_apart(tree, server):
    done = tree.write(workflow("- uses: acme/fetch@abc1234")).codemods("pins", "--server", server)
    assert "write its full id" in done.stderr


def test_a_server_that_cannot_be_reached_is_an_error(tree, tmp_path):
    steps = "".join(f"- uses: acme/{name}@v4\n" for name in ("fetch", "lint", "pack", "ship"))
    done = tree.write(workflow(steps)).codemods("pins", "--server", tmp_path / "none")
    assert (done.exit_code, done.stdout) == (2, "")
    assert "acme/fetch cannot be reached" in done.stderr
    assert "acme/ship" not in done.stderr


def test_pins_needs_a_workflow(tree, tmp_path):
    assert "no GitHub workflow" in tree.codemods("pins", "--server", tmp_path / "none").stderr
