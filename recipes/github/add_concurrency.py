import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping

from codemods import Decline, File, Workspace, github, param
from codemods.github.calls import steps_within
from codemods.github.expressions.in_yaml import condition_of
from codemods.github.expressions.terms import Partial, Value, unknown
from codemods.github.legs import contexts_of, may_be_self_hosted
from codemods.github.scripts import trace_of
from codemods.github.structure import decline_at, workflows_of
from codemods.languages import yaml
from codemods.languages.yaml.resolving import text_at
from codemods.model.grouping import closure

from ._elsewhere import reported_here
from ._git_use import command_named, doubts_about, git_uses
from ._known_actions import facts_of, listed_for, unknown_in
from ._layout import put_setting
from ._token_needs import declared

# The events whose runs can be cancelled, the preferred one first, with what else `github` holds in them.
_CANCELLED: dict[str, dict[str, str]] = {
    "pull_request": {"ref": "refs/pull/1/merge", "ref_type": "branch"},
    "pull_request_target": {},
    "push": {},
}
_DEPLOYING_NAME = re.compile(
    r"(?i)^(?!test|check).*(?:deploy|publish|(?<![a-z])release|preview|vercel|netlify|wrangler|ssh-action)"
)
# The rest of a command that ends in a remote source and a local target.
_DOWNLOAD = (
    r"""[^\n;&|]*\w:(?:[^\s"'`(){}\\]|\$\([^\s()]*\)|\$\{\w+\})* +(?:[\w.~/][\w./-]*|\$@) *(?:[\n;&|]|$)"""
)
_DEPLOYING_COMMAND = re.compile(
    r"(?<![\w=])(?<!dotnet )(?:deploy|publish)(?![a-z]|, |.*--dry-run|\S*\.(?:ya?ml|md)\b)"
    r"|\b(?:terraform|tofu|kubectl) .*\b(?:apply|destroy)"
    r"|helm (?:upgrade|install)|pulumi up|twine upload|(?:docker|gem|nuget) push"
    r"|gh release (?!view|list|download)|ansible-playbook"
    rf"|(?:s3 (?:sync|cp)|\b(?:scp|rsync)(?= .*[\w}}]:))(?!{_DOWNLOAD})"
    r"|\bvercel |(?:goreleaser|make|run) release"
)
_READS_PUSH = re.compile(r"github\.event\.(?:before|commits|head_commit)|paths-filter|changed-files")
_BY_HAND = "write the group by hand"


class AddConcurrency(github.GitHubRecipe):
    """Cancel a run when a newer one makes it needless, and never a deployment.

    In a workflow for pull requests, only their runs are cancelled: each other run has a group of its own.
    In one for pushes alone, a run is cancelled by the next push to its branch. A workflow is declined if a
    run that would be cancelled may deploy, publish or push.
    """

    actions: dict[str, str] = param("What more actions need, as for github.limit-permissions.", default={})

    def visit_workflow(self, file: File, workflow: github.Workflow) -> None:
        trigger = workflow.node.get("on")
        if trigger is None or workflow.get("concurrency"):
            return
        event = next((each for each in _CANCELLED if each in workflow.triggers), None)
        if event is None or (event == "push" and _is_for_tags(workflow)):
            file.note(trigger.line, "no concurrency is added: no run of this workflow makes another needless")
            return
        with yaml.change(
            file, "Cancel runs that a newer one replaces", trigger, spacing="neighbours"
        ) as edit:
            _refuse_distinct_runs(workflow, event)
            for job in _running(workflow, event):
                with reported_here(file, trigger.line, "the workflow gets no group"):
                    _refuse_deployment(job, event, self.actions)
            group = f"${{{{ {_own_name(workflow)} }}}}-${{{{ {_subject(workflow, event)} }}}}"
            put_setting(edit, workflow, "concurrency", {"group": group, "cancel-in-progress": True})


def _is_for_tags(workflow: github.Workflow) -> bool:
    filters = {name.removesuffix("-ignore") for name in workflow.entries("on", "push")}
    return "tags" in filters and "branches" not in filters


def _own_name(workflow: github.Workflow) -> str:
    """Groups are shared by the repository, and `github.workflow` is a name that two files may have."""
    count = workflow.workspace.cached(_name_counts)[_name_in_folder(workflow)]
    return "github.workflow_ref" if workflow.text("name") and count > 1 else "github.workflow"


def _name_counts(workspace: Workspace) -> Counter[tuple[str, str]]:
    return Counter(map(_name_in_folder, workspace.cached(workflows_of)))


def _name_in_folder(workflow: github.Workflow) -> tuple[str, str]:
    return posixpath.dirname(workflow.path), workflow.text("name").lower()


def _subject(workflow: github.Workflow, event: str) -> str:
    """Give what runs share to cancel each other. Even a waiting run is replaced, so others share nothing."""
    if event == "push":
        own, is_ambiguous = "github.ref", len(workflow.triggers) > 1
    else:
        own = "github.event.pull_request.number"
        is_ambiguous = sum(each.startswith("pull_request") for each in workflow.triggers) > 1
    if is_ambiguous:
        return f"github.event_name == '{event}' && {own} || github.run_id"
    return own if event == "push" else f"{own} || github.run_id"


