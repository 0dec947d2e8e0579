"""What the steps of rocm.multi-os share: the systems, and how a list of steps learns which it runs on."""

from collections.abc import Iterator
from typing import NamedTuple

from codemods import File, Recipe, azure
from codemods.azure.compiler.expressions import Expression, FunctionCall, Lookup, Name
from codemods.azure.expressions import sole_expression
from codemods.azure.parameters import declares
from codemods.languages import yaml

from ._conventions import id_reads, is_test_job

BUILT_ON = "ubuntu2204"  # what the templates were written for
INSTALLS = "dependencies-other.yml"


class Systems(NamedTuple):
    managers: dict[str, str]  # by system; tests run on the first
    containers: dict[str, str]
    endpoint: str
    pools: dict[str, str]
    dnf_names: dict[str, str]  # those that the user gave


class Scope(NamedTuple):
    """A job or a template, the context that holds its `os`, and the package manager of each system."""

    node: yaml.Node
    context: str
    managers: dict[str, str]

    @property
    def steps(self) -> list[yaml.Node]:
        return list(azure.items(self.node.get("steps")))

    def value(self, name: str) -> str:
        return f"${{{{ {self.context}.{name} }}}}"

    def only_if(self, name: str, value: str) -> str:
        return f"${{{{ if eq({self.context}.{name}, '{value}') }}}}"


class SystemsStep(Recipe):
    def __init__(self, systems: Systems) -> None:
        self.systems = systems

    def scopes(self, file: File, name: str) -> Iterator[Scope]:
        """List the file's template or jobs, where `os` or `packageManager` is at hand."""
        root, managers = yaml.read(file).root, self.systems.managers
        if root and root.get("steps") and declares(root, name):
            yield Scope(root, "parameters", managers)
        for job in filter(runs_by_system, azure.jobs(root)):
            yield Scope(job, "job", dict([*managers.items()][:1]) if is_test_job(job) else managers)


def runs_by_system(job: yaml.Node) -> bool:
    return id_reads(job, "os")


def is_limited(node: yaml.Node) -> bool:
    """Tell whether it stands under a test for one system or package manager."""
    tests = (sole_expression(each.name) for each in node.ancestors())
    return any(test.keyword in ("if", "elseif") and _limits(test.tree) for test in tests if test)


def _limits(test: Expression | None) -> bool:
    match test:
        case FunctionCall("and", clauses):
            return any(map(_limits, clauses))
        case FunctionCall("eq", (Lookup(Name(), key="os" | "packagemanager"), _)):
            return True
    return False


def limit(file: File, steps: list[yaml.Node], key: str) -> None:
    """Put each run of these steps under a condition."""
    runs: list[list[yaml.Node]] = []
    for step in steps:
        if runs and (step.parent, step.index - 1) == (runs[-1][-1].parent, runs[-1][-1].index):
            runs[-1].append(step)
        else:
            runs.append([step])
    for run in runs:
        with yaml.change(file, f"Run only {key}", run[0]) as edit:
            edit.wrap(run, key)
