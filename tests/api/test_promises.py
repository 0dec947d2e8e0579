"""What a release offered is still offered, or has an upgrade step. `--update-snapshots` makes the list."""

import importlib
import inspect
import re
from pathlib import Path

import click

from codemods.cli import cli
from codemods.loading.catalogue import Catalogue
from codemods.model.locations import BUILT_IN, HOME
from docs.generate.api import MODULES

PROMISED = Path(__file__).with_name("promised.txt")


def python_names(name, thing):
    yield name
    if inspect.isfunction(thing) or inspect.ismethod(thing):
        for place, each in enumerate(inspect.signature(thing).parameters.values()):
            if each.kind == each.POSITIONAL_OR_KEYWORD:
                yield f"{name}({each.name} at {place})"
            elif each.kind == each.KEYWORD_ONLY:
                yield f"{name}({each.name})"


def flags(name, command):
    yield name
    yield from (f"{name} {flag}" for each in command.params for flag in each.opts if flag[0] == "-")
    if isinstance(command, click.Group):
        context = click.Context(command)
        for each in command.list_commands(context):
            yield from flags(f"{name} {each}", command.get_command(context, each))


def offered():
    for path in MODULES:
        module = importlib.import_module(path)
        for name in module.__all__:
            yield from python_names(f"{path}.{name}", thing := getattr(module, name))
            own = [each for each in getattr(thing, "__mro__", ()) if each.__module__.startswith("codemods")]
            for member in {member for each in own for member in vars(each) if member[0] != "_"}:
                yield from python_names(f"{path}.{name}.{member}", getattr(thing, member))
    yield from flags("codemods", cli)
    catalogue = Catalogue()
    for entry in (entry for entry in catalogue.entries if entry.folder == BUILT_IN):
        yield entry.name
        yield from (f"{entry.name} -p {each.name}" for each in catalogue.load(entry.name).parameters.values())


def test_a_promised_name_goes_only_with_an_upgrade_step(request):
    promised, today = set(PROMISED.read_text().splitlines()), set(offered())
    assert len(promised) > 500
    gone = promised - today
    outermost = [
        name for name in gone if not any(name[: end.start()] in gone for end in re.finditer("[.( ]", name))
    ]
    told = set(re.findall(r"[\w-]+", (HOME / "CHANGELOG.md").read_text()))
    assert [
        name for name in sorted(outermost) if re.findall(r"[\w-]+", name.split(" at ")[0])[-1] not in told
    ] == []
    if request.config.getoption("--update-snapshots"):
        PROMISED.write_text("".join(f"{name}\n" for name in sorted(today)))
