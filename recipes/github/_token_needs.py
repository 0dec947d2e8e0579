"""The scopes that a job needs of its token."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from codemods import Decline, github
from codemods.github.calls import steps_within
from codemods.github.expressions.in_yaml import reads_in
from codemods.github.flow import origins_of, sources_of, variables_of
from codemods.github.scripts import trace_of
from codemods.github.structure import decline_at
from codemods.languages import yaml
from codemods.languages.holes import masked
from codemods.languages.yaml.resolving import text_at
from codemods.scripts.wrappers import CONTAINERS, unwrapped

from ._git_use import git_uses, is_sure_to_push
from ._known_actions import ADD_ACTION, facts_of, is_composite, listed_for, scopes_of
from ._known_commands import BY_HAND, scopes_of_commands, scopes_of_script
from ._scripts import UNKNOWN, dialect_of, parse, shells_of

# A read of all secrets, or of one by a computed name, counts too.
_TOKEN = (("github", "token"), ("secrets", "github_token"), ("secrets",), ("secrets", "*"))
_TOKEN_NAME = re.compile(r"(?i)(?:(?:github|gh|repo|personal)[_-]?(?:a(?:ccess|pi)[_-])?)?token|deploy_key")
_USES_TOKEN = r"\b(?:git|docker login|podman login) |^\s*(?:export )?(?:GH|GITHUB)_TOKEN="
_MAY_USE_OPENID = re.compile(r"\b(?:publish|twine|cosign|sigstore|ACTIONS_ID_TOKEN\w*)\b")
_REGISTRY_USES = {
    "packages:write": r"(?<!git )\bpush\b|imagetools create|type=registry",
    "packages:read": r"\b(?:docker|podman)[ -](?:pull|run|compose)\b",
}


def declared(job: github.Job) -> yaml.Node | None:
    """The job's own permissions replace the workflow's."""
    return job.get("permissions") or job.workflow.get("permissions")


class _Reached(NamedTuple):
    """A job or step, and the steps whose local actions lead to it."""

    user: github.Job | github.Step
    through: tuple[github.Step, ...] = ()

    def holds_token(self, *nodes: yaml.Node) -> bool:
        return any(self.is_token(read) for node in nodes for read in reads_in(node))

    def is_token(self, read: github.Read) -> bool:
        sources = sources_of(read.path, self.user, self.through)
        origins = [each for source in sources for each in origins_of(*source, self.through)]
        reads = [read, *(inner for each in origins for inner in reads_in(each.node))]
        return read.is_shown and any(each.is_shown and each.path in _TOKEN for each in reads)

    def token_variables(self) -> list[str]:
        variables = variables_of(self.user, self.through)
        return [node.name for node, user in variables if _Reached(user, self.through).holds_token(node)]


@dataclass
class Needs:
    """`actions` and `commands` are what the user adds to the known ones. Scopes read "contents:read"."""

    actions: Mapping[str, str]
    commands: Mapping[str, str]

    def of_job(self, job: github.Job, above: tuple[str, ...] = ()) -> set[str]:
        """Raises Decline if they are not known."""
        if job.get("uses"):
            return set(self._of_call(job, above))
        if _Reached(job).holds_token(*job.scalars("outputs")):
            raise decline_at(job.node, "the job hands its token on", BY_HAND)
        scopes = {"packages:read"} if _may_pull_package(job) else set()
        for step, through in _steps_in(job.steps):
            with _declining_at(step):
                scopes.update(self._of_step(step, _Reached(step, through), job))
        for step in job.steps:
            with _declining_at(step):
                scopes.update(_of_trace(step))
        if "contents:write" not in scopes:
            scopes.update(_of_pushes(job))
        return scopes

    def _of_call(self, job: github.Job, above: tuple[str, ...]) -> Iterator[str]:
        name, called = job.text("uses").partition("@")[0].lower(), job.called
        if (listed := listed_for(name, self.actions)) is not None:
            yield from listed.split()
            return
        if called is None or called.path in above:
            raise decline_at(job.node, f"the needs of {name} are not known", ADD_ACTION)
        # GitHub refuses to start a workflow that asks for more than it is given, at either level.
        for part in (called, *called.jobs):
            if whole := part.text("permissions"):
                raise decline_at(job.node, f"{called.path} asks for {whole}", BY_HAND)
            yield from (f"{scope}:{level.text}" for scope, level in part.entries("permissions").items())
        for inner in called.jobs:
            if not declared(inner):
                yield from self.of_job(inner, (*above, called.path))

    def _of_step(self, step: github.Step, reached: _Reached, job: github.Job) -> Iterator[str]:
        """`job` is the one whose token it is, also for a step of a local action."""
        yield from self._of_action(step, reached) if step.action else self._of_script(step, reached)
        runs_login = re.search("(?:docker|podman) login", step.text("run"))
        is_login = runs_login or step.action == "docker/login-action"
        if is_login and (reached.token_variables() or reached.holds_token(*step.scalars())):
            yield _registry_scope(job)

    def _of_action(self, step: github.Step, reached: _Reached) -> Iterable[str]:
        scopes = scopes_of(step, self.actions)
        if listed_for(step.action, self.actions) is not None:
            return scopes
        given = [node for node in (*step.scalars("with"), *step.scalars("env")) if reached.holds_token(node)]
        for node in given:
            is_login = step.action == "docker/login-action" and node.name == "password"
            if not is_login and not _TOKEN_NAME.fullmatch(node.name):
                raise Decline(f"{step.action} is given the token as {node.name}", ADD_ACTION)
        tokens = [node for node in step.scalars("with") if _TOKEN_NAME.fullmatch(node.name)]
        if tokens and not given and all(map(_is_other_credential, tokens)):
            return [each for each in scopes if each.endswith(":read") or each.startswith("id-token")]
        if step.action == "actions/github-script":
            methods = step.workflow.workspace.facts.table("permissions")["methods"]
            return scopes_of_script(masked(step.text("with", "script")), methods)
        return scopes

    def _of_script(self, step: github.Step, reached: _Reached) -> Iterator[str]:
        node, variables = step.get("run"), reached.token_variables()
        if node is None or not (variables or reached.holds_token(node)):
            return
        own = {re.escape(start): scopes for start, scopes in self.commands.items()}
        table = own | dict(step.workflow.workspace.facts.table("permissions")["commands"])
        yield from scopes_of_commands(_commands_in(step), table)
        spellings = [rf"\$(?:\{{|env:)?{re.escape(name)}\b" for name in variables]
        spellings += (re.escape(node.text[r.start : r.end]) for r in reads_in(node) if reached.is_token(r))
        uses_it_up = re.compile("|".join([_USES_TOKEN, *own]))
        for line in node.text.replace("\\\n", " ").splitlines():
            is_spelled = any(re.search(each, line, re.IGNORECASE) for each in spellings)
            if is_spelled and (not uses_it_up.search(line) or "GITHUB_ENV" in line):
                raise Decline("the script may store the token for later steps", BY_HAND)


@contextmanager
def _declining_at(step: github.Step) -> Iterator[None]:
    try:
        yield
    except Decline as why:
        raise decline_at(step.node, why.reason, why.advice) from why


def _of_trace(step: github.Step) -> Iterator[str]:
    """Yield what the step needs without being given the token: git has it from the checkout."""
    for use in git_uses(step):
        if use.access == "unknown":
            raise Decline(f"{use.what} may push", BY_HAND)
        yield "contents:read"
    # The default permissions lack this scope, so only a job with write-all can have been using it.
    is_openid_action = any(facts_of(inner).get("openid") for inner in steps_within(step))
    if declared(step.job) and (is_openid_action or trace_of(step).search(_MAY_USE_OPENID).found):
        yield "id-token:write"


def _of_pushes(job: github.Job) -> list[str]:
    """A push that may never run is no reason to widen a token that could only read before."""
    pushes = [(step, use) for step in job.steps for use in git_uses(step) if use.access == "push"]
    if not pushes or not _git_has_token(job) or text_at(declared(job)) == "read-all":
        return []
    if any(is_sure_to_push(step) for step, _ in pushes):
        return ["contents:write"]
    step, use = pushes[0]
    raise decline_at(step.node, f"it is not known whether the job runs {use.what}", BY_HAND)


def _steps_in(
    steps: Iterable[github.Step], through: tuple[github.Step, ...] = ()
) -> Iterator[tuple[github.Step, tuple[github.Step, ...]]]:
    """Yield each step with those that lead to it. A local composite action is replaced by its own steps."""
    for step in steps:
        if step.called and is_composite(step) and step not in through:
            yield from _steps_in(step.called.steps, (*through, step))
        else:
            yield step, through


def _commands_in(step: github.Step) -> Iterator[str]:
    """Yield the commands of the step's own script, without wrappers such as `sudo`."""
    shells = shells_of([step])
    may_be_bash = shells & {"bash", UNKNOWN} and shells <= {"bash", "pwsh", "powershell", UNKNOWN}
    script = parse(step.text("run"), dialect_of({"bash"} if may_be_bash else shells))
    functions = {word.text for word in script.functions}
    for statement in script.statements:
        for heredoc in statement.redirects:
            expands = heredoc.body and heredoc.target.source == heredoc.target.text
            if expands and re.search(r"(?<!\\)(?:\$\(|`)", script.text[slice(*heredoc.body or ())]):
                raise Decline("a command in a heredoc is given the token", BY_HAND)
        texts = [word.text for word in statement.words]
        words = unwrapped(texts)
        if words and statement.is_call and not statement.variable and words[0] not in functions:
            # An image may run more than the command that it is given.
            containers = [each for each in texts[: -len(words)] if each in CONTAINERS]
            yield f"{containers[0]} run" if containers else " ".join(words)


