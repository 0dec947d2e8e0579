import posixpath
import re
from collections.abc import Iterator

from codemods import CodemodsError, Decline, File, Recipe, Workspace, azure, param
from codemods.azure.callers import calls_of
from codemods.azure.compiler.expressions import BRACES
from codemods.azure.ownership import owns

from ._refactoring.inlining import inline_template


class InlineTemplate(azure.AzureRecipe):
    """Replace each call of a template with what it holds, with the arguments filled in.

    The pipelines mean the same afterwards. Defaults are filled in too, and the branches and loops that the
    arguments decide are worked out. The template's file stays unless `delete` is set, as other repositories
    may call it.
    """

    template: str = param("The template's path, or the end of it.")
    delete: bool = param("Delete the template once nothing here names it.", default=False)

    def require(self, workspace: Workspace) -> None:
        found = _matches(workspace, self.template)
        if len(found) > 1:
            raise Decline(f"{self.template} may be {' or '.join(found)}", "give more of its path")

    def steps(self) -> Iterator[Recipe]:
        yield _Calls(template=self.template)
        yield _Leftover(template=self.template, delete=self.delete)


class _Calls(azure.AzureRecipe):
    template: str = param("The template's path, or the end of it.")

    def looks_for(self) -> str:
        return f"a call of {self.template}"

    def visit(self, file: File) -> None:
        for path in file.workspace.remember(_matches, self.template):
            inline_template(file, path)


class _Leftover(azure.AzureRecipe):
    template: str = param("The template's path, or the end of it.")
    delete: bool = param("Delete the template once nothing here names it.")

    def visit(self, file: File) -> None:
        if file.path not in file.workspace.remember(_matches, self.template):
            return
        user = next(_files_naming(file), None)
        if self.delete and user:
            file.decline(1, f"it is not deleted, as {user} may still use it")
        elif self.delete:
            with file.change("Delete the template, which nothing calls any more") as change:
                file.delete(change)
        elif not user:
            file.note(1, "nothing here calls it now; if no other repository does, -p delete=true deletes it")


def _matches(workspace: Workspace, template: str) -> list[str]:
    end = posixpath.normpath(template.replace("\\", "/")).lstrip("/")
    found = [path for path in workspace.paths() if f"/{path}".endswith(f"/{end}")]
    called = [path for path in found if calls_of(workspace, path) or owns(workspace, path)]
    return [end] if end in found else called


def _files_naming(template: File) -> Iterator[str]:
    """Yield the files that call it, name it in an argument, or call a template whose name is computed."""
    workspace, name = template.workspace, re.escape(posixpath.basename(template.path))
    mention = re.compile(rf"^[^#\n]*(?:(?<![\w.-]){name}|template:.*{BRACES.pattern}[^/\n]*$)", re.MULTILINE)
    for path in workspace.paths():
        try:
            is_other = path != template.path and owns(workspace, path)
            if is_other and mention.search(workspace.text(path) or ""):
                yield path
        except CodemodsError:
            yield path
