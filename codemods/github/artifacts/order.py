"""Which uploads are done when a download starts."""

from codemods.github.artifacts.transfers import UPLOAD, Transfer, is_library, transfers_in
from codemods.github.calls import closure
from codemods.github.structure import Job, Workflow


def uploads_before(download: Transfer, root: Workflow) -> tuple[list[Transfer], bool]:
    """The uploads that it waits for and takes, and whether it may find others besides."""
    sure, may_find_more = [], is_library(root)
    for upload in filter(download.may_take, transfers_in(root, UPLOAD)):
        if _precedes(upload, download) and download.takes(upload):
            sure.append(upload)
        elif not _precedes(download, upload):
            may_find_more = True
    # A workflow of another repository may upload anything.
    earlier = _awaited(download.leg.chain[-1].job)
    return sure, may_find_more or any(job.get("uses") and not job.called for job in earlier)


def _precedes(one: Transfer, other: Transfer) -> bool:
    """Their jobs are compared in the first file in which the calls that lead to them part."""
    for own, others in zip(reversed(one.leg.chain), reversed(other.leg.chain), strict=False):
        if own.job is not others.job:
            return own.job in _awaited(others.job)
    steps = one.step.job.steps
    return other.step in steps and steps.index(one.step) < steps.index(other.step)


def _awaited(job: Job) -> list[Job]:
    return closure(job, lambda each: each.needs)[1:]
