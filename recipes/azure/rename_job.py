import re

from codemods import CodemodsError, Decline, File, Retired, azure, param
from codemods.azure.reads import related_files
from codemods.azure.references import rename_job
from codemods.azure.structure import job_of
from codemods.azure.uses import uses_of
from codemods.languages import yaml

from ._mentions import dismiss_all_but, scalars

_OWN_NAME = re.compile(r"(?:Agent|System)[._](?:Job|Phase)(?:Display)?Name", re.IGNORECASE)


class RenameJob(azure.AzureRecipe):
    """Rename a job, with the `dependsOn`, conditions and output references that name it, in any file.

    The id is followed through templates' arguments and defaults too.
    """

    old: str = param("The job's id.")
    new: str = param("Its new id.")

    def validate(self) -> None:
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,99}", self.new):
            raise CodemodsError(f"{self.new!r} cannot name a job: use up to 100 letters, digits and _")
        name = re.escape(self.old)
        self._read = rf"dependencies(?=[.\[])[^\s,)]*?[.']{name}(?:\.[\w.]+'\]|(?:'\])?\.(?:result|outputs))"

    def looks_for(self) -> str:
        return f"the job {self.old}"

    def retires(self) -> list[Retired]:
        called = f"the job {self.old}"
        as_word = Retired(self.old, called, ignore_case=True, unless=r"^.*dependencies[.\[].*")
        as_read = Retired(self._read, called, regex=True, ignore_case=True)
        return [] if self.old.lower() == self.new.lower() else [as_word, as_read]

    def visit(self, file: File) -> None:
        root = yaml.read(file).root
        for job in azure.jobs(root):
            if self.old.lower() == (job.text_at("job") or job.text_at("deployment")).lower():
                with yaml.change(file, f"Rename the job {self.old} to {self.new}", job) as edit:
                    for scalar in filter(self._tests_own_name, scalars(job)):
                        raise Decline(f"line {scalar.line} tests the job's own name", "change that first")
                    rename_job(edit, file.workspace, job, self.new)
                    if _OWN_NAME.search(job.source):
                        edit.note("the job reads its own name, so what it names after itself may change")
        dismiss_all_but(file, (scalar for scalar in scalars(root) if self._may_name_job(file, scalar)))

    def _tests_own_name(self, scalar: yaml.Node) -> bool:
        quoted = rf"""['"]{re.escape(self.old)}['"]"""
        lines = scalar.text.splitlines()
        return any(_OWN_NAME.search(line) and re.search(quoted, line, re.IGNORECASE) for line in lines)

    def _may_name_job(self, file: File, scalar: yaml.Node) -> bool:
        if scalar.text.lower() != self.old.lower() or scalar.is_key:
            return self._tests_own_name(scalar) or self._reads_dependency(file, scalar)
        # An id that an argument gives, or that an unread template of jobs takes.
        return any(
            job_of(use.node) is None
            if use.is_out_of_reach
            else use.is_whole and use.node.name in ("job", "deployment")
            for use in uses_of(file.workspace, scalar)
        )

    def _reads_dependency(self, file: File, scalar: yaml.Node) -> bool:
        """Whether it reads a dependency of that name, in a pipeline where that cannot be a stage."""
        if not re.search(self._read, scalar.text, re.IGNORECASE):
            return False
        roots = (scalar.file.root, *related_files(file.workspace, file.path))
        stages = (each.text for root in roots for each in scalars(root) if each.name == "stage")
        return self.old.lower() not in map(str.lower, stages)
