"""What a job's change of id takes, and what it may leave behind."""

import re
from collections.abc import Iterator

from codemods.azure.reads import related_scalars
from codemods.azure.references import check_free, id_node, references_to
from codemods.azure.structure import job_of, scalars
from codemods.azure.uses import ValueUse, uses_of
from codemods.languages import yaml
from codemods.model.errors import CodemodsError, Decline
from codemods.model.workspace import Workspace
from codemods.pipelines.files import root_of
from codemods.pipelines.references import JobReference, JobReferences

_OWN_NAME = re.compile(r"(?:Agent|System)[._](?:Job|Phase)(?:Display)?Name", re.IGNORECASE)


def check_job_id(name: str) -> None:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,99}", name):
        raise CodemodsError(f"{name!r} cannot name a job: use up to 100 letters, digits and _")


def job_references(workspace: Workspace, job: yaml.Node, new: str) -> JobReferences:
    old = id_node(job).text
    if test := next((each for each in scalars(job) if _tests_own_name(each, old)), None):
        raise Decline(f"line {test.line} tests the job's own name", "change that first")
    check_free(job, new)
    references = []
    for each in references_to(workspace, job):
        references.append(JobReference(each.node, each.start, each.end))
        # A deployment's outputs repeat its id.
        first, *rest = each.node.text[slice(*each.output)].split(".")
        if first.lower() == old.lower() and len(rest) > 1:
            references.append(JobReference(each.node, each.output[0], each.output[0] + len(first)))
    note = "the job reads its own name, so what it names after itself may change"
    return JobReferences(id_node(job), references, [note] if _OWN_NAME.search(job.source) else [])


def job_mentions(workspace: Workspace, path: str, name: str) -> Iterator[tuple[int, int]]:
    read = re.compile(
        rf"dependencies(?=[.\[])[^\s,)]*?[.']({re.escape(name)})(?:\.[\w.]+'+\]|(?:'+\])?\.(?:result|outputs))",
        re.IGNORECASE,
    )
    for scalar in scalars(root_of(workspace, path)):
        if scalar.text.lower() == name.lower() and not scalar.is_key:
            if any(map(_may_give_id, uses_of(workspace, scalar))):
                yield scalar.start, scalar.end
        elif _tests_own_name(scalar, name):
            yield scalar.start, scalar.end
        elif read.search(scalar.text) and not _names_stage(workspace, path, name):
            yield from (found.span(1) for found in read.finditer(scalar.file.text, scalar.start, scalar.end))


def _tests_own_name(scalar: yaml.Node, name: str) -> bool:
    quoted = rf"""['"]{re.escape(name)}['"]"""
    lines = scalar.text.splitlines()
    return any(_OWN_NAME.search(line) and re.search(quoted, line, re.IGNORECASE) for line in lines)


def _may_give_id(use: ValueUse) -> bool:
    """Tell whether an argument becomes a job's id, or goes to a template of jobs that cannot be read."""
    if use.is_out_of_reach:
        return job_of(use.node) is None
    return use.node.name in ("job", "deployment") and use.is_whole


def _names_stage(workspace: Workspace, path: str, name: str) -> bool:
    stages = (each.text for each in related_scalars(workspace, path) if each.name == "stage")
    return name.lower() in map(str.lower, stages)
