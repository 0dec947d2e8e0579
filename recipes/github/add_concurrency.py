import re
from collections.abc import Iterator, Mapping

from codemods import Decline, File, github, param
from codemods.github.calls import steps_within
from codemods.github.structure import decline_at
from codemods.languages import yaml

from ._git_use import doubts_about, git_uses
from ._known_actions import facts_of, is_known, matching
from ._layout import put_setting
from ._scripts import traced

_Facts = Mapping[tuple[str, ...], str]
_EVENT, _REF, _REF_TYPE = ("github", "event_name"), ("github", "ref"), ("github", "ref_type")
# What an `if` reads in the runs that can be cancelled. Their order is that of preference.
_CANCELLED: dict[str, _Facts] = {
    "pull_request": {_EVENT: "pull_request", _REF: "refs/pull/1/merge", _REF_TYPE: "branch"},
    "pull_request_target": {_EVENT: "pull_request_target"},
    "push": {_EVENT: "push"},
}
_DEPLOYING_NAME = re.compile(
    r"(?i)^(?!test|check).*(?:deploy|publish|(?<![a-z])release|preview|vercel|netlify|wrangler|ssh-action)"
)
_DEPLOYING_COMMAND = re.compile(
    r"(?<![\w=])(?<!dotnet )(?:deploy|publish)(?![a-z]|.*--dry-run|\S*\.(?:ya?ml|md)\b)"
    r"|\b(?:terraform|tofu|kubectl) .*\b(?:apply|destroy)"
    r"|helm (?:upgrade|install)|pulumi up|twine upload|(?:docker|gem|nuget) push"
    r"|gh release (?!view|list|download)|s3 (?:sync|cp)|ansible-playbook"
    r"|\b(?:scp|rsync) .*\w:|\bvercel |(?:goreleaser|make|run) release"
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
                _refuse_deployment(job, event, self.actions)
            group = f"${{{{ {_own_name(workflow)} }}}}-${{{{ {_subject(workflow, event)} }}}}"
            put_setting(edit, workflow, "concurrency", {"group": group, "cancel-in-progress": True})


def _is_for_tags(workflow: github.Workflow) -> bool:
    filters = {name.removesuffix("-ignore") for name in workflow.entries("on", "push")}
    return "tags" in filters and "branches" not in filters


def _own_name(workflow: github.Workflow) -> str:
    """Groups are shared by the repository, and `github.workflow` is a name that two files may have."""
    name, folder = workflow.text("name"), workflow.path.rpartition("/")[0]
    same = re.compile(rf"""(?mi)^\W?name: *["']?{re.escape(name)}["']?\s*(?:#.*)?$""")
    others = (path for path in workflow.workspace.paths() if path.rpartition("/")[0] == folder)
    texts = ((workflow.workspace.read(path) or b"").decode(errors="replace") for path in others)
    return (
        "github.workflow_ref"
        if name and sum(bool(same.search(text)) for text in texts) > 1
        else "github.workflow"
    )


def _subject(workflow: github.Workflow, event: str) -> str:
    """What runs must share to cancel each other. Even a waiting run is replaced, so others share nothing."""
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
    if "closed" in types or reads_kind:
        raise Decline("its runs for one pull request do different things", _BY_HAND)
    if event == "push" and _READS_PUSH.search(text):
        raise Decline("it looks at what each push changed, so no run replaces another")


def _running(workflow: github.Workflow, event: str, above: tuple[str, ...] = ()) -> Iterator[github.Job]:
    """The jobs that may run for the event, with those of the local workflows that they call."""
    for job in workflow.jobs:
        if not _is_skipped(job, event):
            yield job
            if job.called and job.called.path not in above:
                yield from _running(job.called, event, (*above, workflow.path))


def _is_skipped(job: github.Job, event: str, waiting: tuple[github.Job, ...] = ()) -> bool:
    goes_on = re.search(r"(?i)always|cancelled|failure", job.text("if"))
    needs = [] if goes_on or job in waiting else job.needs
    return _is_false(job.get("if"), job, event) or any(
        _is_skipped(each, event, (*waiting, job)) for each in needs
    )


def _is_false(node: yaml.Node | None, job: github.Job, event: str) -> bool:
    """Whether an `if` or an input is false in each run for the event."""
    if node is None:
        return False
    text, facts, expressions = node.text, _CANCELLED[event], github.expressions_in(node)
    if len(expressions) != 1 or text[: expressions[0].start].strip() or text[expressions[0].end :].strip():
        return text == "false"
    for read in sorted(expressions[0].reads, key=lambda read: -read.start):
        if read.path in facts:
            text = f"{text[: read.start]}'{facts[read.path]}'{text[read.end :]}"
    question = f"${{{{ !({text.strip().removeprefix('${{').removesuffix('}}')}) }}}}"
    return all(leg.text(question) == "true" for leg in github.legs_of(job))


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
        if _runs_deployment(step) or any(_may_deploy(inner, event, listed) for inner in steps_within(step)):
            reason = "a step that may deploy, publish or push would be cancelled"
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
    labels = [label for leg in github.legs_of(job) for label in leg.labels]
    return "self-hosted" in labels or any("write" in node.text for node in granted)


def _has_means(step: github.Step, listed: Mapping[str, str]) -> bool:
    """Whether it is given a secret, or is an action that is not known and so may use the token."""
    given = [*step.scalars(), *step.job.scalars("env"), *step.workflow.scalars("env")]
    has_secret = any(re.search(r"\bsecrets\b|github\.token", node.text) for node in given)
    return not step.action.startswith("codecov/") and (has_secret or not is_known(step, listed))


def _may_deploy(step: github.Step, event: str, listed: Mapping[str, str]) -> bool:
    """A push is what most deployments start from, so there the means to deploy are enough."""
    pushes_image = step.get("with", "push") and not _is_false(step.get("with", "push"), step.job, event)
    needs = listed.get(matching(step.action, listed) or "") or facts_of(step).get("needs", "")
    return bool(
        _DEPLOYING_NAME.search(step.action)
        or (event == "push" and _has_means(step, listed))
        or pushes_image
        or "contents:write" in needs
    )


def _runs_deployment(step: github.Step) -> bool:
    found = traced(step).search(_DEPLOYING_COMMAND).found
    return bool(found) or any(use.access == "push" for use in git_uses(step))
