"""What `expand` and `diff` share."""

from pathlib import Path
from typing import Any

import click

from codemods.cli import options
from codemods.engine.selection import Selection
from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace
from codemods.pipelines.service import Inputs
from codemods.storage.folder import Folder


def input_options(command: Any) -> Any:
    described = {
        ("-p", "--param", "parameters"): ("NAME=VALUE", "A parameter or input of the pipeline."),
        ("--var", "variables"): ("NAME=VALUE", "A variable that the service sets, such as Build.Reason."),
        ("--repo", "repositories"): ("ALIAS=DIR", "A checkout of a repository that templates come from."),
    }
    for names, (metavar, text) in described.items():
        option = click.option(*names, multiple=True, metavar=metavar, callback=options.parse_pairs, help=text)
        command = option(command)
    return options.root_option(command)


def inputs_of(parameters: dict[str, str], variables: dict[str, str], repositories: dict[str, str]) -> Inputs:
    checkouts = {alias: Workspace(Folder(Path(folder))) for alias, folder in repositories.items()}
    return Inputs(parameters, variables, checkouts)


def in_root(folder: Folder, files: tuple[str, ...]) -> list[str]:
    selection = Selection.on_disk(folder.root, files)
    if selection.missing:
        raise CodemodsError(selection.missing[0].reason, selection.missing[0].path)
    if len(selection.named) < len(set(files)):
        raise CodemodsError("name files, not folders")
    return sorted(selection.named)
