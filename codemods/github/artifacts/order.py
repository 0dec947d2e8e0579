"""Which uploads are done when a download starts."""

from typing import NamedTuple

from codemods.github.artifacts.transfers import UPLOAD, Transfer, is_library, transfers_in
from codemods.github.calls import steps_before
from codemods.github.structure import Job, Workflow
from codemods.model.grouping import closure

_ALWAYS = ("success()", "always()", "true", "!cancelled()")


class Arrival(NamedTuple):
    """The `uploads` that a download waits for and takes, and whether it `may_find_more`."""

    uploads: list[Transfer]
    may_find_more: bool

    @property
    def only_name(self) -> str:
        """Give the name of the one artifact that it can find, or an empty string."""
        names = {upload.name for upload in self.uploads}
        is_exact = all(upload.leg.is_exact for upload in self.uploads)
        return names.pop() if len(names) == 1 and is_exact and not self.may_find_more else ""

    @property
    def is_never_one(self) -> bool:
        """Uploads with the same condition come together, unless that is their own leg's failure."""
        together: dict[object, set[str]] = {}
        for upload in self.uploads:
            condition = upload.leg.condition(upload.step)
            key = upload if "failure()" in condition else condition
            together.setdefault("" if condition in _ALWAYS else key, set()).add(upload.name)
        groups = [together[""]] if "" in together else list(together.values())
        return bool(groups) and all(len(names) > 1 for names in groups)


def arrival_at(download: Transfer, root: Workflow) -> Arrival:
    sure, may_find_more = [], is_library(root)
    for upload in filter(download.may_take, transfers_in(root, UPLOAD)):
        if _precedes(upload, download) and download.takes(upload):
            sure.append(upload)
        elif not _precedes(download, upload):
            may_find_more = True
    # A workflow of another repository may upload anything.
    earlier = _awaited(download.leg.chain[-1].job)
    return Arrival(sure, may_find_more or any(job.get("uses") and not job.called for job in earlier))


def _precedes(one: Transfer, other: Transfer) -> bool:
    """Their jobs are compared in the first file in which the calls that lead to them part."""
    for own, others in zip(reversed(one.leg.chain), reversed(other.leg.chain), strict=False):
        if own.job is not others.job:
            return own.job in _awaited(others.job)
    return one.step in steps_before(other.step)


def _awaited(job: Job) -> list[Job]:
    return closure(job, lambda each: each.needs)[1:]
