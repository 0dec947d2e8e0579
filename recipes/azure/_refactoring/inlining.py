"""Replacing the calls of a template with what it holds."""

import posixpath

from codemods.azure.expressions import reads_below, reads_in
from codemods.azure.structure import (
    UNTYPED,
    declared_parameters,
    default_of,
    entries,
    is_directive,
    items,
    loop_names,
    template_calls,
    type_of,
)
from codemods.azure.templates import Reference, static_variables
from codemods.languages import yaml
from codemods.languages.yaml.layout import body_end
from codemods.languages.yaml.parser import parse_unlinked
from codemods.languages.yaml.quoting import quote
from codemods.languages.yaml.trivia import skip_trivia
from codemods.model.edits import Edit, newline_at, next_line_start, splice
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.model.workspace import Workspace
from codemods.pipelines.files import root_of

from . import layout, places
from .arguments import Given
from .filling import filled, text_of
from .paths import definitions, folder_of, target_of, with_moved_paths

_SECTIONS = ("steps", "jobs", "stages", "variables")


def inline_template(file: File, path: str) -> None:
    """Record a change for each of the file's calls of the template at `path`, or decline the call."""
    for call in template_calls(yaml.read(file).root):
        written = call.text_at("template")
        target = _found_from(file.workspace, call, folder_of(file.workspace, call))
        target = target or target_of(file.workspace, call, posixpath.dirname(file.path))
        reference = Reference.of(written)
        may_be_it = "${{" in written and reference.path.endswith(posixpath.basename(path))
        if target == path:
            with file.change(f"Inline {path}", call.line) as change:
                template = yaml.read(file.open(path)).root
                file.edit(change, _inlined(file.workspace, call, template), check=yaml.parse)
        elif target is None and may_be_it and reference.may_name(path):
            file.decline(call.line, "the call's path depends on an expression, and may name another file")


def _found_from(workspace: Workspace, call: yaml.Node, folder: str) -> str | None:
    target = target_of(workspace, call, folder)
    return target if target and workspace.exists(target) else None


def _inlined(workspace: Workspace, call: yaml.Node, template: yaml.Node | None) -> Edit:
    _require_plain_call(workspace, call)
    if template is None:
        raise Decline("the template is empty")
    body = _body(workspace, template)
    _require_own_names(workspace, call, body)
    home, folder = posixpath.dirname(template.file.path), folder_of(workspace, call)
    text = text_of(filled(body, {"parameters": _arguments(workspace, call, template)}))
    comments = "".join(f"{each.text}\n" for each in yaml.comments_in(call) if each.text not in text)
    if not yaml.parse(text).root:
        return _removal(call, comments)
    text = with_moved_paths(workspace, comments + text.lstrip("\n"), home, folder)
    text = _with_usual_booleans(workspace, text, folder)
    new = yaml.parse(text).documents[0]
    if home != folder and body.name != "variables":
        _require_no_spliced_calls(call, new)
    edit = layout.replacing(layout.first_line_start(call), [call], text)
    return _checked(edit, call, new)


def _with_usual_booleans(workspace: Workspace, text: str, folder: str) -> str:
    """`True` is right wherever a boolean was, but where it stays a boolean people write `true`."""
    edits = []
    for call in template_calls(yaml.parse(text).root):
        target = target_of(workspace, call, folder)
        callee = root_of(workspace, target) if target else None
        for each in entries(call.get("parameters")):
            stays_boolean = type_of(callee, each.name) in ("boolean", "object")
            if stays_boolean and each.source in ("True", "False"):
                edits.append(Edit(each.start, each.end, each.source.lower()))
    return splice(text, edits)


def _require_plain_call(workspace: Workspace, call: yaml.Node) -> None:
    if call.key:
        raise Decline("the pipeline extends the template, which a check on its resources may require")
    if call.in_flow:
        raise Decline("the call stands between brackets", "write the list with dashes")
    if any(entry.name not in ("template", "parameters") for entry in call.children):
        raise Decline("the call has other keys than `template` and `parameters`")
    *_, section, _ = call, *call.ancestors()
    if section.name == "parameters":
        raise Decline("the call stands in a parameter's default")
    layout.require_movable(call)
    places.require_unseen(workspace, call)


def _body(workspace: Workspace, template: yaml.Node) -> yaml.Node:
    sections = [entry for entry in template.children if entry.name != "parameters"]
    if len(sections) != 1 or sections[0].name not in _SECTIONS or isinstance(sections[0], yaml.Scalar):
        raise Decline("the template is not one list of steps, jobs, stages or variables")
    layout.require_movable(template)
    path = template.file.path
    if any(target_of(workspace, call, posixpath.dirname(path)) == path for call in template_calls(template)):
        raise Decline("the template calls itself")
    body = sections[0]
    if isinstance(body, yaml.Mapping) and body.name == "variables":
        return yaml.parse("variables:\n" + _as_list(body)).documents[0].children[0]
    return body