def _may_pull_package(job: github.Job) -> bool:
    """The runner logs in to ghcr.io with the job's token, if a container has no credentials of its own."""
    nodes = [*job.scalars("container"), *job.scalars("services")]
    images = [node for node in nodes if node.name in ("container", "image")]
    origins = [each.node for node in images for each in origins_of(node, job)]
    is_unseen = any(read.path[0] in ("needs", "vars") for node in origins for read in reads_in(node))
    return is_unseen or any("ghcr.io" in node.text for node in origins) or _Reached(job).holds_token(*nodes)


def _is_other_credential(node: yaml.Node | None) -> bool:
    """An input could be the job's token, as other repositories may pass it."""
    return node is not None and "${{" in node.text and "inputs." not in node.text


def _git_has_token(job: github.Job) -> bool:
    """It has none only if each checkout leaves git other credentials, and nothing is given the token."""
    steps = [inner for step in job.steps for inner in steps_within(step)]
    checkouts = [step for step in steps if step.action == "actions/checkout"]
    own = [step.get("with", "token") or step.get("with", "ssh-key") for step in checkouts]
    is_given = _Reached(job).token_variables() or any(_Reached(s).holds_token(*s.scalars()) for s in steps)
    return bool(is_given) or not own or not all(map(_is_other_credential, own))


def _registry_scope(job: github.Job) -> str:
    steps = [inner for step in job.steps for inner in steps_within(step)]
    if any(step.text("with", "push") not in ("", "false") for step in steps):
        return "packages:write"
    for scope, sign in _REGISTRY_USES.items():
        if any(trace_of(step).search(sign).found for step in job.steps):
            return scope
    raise Decline("it is not known whether this login is for pushing", BY_HAND)
