"""What GitLab's recipes share."""

from collections.abc import Sequence
from typing import ClassVar

from codemods import Decline, File, Recipe
from codemods.gitlab.configuration import Configuration
from codemods.gitlab.guard import stays_valid
from codemods.gitlab.ownership import document_of, owns
from codemods.languages import yaml
from codemods.model.guard import Guard, SpreadingGuard


class GitLabRecipe(Recipe):
    files: ClassVar[Sequence[str]] = yaml.FILES

    def applies_to(self, file: File) -> bool:
        return owns(file.workspace, file.path)

    def may_concern(self, path: str, data: bytes) -> bool:
        return "gitlab" in path

    def guard(self) -> Guard:
        return SpreadingGuard(stays_valid)


def top_entries(file: File) -> list[yaml.Node]:
    """Return the entries as they are written. There are none in a file that is not GitLab's."""
    document = document_of(file.workspace, file.path) if owns(file.workspace, file.path) else None
    return [entry for entry in document.children if entry.key] if document else []


def written_in(mapping: yaml.Node, *keys: str) -> list[yaml.Node]:
    return [entry for entry in mapping.children if entry.name in keys]


def refuse_faults(configuration: Configuration) -> None:
    if configuration.faults:
        raise Decline(f"the pipeline cannot be read: {configuration.faults[0]}", "mend that first")
    if configuration.included.unsettled:
        reason = f"only a run knows which file {configuration.included.unsettled[0]} is"
        raise Decline(reason, "make the change by hand, in each file that it can be")


def refuse_unselected(file: File, nodes: Sequence[yaml.Node]) -> None:
    left_out = sorted({node.file.path for node in nodes if not file.workspace.is_selected(node.file.path)})
    if left_out:
        raise Decline(f"{left_out[0]} has to change with it", "run the recipe on both")


def is_first(file: File, nodes: Sequence[yaml.Node]) -> bool:
    """A change to several files is made when the first of them is visited."""
    paths = [node.file.path for node in nodes if file.workspace.is_selected(node.file.path)]
    return file.path == min(paths, default="")
