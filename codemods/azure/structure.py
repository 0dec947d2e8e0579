"""Finding jobs, steps and parameters in a file as it is written, at any depth of `${{ if }}` and `each`."""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import TypeVar

from codemods.languages.yaml import Mapping, Node, Scalar, Sequence
from codemods.languages.yaml.conditionals import DIRECTIVE, keyword_of
from codemods.languages.yaml.nodes import collections_in, kept_with_file, scalars_in

_Found = TypeVar("_Found")

# Other services have lists of these names too, but start their items with other keys.
FIRST_KEYS = {
    "stages": ("stage", "template"),
    "jobs": ("job", "deployment", "template"),
    "steps": (
        *("script", "bash", "pwsh", "powershell", "task", "template", "checkout"),
        *("download", "downloadBuild", "getPackage", "publish", "reviewApp"),
    ),
}
# What any step may have.
STEP_SETTINGS = (
    *("condition", "continueOnError", "displayName", "enabled", "env", "name"),
    *("retryCountOnTaskFailure", "target", "timeoutInMinutes"),
)
UNTYPED = "legacyObject"  # the type of a parameter in the old mapping form, whose scalars are all strings


def _searched_once(find: Callable[[Node], list[_Found]]) -> Callable[[Node | None], list[_Found]]:
    """Keep the answer with the node's file. No node holds nothing."""
    kept = kept_with_file(find)
    return wraps(find)(lambda root: kept(root) if root else [])


def is_pipeline(root: Node | None) -> bool:
    """Tell whether the document has the shape of Azure's pipelines, and not of another tool's files."""
    if not isinstance(root, Mapping) or root.get("apiVersion"):
        return False
    return any(_holds_work(entry) for entry in entries(root))


def _holds_work(section: Node) -> bool:
    if section.name == "extends":
        return any(entry.name == "template" for entry in entries(section))
    first_keys = FIRST_KEYS.get(section.name)
    if first_keys is None:
        return False
    if isinstance(section, Mapping):
        return any(map(is_directive, section.children))
    return "${{" in section.text or any(
        "${{" in item.text
        or any(each.name in first_keys or is_directive(each) for each in item.children[:1])
        or (item.get("displayName") is not None and any(map(item.get, first_keys)))
        for item in section.children
    )


def is_directive(node: Node) -> bool:
    """Tell whether this entry's key is `${{ if }}`, `elseif`, `else`, `each` or `insert`."""
    return node.key is not None and "${{" in node.key.text and bool(keyword_of(node.key.text))


def entries(mapping: Node | None) -> Iterator[Node]:
    """List a mapping's entries, including those under directives."""
    if not isinstance(mapping, Mapping):
        return
    for child in mapping.children:
        if is_directive(child):
            yield from entries(child)
        else:
            yield child


def items(sequence: Node | None) -> Iterator[Node]:
    """Yield a list's items, including those under directives."""
    return unwrapped(sequence.children if isinstance(sequence, Sequence) else [])


def unwrapped(listed: Iterable[Node]) -> Iterator[Node]:
    """Yield these items of a list, but for one that only has directives, the items under those."""
    for item in listed:
        if item.children and all(is_directive(body) and isinstance(body, Sequence) for body in item.children):
            yield from (each for body in item.children for each in items(body))
        else:
            yield item


def entries_around(node: Node) -> list[Node]:
    """List the entries that are the node or hold it, from the inside out and without directives."""
    return [each for each in (node, *node.ancestors()) if each.key and not is_directive(each)]


def has_computed_keys(mapping: Node) -> bool:
    """Tell whether an expression may give the mapping entries that are not written out."""
    return bool(mapping.text) or any(
        has_computed_keys(child) if is_directive(child) else "${{" in child.name for child in mapping.children
    )


def nodes_in(root: Node | None) -> Iterator[Node]:
    return root.walk() if root else iter(())


@_searched_once
def scalars(root: Node) -> list[Scalar]:
    """List the keys and values at or below a node, in the order of the file."""
    return list(scalars_in(root))


