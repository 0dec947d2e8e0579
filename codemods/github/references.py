"""All that names a job: `needs`, and the expressions that read its result and outputs."""

import re
from collections.abc import Iterator

from codemods.github.expressions.in_yaml import reads_in
from codemods.github.structure import Job, workflow_at
from codemods.languages import yaml
from codemods.model.errors import CodemodsError, Decline
from codemods.model.workspace import Workspace
from codemods.pipelines.references import JobReference, JobReferences

_JOB_LISTS = ("allowed-failures", "allowed-skips")  # inputs of re-actors/alls-green
_NAMING_INPUTS = ("name", "pattern", "key", "restore-keys")  # of artifacts and caches
_OWN_ID = re.compile(r"github\.job\b|GITHUB_JOB", re.IGNORECASE)


def check_job_id(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z_][\w-]*", name, re.ASCII):
        raise CodemodsError(f"{name!r} is no job id: use letters, digits, - and _, with a letter or _ first")


def job_references(workspace: Workspace, path: str, old: str, new: str) -> JobReferences:
    workflow = workflow_at(workspace, path)
    entry = workflow and workflow.node.get("jobs", old)
    if not workflow or not entry or not entry.key:
        raise Decline("the job is not written out under `jobs`", "rename it by hand")
    job = next(each for each in workflow.jobs if each.id == old)
    if any(other is not job and other.id.lower() == new.lower() for other in workflow.jobs):
        raise Decline(f"there is a job {new} already", "choose another id")
    needs = dict.fromkeys(node for each in workflow.jobs for node in each.items("needs"))
    references = [_need(node) for node in needs if node.text.lower() == old.lower()]
    references += (each for node in workflow.scalars() for each in _reads_of(old, node))
    for reader in workflow.jobs:
        if job in reader.needs and _reads_all_needs(reader):
            references += _listed(old, reader)
    _refuse_own_id_by_name(job)
    note = "the job's check is renamed with it; see whether a branch rule requires it"
    return JobReferences(entry.key, references, [] if job.get("name") else [note])


def job_mentions(workspace: Workspace, path: str, name: str) -> list[tuple[int, int]]:
    workflow = workflow_at(workspace, path)
    if not workflow or all(job.id.lower() != name.lower() for job in workflow.jobs):
        return []
    read = re.compile(rf"\b(?:needs|jobs)(?:\.|\[\W{{1,2}})({re.escape(name)})", re.IGNORECASE)
    return [found.span(1) for found in read.finditer(workflow.node.file.text)]


def _need(node: yaml.Node) -> JobReference:
    for use in (node, *(alias for alias in node.file.aliases if alias.target is node)):
        if "needs" not in (use.name, use.parent and use.parent.name):
            raise Decline("an anchor shares the id with something else than needs", line=use.line)
    return JobReference(node, 0, len(node.text))


def _reads_of(name: str, node: yaml.Node) -> list[JobReference]:
    paths = ("needs", name.lower()), ("jobs", name.lower())
    return [JobReference(node, *read.spans[1]) for read in reads_in(node) if read.path[:2] in paths]


def _reads_all_needs(job: Job) -> bool:
    """It does so in toJSON(needs) or needs[matrix.job]. A filter such as needs.*.result shows no ids."""
    return any(
        read.path == ("needs",) or (read.path[:2] == ("needs", "*") and read.spans[1][0] < read.spans[1][1])
        for node in job.scalars()
        for read in reads_in(node)
    )


def _listed(name: str, reader: Job) -> Iterator[JobReference]:
    """A job that is handed all of `needs` can pick one out by its id, in text that is no expression."""
    word = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
    needs = reader.items("needs")
    for node in reader.scalars():
        handled = {each.start for each in _reads_of(name, node)}
        left = [found for found in word.finditer(node.text) if found.start() not in handled]
        if node.name in _JOB_LISTS:
            yield from (JobReference(node, *found.span()) for found in left)
        elif left and node not in needs and node.name not in ("name", "uses"):
            raise Decline("a job that reads all of needs may look for the old id", line=node.line)


def _refuse_own_id_by_name(job: Job) -> None:
    """`github.job` changes, so whatever spells out the text that it gave would no longer match."""
    in_actions = (node for step in job.steps if step.called for node in step.called.scalars())
    scalars = (*job.scalars(), *job.workflow.scalars("env"), *in_actions)
    readers = [node for node in scalars if _OWN_ID.search(node.text)]
    if not readers:
        return
    names = [
        node for step in job.workflow.steps for key in _NAMING_INPUTS for node in step.scalars("with", key)
    ]
    word = re.compile(rf"(?<![A-Za-z\d]){re.escape(job.id)}(?![A-Za-z\d])")
    for node in (*readers, *names):
        if len(word.findall(node.text)) > len(_reads_of(job.id, node)):
            raise Decline("the job reads its own id, and the old one is spelled out here", line=node.line)
