from collections.abc import Iterable, Iterator

from codemods import Decline, File, github, param
from codemods.languages import yaml
from codemods.model.due import Due
from codemods.model.grouping import closure

from ._elsewhere import reported_here
from ._known_actions import check_scopes
from ._layout import put_setting
from ._token_needs import Needs, declared

_LEVELS = ("none", "read", "write")
_READ = {"contents": "read"}


class LimitPermissions(github.GitHubRecipe):
    """Give each job that has no `permissions`, `write-all` or `read-all` the least that its steps need.

    The workflow gets `contents: read`, and a job that needs more gets its own. A job is declined if it uses
    an action that is not known, or gives the token to such a command. The other jobs then each get their own.
    """

    actions: dict[str, str] = param(
        "What more actions need, as acme/label=issues:write contents:read, or acme/lint= for nothing.",
        default={},
    )
    commands: dict[str, str] = param(
        "What more commands need, by their first words, as make release=contents:write.", default={}
    )

    def validate(self) -> None:
        for name, scopes in (self.actions | self.commands).items():
            check_scopes(name, scopes)

    @classmethod
    def due(cls, file: File) -> Iterator[Due]:
        if workflow := github.workflow_in(file):
            for job in _open_jobs(workflow):
                yield Due("jobs without their own permissions", job.node.start, "may do more than they need")

    def visit_workflow(self, file: File, workflow: github.Workflow) -> None:
        jobs = _open_jobs(workflow)
        needs: dict[github.Job, dict[str, str]] = {}
        for job in jobs:
            with (
                yaml.change(file, f"Limit the permissions of {job.id}", job.node),
                reported_here(file, job.node.line, f"{job.id} is not limited"),
            ):
                needs[job] = _block(Needs(self.actions, self.commands).of_job(job), declared(job))
        if not needs:
            return
        at = workflow.node.get("on") or workflow.node
        with yaml.change(file, "Limit the token's permissions", at, spacing="neighbours") as edit:
            is_called = "workflow_call" in workflow.triggers
            if is_called:
                _refuse_beyond_callers(workflow, list(needs.values()))
                edit.note("if other repositories call this workflow, they must allow these permissions")
            if is_called and len(needs) < len(jobs):
                raise Decline(
                    "a called workflow is limited whole or not at all, as its callers must match it"
                )
            # What a called workflow asks for at its top, each of its callers would have to give.
            has_default = len(needs) == len(jobs) and _is_open(workflow.get("permissions"), workflow)
            has_default = has_default and (not is_called or workflow.get("permissions") is not None)
            if has_default:
                put_setting(edit, workflow, "permissions", _READ)
            for job, block in {job.node: (job, block) for job, block in needs.items()}.values():
                if job.get("permissions") or not has_default or block not in ({}, _READ):
                    put_setting(edit, job, "permissions", block)


def _is_open(permissions: yaml.Node | None, workflow: github.Workflow) -> bool:
    """Callers were written to fit a called workflow that asks for `read-all`, so that stays."""
    wide = ("write-all",) if "workflow_call" in workflow.triggers else ("write-all", "read-all")
    return permissions is None or permissions.text in wide


def _open_jobs(workflow: github.Workflow) -> list[github.Job]:
    return [job for job in workflow.jobs if not workflow.is_action and _is_open(declared(job), workflow)]


def _block(scopes: Iterable[str], granted: yaml.Node | None) -> dict[str, str]:
    """Of two levels for one scope, sorting puts the higher last. A job that could only read gains nothing."""
    block = {scope: level for scope, _, level in (each.partition(":") for each in sorted(scopes))}
    if granted and granted.text == "read-all":
        return {scope: "read" for scope in block if scope != "id-token"}
    return block


def _refuse_beyond_callers(workflow: github.Workflow, blocks: list[dict[str, str]]) -> None:
    """GitHub refuses to start a called workflow that asks for more than its caller has."""
    if not _calling_jobs(workflow):
        raise Decline("no workflow here calls it, so what its callers allow is not known")
    # A caller with no permissions of its own hands on those that it is given.
    chain = closure(workflow, lambda each: [job.workflow for job in _calling_jobs(each) if not declared(job)])
    limits = [declared(job) for each in chain for job in _calling_jobs(each)]
    for given in filter(None, limits):
        for scope, level in (pair for block in blocks for pair in block.items()):
            allowed = given.text.removesuffix("-all") or given.text_at(scope)
            if allowed not in _LEVELS[_LEVELS.index(level) :]:
                raise Decline(f"{given.file.path} calls it without {scope}: {level}", "limit it there")


def _calling_jobs(workflow: github.Workflow) -> list[github.Job]:
    return [caller for caller in workflow.callers if isinstance(caller, github.Job)]
