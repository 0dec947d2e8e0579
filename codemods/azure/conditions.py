"""Adding a clause to a job's or step's condition."""

import re

from codemods.azure.compiler.expressions import BRACES, FunctionCall
from codemods.azure.expressions import expressions_in, run_time_expression, sole_expression
from codemods.azure.structure import FIRST_KEYS, entries, has_computed_keys, is_directive, type_of
from codemods.languages import yaml
from codemods.languages.yaml.scalar_edits import SOFT_BREAK
from codemods.model.edits import Edit
from codemods.model.errors import Decline

_OWNER_KEYS = {key for keys in FIRST_KEYS.values() for key in keys}


def clauses(condition: str, function: str = "and") -> list[tuple[int, int]] | None:
    """List the spans of the arguments, if the whole condition is one call of the function."""
    tree = run_time_expression(condition).tree
    if not isinstance(tree, FunctionCall) or tree.name.lower() != function or condition[: tree.start].strip():
        return None
    return [(each.start, each.end) for each in tree.arguments]


def clause_lines(function: str, parts: list[str], *, first_beside: bool) -> list[str]:
    """Write a call with one clause to a line. The first stands beside the opening bracket, or below it."""
    lines = [f"  {clause}," for clause in parts[:-1]] + [f"  {parts[-1]}"]
    return [f"{function}({lines.pop(0).lstrip() if first_beside else ''}", *lines, ")"]


def _squeezed(text: str) -> str:
    """Give one spelling for a clause, whatever its spaces, case and kind of lookup."""
    return re.sub(r"\['(\w+)'\]", r".\1", re.sub(r"('[^']*')|\s+", r"\1", text)).lower()


def _check_owner(owner: yaml.Node) -> None:
    names = {child.name for child in owner.children}
    if "template" in names:
        raise Decline("a template call takes no condition", "extend those in the template")
    if not isinstance(owner.parent, yaml.Sequence) or not names & _OWNER_KEYS:
        raise Decline("it is not a stage, job or step", "choose those with the path")
    for block in filter(is_directive, owner.children):
        if has_computed_keys(block) or any(each.name == "condition" for each in entries(block)):
            raise Decline("its condition may stand under a ${{ }} block", "extend each one by hand")


def _gap_before_clause(condition: yaml.Node, spans: list[tuple[int, int]]) -> str:
    """A block keeps the breaks before its clauses in its text, so a new clause needs one of its own."""
    gaps = (re.search(r"\n[ \t]*\Z", condition.text[:start]) for start, _ in reversed(spans))
    return next((gap[0] for gap in gaps if gap), SOFT_BREAK)


def _may_be_empty(condition: yaml.Node) -> bool:
    """Tell whether it holds only `${{ }}` that call no function, and is no boolean parameter."""
    text = condition.text.strip()
    whole = sole_expression(text)
    if whole and type_of(condition.file.root, whole.member("parameters")) == "boolean":
        return False
    has_call = any(isinstance(each.tree, FunctionCall) for each in expressions_in(text))
    return not has_call and not BRACES.sub("", text).strip()


def extend_condition(edit: yaml.Editor, owner: yaml.Node, clause: str, function: str = "and") -> None:
    """Join a clause to the condition of a job, stage or step, unless it is there."""
    _check_owner(owner)
    condition = owner.get("condition")
    if condition is None:
        anchors = (owner.get(name) for name in ("dependsOn", "displayName"))
        after = next(filter(None, anchors), owner.children[0])
        edit.put(owner, "condition", f"{function}(succeeded(), {clause})", after=after)
        return
    text = condition.text
    spans = clauses(text, function)
    if _squeezed(clause) in [_squeezed(text[start:end]) for start, end in [*(spans or ()), (0, len(text))]]:
        return
    if _may_be_empty(condition):
        raise Decline("its condition may be empty", "extend it by hand", line=condition.line)
    if text.lstrip().startswith("$["):
        raise Decline("its condition stands in $[ ]", "extend it by hand", line=condition.line)
    if spans:
        end = spans[-1][1]
        edit.edit_text(condition, Edit(end, end, f",{_gap_before_clause(condition, spans)}{clause}"))
    else:
        end = len(text.rstrip())
        edit.edit_text(condition, Edit(0, 0, f"{function}("), Edit(end, end, f", {clause})"))