def _as_list(variables: yaml.Node) -> str:
    """Give variables in the form that can stand beside a template call."""
    text = ""
    for entry in variables.children:
        lines = yaml.Fragment.entry_of(entry)
        copy = lines.node.children[0]
        assert copy.key
        above, value = lines.text[: copy.key.start], lines.text[copy.key.end :]
        if is_directive(entry) and isinstance(entry, yaml.Mapping):
            text += f"{above}- {copy.key.source}:\n{layout.indented(_as_list(entry), 2)}"
        elif isinstance(entry, yaml.Scalar) and not is_directive(entry):
            text += f"{above}- name: {quote(entry.name)}\n{layout.indented('value' + value, 2)}"
        else:
            raise Decline("the template's variables cannot be written as a list")
    return text


def _arguments(workspace: Workspace, call: yaml.Node, template: yaml.Node) -> dict[str, Given]:
    block = call.get("parameters")
    passed = {entry.name.lower(): entry for entry in block.children} if block else {}
    if block and (block.text or any("${{" in name for name in passed)):
        raise Decline("which arguments the call passes depends on an expression")
    declared = declared_parameters(template)
    if isinstance(template.get("parameters"), yaml.Sequence) and passed.keys() - declared.keys():
        raise Decline("the call passes an argument that the template does not declare")
    arguments = {}
    for name in declared | passed:
        kind = type_of(template, name) or UNTYPED
        node = passed.get(name) or default_of(declared[name])
        if node is None:
            raise Decline("the call leaves out an argument that has no default")
        if name in passed and kind in places.ITEM_TYPES:
            node = _as_received(workspace, node, posixpath.dirname(template.file.path))
        entry = passed.get(name) or declared[name]
        arguments[name] = Given(entry.name or entry.text_at("name"), node, kind, call.file.root)
    return arguments


def _as_received(workspace: Workspace, argument: yaml.Node, home: str) -> yaml.Node:
    """Paths that lead nowhere from the template start at its caller, and are made to start at `home`."""
    if all(_found_from(workspace, call, home) for call in template_calls(argument)):
        return argument
    text, folder = yaml.Fragment.of(argument).text, posixpath.dirname(argument.file.path)
    return yaml.Fragment(with_moved_paths(workspace, text, folder, home)).node


def _require_own_names(workspace: Workspace, call: yaml.Node, body: yaml.Node) -> None:
    """No name may come to mean something else, on either side."""
    if loop_names(call.ancestors()) & loop_names(body.walk()):
        raise Decline("the template has a loop with the same variable as one around the call", "rename one")
    defined = {name for name, _ in definitions(body)}
    for node, read in reads_below(body, "variables"):
        own = defined if body.name == "variables" else static_variables(workspace, node)
        if read.member.lower() not in own and not places.is_predefined(read.member):
            raise Decline(
                "the template reads a variable at compile time that it may not see, but its caller does",
                "pass the variable as an argument first",
            )
    if passed := {read.member.lower() for _, read in reads_below(call, "variables")}:
        # The template's own may come from templates of variables too.
        scopes = (node for node in body.walk() if node.get("variables"))
        if passed & defined.union(*(static_variables(workspace, scope) for scope in scopes)):
            raise Decline("an argument reads a variable that the template sets too")


def _require_no_spliced_calls(call: yaml.Node, new: yaml.Node) -> None:
    """Items that come from a plain object may call templates, whose paths start where they are spliced in."""
    lists = [new, *(node for node in new.walk() if node.name in ("steps", "jobs"))]
    for node in (each for one in lists for each in (one, *items(one))):
        for read in reads_in(node.text):
            is_typed = type_of(call.file.root, read.member) in places.ITEM_TYPES
            if read.path[0] != "parameters" or not is_typed:
                raise Decline(
                    "steps or jobs come from an object, in which paths start at the template's folder"
                )


def _removal(call: yaml.Node, comments: str) -> Edit:
    """Remove a call that comes to nothing."""
    assert call.parent
    if len(call.parent.children) == 1 or comments:
        raise Decline("the call comes to nothing, and would leave an empty list or a stray comment")
    return Edit(layout.first_line_start(call), next_line_start(call.file.text, body_end(call)), "")


def _checked(edit: Edit, call: yaml.Node, new: yaml.Node) -> Edit:
    """Read the result again, from the item before to the next: a script can take in the lines after it.

    One at the end of the file can also lose its line break.
    """
    assert call.parent
    text, previous = call.file.text, call.parent.children[call.index - 1 : call.index]
    above = text[layout.first_line_start(previous[0]) : edit.start] if previous else ""
    below = text[edit.end : skip_trivia(text, edit.end)]
    intended = [each.meaning() for each in (*previous, *new.children)]
    for ending in ("", newline_at(text, edit.end)):
        result = parse_unlinked(above + edit.text + ending + below, "").root
        if result and result.content() == intended:
            return edit._replace(text=edit.text + ending)
    raise Decline("the template's text would read differently in the call's place")
