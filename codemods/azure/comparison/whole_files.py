"""The comparison of two trees, with what the pipelines run that come, go or are renamed."""

from collections.abc import Sequence
from functools import partial

from codemods.azure.comparison import trees
from codemods.azure.comparison.dialog import Dialog
from codemods.azure.comparison.legs import pipeline_of
from codemods.azure.compiler.compiling import Compiler
from codemods.model.guard import Spread
from codemods.model.workspace import Workspace
from codemods.pipelines.compiled import Pipeline
from codemods.pipelines.findings import Comparison
from codemods.pipelines.service import Inputs
from codemods.pipelines.whole_files import explain_whole_files


def compare(
    before: Workspace, after: Workspace, paths: Sequence[str], inputs: Inputs, spread: Spread
) -> Comparison:
    """Compare the pipelines that reach these files."""
    comparison = trees.compare(before, after, paths, inputs, spread)
    explain_whole_files(comparison, before, after, partial(_at_defaults, inputs))
    return comparison


def _at_defaults(inputs: Inputs, tree: Workspace, path: str) -> Pipeline:
    compiler = Compiler(tree, inputs, cautious=True)
    declared = compiler.parameters(path)
    values, _ = Dialog(declared, declared, inputs.parameters).values({}, general=False)
    return pipeline_of(compiler.compile(path, values).document, tree)
