"""Standard output holds the result. Everything else goes to standard error."""

import os
import sys
from typing import TextIO

import click

from codemods.cli import waiting
from codemods.engine.result import Result
from codemods.reports.summary import folded_messages
from codemods.reports.terminal import visible

DONE, FOUND, ERROR = 0, 1, 2
_COLOURS = {"error": "red", "failed": "red", "declined": "yellow", "note": "cyan"}
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def _in_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@waiting.hidden()
def echo(data: str | bytes, *, err: bool = False) -> None:
    """A reader that has gone, such as `head`, stops no work, so the exit status is still the command's."""
    stream = sys.stderr if err else sys.stdout
    try:
        click.echo(data, nl=False, err=err, color=_in_colour(stream))
    except BrokenPipeError:
        discard(stream)


def discard(stream: TextIO) -> None:
    """Let all that is written from now on go nowhere, since Python flushes the stream once more on exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say(text: str) -> None:
    echo(f"{visible(text)}\n", err=True)


def tell(kind: str, text: str) -> None:
    label = click.style(f"{kind}:", fg=_COLOURS[kind], bold=True)
    echo(f"{label} {visible(text)}\n", err=True)


def print_text(text: str) -> None:
    """Print a result that ends in its own line break."""
    echo(visible(text) if sys.stdout.isatty() else text.encode(errors="surrogateescape"))


def print_diff(diff: bytes) -> None:
    """A pipe gets the exact bytes. A terminal gets colours, and no control characters."""
    if not sys.stdout.isatty():
        echo(diff)
        return
    lines = []
    in_header = False
    for line in diff.decode(errors="backslashreplace").split("\n")[:-1]:
        in_header = line.startswith("diff ") or (in_header and not line.startswith("@@"))
        colour = None if in_header else _DIFF_COLOURS.get(line[:1])
        lines.append(click.style(visible(line.removesuffix("\r")), fg=colour, bold=in_header or None) + "\n")
    echo("".join(lines))


def print_verdict(result: Result, *, wanted_to_write: bool) -> None:
    if result.verification:
        from codemods.reports.meaning import as_text

        refusal = "; nothing was written" if wanted_to_write and not result.may_be_kept else ""
        say(as_text(result.verification).rstrip() + refusal)


def print_messages(result: Result) -> None:
    for kind, text in folded_messages(result):
        tell(kind, text)
