from pathlib import Path

import click

from codemods.cli import options, output, waiting
from codemods.loading.settings import load_settings
from codemods.model.errors import CodemodsError, did_you_mean
from codemods.reports.terminal import count
from codemods.testing.suite import cases_of


@click.command("test")
@click.argument("names", nargs=-1, metavar="[RECIPE]...", shell_complete=options.complete_recipe)
@click.option("--update", is_flag=True, help="Rewrite the expected diffs and messages.")
@click.option(
    "--python", "runs_python", is_flag=True, help="Also test the Python recipes that are not named."
)
@options.root_option
def command(names: tuple[str, ...], update: bool, runs_python: bool, root: Path | None) -> int:
    """Check your recipes against their snapshots. Exit 1 if one fails."""
    settings = load_settings(root)
    every = cases_of(settings.recipes, settings.catalogue)
    own_python = {entry.name for entry in settings.catalogue.entries if entry.is_own_python}
    known = {case.recipe for case in every}
    if unknown := sorted(set(names) - known):
        raise CodemodsError(f"none of your recipes is named {unknown[0]}.{did_you_mean(unknown[0], known)}")
    if not every:
        raise CodemodsError(f"no recipes are in {settings.recipes[0]}; make one with `codemods new NAME`")
    failures = 0
    cases = [case for case in every if case.recipe in names or not names]
    for done, case in enumerate(cases):
        waiting.advance(case.name, done, len(cases))
        try:
            if case.recipe in own_python and not (names or runs_python):
                raise CodemodsError("it is Python, which runs only when you name it or give --python")
            case.check(update=update)
        except (AssertionError, CodemodsError) as error:
            failures += 1
            output.print_text(f"FAILED {case.name}: {error}\n")
    output.say(
        f"{count(len(cases) - failures, 'snapshot')} {'updated' if update else 'passed'}, {failures} failed"
    )
    return output.FOUND if failures else output.DONE
