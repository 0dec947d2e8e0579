"""A part of a pipeline as texts under dotted keys. Only two spellings of one thing give the same."""

import re
from collections.abc import Collection, Iterator
from typing import Literal

from codemods.azure.compiler.conversions import typed
from codemods.azure.compiler.items import HOOK_KEYS, STEP_KEYS
from codemods.azure.compiler.undecided import pending_body
from codemods.azure.compiler.values import (
    Map,
    Pair,
    Under,
    Unknown,
    Value,
    is_null,
    kind_of,
    literal,
    qualified,
    to_string,
)
from codemods.languages.yaml.quoting import Unquoted

Level = Literal["pipeline", "stage", "job", "step"]
# The keys that may be left out where they are empty or hold their default. Elsewhere they are faults.
_OPTIONAL: dict[Level, tuple[str, ...]] = {
    "pipeline": ("name", "parameters", "pool"),
    "stage": ("condition", "displayName", "pool"),
    "job": ("condition", "displayName", "pool", "services", "strategy", "continueOnError"),
    "step": (*STEP_KEYS, "inputs"),
}
_SAME_IF_EMPTY = (
    *("condition", "displayName", "name", "env", "inputs"),
    *("parameters", "pool", "services", "strategy"),
)
_DEFAULTS = {"continueOnError": "false", "enabled": "true", "retryCountOnTaskFailure": "0"}
_TRIGGER_DEFAULT = re.compile(
    r"(?:trigger\.batch|schedules\.\d+\.(?:always|batch))=false|pr\.(?:autoCancel|drafts)=true"
)
_UNORDERED = re.compile(
    r"(?:trigger|pr|schedules|resources)\.(?:.*\.)?(?:branches|tags|paths)\.(?:in|ex)clude|pool\.demands"
)
_BY_ALIAS = ("resources.containers", "resources.pipelines", "resources.repositories")
# What the service reads as a boolean, in any case. Elsewhere `true` and `True` are two texts.
_SWITCH = re.compile(
    r"continueOnError|enabled|isSkippable|appendCommitMessageToRunName|trigger\.batch"
    r"|pr\.(?:autoCancel|drafts)|schedules\.\d+\.(?:always|batch)|resources\..*\.trigger(?:\.enabled)?"
)


def fields_of(scope: Map, level: Level, apart: Collection[str] = ()) -> dict[str, str]:
    """Give the fields of a pipeline, stage, job or step, but for the keys in `apart`."""
    fields: dict[str, str] = {}
    optional = ("parameters",) if scope.options("template") else _OPTIONAL[level]
    for (key, value, node), under in scope.branches():
        is_empty = key in _SAME_IF_EMPTY and _is_empty(value) and (key != "pool" or not under)
        if key in apart or (is_empty and key in optional):
            continue
        if key == "parameters" or key == "extends":
            fields.update(_passed(value, key, under))
        else:
            fields.update(_fields(_long_form(Pair(key, value, node)), key, under))
    if level == "pipeline":
        fields = _without_trigger_defaults(fields)
    return {key: text for key, text in fields.items() if key not in optional or text != _DEFAULTS.get(key)}


def _without_trigger_defaults(fields: dict[str, str]) -> dict[str, str]:
    """A trigger with nothing but defaults stays, since it is not known to equal none."""
    rest = {key: text for key, text in fields.items() if not _TRIGGER_DEFAULT.fullmatch(f"{key}={text}")}
    return {
        key: text
        for key, text in fields.items()
        if key in rest or not any(other.startswith(f"{key.rpartition('.')[0]}.") for other in rest)
    }


def _is_empty(value: Value) -> bool:
    return not value.pairs if isinstance(value, Map) else is_null(value) or value == ""


def _long_form(pair: Pair) -> Value:
    key, value, node = pair
    is_name = isinstance(value, str) and (kind_of(value) == "string" or not isinstance(value, Unknown))
    if key in ("trigger", "pr") and isinstance(value, list) and value:
        return Map([Pair("branches", Map([Pair("include", value, node)], node), node)], node)
    if key == "environment" and _is_plain_text(value) and "." in value:
        return value  # it names a resource too, which `name` is not known to do
    if key in ("pool", "environment") and is_name:
        return Map([Pair("name", value, node)], node)
    if key == "pool" and isinstance(value, Map):
        return value.with_value("demands", lambda each: [each] if _is_plain_text(each) else each)
    return value


def _is_plain_text(value: Value) -> bool:
    return isinstance(value, str) and value != "" and not isinstance(value, Unknown)


def _is_plain_filter(value: Value) -> bool:
    """One that starts with `!` may undo those before it."""
    return _is_plain_text(value) and not value.startswith("!")


def _fields(value: Value, path: str, under: Under) -> Iterator[tuple[str, str]]:
    if isinstance(value, list) and path in _BY_ALIAS:
        value = _by_alias(value)
    if isinstance(value, list) and _UNORDERED.fullmatch(path) and all(map(_is_plain_filter, value)):
        yield qualified(path, under), ", ".join(sorted(map(literal, value)))
        return
    if isinstance(value, Map | list):
        parts = list(_parts(value, under))
        if not parts:
            yield qualified(path, under), literal(value)
        for name, part, tests in parts:
            if name != "steps" or not set(path.split(".")) <= set(HOOK_KEYS):  # a hook's are steps
                yield from _fields(part, f"{path}.{name}", tests)
        return
    text = str(to_string(value))
    if text in ("True", "False") and _SWITCH.fullmatch(path):
        text = text.lower()
    yield qualified(path, under), text


def _by_alias(resources: list[Value]) -> Map | list[Value]:
    """The list stays if any alias is not known, or stands twice."""
    firsts = [each.pairs[0] for each in resources if isinstance(each, Map) and each.pairs]
    if not firsts or len(firsts) < len(resources) or not all(_is_plain_text(each.value) for each in firsts):
        return resources
    pairs = (Pair(first.value, each, first.node) for first, each in zip(firsts, resources, strict=True))
    named = Map(pairs, firsts[0].node)
    return resources if named.repeats else named


def _parts(value: Map | list[Value], under: Under) -> Iterator[tuple[str, Value, Under]]:
    if isinstance(value, Map):
        yield from ((pair.key, pair.value, tests) for pair, tests in value.branches(under))
        return
    for position, item in enumerate(value, 1):
        pending = pending_body(item)
        yield (
            (str(position), pending[1], under + pending[0].tests) if pending else (str(position), item, under)
        )


def _passed(value: Value, path: str, under: Under) -> Iterator[tuple[str, str]]:
    """Spell an argument of a template out of reach, which can tell `'1'` from `1` and see key order."""
    if not isinstance(value, Map | list):
        as_typed = typed(value)
        is_bare = not isinstance(value, Unknown) and as_typed == typed(Unquoted(to_string(value)))
        yield qualified(path, under), to_string(value) if is_bare else literal(value)
        return
    parts = list(_parts(value, under))
    if not parts:
        yield qualified(path, under), literal(value)
    for name, part, tests in parts:
        yield from _passed(part, f"{path}.{name}", tests)
    if isinstance(value, Map) and parts[1:] and path not in ("extends", "parameters", "extends.parameters"):
        yield qualified(f"order of {path}", under), ", ".join(name for name, _, _ in parts)
