"""The way in to the compiler."""

import sys
from collections.abc import Collection, Mapping

from codemods.azure.compiler.expansion import MAX_NESTING, Compilation, Expansion, Shared
from codemods.azure.compiler.journal import Coverage, PastLimit
from codemods.azure.compiler.signature import Parameter
from codemods.azure.compiler.sources import Sources, Template
from codemods.azure.compiler.values import Value
from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace
from codemods.pipelines.service import Inputs

_FRAMES = 50 * MAX_NESTING


class Compiler:
    """Compiles the pipelines of one version of a tree.

    A comparison is `cautious` about variables, as TemplateVariables describes.
    """

    def __init__(self, workspace: Workspace, inputs: Inputs | None = None, *, cautious: bool = False) -> None:
        inputs = inputs or Inputs()
        variables = {name.lower(): value for name, value in inputs.variables.items()}
        self.shared = Shared(Sources(workspace, inputs.repositories), variables, cautious)

    def borrow(self, other: "Compiler", changed: Collection[str]) -> None:
        """Use the work on a version in which only these files differ. The coverage will lack that work."""
        self.shared.filled = other.shared.filled
        self.shared.borrowed, self.shared.changed = other.shared.inclusions, changed

    def take_coverage(self) -> Coverage:
        """Return what was taken in since the last call. Work that was reused counted in an earlier one."""
        coverage, self.shared.coverage = self.shared.coverage, Coverage()
        return coverage

    def parameters(self, path: str) -> Mapping[str, Parameter]:
        return self._entry(path).signature.parameters

    def compile(self, path: str, values: Mapping[str, Value]) -> Compilation:
        """`values` are as the Run dialog takes them, or Unknown. The other parameters have defaults."""
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(max(limit, _FRAMES))
        try:
            return Expansion(self.shared).pipeline(self._entry(path), values)
        except RecursionError as error:
            raise PastLimit("the pipeline is nested too deeply to expand", path) from error
        finally:
            sys.setrecursionlimit(limit)

    def _entry(self, path: str) -> Template:
        template = self.shared.sources.read(path)
        if template is None:
            raise CodemodsError("no such file", path)
        return template
