"""The scopes that a job needs of its token."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from codemods import Decline, github
from codemods.github.structure import decline_at
from codemods.languages import yaml

from ._git_use import git_uses
from ._known_actions import is_among, scopes_of
from ._known_commands import scopes_of_command, scopes_of_script
from ._reach import steps_within, texts_of
from ._scripts import UNKNOWN, dialect_of, masked, parse, shells_of

_Carriers = frozenset[tuple[str, ...]]  # the places of contexts that hold the token
_TOKEN: _Carriers = frozenset({("github", "token"), ("secrets", "github_token")})
_TOKEN_NAME = re.compile(r"(?i)(?:(?:github|gh|repo|personal)[_-]?)?token|deploy_key")
_USES_TOKEN = r"\b(?:git|docker login|podman login) |^\s*(?:export )?(?:GH|GITHUB)_TOKEN="
_MAY_USE_OPENID = re.compile(
    r"\b(?:publish|twine|cosign|sigstore|azure/login|codspeed|crates-io-auth|aws-credentials|ACTIONS_ID_TOKEN\w*)\b"
)
_BY_HAND = "write the job's permissions by hand"


def declared(job: github.Job) -> yaml.Node | None:
    """The job's own permissions replace the workflow's."""
    return job.get("permissions") or job.workflow.get("permissions")


def is_open(permissions: yaml.Node | None) -> bool:
    return permissions is None or permissions.text == "write-all"


@dataclass
class Needs:
    """`actions` and `commands` are what the user adds to the known ones. Scopes read "contents:read"."""

    actions: Mapping[str, str]
    commands: Mapping[str, str]

    def of_job(self, job: github.Job, above: tuple[str, ...] = ()) -> set[str]:
        """Raises Decline if they are not known."""
        if job.get("uses"):
            return set(self._of_call(job, above))
        carriers = _carriers_in(job.workflow)
        if any(_holds(node, carriers) for node in job.scalars("outputs")):
            raise decline_at(job.node, "the job hands its token on", _BY_HAND)
        images = [*job.scalars("container"), *job.scalars("services")]
        is_pulled = any("ghcr.io" in node.text or _holds(node, carriers) for node in images)
        inherited = _given(job.workflow, "env", carriers) | _given(job, "env", carriers)
        scopes = {"packages:read"} if is_pulled else set()
        for step in job.steps:
            scopes.update(self._of_step(step, carriers | inherited, (job.workflow.path,)))
        scopes.update(_registry_scopes(job, carriers | inherited))
        return scopes

    def _listed(self, name: str) -> list[str] | None:
        return next((scopes.split() for key, scopes in self.actions.items() if is_among(name, [key])), None)

    def _of_call(self, job: github.Job, above: tuple[str, ...]) -> Iterator[str]:
        name, called = job.text("uses").partition("@")[0].lower(), job.called
        if (listed := self._listed(name)) is not None:
            yield from listed
            return
        if called is None or called.path in above:
            raise decline_at(job.node, f"the needs of {name} are not known", "add it to actions")
        # GitHub refuses to start a workflow that asks for more than it is given, at either level.
        for permissions in (part.get("permissions") for part in (called, *called.jobs)):
            if permissions and permissions.text:
                raise decline_at(job.node, f"{called.path} asks for {permissions.text}", _BY_HAND)
            yield from (f"{each.name}:{each.text}" for each in permissions.children) if permissions else ()
        for inner in called.jobs:
            yield from () if declared(inner) else self.of_job(inner, (*above, called.path))

    def _of_step(self, step: github.Step, carriers: _Carriers, above: tuple[str, ...]) -> Iterator[str]:
        carriers |= _given(step, "env", carriers)
        called = step.called
        if called and called.text("runs", "using") == "composite" and called.path not in above:
            carriers |= _defaults(called)
            for inner in called.jobs[0].steps:
                yield from self._of_step(
                    inner, carriers | _given(step, "with", carriers), (*above, called.path)
                )
            return
        try:
            yield from self._of_action(step, carriers) if step.action else self._of_script(step, carriers)
            texts = [step.action, *(text.code for text in texts_of(step))]
            # Only write-all includes this scope, so only then can the step have been using it.
            if declared(step.job) and any(map(_MAY_USE_OPENID.search, texts)):
                yield "id-token:write"
            for use in git_uses(step):
                if use.access == "unknown":
                    raise Decline(f"{use.what} may push", _BY_HAND)
                yield (
                    "contents:write"
                    if use.access == "push" and _git_has_token(step, carriers)
                    else "contents:read"
                )
        except Decline as why:
            raise decline_at(step.node, why.reason, why.advice) from why

    def _of_action(self, step: github.Step, carriers: _Carriers) -> Iterator[str]:
        if (listed := self._listed(step.action)) is not None:
            yield from listed
            return
        scopes = scopes_of(step.action, {name: node.text for name, node in step.entries("with").items()})
        if scopes is None:
            raise Decline(f"the needs of {step.action} are not known", "add it to actions")
        for node in (*step.scalars("with"), *step.scalars("env")):
            is_login = step.action == "docker/login-action" and node.name == "password"
            if _holds(node, carriers) and not is_login and not _TOKEN_NAME.fullmatch(node.name):
                raise Decline(f"{step.action} is given the token as {node.name}", "add it to actions")
        tokens = [node for node in step.scalars("with") if _TOKEN_NAME.fullmatch(node.name)]
        is_given = any(_holds(node, carriers) for node in step.scalars())
        if (
            tokens
            and not is_given
            and all("${{" in node.text and "inputs." not in node.text for node in tokens)
        ):
            # It acts with a token of its own.
            yield from (each for each in scopes if each.endswith(":read") or each.startswith("id-token"))
        elif step.action == "actions/github-script":
            yield from scopes_of_script(masked(step.text("with", "script")))
        else:
            yield from scopes

    def _of_script(self, step: github.Step, carriers: _Carriers) -> Iterator[str]:
        node = step.get("run")
        if node is None or not (_holds(node, carriers) or any(path[0] == "env" for path in carriers)):
            return
        shells = shells_of([step])
        may_be_bash = shells & {"bash", UNKNOWN} and shells <= {"bash", "pwsh", "powershell", UNKNOWN}
        dialect = dialect_of({"bash"} if may_be_bash else shells)
        script = parse(node.text, dialect)
        heredocs = (each for statement in script.statements for each in statement.redirects)
        bodies = [each.body for each in heredocs if each.body and each.target.source == each.target.text]
        if any(re.search(r"(?<!\\)(?:\$\(|`)", node.text[start:end]) for start, end in bodies):
            raise Decline("a command in a heredoc is given the token", _BY_HAND)
        functions = {word.text for word in script.functions}
        for statement in script.statements:
            words = [word.text for word in statement.words]
            while words and (re.match(r"\w+\+?=", words[0]) or words[0] == "sudo"):
                del words[0]
            if words and statement.is_call and not statement.variable and words[0] not in functions:
                yield from scopes_of_command(" ".join(words), self.commands)
        if _is_stored(node, carriers, self.commands):
            raise Decline("the script may store the token for later steps", _BY_HAND)


def _holds(node: yaml.Node, carriers: _Carriers) -> bool:
    """A read of all secrets, or of one by a computed name, counts too."""
    paths = (read.path for expression in github.expressions_in(node) for read in expression.reads)
    return any(path in carriers or path in (("secrets",), ("secrets", "*")) for path in paths)


def _given(part: github.Part, key: str, carriers: _Carriers) -> _Carriers:
    """The variables, inputs or secrets in which this part passes the token on."""
    context = "inputs" if key == "with" else key
    return frozenset((context, node.name.lower()) for node in part.scalars(key) if _holds(node, carriers))


def _is_stored(node: yaml.Node, carriers: _Carriers, commands: Iterable[str]) -> bool:
    """Whether a line spells out the token for anything but a command that uses it up."""
    names = "|".join(re.escape(path[-1]) for path in carriers)
    mention = re.compile(rf"(?i)\$[{{ \w.:]*\b(?:{names})\b")
    uses = re.compile("|".join([_USES_TOKEN, *map(re.escape, commands)]))
    lines = node.text.replace("\\\n", " ").splitlines()
    return any(mention.search(line) and (not uses.search(line) or "GITHUB_ENV" in line) for line in lines)


def _carriers_in(workflow: github.Workflow, above: tuple[str, ...] = ()) -> _Carriers:
    """A called workflow may also be passed the token as a secret or input."""
    carriers = _TOKEN | _defaults(workflow)
    for caller in workflow.callers if workflow.path not in above else ():
        outer = _carriers_in(caller.workflow, (*above, workflow.path))
        carriers |= _given(caller, "with", outer) | _given(caller, "secrets", outer)
    return carriers


def _defaults(called: github.Workflow) -> _Carriers:
    defaults = {name: node.get("default") for name, node in called.inputs.items()}
    return frozenset(("inputs", name) for name, node in defaults.items() if node and _holds(node, _TOKEN))


def _git_has_token(step: github.Step, carriers: _Carriers) -> bool:
    """False only if each checkout of the job leaves git other credentials, and the step has no token."""
    checkouts = [each for each in step.job.steps if each.action == "actions/checkout"]
    own = [each.get("with", "token") or each.get("with", "ssh-key") for each in checkouts]
    is_other = own and all(node and "inputs." not in node.text for node in own)
    given = [*step.job.scalars(), *step.workflow.scalars("env")]
    return not is_other or any(_holds(node, carriers) for node in given)


def _registry_scopes(job: github.Job, carriers: _Carriers) -> Iterator[str]:
    steps = [inner for step in job.steps for inner in steps_within(step)]
    for step in steps:
        is_login = step.action == "docker/login-action" or re.search(
            r"(?:docker|podman) login", step.text("run")
        )
        inherited = step.workflow.is_action or any(path[0] == "env" for path in carriers)
        if is_login and (inherited or any(_holds(node, carriers) for node in step.scalars())):
            code = "\n".join(text.code for each in steps for text in texts_of(each))
            builds = [each for each in steps if each.text("with", "push") not in ("", "false")]
            if builds or re.search(r"(?<!git )\bpush\b|imagetools create|type=registry", code):
                yield "packages:write"
            elif re.search(r"\b(?:docker|podman)[ -](?:pull|run|compose)\b", code):
                yield "packages:read"
            else:
                raise decline_at(step.node, "it is not known whether this login is for pushing", _BY_HAND)
