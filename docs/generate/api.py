"""The reference of the public API, from its docstrings."""

import textwrap
from collections.abc import Iterator
from functools import cache

import griffe

from codemods.model.locations import HOME

MODULES = (
    "codemods",
    *(f"codemods.languages.{name}" for name in ("yaml", "python", "groovy", "xml", "text")),
    "codemods.languages.shell",
    "codemods.commands",
    "codemods.services",
    "codemods.azure",
    "codemods.github",
    "codemods.branches",
    "codemods.testing",
)
_OPENING = """\
# Python API

Look a name up here when you [write a recipe](writing-recipes.md#in-python) or run one from a script.
These names keep working in later releases. Other modules may change. `make docs` writes this page."""
Member = griffe.Object | griffe.Alias


@cache
def _package() -> Member:
    return griffe.load("codemods", search_paths=[HOME], allow_inspection=False)


def public_names() -> Iterator[tuple[str, Member]]:
    """Each name with its module."""
    for path in MODULES:
        module = _module(path)
        yield from ((path, _exported(module, str(name))) for name in sorted(map(str, module.exports or ())))


def _module(path: str) -> Member:
    module: Member = _package()[path.partition(".")[2]] if "." in path else _package()
    return module


def _exported(module: Member, name: str) -> Member:
    # A function may have the name of the module that it comes from, which hides it among the members.
    member = module.members[name]
    return member.members[name] if member.is_module else member


def api() -> str:
    blocks, last = [_OPENING, " · ".join(f"[{path}](#{path.replace('.', '')})" for path in MODULES)], ""
    for path, member in public_names():
        if path != last:
            blocks += f"## {path}", _text(_module(path))
        last = path
        blocks += f"### {member.name}", f"```python\n{_signature(member)}\n```", _text(member)
        if member.is_class:
            documented = (each for each in member.members.values() if each.name[0] != "_" and _text(each))
            blocks.append("\n".join(map(_list_item, documented)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _list_item(member: Member) -> str:
    return f"- `{_signature(member)}`  \n{textwrap.indent(_text(member), '  ')}"


def _text(member: Member) -> str:
    return member.docstring.value if member.docstring else ""


def _signature(member: Member) -> str:
    target = member.final_target if isinstance(member, griffe.Alias) else member
    if isinstance(target, griffe.Class):
        bases = ", ".join(map(str, target.bases))
        fields = f"\n{target.signature()}" if len(target.parameters) > 1 else ""
        return f"class {member.name}({bases}){fields}" if bases else f"class {member.name}{fields}"
    if isinstance(target, griffe.Function):
        return target.signature(return_type=True)
    assert isinstance(target, griffe.Attribute)
    return f"{member.name}: {target.annotation}" if target.annotation else member.name
