import shutil
import sys
import textwrap
from pathlib import Path

import click

from codemods.cli import options, output
from codemods.loading.catalogue import Entry
from codemods.loading.settings import load_settings
from codemods.model.errors import CodemodsError, did_you_mean
from codemods.model.grouping import grouped

Families = dict[str, list[Entry]]


@click.command("list")
@click.argument("family", default="")
@click.option("--all", "everything", is_flag=True, help="Describe every recipe. A pipe always gets that.")
@options.root_option
def command(family: str, everything: bool, root: Path | None) -> None:
    """List the families of recipes, or describe the recipes of one, such as yaml."""
    every = load_settings(root).catalogue.entries
    families = grouped((each for each in sorted(every, key=_family) if each.name.startswith(family)), _family)
    if not families:
        hint = did_you_mean(family, map(_family, every))
        raise CodemodsError(f"no recipe's name starts with {family}.{hint}")
    width = shutil.get_terminal_size().columns
    # Scripts search the list for a recipe's name, so only a person gets the short form.
    if family or everything or not sys.stdout.isatty():
        output.print_text(_described(families, width))
    else:
        output.print_text(_overview(families, width))


def _overview(families: Families, width: int) -> str:
    """Return one line for each family, with as many names as fit."""
    column = max(map(len, families))
    lines = []
    for name, members in families.items():
        start = f"{name:{column}}  {len(members):>3}  "
        names = ", ".join(entry.name.removeprefix(f"{name}.") for entry in members)
        room = max(width - len(start), 20)
        lines.append(start + textwrap.shorten(names, room, placeholder=" ...", break_on_hyphens=False))
    lines += "", "codemods list FAMILY describes a family. codemods check says what is due here."
    return "\n".join(lines) + "\n"


def _described(families: Families, width: int) -> str:
    page = click.HelpFormatter(width=width)
    for name, members in families.items():
        page.write_paragraph()
        page.write_heading(name)
        page.write_dl([(entry.name, _summary(entry)) for entry in members])
    return page.getvalue()


def _family(entry: Entry) -> str:
    return entry.name.partition(".")[0] if "." in entry.name else "others"


def _summary(entry: Entry) -> str:
    try:
        return entry.describe().partition("\n")[0]
    except CodemodsError as error:
        return f"(faulty: {error})"
