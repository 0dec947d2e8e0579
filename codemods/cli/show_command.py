import textwrap
from pathlib import Path

import click

from codemods.cli import options, output
from codemods.loading.settings import load_settings
from codemods.model.parameters import default_in_words
from codemods.testing.snapshots import example_for


@click.command("show")
@options.recipe_argument
@options.root_option
def command(recipe: str, root: Path | None) -> None:
    """Describe a recipe, its parameters and an example."""
    catalogue = load_settings(root).catalogue
    loaded = catalogue.load(recipe)
    lines = [loaded.recipe_name, "", loaded.describe(), "", f"Files: {', '.join(loaded.files)}"]
    if loaded.exclude:
        lines.append(f"Except: {', '.join(loaded.exclude)}")
    if loaded.parameters:
        lines += ["", "Parameters:"]
        for parameter in loaded.parameters.values():
            lines.append(f"  {parameter.name} ({parameter.type_name}, {default_in_words(parameter)})")
            lines.append(textwrap.indent(textwrap.fill(parameter.help, 74), " " * 6))
    example = example_for(loaded.recipe_name, catalogue)
    if example:
        lines += ["", "Example:", f"  {example.command_line()}", ""]
    output.print_text("\n".join(lines) + "\n")
    if example:
        output.print_diff(example.expected_diff())
        output.print_text("" if example.expected_diff() else example.expected_messages())