def _refuse_distinct_runs(workflow: github.Workflow, event: str) -> None:
    """A newer run must do all that the one before it would have done."""
    if "workflow_call" in workflow.triggers:
        raise Decline("a called workflow would share the group of its caller", "add it to the callers")
    text = "\n".join(node.text for node in workflow.scalars("jobs"))
    types = {node.text for node in workflow.items("on", event, "types")}
    reads_kind = re.search(r"github\.event\.(?:action|label|changes)\b(?! *== *'published')", text)
    # A workflow that only labels or reviews start answers each of them, and does not check the newest commit.
    ignores_commits = types and types.isdisjoint(("opened", "synchronize", "reopened", "edited"))
    if "closed" in types or reads_kind or ignores_commits:
        raise Decline("its runs for one pull request do different things", _BY_HAND)
    if event == "push" and _READS_PUSH.search(text):
        raise Decline("it looks at what each push changed, so no run replaces another")


def _running(workflow: github.Workflow, event: str) -> list[github.Job]:
    """Give the jobs that may run for the event, with those of the local workflows that they call."""

    def own_jobs(each: github.Workflow) -> list[github.Job]:
        return [job for job in each.jobs if not _is_skipped(job, event)]

    reached = closure(workflow, lambda each: [job.called for job in own_jobs(each) if job.called])
    return [job for each in reached for job in own_jobs(each)]


def _is_skipped(job: github.Job, event: str) -> bool:
    """A job is skipped with one that it needs, unless its condition asks how that one ended."""

    def decisive_needs(each: github.Job) -> list[github.Job]:
        return [] if re.search(r"(?i)always|cancelled|failure", each.text("if")) else each.needs

    return any(_is_false(each.get("if"), each, event) for each in closure(job, decisive_needs))


def _is_false(node: yaml.Node | None, job: github.Job, event: str) -> bool:
    """Tell whether an `if` or an input is false in each run for the event."""
    if node is None or not github.expressions_in(node):
        return text_at(node) == "false"
    # Only a run that is started by hand or by a call has inputs.
    payload = Partial("github", {"inputs": None})
    payload.whole = unknown("github", "event")
    known: dict[str, Value] = {
        "github": Partial("github", {"event_name": event, "event": payload, **_CANCELLED[event]})
    }
    if not job.workflow.is_action and "workflow_call" not in job.workflow.triggers:
        known["inputs"] = {}
    return all(condition_of(node, {**contexts_of(leg), **known}) is False for leg in github.legs_of(job))


def _refuse_deployment(job: github.Job, event: str, listed: Mapping[str, str]) -> None:
    if job.get("concurrency") or job.workflow.get("concurrency"):
        raise decline_at(job.node, "a job has a concurrency group already", _BY_HAND)
    if job.get("uses") and not job.called:
        reason = "a workflow of another repository may deploy, and would be cancelled"
        raise decline_at(job.node, reason, _BY_HAND)
    if event == "push" and _is_privileged(job):
        reason = "a job that can write, or has a runner of its own, may deploy and would be cancelled"
        raise decline_at(job.node, reason, _BY_HAND)
    running = [step for step in job.steps if not _is_false(step.get("if"), job, event)]
    if job.get("environment") or _is_named_so(job, running, listed):
        raise decline_at(job.node, "a job that may deploy would be cancelled", _BY_HAND)
    for step in running:
        if sign := next(_signs_of_deployment(step, event, listed), None):
            reason = f"a step that may deploy, publish or push would be cancelled, as it {sign}"
            raise decline_at(step.node, reason, _BY_HAND)
        if gap := next(doubts_about(step), None):
            raise decline_at(step.node, f"{gap.reason}, so it may deploy and would be cancelled", _BY_HAND)


def _is_named_so(job: github.Job, running: list[github.Step], listed: Mapping[str, str]) -> bool:
    """A name that sounds like a deployment counts only in a job that has something to deploy with."""
    steps = [inner for step in running for inner in steps_within(step)]
    titles = [job.text("name"), *(step.text("name") for step in steps)]
    sounds_so = _DEPLOYING_NAME.search(job.id) or any(re.match(r"(?i)\W*deploy\b", each) for each in titles)
    has_means = job.called or _is_privileged(job) or any(_has_means(step, listed) for step in steps)
    return bool(sounds_so and has_means)


def _is_privileged(job: github.Job) -> bool:
    granted = job.scalars("permissions") or job.workflow.scalars("permissions")
    return may_be_self_hosted(job) or any("write" in node.text for node in granted)


def _has_means(step: github.Step, listed: Mapping[str, str]) -> bool:
    """Tell whether it is given a secret, or is an action that is not known and so may use the token."""
    given = [*step.scalars(), *step.job.scalars("env"), *step.workflow.scalars("env")]
    has_secret = any(re.search(r"\bsecrets\b|github\.token", node.text) for node in given)
    # A token whose permissions are written down counts in `_is_privileged`.
    may_use_token = not declared(step.job) and bool(unknown_in(step, listed))
    return not step.action.startswith("codecov/") and (has_secret or may_use_token)


def _signs_of_deployment(step: github.Step, event: str, listed: Mapping[str, str]) -> Iterator[str]:
    """Yield each sign in words that follow "it"."""
    if found := trace_of(step).search(_DEPLOYING_COMMAND).found:
        yield f"runs {command_named(found, step)}"
    yield from (f"runs {use.what}" for use in git_uses(step) if use.access == "push")
    for inner in steps_within(step):
        push = inner.get("with", "push")
        pushes_image = push and not _is_false(push, inner.job, event)
        needs = listed_for(inner.action, listed) or facts_of(inner).get("needs", "")
        if _DEPLOYING_NAME.search(inner.action) or pushes_image or "contents:write" in needs:
            yield f"uses {inner.action}"
        # A push is what most deployments start from, so there the means to deploy are enough.
        if event == "push" and _has_means(inner, listed):
            yield "has a secret or an action that is not known"
