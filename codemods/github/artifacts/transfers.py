"""The artifacts that a run uploads and downloads."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from codemods.github.actions.uses import use_of
from codemods.github.calls import called_by, family_of, jobs_called, legs_in
from codemods.github.legs import Leg
from codemods.github.structure import Job, Step, Workflow, decline_at
from codemods.languages import yaml
from codemods.languages.holes import HOLE
from codemods.model.grouping import closure

UPLOAD = "actions/upload-artifact"
DOWNLOAD = "actions/download-artifact"
# The first major of each action that uses the present artifact service. The two services share no artifact.
FIRST_NEW = {UPLOAD: 4, DOWNLOAD: 4, "actions/upload-pages-artifact": 3, "actions/deploy-pages": 4}


class Transfer(NamedTuple):
    """An upload or download on one leg. A download of everything has neither `name` nor `pattern`."""

    leg: Leg
    step: Step
    name: str
    pattern: str

    def takes(self, upload: "Transfer") -> bool:
        """Tell whether this download is sure to get that upload."""
        if self.name:
            return self.name.lower() == upload.name.lower()
        return fnmatchcase(_as_tokens(upload.name), _as_tokens(self.pattern) or "*")

    def may_take(self, upload: "Transfer") -> bool:
        """Tell whether it could, with the right values where only a run knows them."""
        wanted = self.name or self.pattern.replace("*", "${{ }}")
        return self.takes(upload) or _could_be_equal(wanted, upload.name)


def is_old(step: Step) -> bool:
    """Tell whether it uses the former artifact service. A branch is taken to be new."""
    use = use_of(step) if step.action in FIRST_NEW else None
    return use is not None and use.major is not None and use.major < FIRST_NEW[step.action]


def artifact_steps(workflows: Iterable[Workflow]) -> list[Step]:
    """A step that aliases share comes once."""
    steps = {step.node: step for each in workflows for step in each.steps if step.action in FIRST_NEW}
    return list(steps.values())


@lru_cache(maxsize=8)  # Each artifact step asks for it.
def artifact_family(workflow: Workflow) -> list[Workflow]:
    """Give the files that calls connect it with, and that lead to an artifact step."""
    return family_of(workflow, lambda each: bool(artifact_steps(closure(each, called_by))))


def roots_of(workflow: Workflow) -> list[Workflow]:
    """Give the files of its family with which a run can begin."""
    family = artifact_family(workflow)
    return [each for each in family if not each.callers or set(each.triggers) - {"workflow_call"}]


def is_library(root: Workflow) -> bool:
    """Tell whether only other repositories can start it."""
    return not root.callers and (root.is_action or set(root.triggers) == {"workflow_call"})


def _as_tokens(name: str) -> str:
    """Replace each expression with text that has no meaning in a pattern."""
    return re.sub(HOLE, lambda found: f"<{found[0].encode().hex()}>", name)


def _could_be_equal(one: str, other: str) -> bool:
    """An expression in either name may come to any text."""
    fewer, more = sorted((re.split(HOLE, name.lower()) for name in (one, other)), key=len)
    if len(fewer) == 1:
        return bool(re.fullmatch(".*".join(map(re.escape, more)), fewer[0]))
    starts_alike = fewer[0].startswith(more[0]) or more[0].startswith(fewer[0])
    return starts_alike and (fewer[-1].endswith(more[-1]) or more[-1].endswith(fewer[-1]))


def transfers(jobs: Iterable[Job], action: str) -> list[Transfer]:
    """List the uploads or downloads on each leg of the jobs, and of all that they call."""
    may_transfer = [job for job in jobs if jobs_called(job) or any(s.action == action for s in job.steps)]
    found = []
    for leg in legs_in(may_transfer):
        for step in (step for step in leg.job.steps if step.action == action):
            here = leg.at(step)
            name, pattern = (here.text(step.get("with", key)).strip() for key in ("name", "pattern"))
            if here.runs(step):
                found.append(Transfer(here, step, name or ("artifact" if action == UPLOAD else ""), pattern))
    return found


@lru_cache(maxsize=8)  # Each change to a file asks for them.
def transfers_in(workflow: Workflow, action: str) -> list[Transfer]:
    """Return the transfers of a whole run."""
    return transfers(workflow.jobs, action)


def refuse_lost_downloads(workflow: Workflow, edit: yaml.Editor) -> None:
    """Decline if a download would ask for an artifact that was uploaded, and no longer is."""
    if not any(each.name or each.pattern for each in transfers_in(workflow, DOWNLOAD)):
        return
    edited = workflow.after(edit)
    was, now = transfers_in(workflow, UPLOAD), transfers_in(edited, UPLOAD)
    for download in transfers_in(edited, DOWNLOAD):
        if any(map(download.takes, was)) and not any(map(download.may_take, now)):
            raise decline_at(download.step.node, "this download's artifact would no longer be uploaded")
