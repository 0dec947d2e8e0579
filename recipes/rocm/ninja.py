from functools import cache

from codemods import Decline, Edit, File, azure
from codemods.azure.expressions import expressions_in
from codemods.azure.structure import declaration_of
from codemods.azure.templates import called_template
from codemods.commands.reading import gather
from codemods.commands.tracing import traced_jobs
from codemods.languages import yaml
from codemods.languages.yaml.scalar_edits import SOFT_BREAK

from ..cmake._flags import generator_of
from ..cmake._ninja import check_generator
from ..cmake._trees import Build, Uses, whole
from ._conventions import COMPONENTS

_FLAGS, _PACKAGE = "extraBuildFlags", "ninja-build"
_ONLY_NINJA = ">-\n  -GNinja"


class Ninja(azure.AzureRecipe):
    """Build ROCm's components with Ninja.

    `-GNinja` becomes the last line of each build-cmake.yml call's `extraBuildFlags`, `multithreadFlag`
    goes, and `ninja-build` joins `aptPackages`. A build on which a later step runs `make` is declined.
    """

    files = (COMPONENTS,)

    def visit(self, file: File) -> None:
        calls = azure.template_calls(yaml.read(file).root)
        builds = [call for call in calls if azure.is_call_of(call, "build-cmake.yml")]
        jobs = cache(lambda: _jobs_with(file, builds))
        for call in builds:
            with yaml.change(file, "Build with Ninja", call) as edit:
                if "Ninja" not in call.text_at("parameters", _FLAGS):
                    _check(file, call, jobs())
                    _add_flag(edit, call)
                if threads := call.get("parameters", "multithreadFlag"):
                    edit.delete(threads)
                _install(edit, call)
                if threads and threads.text.strip():
                    limit = threads.text.removeprefix("--").strip()
                    file.note(threads.line, f"the job limit {limit} is dropped; Ninja will use every core")


def _jobs_with(file: File, calls: list[yaml.Node]) -> list[Uses]:
    """Tracing is most of the cost, so the jobs that hold none of the calls are left out."""
    found = gather(file)
    found.jobs = [job for job in found.jobs if any(call.start in range(*job.span) for call in calls)]
    return [Uses(job, file) for job in traced_jobs(found)]


def _check(file: File, call: yaml.Node, jobs: list[Uses]) -> None:
    template = called_template(file.workspace, call)
    builds = [(uses, build) for uses in jobs for build in uses.builds if _is_made_by(call, build)]
    expressions = expressions_in(template.file.text) if template else ()
    if not builds or all(each.member("parameters") != _FLAGS.lower() for each in expressions):
        raise Decline(f"build-cmake.yml is missing, or does not give {_FLAGS} to CMake")
    for uses, build in builds:
        for cmake in map(whole, build.calls):
            check_generator(cmake, uses.settings)
            if generator := generator_of(cmake):
                raise Decline(f"it names the generator {generator}", "switch it by hand")
        uses.refuse_edits(build)


def _is_made_by(call: yaml.Node, build: Build) -> bool:
    return any(isinstance(each.step, yaml.Node) and each.step.start == call.start for each in build.calls)


def _add_flag(edit: yaml.Editor, call: yaml.Node) -> None:
    flags = call.get("parameters", _FLAGS)
    if flags and flags.text.strip():
        end = len(flags.text.rstrip())
        edit.edit_text(flags, Edit(end, end, f"{SOFT_BREAK}-GNinja"))
    elif flags:
        edit.set(flags, yaml.Fragment(_ONLY_NINJA))
    else:
        azure.pass_argument(edit, call, _FLAGS, yaml.Fragment(_ONLY_NINJA))
        if not edit.drafts:
            raise Decline(f"{_FLAGS} stands under ${{{{ if }}}}", "add -GNinja by hand")


def _install(edit: yaml.Editor, call: yaml.Node) -> None:
    """Add the package to the list that the job installs, in order."""
    declared = declaration_of(call.file.root, "aptPackages")
    packages = declared and declared.get("default")
    if packages is None:
        if edit.drafts and _PACKAGE not in call.file.text:
            raise Decline(
                f"the component has no aptPackages to install {_PACKAGE} with", "add that parameter first"
            )
    elif not any(item.text == _PACKAGE for item in packages.children):
        edit.append(packages, _PACKAGE, ordered=True)
