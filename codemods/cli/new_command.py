from pathlib import Path

import click

from codemods.cli import options, output
from codemods.loading.settings import load_settings
from codemods.testing.scaffold import scaffold


@click.command("new")
@click.argument("name")
@click.option("--python", "in_python", is_flag=True, help="Write it in Python, and not in YAML.")
@options.root_option
def command(name: str, in_python: bool, root: Path | None) -> None:
    """Make a working recipe and its snapshot, to edit."""
    settings = load_settings(root)
    for file in scaffold(name, settings, in_python=in_python):
        shown = file.relative_to(settings.root) if file.is_relative_to(settings.root) else file
        output.print_text(f"{shown}\n")
    output.say(f"Edit the recipe and its input, then: codemods test {name} --update")
