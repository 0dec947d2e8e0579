import re
from collections.abc import Iterator, Sequence

from codemods import Decline, File, Workspace, github, param
from codemods.github.calls import steps_after, steps_within
from codemods.github.scripts import trace_of
from codemods.languages import yaml
from codemods.model.due import Due
from codemods.model.grouping import closure, grouped

from ._git_use import GitUse, git_uses
from ._known_actions import listed_for, unknown_in

_KEEP = "if it does, say so with persist-credentials: true"
_IF_PUBLIC = "if this one is public, set public=true"
# The cause that no parameter can lift comes first, so that following the advice does not end in another.
_REFUSALS = {
    "push": ("may need the token later", _KEEP),
    "unknown": ("may need the token later", _KEEP),
    "unlisted": ("runs later, and may need the token", "if not, add it to actions"),
    "fetch": ("needs the token later in a private repository", _IF_PUBLIC),
}


class DropCredentials(github.GitHubRecipe):
    """Set `persist-credentials: false` on each checkout after which nothing needs git's token.

    Later steps are searched for pushes and fetches, and so are the local actions, scripts and tasks (of make,
    npm, tox and the like) that they name. A later action that is not known is declined.
    """

    public: bool = param("The repository is public, so fetching needs no token.", default=False)
    actions: list[str] = param(
        "More actions that do not need git's token, or with their needs, as acme/tag=contents:write. "
        "* is a wildcard.",
        default=[],
    )

    @classmethod
    def due(cls, file: File) -> Iterator[Due]:
        if workflow := github.workflow_in(file):
            for step in _silent_checkouts(workflow):
                yield Due("checkouts that keep the token", step.node.start, "every later step can read it")

    def visit_workflow(self, file: File, workflow: github.Workflow) -> None:
        uses = grouped(_silent_checkouts(workflow), lambda step: step.get("with") or step.node)
        for node, steps in uses.items():
            with yaml.change(file, "Do not leave the token to git", steps[0].node) as edit:
                for step in steps:
                    self._refuse_needs(step)
                    _note_missing_scripts(edit, step)
                if not steps[0].get("with"):
                    edit.put(node, "with", {"persist-credentials": False}, after=node.get("uses"))
                elif _is_shared_beyond(node, steps):
                    raise Decline("an anchor shares its inputs with another action", "edit it by hand")
                else:
                    edit.put(node, "persist-credentials", False)

    def _refuse_needs(self, checkout: github.Step) -> None:
        if checkout.text("uses").partition("@")[2].split(".")[0] == "v1":
            raise Decline("version 1 has no persist-credentials", "use github.set-action-version first")
        if not self.public and (checkout.get("with", "filter") or checkout.get("with", "sparse-checkout")):
            later = [step for step in _after(checkout) if "git " in step.text("run")]
            if later:
                raise Decline("git fetches what a partial clone lacks", _IF_PUBLIC)
        credentials = checkout.text("with", "token") + checkout.text("with", "ssh-key")
        is_for_reading = checkout.get("with", "repository") or checkout.get("with", "submodules")
        if re.search(r"(?i)secrets\.(?!github_token)|steps\.", credentials) and not is_for_reading:
            raise Decline("it has credentials of its own, which are usually meant for pushing", _KEEP)
        workspace = checkout.workflow.workspace
        uses = [use for step in _after(checkout) for use in workspace.remember(self._git_uses, step)]
        for access, (reason, advice) in _REFUSALS.items():
            use = next((each for each in uses if each.access == access), None)
            if use and not (access == "fetch" and self.public):
                raise Decline(f"{use.what} {reason}", advice)

    def _git_uses(self, _: Workspace, step: github.Step) -> list[GitUse]:
        uses = list(git_uses(step))
        listed = {name: scopes for name, _, scopes in (each.partition("=") for each in self.actions)}
        for inner in steps_within(step):
            if unknown := unknown_in(inner, listed):
                uses.append(GitUse("unlisted", unknown))
            scopes = listed_for(inner.action, listed) or ""
            if "contents:" in scopes:
                uses.append(GitUse("push" if "contents:write" in scopes else "fetch", inner.action))
        return uses


def _note_missing_scripts(edit: yaml.Editor, checkout: github.Step) -> None:
    gaps = [gap for step in _after(checkout) for gap in trace_of(step).gaps]
    missing = {gap.subject for gap in gaps if gap.kind == "missing" and "." in gap.subject.strip(".")}
    if missing:
        edit.note(f"see that no script from outside the tree pushes: {', '.join(sorted(missing))}")


def _silent_checkouts(workflow: github.Workflow) -> list[github.Step]:
    """Give the checkouts that do not say whether to keep the token."""
    checkouts = [step for step in workflow.steps if step.action == "actions/checkout"]
    return [step for step in checkouts if "persist-credentials" not in map(str.lower, step.entries("with"))]


def _after(step: github.Step) -> list[github.Step]:
    """Give the steps that follow it in its job and, for a local action, in the jobs that use that."""
    return [later for each in closure(step, _using_steps) for later in steps_after(each)]


def _using_steps(step: github.Step) -> list[github.Step]:
    callers = [caller for caller in step.workflow.callers if isinstance(caller, github.Step)]
    if step.workflow.is_action and not callers:
        raise Decline("no workflow here uses this action, so the steps after it are not known")
    return callers


def _is_shared_beyond(inputs: yaml.Node, steps: Sequence[github.Step]) -> bool:
    holders = [inputs, *(alias for alias in inputs.file.aliases if alias.target is inputs)]
    return any(all(holder.parent is not step.node for step in steps) for holder in holders)
