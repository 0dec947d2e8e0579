"""Azure Pipelines: the structure of its files, and edits that keep them compiling."""

from codemods.azure.expressions import expressions_in
from codemods.azure.guard import AzureRecipe
from codemods.azure.parameters import declare_parameter, pass_argument
from codemods.azure.steps import step_lists
from codemods.azure.structure import declared_parameters, entries, items, jobs, template_calls
from codemods.azure.templates import called_template, is_call_of

__all__ = [
    "AzureRecipe",
    "called_template",
    "declare_parameter",
    "declared_parameters",
    "entries",
    "expressions_in",
    "is_call_of",
    "items",
    "jobs",
    "pass_argument",
    "step_lists",
    "template_calls",
]
