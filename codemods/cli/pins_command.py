import json
from collections.abc import Callable, Iterable
from pathlib import Path

import click

from codemods.cli import options, output, waiting
from codemods.cli.newer_releases import Asking, Data
from codemods.github.actions.releases import facts_on, obstacle_to_pin
from codemods.github.actions.uses import ActionRef, use_of
from codemods.github.actions.versions import COMMIT, numbers_of
from codemods.github.ownership import owns
from codemods.github.structure import users_in, workflow_at
from codemods.loading.settings import load_settings
from codemods.model.errors import CodemodsError
from codemods.model.facts import Facts
from codemods.model.grouping import grouped
from codemods.model.parameters import as_typed
from codemods.model.workspace import Workspace
from codemods.storage.folder import Folder
from codemods.storage.git import GitError
from codemods.storage.remote import Remote, remote_at

_MOST_FAILURES = 3  # Without a network, each attempt may wait for a timeout.


@click.command("pins")
@click.option("--upgrade", is_flag=True, help="Print the newer releases of each action, with what they take.")
@click.option(
    "--server",
    default="https://github.com",
    show_default=True,
    metavar="URL",
    help="Where the actions' repositories are, as URL/owner/repo.",
)
@options.root_option
def command(upgrade: bool, server: str, root: Path | None) -> int:
    """Ask git for the commit of each GitHub action's version, or for newer versions.

    \b
    codemods run github.pin-actions -p pins="$(codemods pins)"
    codemods run github.upgrade-actions -p releases="$(codemods pins --upgrade)"
    """
    settings = load_settings(root)
    uses = _uses_in(Workspace(Folder(settings.root)))
    faults = (_print_upgrades if upgrade else _print_pins)(server, uses, settings.facts)
    for fault in dict.fromkeys(faults):
        output.tell("error", fault)
    return output.ERROR if faults else output.DONE


def _uses_in(workspace: Workspace) -> list[ActionRef]:
    paths = [path for path in workspace.paths() if path.endswith((".yml", ".yaml")) and owns(workspace, path)]
    if not paths:
        raise CodemodsError("there is no GitHub workflow or action here")
    workflows = filter(None, (workflow_at(workspace, path) for path in paths))
    uses = filter(None, (use_of(user) for workflow in workflows for user in users_in(workflow)))
    return list({(use.name, use.ref): use for use in uses}.values())


def _print_pins(server: str, uses: list[ActionRef], facts: Facts) -> list[str]:
    wanted = {(use.repository.lower(), use.ref): use for use in uses if not COMMIT.fullmatch(use.ref)}
    if not wanted:
        output.say("No workflow here uses an action that is not pinned.")

    def print_pin(remote: Remote, use: ActionRef) -> None:
        if obstacle := obstacle_to_pin(facts, use):
            output.tell("note", obstacle.reason)
        elif commit := remote.commit_of(use.ref):
            output.print_text(as_typed({f"{use.repository}@{use.ref}": commit}) + "\n")
        else:
            advice = "; if that is a commit, write its full id" if use.is_pinned else ""
            raise CodemodsError(f"{use.repository} has no tag or branch {use.ref}{advice}")

    return _ask(server, wanted.values(), print_pin)


def _print_upgrades(server: str, uses: list[ActionRef], facts: Facts) -> list[str]:
    wanted = []
    for use in uses:
        archived = facts_on(facts, "archived-actions", use.name)
        if not archived and (use.is_pinned or numbers_of(use.ref)):
            wanted.append(use)
        elif use.is_pinned and (successor := archived.get("successor", "").partition("@")[0]):
            wanted.append(ActionRef(use.node, "/".join(successor.split("/")[:2]), successor, ""))
    found: dict[str, list[Data]] = {}

    def gather(remote: Remote, use: ActionRef) -> None:
        asking = Asking(remote, use.name, facts)
        if not use.ref:
            found[use.name] = asking.newest()
        elif releases := asking.upgrades(use):
            found[f"{use.name}@{use.ref}"] = releases

    faults = _ask(server, wanted, gather)
    output.print_text(json.dumps(found, separators=(",", ":")) + "\n")
    return faults


def _ask(server: str, uses: Iterable[ActionRef], ask: Callable[[Remote, ActionRef], None]) -> list[str]:
    """Call `ask` for each use with its repository, and give what went wrong."""
    in_order = sorted(uses, key=lambda each: (each.repository.lower(), each.ref))
    by_repository = grouped(in_order, lambda each: each.repository.lower())
    faults, unreached = [], 0
    for position, own in enumerate(by_repository.values(), 1):
        repository = own[0].repository  # GitHub ignores its case, and a mirror may not.
        waiting.advance(repository, position - 1, len(by_repository))
        try:
            with remote_at(f"{server.rstrip('/')}/{repository}") as remote:
                for use in own:
                    try:
                        ask(remote, use)
                    except CodemodsError as error:
                        faults.append(str(error))
        except GitError as error:
            faults.append(f"{repository} cannot be reached; check the network and --server: {error}")
            unreached += 1
        if unreached == position == _MOST_FAILURES:
            break
    return faults
