"""The command line: one file a command, and the only place that prints or prompts."""

import gc
import importlib
import sys
from pathlib import Path

import click

from codemods.cli import waiting
from codemods.cli.output import DONE, ERROR, tell
from codemods.model.errors import CodemodsError, did_you_mean

_COMMANDS = sorted(file.stem.removesuffix("_command") for file in Path(__file__).parent.glob("*_command.py"))
_INTERRUPTED = 130


class _Commands(click.Group):
    """Imports a command, from the file of its name, only when it is used.

    A command returns its exit status, or nothing if it can only succeed or raise an error.
    """

    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"No such command {cmd_name!r}.{did_you_mean(cmd_name, _COMMANDS)}")
        command: click.Command = importlib.import_module(f"codemods.cli.{cmd_name}_command").command
        return command

    def invoke(self, ctx: click.Context) -> None:
        try:
            with waiting.shown("working"):
                ctx.exit(super().invoke(ctx) or DONE)
        except CodemodsError as error:
            tell("error", str(error))
        except OSError as error:
            tell("error", f"{error.filename}: {error.strerror}" if error.filename else str(error))
        except KeyboardInterrupt:
            tell("error", "interrupted")
            sys.exit(_INTERRUPTED)
        sys.exit(ERROR)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="codemods")
def cli() -> None:
    """Migrate CI pipelines and release branches with recipes that keep every other byte."""


def main() -> None:
    # Syntax trees are many small objects; collecting at the default rate takes a third of a run.
    # The zeros free trees soon after they leave the cache, which saves 100 MB in a long run.
    gc.freeze()
    gc.set_threshold(500_000, 0, 0)
    sys.set_int_max_str_digits(0)  # By default, a very long number in a user's file would raise.
    try:
        cli(prog_name="codemods")
    finally:
        gc.freeze()  # or Python would take every tree apart on its way out
