"""What a comparison comes to."""

from dataclasses import dataclass, field
from typing import NamedTuple

from codemods.pipelines.kinds import Kind
from codemods.pipelines.reach import Reach

BROKEN = "it no longer compiles"  # opens the topic of such a difference
NEW_FILE = "the file is new"
GONE_FILE = "the file is gone"


class Finding(NamedTuple):
    """Findings of one `kind` are one entry, and fold by `topic` in it. `detail` is particular to the job.

    `when` gives the parameter values under which it appears, such as "deploy is true", if it needs any.
    """

    topic: str
    detail: str = ""
    job: str = ""
    pipeline: str = ""
    when: str = ""
    step: str = ""  # its title
    field: str = ""  # the key of the step or the setting that changes
    lines: tuple[str, ...] = ()  # those that go, after "- ", and those that come, after "+ "
    kind: Kind = Kind()

    @property
    def job_without_leg(self) -> str:
        return self.job.partition(" (")[0]


class Graph(NamedTuple):
    """Each job's name, with the jobs that it waits for directly."""

    pipeline: str
    before: dict[str, list[str]]
    after: dict[str, list[str]]


@dataclass
class Comparison:
    """What a service found. The verdict is worked out from it, by `pipelines.verdict`."""

    pipelines: list[str] = field(default_factory=list)  # those that were compared
    differences: list[Finding] = field(default_factory=list)
    warnings: list[Finding] = field(default_factory=list)  # likely slips, which decide no verdict
    notes: list[Finding] = field(default_factory=list)
    # What the service cannot see into, such as another repository's template. Its inputs were compared.
    opaque: list[Finding] = field(default_factory=list)
    # Pipelines that a change reaches and that were not compared in full. Any one rules out `same`.
    incomplete: list[Finding] = field(default_factory=list)
    graphs: list[Graph] = field(default_factory=list)  # only those that changed
    before: Reach = field(default_factory=Reach)
    after: Reach = field(default_factory=Reach)

    def has_read(self, path: str) -> bool:
        return self.before.has(path) or self.after.has(path)

    def assign_to(self, pipeline: str) -> None:
        """Mark every finding as one of this pipeline."""
        for findings in self.differences, self.warnings, self.notes, self.opaque, self.incomplete:
            findings[:] = [each._replace(pipeline=pipeline) for each in findings]

    def extend(self, other: "Comparison") -> None:
        self.pipelines += other.pipelines
        self.differences += other.differences
        self.warnings += other.warnings
        self.notes += other.notes
        self.opaque += other.opaque
        self.incomplete += other.incomplete
        self.graphs += other.graphs
        self.before.update(other.before)
        self.after.update(other.after)
