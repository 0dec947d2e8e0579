"""The one assertion that every snapshot shares."""

import difflib

from codemods.engine.bulk import run_all
from codemods.engine.plan import Plan
from codemods.engine.selection import Selection
from codemods.loading.catalogue import Catalogue
from codemods.model.edits import split_lines
from codemods.model.workspace import Workspace
from codemods.patches.model import as_text
from codemods.patches.reading import read_patch
from codemods.patches.tree import Tree
from codemods.reports.summary import messages
from codemods.storage.folder import Folder
from codemods.testing.snapshots import Snapshot


def check_snapshot(snapshot: Snapshot, catalogue: Catalogue, *, update: bool = False) -> None:
    """Assert that the diff and messages match, that the diff gives the result, and that a second run
    changes nothing. With `update`, the expected files are rewritten first."""
    plan = Plan(snapshot.recipe, snapshot.case.get("arguments", {}), catalogue)
    selection = Selection(snapshot.case.get("paths", [""]), snapshot.case.get("exclude", []))
    workspace = Workspace(Folder(snapshot.input, use_git=False))
    run = run_all(plan, workspace, selection)
    result = run.result()
    diff = result.diff()
    said = "".join(f"{kind}: {text}\n" for kind, text in messages(result))
    if update:
        for file, content in (snapshot.diff_file, diff), (snapshot.messages_file, said.encode()):
            if content:
                file.write_bytes(content)
            else:
                file.unlink(missing_ok=True)
    _expect_equal("the diff", snapshot.expected_diff().decode(), diff.decode())
    _expect_equal("the messages", snapshot.expected_messages(), said)
    patched = Tree(workspace)  # The reader of patches shares no code with their writer.
    for commit in read_patch(diff, "the diff", workspace, "").commits:
        patched.apply(commit)
    for each in result.updates:
        after = as_text(each.after or b"")
        _expect_equal(f"{each.path} after applying the diff", after, patched.text(each.path) or "")
    again = run_all(plan, run.workspace, selection).result()
    _expect_equal("the diff after a second run", diff.decode(), again.diff().decode())


def _expect_equal(what: str, expected: str, actual: str) -> None:
    if expected != actual:
        lines = difflib.unified_diff(split_lines(expected), split_lines(actual), "expected", "actual")
        raise AssertionError(f"{what} is not as expected:\n{''.join(lines)}")
