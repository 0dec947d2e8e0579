"""What we know of one CI system."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from codemods.languages.yaml import Node
from codemods.model.errors import CodemodsError, Decline
from codemods.model.guard import Guard, Spread
from codemods.model.workspace import Workspace
from codemods.pipelines.branches import BranchSyntax
from codemods.pipelines.files import load
from codemods.pipelines.findings import Comparison
from codemods.pipelines.matrices import Matrix, Wanted, listed_legs_in
from codemods.pipelines.references import JobReferences
from codemods.pipelines.schema import Schema
from codemods.pipelines.scripts import Conventions, JobScripts


@dataclass(frozen=True)
class Inputs:
    """What a run would be started with, and checkouts of other repositories by alias."""

    parameters: Mapping[str, str] = field(default_factory=dict)
    variables: Mapping[str, str] = field(default_factory=dict)
    repositories: Mapping[str, Workspace] = field(default_factory=dict)


class Start(NamedTuple):
    """What one run is for, and what starts it. A part that is not given is empty."""

    branch: str = ""
    tag: str = ""
    source: str = ""


class Expanded(NamedTuple):
    """A pipeline as YAML, with what the reader should know about it."""

    text: str
    notes: Sequence[str] = ()


class Service(ABC):
    """Every service says which files are its own and what their jobs run. Some can also compile them.

    Many runs need none, so a service imports its compiler only inside the methods that use it.
    """

    name: ClassVar[str]  # as in `guard: NAME`
    title: ClassVar[str]
    ids_ignore_case: ClassVar[bool] = False
    conventions: ClassVar[Conventions] = Conventions()

    @abstractmethod
    def owns(self, workspace: Workspace, path: str) -> bool:
        """Say whether the file is a pipeline or template of this service. It never raises."""

    @abstractmethod
    def jobs(self, workspace: Workspace, path: str) -> Sequence[JobScripts]:
        """List the jobs of one of its files, with every branch kept."""

    def check_job_id(self, name: str) -> None:  # noqa: B027
        """Raise CodemodsError if no job can have this id."""

    def job_references(self, workspace: Workspace, job: JobScripts, new: str) -> JobReferences:
        """Find each place that spells the job's id. Raises Decline if `new` could not stand in them all."""
        raise Decline(f"references to a job cannot be followed in {self.title}", "rename it by hand")

    def job_mentions(self, workspace: Workspace, path: str, name: str) -> Iterable[tuple[int, int]]:
        """Give the spans of the file in which this word may mean a job. What a rename leaves is declined."""
        return ()

    def branch_syntax(self, workspace: Workspace, path: str) -> BranchSyntax | None:
        """Say how the file names branches, if it is this service's or is of a tool that comes with it."""
        return None

    def own_names(self, workspace: Workspace) -> Iterable[str]:
        """Give what the repository calls itself in this service's files, as OWNER/NAME."""
        return ()

    def feeding(self, workspace: Workspace, path: str, wanted: Wanted) -> Sequence[Node]:
        """Find the scalars whose text can flow into a wanted reference, in this file or one that it uses."""
        return ()

    def matrices(self, workspace: Workspace, path: str) -> Sequence[Matrix]:
        """List the matrices of one of its files, which can gain and lose members."""
        file = load(workspace, path)
        return listed_legs_in(file) if file else ()

    def variables_of(self, start: Start) -> Mapping[str, str]:
        """Give the variables that make `expand` show this one run."""
        raise CodemodsError(f"{self.title} pipelines cannot be expanded for one branch, tag or source")

    def expand(self, workspace: Workspace, path: str, inputs: Inputs) -> Expanded:
        """Show what will run. Raises CodemodsError where the service would reject the file."""
        raise CodemodsError(f"{self.title} pipelines cannot be expanded", path)

    def retypes(self, before: Workspace, after: Workspace, path: str) -> bool:
        """Say whether it reads other data from two versions of its file that most readers take as equal."""
        return False

    def compare(
        self, before: Workspace, after: Workspace, paths: Sequence[str], inputs: Inputs, spread: Spread
    ) -> Comparison:
        """Compare each of its pipelines that is, or reads, one of these files. They may be of any kind."""
        comparison = Comparison()
        for tree, reach in (before, comparison.before), (after, comparison.after):
            for path in paths:
                if self.owns(tree, path):
                    reach.miss_file(path, f"{self.title} pipelines cannot be compared")
        return comparison

    def schema(self, workspace: Workspace, path: str) -> Schema | None:
        """Give the published schema that the file must meet, if it is one of this service's."""
        return None

    def guard(self) -> Guard | None:
        """Give the check that what the service accepted before a run, it still accepts after it."""
        return None
