"""The migrations that the facts describe. docs/upgrading.md explains each key."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from codemods import CodemodsError, github
from codemods.github.actions.releases import facts_on
from codemods.github.actions.versions import lowest, numbers_of
from codemods.github.flow import origins_of
from codemods.model.errors import did_you_mean
from codemods.model.grouping import closure

from . import artifacts, commands, gradle, labeler, releasing, rest_calls, rust
from .move import Move, output_reads

Rule = Mapping[str, Any]

# What data cannot say. Each gives the words for what it did, or "" if there was nothing to do.
_REWRITES: dict[str, Callable[[Move], str]] = {
    "artifact-names": artifacts.keep_names_apart,
    "cross": rust.choose_cross,
    "dotfiles": artifacts.keep_dotfiles,
    "gradle-build": gradle.split_build,
    "labeler-config": labeler.rewrite_config,
    "release-asset": releasing.upload_asset,
    "release-token": releasing.pass_token,
    "rest-calls": rest_calls.move_under_rest,
    "rust-toolchain": rust.install_toolchain,
    "single-download": artifacts.keep_folder,
}
_TYPES_OF_KEYS: dict[str, type] = {
    **dict.fromkeys(["why", "stop", "note", "rewrite"], str),
    **dict.fromkeys(["drop", "run"], list),
    **dict.fromkeys(["when", "unless", "rename", "replace", "copy", "add", "env", "outputs"], dict),
}


def migrate(move: Move, action: str) -> None:
    """Apply the action's rules for each version after the old one, up to the new one. May raise Decline."""
    entry = facts_on(move.facts, "actions", action)
    versions = {key: lowest(numbers_of(key)) for key in entry}
    passed = [key for key, numbers in versions.items() if numbers and move.old < numbers <= move.new]
    for key in ["any", *sorted(passed, key=versions.__getitem__)]:
        apply_rules(move, entry.get(key, {}), f"facts.actions, {action}, {key}")


def apply_rules(move: Move, rules: Mapping[str, Rule], place: str) -> None:
    """`place` says where the rules are written, for the error if one is faulty."""
    try:
        for rule in rules.values():
            _check(rule)
            if all(_tests(move, rule.get("when", {}))) and not any(_tests(move, rule.get("unless", {}))):
                _apply(move, rule)
    except (AttributeError, TypeError, ValueError, re.error) as error:
        raise CodemodsError(f"{place}: {error}") from error


def _check(rule: Rule) -> None:
    if not isinstance(rule, Mapping) or "why" not in rule:
        raise ValueError("each rule is a table with a name of its own, and says `why`")
    for key, value in rule.items():
        if key not in _TYPES_OF_KEYS:
            raise ValueError(f"a rule has no key {key}.{did_you_mean(key, _TYPES_OF_KEYS)}")
        if not isinstance(value, _TYPES_OF_KEYS[key]):
            raise ValueError(f"{key} must be a {_TYPES_OF_KEYS[key].__name__}")
    if rule.get("rewrite", "dotfiles") not in _REWRITES:
        raise ValueError(f"rewrite is one of {', '.join(_REWRITES)}")


def _tests(move: Move, conditions: Mapping[str, Any]) -> Iterator[bool]:
    for subject, wanted in conditions.items():
        patterns = wanted if subject in ("with", "file") else {"": wanted}
        for name, pattern in patterns.items():
            yield any(re.search(pattern, text, re.MULTILINE) for text in _texts(move, subject, name))


def _texts(move: Move, subject: str, name: str) -> list[str]:
    match subject:
        case "with":
            return move.inputs.texts(name.lower())
        case "file":
            return [move.user.workflow.workspace.searchable_text(name)]
        case "step" | "job" | "workflow":
            return [_as_lines({"step": move.user, "job": move.job, "workflow": move.user.workflow}[subject])]
        case "container":
            image = move.job.get("container", "image") or move.job.get("container")
            return [origin.node.text for origin in origins_of(image, move.job)] if image else []
        case "events":
            workflows = closure(move.user.workflow, lambda each: [user.workflow for user in each.callers])
            return [" ".join(sorted({event for each in workflows for event in each.triggers}))]
        case "from" | "to":
            return [str(major) for major in (move.old if subject == "from" else move.new)[:1]]
    raise ValueError(f"a condition cannot be on {subject}")


@lru_cache(maxsize=8)  # Each step asks for its job and its workflow.
def _as_lines(part: github.Part) -> str:
    return "\n".join(f"{node.name}: {node.text}" for node in part.scalars())


def _apply(move: Move, rule: Rule) -> None:
    if rule.get("stop"):
        raise move.decline(rule["why"], rule["stop"])
    done = [*_change_given(move, rule), *_add_missing(move, rule)]
    for old in {name for _, name, _ in output_reads(move.user)} & set(rule.get("outputs", {})):
        move.outputs[old] = rule["outputs"][old]
        done.append(f"read the output {move.outputs[old]}")
    if rule.get("run"):
        commands.run_command(move, rule["run"])
    if rule.get("rewrite") and (words := _REWRITES[rule["rewrite"]](move)):
        done.append(words)
    if done:
        move.reasons.append(f"{' and '.join(done)}, because {rule['why']}")
    if rule.get("note"):
        move.notes.append(f"{rule['why']}; {rule['note']}")


def _change_given(move: Move, rule: Rule) -> Iterator[str]:
    inputs = move.inputs
    for name in rule.get("drop", []):
        if name in inputs:
            inputs.drop(name)
            yield f"drop {name}"
    for name, new in rule.get("rename", {}).items():
        if name in inputs:
            inputs.rename(name, new)
            yield f"rename {name} to {new}"
    for name, (pattern, replacement) in rule.get("replace", {}).items():
        own, *given = inputs.texts(name)
        if any(re.search(pattern, text) for text in given):
            raise move.decline(rule["why"], f"change the values that {name} is given, and run this again")
        if name in inputs and re.search(pattern, own):
            inputs.set(name, re.sub(pattern, replacement, own))
            yield f"set {name} to {inputs.text(name)}"


def _add_missing(move: Move, rule: Rule) -> Iterator[str]:
    inputs = move.inputs
    copies = {name: inputs.text(source) for name, source in rule.get("copy", {}).items() if source in inputs}
    for name, value in (copies | rule.get("add", {})).items():
        if name not in inputs:
            inputs.set(name, value)
            yield f"add {name}: {inputs.text(name)}"
    for name, value in rule.get("env", {}).items():
        if not move.user.get("env", name):
            move.variables[name] = value
            yield f"set {name}"
