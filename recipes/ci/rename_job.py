from collections.abc import Iterator, Sequence
from typing import ClassVar

from codemods import CodemodsError, Decline, Edit, File, Recipe, Retired, Workspace, param
from codemods.languages import yaml
from codemods.model.change import Declined
from codemods.model.guard import Guard
from codemods.pipelines.references import JobReferences
from codemods.pipelines.scripts import JobScripts
from codemods.pipelines.service import Service
from codemods.services import SERVICES, service_of


class RenameJob(Recipe):
    """Give a job another id, in all that waits for it or reads its result and outputs too.

    It works on each service that can follow a job's references. The jobs of other services are declined.
    """

    files: ClassVar[Sequence[str]] = yaml.FILES
    only_service: ClassVar[str] = ""
    old: str = param("The job's id.")
    new: str = param("Its new id.")

    def validate(self) -> None:
        if not self.old or not self.new:
            raise CodemodsError("old and new cannot be empty")
        for service in SERVICES:
            if service.name == self.only_service:
                service.check_job_id(self.new)

    def guard(self) -> Guard:
        return _every_guard

    def looks_for(self) -> str:
        return f"the job {self.old}"

    def retires(self) -> list[Retired]:
        if self.old.lower() == self.new.lower():
            return []
        reason = "it could not be followed there as a reference to the job"
        return [Retired(self.old, f"the job {self.old}", ignore_case=True, reason=reason)]

    def applies_to(self, file: File) -> bool:
        service = service_of(file.workspace, file.path) if self.old.lower() in file.text.lower() else None
        return service is not None and self.only_service in ("", service.name)

    def visit(self, file: File) -> None:
        service = service_of(file.workspace, file.path)
        assert service
        for job in service.jobs(file.workspace, file.path):
            is_named = (
                job.name.lower() == self.old.lower() if service.ids_ignore_case else job.name == self.old
            )
            if is_named and job.name != self.new and job.node.file.path == file.path:
                with yaml.change(file, f"Rename the job {self.old} to {self.new}", job.node) as edit:
                    self._check_new_id(service)
                    self.rename(edit, job, service.job_references(file.workspace, job, self.new))
        file.dismiss_all_but(service.job_mentions(file.workspace, file.path, self.old))

    def rename(self, edit: yaml.Editor, job: JobScripts, found: JobReferences) -> None:
        edit.set_text(found.definition, self.new)
        for node, start, end in found.references:
            edit.edit_text(node, Edit(start, end, self.new))
        for note in found.notes:
            edit.note(note)

    def _check_new_id(self, service: Service) -> None:
        try:
            service.check_job_id(self.new)
        except CodemodsError as error:
            raise Decline(error.reason) from None


def _every_guard(before: Workspace, after: Workspace, changed: Sequence[str]) -> Iterator[Declined]:
    for service in SERVICES:
        own = [path for path in changed if service.owns(before, path)]
        if own and (guard := service.guard()):
            yield from guard(before, after, own)
