"""What a called function takes by position, where that can be known."""

import importlib
import inspect
import sys
from contextlib import suppress
from operator import attrgetter

import libcst as cst

from codemods.languages import python

from ._base import dotted

_SAFE_TO_IMPORT = sys.stdlib_module_names - {"antigravity", "this"}  # those two act when imported


def positional_parameters(source: python.PythonFile, call: cst.Call) -> list[str] | None:
    """Return None unless the standard library or the file defines the function."""
    for name in sorted(source.names(call.func)):
        module, _, rest = name.partition(".")
        if module in _SAFE_TO_IMPORT:
            with suppress(ImportError, AttributeError, TypeError, ValueError):
                signature = inspect.signature(attrgetter(rest)(importlib.import_module(module)))
                return [
                    each.name for each in signature.parameters.values() if each.kind < each.VAR_POSITIONAL
                ]
    name = (dotted(call.func) or "").rpartition(".")[2]
    functions = [each for each in source.find(cst.FunctionDef) if each.name.value == name] + [
        member
        for each in source.find(cst.ClassDef)
        if each.name.value == name
        for member in each.body.body
        if isinstance(member, cst.FunctionDef) and member.name.value == "__init__"
    ]
    if not functions:
        return None
    written = (each.name.value for each in (*functions[0].params.posonly_params, *functions[0].params.params))
    return [each for each in written if each not in ("self", "cls")]
