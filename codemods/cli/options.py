"""The arguments that several commands share."""

from collections.abc import Sequence
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from codemods.loading.settings import load_settings
from codemods.model.errors import CodemodsError


def complete_recipe(ctx: click.Context, _: click.Parameter, typed: str) -> list[CompletionItem]:
    try:
        files = load_settings(ctx.params.get("root")).catalogue.files
        names = [name for name in files if name.startswith(typed)]
    except CodemodsError:
        names = []
    return [CompletionItem(name) for name in names] or [CompletionItem(typed, type="file")]


def complete_parameter(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    # While an option's value is being completed, click leaves the positional arguments unparsed.
    reference = ctx.params.get("recipe") or next(iter(ctx.args), "")
    try:
        recipe = load_settings(ctx.params.get("root")).catalogue.load(reference, named=False)
    except CodemodsError:
        return []
    words = [
        f"{parameter.name}={value}"
        for parameter in recipe.parameters.values()
        for value in parameter.choices or (("true", "false") if parameter.kind is bool else ("",))
    ]
    return [word for word in words if word.startswith(typed)]


def parse_pairs(_: click.Context, option: click.Parameter, pairs: Sequence[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals or not name:
            raise click.BadParameter(f"expected NAME=VALUE, not {pair!r}")
        if name in values:
            raise click.BadParameter(f"{name} is given twice; write a list as {name}=a,b")
        values[name] = value
    return values


recipe_argument = click.argument("recipe", shell_complete=complete_recipe)
paths_argument = click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[PATH]...")
parameter_option = click.option(
    "-p",
    "--param",
    "arguments",
    multiple=True,
    metavar="NAME=VALUE",
    callback=parse_pairs,
    shell_complete=complete_parameter,
    help="Set a parameter of the recipe.",
)
exclude_option = click.option("--exclude", multiple=True, metavar="GLOB", help="Never change these files.")
files_option = click.option(
    "--files", multiple=True, metavar="GLOB", help="Use these file patterns in place of the recipe's."
)
verify_option = click.option(
    "--verify",
    is_flag=True,
    help="Write nothing, and exit 1, unless the pipelines are shown to mean the same.",
)
root_option = click.option(
    "--root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The folder that globs and the diff's paths start from. Default: the git work tree.",
)
