import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from codemods.cli import options, output, waiting
from codemods.engine.bulk import run_all
from codemods.engine.flow import Request, conclude, read_request, verified
from codemods.engine.result import Result
from codemods.engine.selection import Selection
from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace
from codemods.reports.summary import totals
from codemods.storage.folder import Buffered

if TYPE_CHECKING:
    from codemods.pipelines.verdict import Verification

_FORMATS = ("diff", "json", "markdown", "sarif")


@click.command("run")
@options.recipe_argument
@options.paths_argument
@options.parameter_option
@click.option("--write", is_flag=True, help="Make the changes.")
@click.option("--check", is_flag=True, help="Exit 1 if there is anything to change.")
@click.option("--strict", is_flag=True, help="Exit 1 if any place is declined.")
@options.verify_option
@options.exclude_option
@options.files_option
@options.root_option
@click.option(
    "-j", "--jobs", type=click.IntRange(min=1), help="Processes to use. Default: as the work needs."
)
@click.option("--format", "output_format", type=click.Choice(_FORMATS), help="Default: diff.")
@click.option(
    "--stdin", "stdin_path", metavar="PATH", help="Read this file from standard input; print its new text."
)
def command(
    recipe: str,
    paths: tuple[str, ...],
    arguments: dict[str, str],
    write: bool,
    check: bool,
    strict: bool,
    verify: bool,
    exclude: tuple[str, ...],
    files: tuple[str, ...],
    root: Path | None,
    jobs: int | None,
    output_format: str | None,
    stdin_path: str | None,
) -> int:
    """Print the diff of a recipe, or make it with --write."""
    if write and check:
        raise click.UsageError("--write and --check exclude each other.")
    if stdin_path and (write or paths):
        raise click.UsageError("--stdin takes neither --write nor a PATH.")
    request = read_request(recipe, paths, arguments, exclude, files, root, writing=write)
    if stdin_path:
        request = _with_buffer(request, stdin_path, sys.stdin.buffer.read())
    run = run_all(request.plan, Workspace(request.folder), request.selection, jobs, waiting.advance)
    # A description says what the change means, so that must be known before the files are replaced.
    meaning = verified(run.workspace, jobs) if output_format == "markdown" and not verify else None
    result = conclude(run, verify=verify, write=request.folder.root if write else None, jobs=jobs)
    if not request.selection.named and _is_empty(result):
        raise CodemodsError(f"no file was selected; `codemods show {recipe}` names the files it applies to")
    if stdin_path and not output_format:
        (path,) = request.selection.named
        kept = run.workspace if result.may_be_kept else Workspace(request.folder)
        output.echo(kept.read(path) or b"")
    else:
        _print(result, output_format or ("" if write else "diff"), request, result.verification or meaning)
    output.print_verdict(result, wanted_to_write=write)
    output.print_messages(result)
    output.say(totals(result))
    return _exit_code(result, check=check, strict=strict)


def _is_empty(result: Result) -> bool:
    return not (result.updates or result.unchanged or result.failed or result.declined)


def _exit_code(result: Result, *, check: bool, strict: bool) -> int:
    if result.failed:
        return output.ERROR
    if not result.may_be_kept or (check and result.updates) or (strict and result.declined):
        return output.FOUND
    return output.DONE


def _with_buffer(request: Request, typed: str, data: bytes) -> Request:
    """Narrow the request to one file, whose content is an editor's buffer."""
    root, full = request.folder.root, Path(typed).resolve()
    if not full.is_relative_to(root):
        raise CodemodsError(f"is outside the root, {root}; name another with --root", typed)
    path = full.relative_to(root).as_posix()
    selection = Selection([path], request.selection.exclude.patterns)
    return Request(Buffered(root, path, data), request.plan, selection)


def _print(result: Result, output_format: str, request: Request, meaning: "Verification | None") -> None:
    description = request.plan.recipe.describe()
    if output_format == "diff":
        output.print_diff(result.diff())
    elif output_format == "json":
        from codemods.reports.as_json import as_data, as_json

        output.print_text(as_json(as_data(result)))
    elif output_format == "sarif":
        from codemods.reports.sarif import as_sarif

        output.print_text(as_sarif(result, description, Workspace(request.folder)))
    elif output_format == "markdown" and meaning:
        from codemods.reports.markdown import as_markdown

        output.print_text(as_markdown(result, description, meaning))