def arguments_named(call: Node, name: str) -> list[Node]:
    """Find where a template call gives this argument, under directives too. Case is ignored."""
    return [each for each in entries(call.get("parameters")) if each.name.lower() == name.lower()]


def task_of(step: Node) -> str:
    """Name the step's task, in lower case and without its version."""
    return step.text_at("task").partition("@")[0].lower()


def inputs_of(step: Node) -> list[Node]:
    """List a task's inputs, including those under directives."""
    return [each for entry in entries(step) if entry.name == "inputs" for each in entries(entry)]


def variables_in(block: Node | None) -> Iterator[tuple[str, str, Node]]:
    """List what a `variables` block of either form may set: the lower-case name, the value and its entry."""
    yield from ((entry.name.lower(), entry.text, entry) for entry in entries(block))
    for item in items(block):
        values = [field.text for field in entries(item) if field.name == "value"] or [""]
        names = (field.text.lower() for field in entries(item) if field.name == "name")
        yield from ((name, value, item) for name in names for value in values)


def variables_by_leg(job: Node) -> dict[Node, dict[str, str]]:
    """Give each leg of the job's matrix its values, by lower-case name."""
    legs = entries(job.get("strategy", "matrix"))
    return {leg: {each.name.lower(): each.text for each in entries(leg)} for leg in legs}


def key_of(node: Node) -> str:
    """Give the nearest key above the value, past lists and `${{ }}` blocks."""
    names = (each.name for each in (node, *node.ancestors()))
    return next((name for name in names if name and not name.startswith("${{")), "")


def loop_names(nodes: Iterable[Node]) -> set[str]:
    """List the variables, in lower case, of the loops among these entries."""
    return {found[2].lower() for node in nodes if (found := DIRECTIVE.match(node.name)) and found[2]}


@_searched_once
def jobs(root: Node | None) -> list[Node]:
    """List every `job` and `deployment`: in stages, and in lists that are passed to templates, too."""
    return [node for node in collections_in(root) if _is_job(node)]


def _is_job(node: Node) -> bool:
    is_item = isinstance(node.parent, Sequence) and isinstance(node, Mapping)
    return is_item and isinstance(node.get("job") or node.get("deployment"), Scalar)


def job_of(node: Node) -> Node | None:
    """Give the job that the node is written in."""
    return next(filter(_is_job, node.ancestors()), None)


@_searched_once
def template_calls(root: Node | None) -> list[Node]:
    """Find every list item, and the `extends` mapping, that has a `template` key."""
    calls = (node for node in collections_in(root) if isinstance(node.get("template"), Scalar))
    return [node for node in calls if isinstance(node.parent, Sequence) or node.name == "extends"]


def declared_parameters(root: Node | None) -> dict[str, Node]:
    """Give each parameter's list item or, in the old mapping form, its entry. Names are in lower case."""
    declared = root.get("parameters") if root else None
    if isinstance(declared, Mapping):
        return {child.name.lower(): child for child in declared.children}
    return {item.text_at("name").lower(): item for item in items(declared)}


def declaration_of(root: Node | None, name: str) -> Node | None:
    return declared_parameters(root).get(name.lower())


def type_of(root: Node | None, name: str) -> str:
    """Give the type that a document declares for a parameter, or nothing if it does not declare it."""
    declared = declaration_of(root, name)
    if declared is None:
        return ""
    return UNTYPED if declared.key else declared.text_at("type") or "string"


def default_of(declaration: Node | None) -> Node | None:
    """Give a parameter's default, in either form of declaration."""
    return declaration if declaration is None or declaration.key else declaration.get("default")


def arguments_around(node: Node) -> Iterator[tuple[Node, Node]]:
    """List the calls that the node is passed to, innermost first, each with the argument that holds it."""
    argument = node
    for each in node.ancestors():
        if each.name == "parameters" and each.parent and each.parent.get("template"):
            yield each.parent, argument
        if each.key and not is_directive(each):
            argument = each


def argument_of(node: Node) -> tuple[Node, str] | None:
    """Give the nearest template call that the node is passed to, and the argument's name."""
    return next(((call, argument.name) for call, argument in arguments_around(node)), None)
