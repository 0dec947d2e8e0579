from datetime import date
from pathlib import Path

import click

from codemods.checks.as_data import audits_as_json, audits_as_sarif
from codemods.checks.as_text import as_text
from codemods.checks.audit import Audit, shown
from codemods.checks.repositories import audit, by_root
from codemods.cli import options, output, waiting
from codemods.model.errors import CodemodsError, place
from codemods.reports.terminal import count


@click.command("check")
@options.paths_argument
@click.option("--all", "everything", is_flag=True, help="List every place.")
@click.option("--due", is_flag=True, help="Say what is out of date, even if the settings have rules.")
@click.option("--strict", is_flag=True, help="Fail on the places that a rule's recipe declines, too.")
@click.option("--python", is_flag=True, help="Let the rules run this repository's Python recipes.")
@click.option("--format", "output_format", type=click.Choice(["text", "json", "sarif"]), default="text")
@options.root_option
def command(
    paths: tuple[str, ...], everything: bool, output_format: str, root: Path | None, **choices: bool
) -> int:
    """Say what is out of date here, and the command that mends it.

    With `check` in the settings, run those rules instead. A PATH may be a glob of many repositories.
    """
    roots = by_root(paths, root)
    audits: list[Audit] = []
    for done, (top, own) in enumerate(roots.items(), 1):
        try:
            audits.append(audit(top, own, **choices))
        except CodemodsError as error:  # One repository's settings must not hide the others' answers.
            output.tell("error", f"{shown(top)}: {error}" if len(roots) > 1 else str(error))
        waiting.advance(shown(top), done, len(roots))
    if output_format == "text":
        output.print_text(as_text(audits, date.today(), everything=everything))
    else:
        output.print_text(audits_as_json(audits) if output_format == "json" else audits_as_sarif(audits))
    for each in audits:
        _remark(each, f"{shown(each.root)}/" if len(roots) > 1 else "")
    if len(audits) < len(roots) or any(each.failed for each in audits):
        return output.ERROR
    return output.FOUND if any(each.due for each in audits) else output.DONE


def _remark(done: Audit, prefix: str) -> None:
    for failure in done.failed:
        output.tell("failed", f"{place(prefix + failure.path, failure.line)}: {failure.reason}")
    if done.declined:
        declined = count(done.declined, "place")
        output.tell(
            "note", f"{prefix and prefix + ': '}the rules decline {declined}; --strict lists them, and fails"
        )
