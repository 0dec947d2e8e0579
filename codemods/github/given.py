"""What the user says that a run is started with."""

from codemods.github.expressions.evaluation import Contexts
from codemods.github.expressions.terms import Partial, Value
from codemods.github.expressions.values import from_plain
from codemods.github.structure import Workflow
from codemods.languages.yaml.resolving import text_at
from codemods.pipelines.service import Inputs


def contexts_given(workflow: Workflow, inputs: Inputs) -> Contexts:
    """Parameters are the workflow's `inputs`, and variables its `vars`."""
    declared, known = workflow.declared_inputs, dict[str, Value]()
    for name, text in inputs.parameters.items():
        if name.lower() in declared:
            is_typed = text_at(declared[name.lower()], "type") in ("boolean", "number")
            known[name] = from_plain(text) if is_typed else text
    return {"inputs": Partial("inputs", known), "vars": Partial("vars", dict(inputs.variables))}
