from pathlib import Path

import click

from codemods.cli import output
from codemods.cli.comparing import in_root, input_options, inputs_of
from codemods.engine.verifying import verify_work_tree
from codemods.reports import as_json, markdown, meaning
from codemods.storage.folder import Folder, default_root


@click.command("diff")
@click.argument("files", nargs=-1, type=click.Path(), metavar="[FILE]...")
@click.option("--against", required=True, metavar="REV", help="The revision to compare the work tree with.")
@click.option(
    "--all", "unfolded", is_flag=True, help="Give the whole report, not only its first two screens."
)
@click.option(
    "--format", "output_format", type=click.Choice(["text", "json", "markdown"]), help="Default: text."
)
@input_options
def command(
    files: tuple[str, ...],
    against: str,
    unfolded: bool,
    output_format: str | None,
    root: Path | None,
    **given: dict[str, str],
) -> int:
    """Compare what pipelines run, leg by leg. Exit 0 only if it is shown to be the same.

    With no FILE, every pipeline that a changed file reaches is compared.
    """
    folder = Folder(root or default_root())
    verification = verify_work_tree(folder, against, in_root(folder, files), inputs_of(**given))
    if output_format == "json":
        output.print_text(as_json.as_json(meaning.as_data(verification)))
    else:
        report = markdown.meaning_as_markdown if output_format == "markdown" else meaning.as_text
        output.print_text(report(verification, unfolded=unfolded, rest=meaning.ALL_OF_A_DIFF))
    return output.DONE if verification.verdict == "same" else output.FOUND
