"""When the artifacts of a run cannot be moved to v4."""

import re
from collections.abc import Collection, Iterator, Sequence

from codemods.github.artifacts.names import clashing, renaming_in
from codemods.github.artifacts.transfers import (
    DOWNLOAD,
    UPLOAD,
    Transfer,
    is_library,
    is_old,
    roots_of,
    transfers_in,
)
from codemods.github.calls import steps_before
from codemods.github.structure import Workflow, decline_at, workflows_of
from codemods.languages import yaml

_FETCHES = re.compile(r"gh run download|WorkflowRunArtifacts|/artifacts\b")


def check_move(workflow: Workflow, edit: yaml.Editor) -> None:
    """Decline unless each run of the workflow's family gets the same artifacts after the edit."""
    renamed, _ = renaming_in(workflow)
    for root in roots_of(workflow):
        _refuse_unseen_partners(root, renamed)
        _refuse_replacing_uploads(root)
        if names := [each.name for each in transfers_in(root, UPLOAD) if each.step.node in renamed]:
            _refuse_other_readers(root, names)
        _check_result(root, root.after(edit))


def _refuse_unseen_partners(root: Workflow, renamed: Collection[yaml.Node]) -> None:
    """Artifacts of v3 and v4 do not see each other, so both ends must be in sight."""
    uploads = transfers_in(root, UPLOAD)
    for upload in (each for each in uploads if is_old(each.step)):
        if upload.name == "github-pages" and upload.step.node in renamed:
            raise decline_at(upload.step.node, "actions/deploy-pages reads this name", "move both by hand")
        if is_library(root) and upload.step.node in renamed:
            raise decline_at(upload.step.node, "callers in other repositories may download this name")
    for download in (each for each in transfers_in(root, DOWNLOAD) if is_old(each.step)):
        uses = download.step.get("uses") or download.step.node
        if not is_library(root) and not any(map(download.may_take, uploads)):
            raise decline_at(uses, "what this step downloads is uploaded out of sight", "move both by hand")
        if any(download.may_take(u) and not download.takes(u) for u in uploads if u.step.node in renamed):
            raise decline_at(uses, "only a run knows whether this step asks for a name that would change")


def _refuse_replacing_uploads(root: Workflow) -> None:
    """A later upload of v3 could replace an earlier one's files. Parts that are merged have no order."""
    transfers = [*transfers_in(root, UPLOAD), *transfers_in(root, DOWNLOAD)]
    for upload in (each for group in clashing(transfers_in(root, UPLOAD)) for each in group):
        before = steps_before(upload.step)
        earlier = [each for each in transfers if each.step in before]
        if is_old(upload.step) and any(_touches_same_files(each, upload) for each in earlier):
            reason = "this upload may be meant to replace earlier files"
            raise decline_at(upload.step.node, reason, "move it by hand, with overwrite: true")


def _touches_same_files(earlier: Transfer, upload: Transfer) -> bool:
    if earlier.leg.values != upload.leg.values or not earlier.takes(upload):
        return False
    is_same_path = earlier.step.text("with", "path") == upload.step.text("with", "path")
    is_same_case = earlier.leg.condition(earlier.step) == upload.leg.condition(upload.step)
    return earlier.step.action == DOWNLOAD or (is_same_path and is_same_case)


def _refuse_other_readers(root: Workflow, names: Sequence[str]) -> None:
    """Other actions, scripts and other repositories' workflows can fetch an artifact by name too."""
    named = re.compile(rf"(?<![\w/.-])(?:{'|'.join(map(re.escape, names))})(?![\w/.-])")
    for workflow in root.workspace.cached(workflows_of):
        is_follower = any(
            each.text == root.text("name") for each in workflow.items("on", "workflow_run", "workflows")
        )
        nodes = [node for node in _fetching(workflow) if named.search(node.text)]
        nodes += (node for node in workflow.scalars("jobs") if is_follower and "workflow_run.id" in node.text)
        if nodes:
            raise decline_at(
                nodes[0], "this may fetch an artifact whose name would change", "move both by hand"
            )


def _fetching(workflow: Workflow) -> Iterator[yaml.Node]:
    for job in workflow.jobs:
        if not job.called:
            yield from (node for node in job.scalars("with") if "artifact" in node.name.lower())
        for step in job.steps:
            is_foreign = (
                "artifact" in step.action and step.action != DOWNLOAD and "upload-" not in step.action
            )
            if is_foreign or step.get("with", "run-id"):
                yield from (node for node in step.scalars("with") if node.name != "path")
            yield from (node for node in step.scalars() if _FETCHES.search(node.text))


def _check_result(root: Workflow, edited: Workflow) -> None:
    """Each name is uploaded once, and each download gets the uploads that it got."""
    was, now = transfers_in(root, UPLOAD), transfers_in(edited, UPLOAD)
    for upload in (was[now.index(each)] for group in clashing(now) for each in group):
        if is_old(upload.step):
            raise decline_at(upload.step.node, "this name cannot be shown to be uploaded only once")
    for old, new in zip(transfers_in(root, DOWNLOAD), transfers_in(edited, DOWNLOAD), strict=True):
        seen = [old.takes(each) and (bool(old.name) or is_old(each.step) == is_old(old.step)) for each in was]
        if seen != [new.takes(each) for each in now]:
            raise decline_at(old.step.node, "this download would get other artifacts than it does")
