"""Steps for TOML and INI files, which name a value by its keys and decline a place that has another."""

from collections.abc import Iterator, Mapping
from typing import Any

from codemods.languages import ini, toml
from codemods.languages.toml.fragment import comparable, dotted
from codemods.learning.action import Argument
from codemods.learning.comparing.traits import Trait
from codemods.learning.comparing.words import brief, hunks
from codemods.learning.step import LearnedStep
from codemods.model.errors import CodemodsError
from codemods.model.globs import Globs

_TOML, _INI = Globs(toml.FILES), Globs(ini.FILES)


def steps_by_key(path: str, before: str, after: str) -> list[LearnedStep]:
    """Make a step for each difference that keys can name. Other kinds of file get none."""
    try:
        if path in _TOML:
            return list(_toml_steps(toml.parse(before), toml.parse(after), ()))
        if path in _INI:
            return list(_ini_steps(ini.check(before), ini.check(after)))
    except CodemodsError:  # such as a template, which is learned by lines
        pass
    return []


def _sorted_keys(old: Mapping[str, Any], new: Mapping[str, Any]) -> tuple[dict[str, str], list[str]]:
    """Return the keys that are renamed, and those that can each be edited alone.

    One that takes another's place with another value is neither: the two are learned as lines, together.
    """
    gone, come = [key for key in old if key not in new], [key for key in new if key not in old]
    renamed = {}
    for key in list(gone):
        if heir := next((each for each in come if comparable(new[each]) == comparable(old[key])), None):
            renamed[key] = heir
            gone.remove(key)
            come.remove(heir)
    kept = [key for key in new if key in old]
    return renamed, kept if gone and come else [*kept, *come, *gone]


def _toml_steps(old: toml.TomlFile, new: toml.TomlFile, keys: toml.Keys) -> Iterator[LearnedStep]:
    was, becomes = old.at(keys), new.at(keys)
    if comparable(was) == comparable(becomes):
        return
    path, name = "$" + "".join(Trait("key", str(key)).segment for key in keys), dotted(keys)
    is_new_table = was is None and keys not in new.values
    if isinstance(becomes, dict) and (isinstance(was, dict) or is_new_table):
        renamed, names = _sorted_keys(was or {}, becomes)
        for key, to in renamed.items():
            renaming: dict[str, Argument] = {"path": path + Trait("key", key).segment, "to": to}
            yield LearnedStep("toml.rename-key", renaming, f"Rename {key} to {to}")
        for key in names:
            yield from _toml_steps(old, new, (*keys, key))
    elif _is_list_of_texts(was) and _is_list_of_texts(becomes):
        yield from _item_steps(path, name, was, becomes)
    elif becomes is None and keys in old.values:
        yield LearnedStep("toml.delete", {"path": path, "was": _source(old, keys)}, f"Remove {name}")
    elif keys in new.values and (was is None or keys in old.values):
        value = _source(new, keys)
        arguments: dict[str, Argument] = {"path": path, "was": _source(old, keys), "value": value}
        if was is not None:
            arguments["create"] = False
        elif old.at(keys[:-1]) is None:
            arguments["parents"] = True
        yield LearnedStep("toml.set", arguments, f"Set {name} to {brief(value)}")


def _is_list_of_texts(data: Any) -> bool:
    return isinstance(data, list) and all(isinstance(item, str) for item in data)


def _item_steps(path: str, name: str, old: list[str], new: list[str]) -> Iterator[LearnedStep]:
    def at(item: str) -> str:
        return path + Trait("text", "", item).segment

    for start, end, new_start, new_end in hunks(old, new):
        gone = [item for item in old[start:end] if item not in new]
        come = [item for item in new[new_start:new_end] if item not in old]
        for item, successor in zip(gone, come, strict=False):
            arguments: dict[str, Argument] = {"path": at(item), "value": toml.fragment.quote(successor)}
            yield LearnedStep("toml.set", arguments, f"Replace {brief(item)} with {brief(successor)}")
        for item in gone[len(come) :]:
            yield LearnedStep("toml.delete", {"path": at(item)}, f"Remove {brief(item)} from {name}")
        for item in come[len(gone) :]:
            arguments = {"path": path, "value": toml.fragment.quote(item)}
            if end < len(old):
                arguments["ordered"] = True
            yield LearnedStep("toml.append", arguments, f"Add {brief(item)} to {name}")


def _source(file: toml.TomlFile, keys: toml.Keys) -> str:
    value = file.values.get(keys)
    return file.text[value.start : value.end] if value else ""


def _ini_steps(old: ini.document.Data, new: ini.document.Data) -> Iterator[LearnedStep]:
    """A list of several lines is each file's own, so a change in one is learned by lines."""
    for section, options in new.items():
        renamed, names = _sorted_keys(old.get(section, {}), options)
        for key, to in renamed.items():
            yield LearnedStep(
                "ini.rename-key", {"section": section, "key": key, "to": to}, f"Rename {key} to {to}"
            )
        for key in names:
            was, lines = old.get(section, {}).get(key), options.get(key)
            if lines is None or lines == was or len(was or ()) > 1:
                continue
            value = "\n".join(lines)
            arguments: dict[str, Argument] = {
                "section": section,
                "key": key,
                "was": "".join(was or ()),
                "value": value,
            }
            if was is not None:
                arguments["create"] = False
            elif section not in old:
                arguments["parents"] = True
            yield LearnedStep("ini.set", arguments, f"Set {key} in [{section}] to {brief(value)}")
