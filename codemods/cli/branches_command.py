from pathlib import Path
from typing import Any

import click

from codemods.branches import report, update_branches
from codemods.branches.model import BranchResult, may_be_kept
from codemods.cli import options, output, waiting
from codemods.reports.summary import folded_messages

_PATH = click.Path(path_type=Path)


@click.command("branches")
@click.argument("recipe", required=False, shell_complete=options.complete_recipe)
@click.argument("more_patterns", nargs=-1, metavar="")
@click.option(
    "--branch",
    "branches",
    multiple=True,
    metavar="GLOB...",
    help="The branches, or :default. A {field} in the pattern can be used in arguments.",
)
@click.option(
    "--tag", "tags", multiple=True, metavar="GLOB...", help="Start from these tags. It needs --new-branch."
)
@click.option(
    "--plan", type=_PATH, metavar="FILE", help="Take repositories, branches and recipes from this file."
)
@options.parameter_option
@click.option("--write", is_flag=True, help="Commit to each branch that changes. All move, or none does.")
@click.option("--check", is_flag=True, help="Exit 1 if any branch is behind.")
@click.option("--strict", is_flag=True, help="Move no branch, and exit 1, if any place is declined.")
@options.verify_option
@click.option("--remote", default="", metavar="REMOTE", help="Start from this remote's tracking branches.")
@click.option(
    "--new-branch",
    default="",
    metavar="TEMPLATE",
    help="Commit to a branch of this name, such as ci/{branch} or fix/{tag}.",
)
@click.option(
    "-m",
    "--message",
    default="",
    metavar="TEMPLATE",
    help="It can use {branch}, {tag}, {recipe}, {arguments} and {commands}.",
)
@click.option("--patches", type=_PATH, metavar="DIR", help="Save a patch for `git am` for each branch.")
@click.option(
    "--push", default="", metavar="REMOTE", help="Push the commits made, and no others. Never by force."
)
@options.exclude_option
@options.root_option
@click.option(
    "--format", "output_format", type=click.Choice(["diff", "json", "markdown"]), help="Default: diff."
)
def command(
    branches: tuple[str, ...],
    tags: tuple[str, ...],
    more_patterns: tuple[str, ...],
    check: bool,
    output_format: str | None,
    **settings: Any,
) -> int:
    """Run a recipe on many branches, without checking any out."""
    if settings["write"] and check:
        raise click.UsageError("--write and --check exclude each other.")
    if more_patterns and bool(branches) == bool(tags):
        raise click.UsageError(f"Put --branch or --tag before {more_patterns[0]}.")
    if branches:
        branches += more_patterns
    else:
        tags += more_patterns

    def progress(branch: str, done: int, total: int) -> None:
        waiting.advance(branch, done, total)
        if settings["push"] and done == total:
            waiting.end()  # git may ask for a password.
            output.say(f"asking {settings['push']}")

    results = update_branches(branches=branches, tags=tags, progress=progress, **settings)
    output_format = output_format or ("" if settings["write"] else "diff")
    for title, result in zip(report.titles(results), results, strict=True):
        _print_branch(title, result, with_diff=output_format == "diff")
    if output_format in ("json", "markdown"):
        output.print_text(report.as_json(results) if output_format == "json" else report.as_markdown(results))
    output.say(report.as_table(results))
    if settings["write"] and any(result.status in ("refused", "behind") for result in results):
        output.say("no branch was moved")
    return _exit_code(results, check=check, strict=settings["strict"])


def _print_branch(title: str, result: BranchResult, *, with_diff: bool) -> None:
    if with_diff and result.whole.updates:
        output.print_text(f"# {title}\n")
        output.print_diff(result.whole.diff())
    for outcome in result.results:
        for kind, text in folded_messages(outcome):
            output.tell(kind, f"{title}: {text}")
    if not result.whole.may_be_kept:
        output.say(f"# {title}")
        output.print_verdict(result.whole, wanted_to_write=False)


def _exit_code(results: list[BranchResult], *, check: bool, strict: bool) -> int:
    statuses = {result.status for result in results}
    if "refused" in statuses or any(each.failed for result in results for each in result.results):
        return output.ERROR
    if (check and "behind" in statuses) or not may_be_kept(results, strict=strict):
        return output.FOUND
    return output.DONE
