"""The promise of every Azure recipe: what compiled before the run still compiles after it."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from typing import ClassVar

from codemods.azure.callers import pipelines_reaching
from codemods.azure.ownership import looks_like_pipeline, owns
from codemods.azure.schema import schema_of
from codemods.azure.structure import is_pipeline
from codemods.languages import yaml
from codemods.model.change import Declined
from codemods.model.file import File
from codemods.model.guard import Guard, Spread, SpreadingGuard
from codemods.model.recipe import Recipe
from codemods.model.workspace import Workspace, rough_text
from codemods.pipelines.files import root_of
from codemods.pipelines.guard import breaking_changes


class AzureRecipe(Recipe):
    """A recipe for Azure's files only. Changes that would stop a pipeline from compiling are declined."""

    files: ClassVar[Sequence[str]] = yaml.FILES

    def applies_to(self, file: File) -> bool:
        return not file.exists or owns(file.workspace, file.path)

    def may_concern(self, path: str, data: bytes) -> bool:
        # A file that is text got past `applies_to`, and so is Azure's.
        text = rough_text(data).lstrip("\ufffd").encode()  # less the mark of UTF-16
        return text == data.removeprefix(BOM_UTF8) or looks_like_pipeline(text) or "azure-pipelines" in path

    def guard(self) -> Guard:
        return SpreadingGuard(keeps_compiling)


def keeps_compiling(
    before: Workspace, after: Workspace, changed: Sequence[str], spread: Spread
) -> Iterator[Declined]:
    """Yield the changed files that break a pipeline or template."""
    from codemods.azure.compiler.faults import check

    pipelines = list(pipelines_reaching(after, changed))
    checked = dict(zip(pipelines, spread(check, after, pipelines), strict=True))
    covered = {file for each in checked.values() for file in each.files}
    # A template is also compiled alone if no pipeline got as far as including it.
    for path in changed:
        if path not in covered and path not in checked and is_pipeline(root_of(after, path)):
            checked[path] = check(after, path)
    yield from breaking_changes(before, after, changed, checked, check, schema_of)
