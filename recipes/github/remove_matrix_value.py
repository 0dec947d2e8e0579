import re
from typing import Literal

from codemods import CodemodsError, Decline, File, Retired, github, param
from codemods.github.artifacts.transfers import refuse_lost_downloads
from codemods.github.calls import family_of, legs_in
from codemods.github.structure import decline_at
from codemods.languages import yaml

from ._matrices import MatrixRecipe, delete_items, value_sets, values_lost, written_like
from ._runs import refuse_idle_steps, twins_in


class RemoveMatrixValue(MatrixRecipe):
    """Remove a value from a matrix, with its `include` and `exclude` entries.

    An `include` entry that is a leg of its own moves to the `successor`, if there is one. The change is
    declined if any other leg would change, or if a step or a download would be left with no leg to serve it.
    """

    successor: str = param("The value that takes over the legs that `include` adds.", default="")
    idle_steps: Literal["decline", "keep"] = param("If a step would run on no leg.", default="decline")

    def validate(self) -> None:
        super().validate()
        if self.successor.lower() == self.value.lower():
            raise CodemodsError("the successor must be another value")

    def looks_for(self) -> str:
        return f"the matrix value {self.key}: {self.value}"

    def retires(self) -> list[Retired]:
        word = rf"(?<![\w.-]){re.escape(self.value)}(?![\w-]|\.\w)"
        if version := re.fullmatch(r"(\d+)\.(\d+)", self.value):
            pattern = rf"{word}|(?<![a-z])(?:cp|py|python)-?{version[1]}\.?{version[2]}(?!\d)"
        else:
            # A common word, such as debug, counts only beside the key or in quotes.
            name = re.escape(self.key.rpartition(".")[2])
            pattern = rf"(?<![\w-]){name}(?![\w-]).*?{word}|{word}(?=.*\.{name}(?![\w-]))"
            pattern += rf"""|(?<=['"]){word}(?=['"])"""
        return [Retired(pattern, f"the value {self.value}", regex=True, ignore_case=True)]

    def visit_workflow(self, file: File, workflow: github.Workflow) -> None:
        super().visit_workflow(file, workflow)
        if self.job:
            job = next((job for job in workflow.jobs if job.id == self.job), None)
            file.dismiss(0, job.node.start if job else len(file.text))
            file.dismiss(job.node.end if job else 0, len(file.text))

    def visit_jobs(self, file: File, jobs: list[github.Job]) -> None:
        places = [node for job in filter(self.is_chosen, jobs) for node in self._places(job)]
        if not places:
            return
        description = f"Remove {self.key} {self.value} from the matrix of {jobs[0].id}"
        with yaml.change(file, description, places[0], spacing="neighbours") as edit:
            moving = dict.fromkeys(node for job in filter(self.is_chosen, jobs) for node in self._moving(job))
            for item in moving:
                for scalar, text in self.rewritten(item, self.value, self.successor).items():
                    edit.set(scalar, written_like(scalar, text))
            delete_items(edit, (node for node in places if node not in moving))
            self._check(jobs, edit, list(map(yaml.followed, moving)))
            for job in filter(self.is_chosen, jobs):
                for entry in (node for node in self._joined(job) if node not in moving):
                    self._note_lost_entry(file, job, entry)

    def _note_lost_entry(self, file: File, job: github.Job, entry: yaml.Node) -> None:
        staying = [leg for leg in github.legs_of(job) if not self._has_value(leg)]
        lost = [key for key in github.Part(entry).entries() if all(key not in leg.sources for leg in staying)]
        if self.successor:
            file.note(entry.line, "this entry only added to legs that go, so the successor does not get it")
        elif lost:
            file.note(
                entry.line, f"no leg is left with {', '.join(lost)}; see whether another should have it"
            )

    def _places(self, job: github.Job) -> list[yaml.Node]:
        entries = (self.entries(job, kind, self.value) for kind in ("include", "exclude"))
        return [*self.axis_items(job, self.value), *(entry for found in entries for entry in found)]

    def _joined(self, job: github.Job) -> list[yaml.Node]:
        """The `include` entries with the value that are no legs of their own."""
        own = [leg.entry for leg in github.legs_of(job)]
        return [
            entry for entry in self.entries(job, "include", self.value) if yaml.followed(entry) not in own
        ]

    def _moving(self, job: github.Job) -> list[yaml.Node]:
        """The places that get the successor. The others go."""
        axis, legs = self.axis_of(job), github.legs_of(job)
        own = [entry for entry in self.entries(job, "include", self.value) if entry not in self._joined(job)]
        is_only_value = axis is not None and self.axis_items(job, self.value) == axis.children != []
        is_added_to_legs = axis is None and bool(self._joined(job))
        if not self.successor:
            if is_only_value or is_added_to_legs or all(map(self._has_value, legs)):
                raise Decline("the job would be left with no such value", "give a successor")
            return []
        if is_only_value or is_added_to_legs:
            return self._places(job)
        present = set(value_sets(legs))
        return [
            entry
            for entry in own
            if not any(leg.entry is yaml.followed(entry) and self._moved(leg) in present for leg in legs)
        ]

    def _has_value(self, leg: github.Leg) -> bool:
        source = leg.sources.get(next((k for k in leg.sources if k.lower() == self.key.lower()), ""))
        return self.value.lower() in (leg.values.get(self.key.lower(), "").lower(), source and source.text)

    def _moved(self, leg: github.Leg) -> frozenset[tuple[str, str]]:
        return self.values_with(leg, self.value, self.successor)

    def _check(self, jobs: list[github.Job], edit: yaml.Editor, moving: list[yaml.Node]) -> None:
        workflow = jobs[0].workflow
        twins = twins_in(workflow.after(edit), jobs)
        for job, twin in zip(jobs, twins, strict=True):
            legs = github.legs_of(job)
            losing = [leg for leg in legs if self.is_chosen(job) and self._has_value(leg)]
            wanted = set(value_sets(leg for leg in legs if leg not in losing))
            for leg in losing:
                if any(node.holds(source) for node in moving for source in leg.sources.values()):
                    wanted.add(self._moved(leg))
            if wanted != set(value_sets(github.legs_of(twin))):
                raise decline_at(
                    job.node, "other legs of this job would change too", "edit its matrix by hand"
                )
            for value in values_lost(job, twin):
                edit.note(f"exclude now leaves no leg with {value}")
        if self.idle_steps == "decline":
            advice = "move or delete the step, or set idle-steps=keep"
            refuse_idle_steps(legs_in(jobs), legs_in(twins), advice)
        for each in family_of(workflow):
            refuse_lost_downloads(each, edit)
