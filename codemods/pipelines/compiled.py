"""What a pipeline will run, in terms that hold for any service."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from codemods.pipelines.findings import Finding

ONLY_JOB = "the job"  # the title of one that has no name
WITHIN = " > "  # in a title, between a step and one that it runs


class CompiledStep(NamedTuple):
    """Only `fields` are compared. Two steps of one `kind` in one place are taken as one that was edited."""

    title: str
    kind: str
    fields: Mapping[str, str]
    where: str  # such as "ci.yml line 3"
    written: Mapping[str, str] = {}  # for reports: fields as the author wrote them, where only it knows


class Work(NamedTuple):
    """All that is compared of a leg, but for its shown name and what it waits for.

    A setting's key is the subject of a sentence, such as "the job's pool" or "the variable CC".
    """

    settings: Mapping[str, str]
    steps: Sequence[CompiledStep]


@dataclass(eq=False, kw_only=True)
class CompiledLeg(ABC):
    """One run of a job: a leg of its matrix, or all of a job that has none."""

    RENAMED: ClassVar[str] = "the shown name changes"
    IS_CHECK: ClassVar[bool] = False  # whether a branch rule can require it by its shown name

    job: str  # its id
    shown_name: str
    name: str = ""  # within the matrix
    stage: str = ""
    # The next two only help to find the leg's twin after its names have changed.
    values: Sequence[str] = ()  # its own, from the matrix
    outline: Sequence[str] = ()  # a word or two for each step
    needs: list["CompiledLeg"] = field(default_factory=list)  # those that it waits for directly

    @property
    def job_title(self) -> str:
        return ".".join(filter(None, (self.stage, self.job or self.shown_name or ONLY_JOB)))

    @property
    def title(self) -> str:
        return f"{self.job_title} ({self.name})" if self.name else self.job_title

    @abstractmethod
    def work(self, twin: "CompiledLeg", names: Mapping["CompiledLeg", str]) -> Work:
        """`names` has a name for each leg of both versions, which twins share.

        Spell a reference to another job with it, so that a job renamed along with its readers is the same.
        """

    def as_written(self, text: str) -> str:
        """Give a text of its `work` as the author would know it. Only reports use it."""
        return text

    def secrets(self) -> Collection[str]:
        """Give the names of those that it reads. Only reports use them."""
        return ()

    def further_differences(self, new: "CompiledLeg") -> Iterable[Finding]:
        """Give what only this service can tell about the leg and its twin in the new version."""
        return ()

    def doubts(self, new: "CompiledLeg") -> Iterable[str]:
        """Say why the twins may run differently after all. It is only asked where nothing differs."""
        return ()


class Pipeline(NamedTuple):
    """`settings` belong to no job, as triggers do. They are keyed as those of `Work`."""

    settings: Mapping[str, str]
    legs: Sequence[CompiledLeg]
    triggers: Sequence[str] = ()  # what starts it, for a report
    as_written: Callable[[str], str] = str  # as that of `CompiledLeg`, for the settings
