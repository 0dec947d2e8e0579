"""Standard output holds the result. Everything else goes to standard error."""

import os
import sys
from typing import TextIO

import click

from codemods.cli import waiting
from codemods.engine.result import Result
from codemods.reports.summary import folded_messages, totals
from codemods.reports.terminal import visible

DONE, FOUND, ERROR = 0, 1, 2
_COLOURS = {"error": "red", "failed": "red", "declined": "yellow", "note": "cyan"}
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def in_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@waiting.hidden()
def say(text: str) -> None:
    click.echo(visible(text), err=True)


@waiting.hidden()
def tell(kind: str, text: str) -> None:
    label = click.style(f"{kind}:", fg=_COLOURS[kind], bold=True)
    click.echo(f"{label} {visible(text)}", err=True, color=in_colour(sys.stderr))


@waiting.hidden()
def print_text(text: str) -> None:
    """Print a result that ends in its own line break."""
    click.echo(visible(text) if sys.stdout.isatty() else text.encode(errors="surrogateescape"), nl=False)


@waiting.hidden()
def print_diff(diff: bytes) -> None:
    """Exact bytes into a pipe; on a terminal, colours and no control characters."""
    if not sys.stdout.isatty():
        click.echo(diff, nl=False)
        return
    lines = []
    in_header = False
    for line in diff.decode(errors="backslashreplace").split("\n")[:-1]:
        in_header = line.startswith("diff ") or (in_header and not line.startswith("@@"))
        colour = None if in_header else _DIFF_COLOURS.get(line[:1])
        lines.append(click.style(visible(line.removesuffix("\r")), fg=colour, bold=in_header or None) + "\n")
    click.echo("".join(lines), nl=False, color=in_colour(sys.stdout))


def print_verdict(result: Result, *, wanted_to_write: bool) -> None:
    if result.verification:
        from codemods.reports.meaning import as_text

        refusal = "; nothing was written" if wanted_to_write and not result.may_be_kept else ""
        say(as_text(result.verification).rstrip() + refusal)


def print_messages(result: Result) -> None:
    for kind, text in folded_messages(result):
        tell(kind, text)


def print_summary(result: Result) -> None:
    print_messages(result)
    say(totals(result))
