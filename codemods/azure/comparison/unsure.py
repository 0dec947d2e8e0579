"""Ways to write a thing that the compiler accepts, and that the service is not known to."""

import re
from collections.abc import Iterator

from codemods.azure.callers import is_started
from codemods.azure.compiler.sections import SECTIONS
from codemods.azure.structure import declared_parameters, is_directive
from codemods.languages.yaml import Mapping, Node, Scalar

# Where `${{ }}` is known to work, by the keys from the top of a file. Triggers, for one, are read without it.
_TAKES_EXPRESSIONS = re.compile(
    rf"{'|'.join(SECTIONS)}|extends|name|pool|container|services|strategy|workspace|continueOnError"
    r"|resources\.repositories\.ref|resources\.containers\.(?:endpoint|options|ports|volumes)"
)
# The compiler takes these for absent if they have no value. Other keys are compared, or take a text.
COLLECTIONS = (*SECTIONS, "env", "inputs", "parameters", "pool", "resources", "services", "strategy")
_VARIABLE_READ = re.compile(r"variables(?:\.|\[')(?!build\.|system\.)([\w.]+)")
_OWN_KEYS = ("env", "inputs", "variables")  # the user names the keys below these


def unsure_parts(root: Node) -> Iterator[tuple[Node, str]]:
    """Yield each such part of the file, with the reason."""
    yield from _expressions(root, ())
    for node in root.walk():
        if isinstance(node, Scalar) and node.text in ("", "~", "null") and (what := _needing_value(node)):
            yield node, f"Azure may reject {what} with no value"
    resources, variables = root.get("resources"), root.get("variables")
    if resources and variables and any(each.name == "template" for each in variables.walk()):
        own = {each.text.lower() for each in variables.walk() if each.name == "name"}
        for node in resources.walk():
            if not own.issuperset(_VARIABLE_READ.findall(node.text.lower().partition("${{")[2])):
                yield node, "Azure may read resources before the variables of a template"
    declared = root.get("parameters")
    if declared and is_started(root):
        for each in declared_parameters(root).values():
            if isinstance(declared, Mapping) or each.text_at("type") == "legacyObject":
                yield each, "only a template is known to take parameters of the old form"


def _expressions(parent: Node, above: tuple[str, ...]) -> Iterator[tuple[Node, str]]:
    for node in parent.children:
        keys = _keys(node, above)
        if _TAKES_EXPRESSIONS.fullmatch(".".join(keys)):
            continue
        if "${{" in node.text or ("${{" in node.name and not _only_chooses(node, above)):
            yield node, f"Azure is not known to take ${{{{ }}}} in {'.'.join(keys) or 'this place'}"
        else:
            yield from _expressions(node, keys)


def _keys(node: Node, above: tuple[str, ...]) -> tuple[str, ...]:
    return (*above, node.name) if node.key and "${{" not in node.name else above


def _only_chooses(node: Node, above: tuple[str, ...]) -> bool:
    """Say whether it is a branch that holds only keys which take expressions."""
    if not is_directive(node) or not isinstance(node, Mapping):
        return False
    return all(
        _only_chooses(child, above) or _TAKES_EXPRESSIONS.fullmatch(".".join(_keys(child, above)))
        for child in node.children
    )


def _needing_value(node: Node) -> str:
    owner = next((each for each in node.ancestors() if not is_directive(each)), None)
    around = owner.name if owner else ""
    if node.key is None:
        return f"an item of {around}" if around in SECTIONS else ""
    # An argument is judged where it ends up.
    return node.name if node.name in COLLECTIONS and around not in (*_OWN_KEYS, "parameters") else ""
