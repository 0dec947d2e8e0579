"""The one assertion that every snapshot shares."""

import difflib
import io

from unidiff.patch import PatchSet

from codemods.engine.bulk import run_all
from codemods.engine.plan import Plan
from codemods.engine.selection import Selection
from codemods.languages.diff import unified_diff
from codemods.loading.catalogue import Catalogue
from codemods.model.edits import split_lines
from codemods.model.workspace import Workspace
from codemods.reports.summary import messages
from codemods.storage.folder import Folder
from codemods.testing.snapshots import Snapshot


def check_snapshot(snapshot: Snapshot, catalogue: Catalogue, *, update: bool = False) -> None:
    """Assert that the diff and messages match, that the diff gives the result, and that a second run
    changes nothing. With `update`, the expected files are rewritten first."""
    plan = Plan(snapshot.recipe, snapshot.case.get("arguments", {}), catalogue)
    selection = Selection(snapshot.case.get("paths", [""]), snapshot.case.get("exclude", []))
    run = run_all(plan, Workspace(Folder(snapshot.input, use_git=False)), selection)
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
    for each in result.updates:
        patched = _apply(unified_diff(each).decode(), (each.before or b"").decode())
        _expect_equal(f"{each.path} after applying the diff", (each.after or b"").decode(), patched)
    again = run_all(plan, run.workspace, selection).result()
    _expect_equal("the diff after a second run", diff.decode(), again.diff().decode())


def _apply(diff: str, text: str) -> str:
    """Patch strictly, with a reader that shares no code with the writer of the diff."""
    old, new = split_lines(text), list[str]()
    position = 0
    for hunk in PatchSet(io.StringIO(diff, newline="\n"))[0]:
        start = hunk.source_start - bool(hunk.source_length)
        new += old[position:start]
        position = start + hunk.source_length
        kept = False
        for line in hunk:
            if line.line_type == "\\" and kept:
                new[-1] = new[-1].removesuffix("\n")
            if kept := line.is_added or line.is_context:
                new.append(line.value)
    return "".join(new + old[position:])


def _expect_equal(what: str, expected: str, actual: str) -> None:
    if expected != actual:
        lines = difflib.unified_diff(split_lines(expected), split_lines(actual), "expected", "actual")
        raise AssertionError(f"{what} is not as expected:\n{''.join(lines)}")
