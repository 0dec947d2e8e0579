from pathlib import Path

import click

from codemods.cli import output
from codemods.cli.comparing import in_root, input_options, inputs_of
from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace
from codemods.pipelines.files import load
from codemods.pipelines.service import Start
from codemods.services import service_of
from codemods.storage.folder import Folder, default_root


@click.command("expand")
@click.argument("file", type=click.Path())
@click.option("--branch", default="", metavar="NAME", help="GitLab: only the jobs that run for this branch.")
@click.option("--tag", default="", metavar="NAME", help="GitLab: only the jobs that run for this tag.")
@click.option("--source", default="", metavar="NAME", help="GitLab: what starts the run, such as schedule.")
@input_options
def command(
    file: str, root: Path | None, branch: str, tag: str, source: str, **given: dict[str, str]
) -> None:
    """Print a pipeline with its templates and expressions expanded."""
    folder = Folder(root or default_root())
    workspace, (path,) = Workspace(folder), in_root(folder, (file,))
    service = service_of(workspace, path)
    if service is None:
        load(workspace, path)  # if it is not YAML, that is the better message
        raise CodemodsError("not a pipeline of a CI service that codemods knows", path)
    if branch or tag or source:
        given["variables"] = {**given["variables"], **service.variables_of(Start(branch, tag, source))}
    expanded = service.expand(workspace, path, inputs_of(**given))
    output.print_text(expanded.text)
    for note in expanded.notes:
        output.tell("note", note)
