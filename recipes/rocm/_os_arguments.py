"""Handing `os` and `packageManager` down to the templates that need them."""

from codemods import File, Recipe, Workspace, azure, param
from codemods.azure.parameters import declares
from codemods.azure.templates import called_templates
from codemods.languages import yaml
from codemods.model.grouping import closure
from codemods.pipelines.files import root_of

from ._os_apt import is_all_or_nothing, uses_apt
from ._os_artifacts import DOWNLOAD_TEMPLATE, depends_on_system
from ._systems import BUILT_ON, INSTALLS, Systems, SystemsStep, runs_by_system

_DEFAULTS = {"os": BUILT_ON, "packageManager": "apt"}
# ROCm passes it to these, whatever they do with it.
_TAKE_OS = ("dependencies-rocm.yml", "build-cmake.yml", "manifest.yml", "artifact-upload.yml")


def _reached(workspace: Workspace, start: yaml.Node) -> list[yaml.Node]:
    """List the job or template, and the templates below it that can run on any system."""

    def portable(caller: yaml.Node) -> list[yaml.Node]:
        called = called_templates(workspace, azure.template_calls(caller.get("steps")))
        return [each for each in called if not is_all_or_nothing(workspace, each)]

    return closure(start, portable)


def _name_of(template: yaml.Node) -> str:
    return template.file.path.rpartition("/")[2]


def _needs(workspace: Workspace, template: yaml.Node, name: str) -> bool:
    if name == "packageManager":
        return _name_of(template) == INSTALLS or uses_apt(workspace, template)
    return _name_of(template) != DOWNLOAD_TEMPLATE and any(
        _name_of(each) in _TAKE_OS or any(map(depends_on_system, azure.items(each.get("steps"))))
        for each in _reached(workspace, template)
    )


def _in_use(workspace: Workspace) -> set[str]:
    """List the templates that the components' legs run."""
    jobs: list[yaml.Node] = []
    for path in workspace.paths():
        if ".azuredevops/components/" in path and path.endswith(".yml"):
            # A file that cannot be read has no jobs here, and its own visit reports it.
            jobs += filter(runs_by_system, azure.jobs(root_of(workspace, path)))
    return {each.file.path for job in jobs for each in _reached(workspace, job)[1:]}


class Declare(Recipe):
    name: str = param("The parameter.")

    def visit(self, file: File) -> None:
        root, name = yaml.read(file).root, self.name
        if root is None or declares(root, name) or not is_in_use(file):
            return
        if _needs(file.workspace, root, name):
            with yaml.change(file, f"Declare {name}", root) as edit:
                azure.declare_parameter(edit, file.workspace, root, name, "string", _DEFAULTS[name])


def is_in_use(file: File) -> bool:
    return file.path in file.workspace.cached(_in_use)


class Pass(SystemsStep):
    def __init__(self, systems: Systems, name: str) -> None:
        super().__init__(systems)
        self._name = name

    def visit(self, file: File) -> None:
        for scope in self.scopes(file, self._name):
            for call in azure.template_calls(scope.node.get("steps")):
                template = azure.called_template(file.workspace, call)
                if declares(template, self._name):
                    with yaml.change(file, f"Pass {self._name}", call) as edit:
                        azure.pass_argument(edit, call, self._name, scope.value(self._name))
                elif self._name == "os" and template and _is_shared_unawares(file.workspace, template):
                    reason = "the template's caches or artifacts are the same on every system"
                    file.decline(call.line, reason, "give it a parameter os, and use that in their names")


def _is_shared_unawares(workspace: Workspace, template: yaml.Node) -> bool:
    """A template outside the folder of step templates may need `os` and not be given it."""
    return not is_all_or_nothing(workspace, template) and _needs(workspace, template, "os")
