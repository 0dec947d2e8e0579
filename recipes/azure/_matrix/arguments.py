"""Whether a template treats a value known at compile time as it treats the macro for it."""

from collections.abc import Sequence

from codemods.azure.compiler.expressions import FunctionCall, Literal
from codemods.azure.structure import argument_of, declaration_of, is_directive
from codemods.azure.templates import called_template
from codemods.azure.uses import ValueUse, uses_of
from codemods.languages import yaml
from codemods.model.workspace import Workspace

_MAX_DEPTH = 20
# The agent expands macros in no other field of a step or job.
_NEVER_EXPANDED = ("condition", "template", "task", "name", "job", "dependsOn", "timeoutInMinutes")


def _takes_macros(scalar: yaml.Node) -> bool:
    """Tell whether a macro in this scalar of a step or job is expanded at run time."""
    owner = next((node for node in scalar.ancestors() if not is_directive(node)), None)
    is_field = owner is not None and isinstance(owner.parent, yaml.Sequence)
    return not scalar.is_key and not (is_field and scalar.name in _NEVER_EXPANDED)


def passes_through(workspace: Workspace, scalar: yaml.Node, texts: Sequence[str], depth: int = 0) -> bool:
    """Tell whether the pipeline treats all these texts alike, if they stand in the scalar's place."""
    passed = argument_of(scalar)
    if passed is None:
        return _takes_macros(scalar)
    declared = declaration_of(called_template(workspace, passed[0]), passed[1])
    if declared and (declared.get("values") or declared.text_at("type") in ("number", "boolean")):
        return False
    if declared and declared.text_at("type").startswith("step"):
        return _takes_macros(scalar)
    # An empty value would give way to the fallback of a `coalesce`, which the macro does not.
    if depth > _MAX_DEPTH or not all(texts):
        return False
    return all(_passes(workspace, use, texts, depth) for use in uses_of(workspace, scalar))


def _passes(workspace: Workspace, use: ValueUse, texts: Sequence[str], depth: int) -> bool:
    if use.is_out_of_reach or use.embedded is None:
        return False
    start, end = use.span
    match use.trees if (start, end) == (use.start, use.end) else None:
        case [_, FunctionCall("eq" | "ne", (_, Literal(str(fixed))) | (Literal(str(fixed)), _)), *_]:
            return len({text.lower() == fixed.lower() for text in texts}) == 1
        case None | [_, FunctionCall("format")] if not use.embedded.keyword:
            filled = [use.node.text[:start] + text + use.node.text[end:] for text in texts]
            return passes_through(workspace, use.node, filled, depth + 1)
    return False
