"""What `expand` and `diff` share with their `azure` forms."""

from pathlib import Path
from typing import Any

import click

from codemods.cli import options, output
from codemods.engine.selection import Selection
from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace
from codemods.pipelines.files import load
from codemods.pipelines.service import Inputs, Service
from codemods.services import service_of
from codemods.storage.folder import Folder, default_root


def _input_options(command: Any) -> Any:
    described = {
        ("-p", "--param", "parameters"): ("NAME=VALUE", "A parameter or input of the pipeline."),
        ("--var", "variables"): ("NAME=VALUE", "A variable that the service sets, such as Build.Reason."),
        ("--repo", "repositories"): ("ALIAS=DIR", "A checkout of a repository that templates come from."),
    }
    for names, (metavar, text) in described.items():
        option = click.option(*names, multiple=True, metavar=metavar, callback=options.parse_pairs, help=text)
        command = option(command)
    return options.root_option(command)


def expand_command(only: Service | None = None) -> click.Command:
    @click.command("expand")
    @click.argument("file", type=click.Path())
    @_input_options
    def command(file: str, root: Path | None, **given: dict[str, str]) -> None:
        """Print a pipeline with its templates and expressions expanded."""
        folder = Folder(root or default_root())
        workspace, (path,) = Workspace(folder), _in_root(folder, (file,))
        service = only or service_of(workspace, path)
        if service is None:
            load(workspace, path)  # if it is not YAML, that is the better message
            raise CodemodsError("not a pipeline of a CI service that codemods knows", path)
        expanded = service.expand(workspace, path, _inputs(**given))
        output.print_text(expanded.text)
        for note in expanded.notes:
            output.tell("note", note)

    return command


def diff_command(only: Service | None = None) -> click.Command:
    @click.command("diff")
    @click.argument("files", nargs=-1, type=click.Path(), metavar="[FILE]...")
    @click.option(
        "--against", required=True, metavar="REV", help="The revision to compare the work tree with."
    )
    @click.option(
        "--all", "unfolded", is_flag=True, help="Give the whole report, not only its first two screens."
    )
    @click.option(
        "--format", "output_format", type=click.Choice(["text", "json", "markdown"]), help="Default: text."
    )
    @_input_options
    def command(
        files: tuple[str, ...],
        against: str,
        unfolded: bool,
        output_format: str | None,
        root: Path | None,
        **given: dict[str, str],
    ) -> None:
        """Compare what pipelines run, leg by leg. Exit 0 only if it is shown to be the same.

        With no FILE, every pipeline that a changed file reaches is compared.
        """
        from codemods.engine.verifying import verify_work_tree
        from codemods.reports import as_json, markdown, meaning

        folder = Folder(root or default_root())
        verification = verify_work_tree(folder, against, _in_root(folder, files), _inputs(**given), only)
        if output_format == "json":
            output.print_text(as_json.as_json(meaning.as_data(verification)))
        elif output_format == "markdown":
            output.print_text(
                markdown.meaning_as_markdown(verification, unfolded=unfolded, rest=meaning.ALL_OF_A_DIFF)
            )
        else:
            output.print_text(meaning.as_text(verification, unfolded=unfolded, rest=meaning.ALL_OF_A_DIFF))
        click.get_current_context().exit(output.DONE if verification.verdict == "same" else output.FOUND)

    return command


def _inputs(parameters: dict[str, str], variables: dict[str, str], repositories: dict[str, str]) -> Inputs:
    checkouts = {alias: Workspace(Folder(Path(folder))) for alias, folder in repositories.items()}
    return Inputs(parameters, variables, checkouts)


def _in_root(folder: Folder, files: tuple[str, ...]) -> list[str]:
    selection = Selection.on_disk(folder.root, files)
    if selection.missing:
        raise CodemodsError(selection.missing[0].reason, selection.missing[0].path)
    if len(selection.named) < len(set(files)):
        raise CodemodsError("name files, not folders")
    return sorted(selection.named)
