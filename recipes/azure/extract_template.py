import posixpath

from codemods import CodemodsError, Decline, File, Workspace

from ._refactoring.extraction import extract_templates
from ._refactoring.options import ExtractOptions


class ExtractTemplate(ExtractOptions):
    """Move runs of steps that recur into templates, and call those.

    The pipelines mean the same afterwards. Values that differ from place to place become typed parameters,
    as do the parameters, variables and loop variables that the steps read. Only runs that make the tree
    shorter and need few parameters are taken, unless `first` chooses one. Each template is one change.
    """

    def validate(self) -> None:
        if (self.name or self.last) and not self.first:
            raise CodemodsError("name and last need first, the step that the run starts with")
        if any(mark in self.name for mark in "/\\"):
            raise CodemodsError("name is a file's name; give its folder as folder")
        if any(mark in self.folder + self.name for mark in ("@", "${{")):
            raise CodemodsError("a template's path cannot hold @ or an expression")
        folder = posixpath.normpath(self.folder.replace("\\", "/").strip("/"))
        if folder.partition("/")[0] == "..":
            raise CodemodsError("folder is outside the root")
        self.folder = "" if folder == "." else folder

    def require(self, workspace: Workspace) -> None:
        blocker = next((path for path in workspace.paths() if f"{self.folder}/".startswith(f"{path}/")), "")
        if blocker:
            raise Decline(f"{blocker} is a file, and cannot hold templates")

    def looks_for(self) -> str:
        if not self.first:
            return f"a run of steps whose template would save {self.min_saving} lines"
        return f"a recurring run from {self.first}" + (f" to {self.last}" if self.last else "")

    def visit(self, file: File) -> None:
        extract_templates(file, self)
