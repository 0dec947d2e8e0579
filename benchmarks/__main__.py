import tempfile
from pathlib import Path

import click

from benchmarks import bulk, checking, learning, rocm, scaling

_FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
_PARTS = ("bulk", "deep", "startup", "check", "scaling", "learning", "rocm", "branches")


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(_PARTS))
@click.option("--files", default=5000, help="How many pipelines to generate.")
@click.option("--folder", type=_FOLDER, help="Use copies of this folder in place of generated pipelines.")
@click.option("--rocm", "clone", type=_FOLDER, help="A clone of ROCm/ROCm, for the parts rocm and branches.")
def main(parts: tuple[str, ...], files: int, folder: Path | None, clone: Path | None) -> None:
    """Run the given parts, or all that can run."""
    if not clone and {"rocm", "branches"} & set(parts):
        raise click.UsageError("rocm and branches need --rocm.")
    for part in parts or _PARTS[: None if clone else -2]:
        click.echo(f"\n{part}")
        with tempfile.TemporaryDirectory(prefix="codemods-bench-") as name:
            scratch = Path(name)
            if part == "bulk":
                lines = bulk.compare(scratch, files, folder)
            elif part == "deep":
                lines = bulk.deep(scratch, files, folder)
            elif part == "check":
                lines = checking.thirty_workflows(scratch)
            elif part == "learning":
                lines = learning.beside_run(scratch)
            elif clone and part in ("rocm", "branches"):
                lines = rocm.migration(scratch, clone) if part == "rocm" else rocm.branches(scratch, clone)
            else:
                lines = scaling.startup(scratch) if part == "startup" else scaling.growth(scratch, files)
            for line in lines:
                click.echo(f"  {line}")


main()
