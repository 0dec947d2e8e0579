"""The files of make, npm and other task runners, each as a list of tasks."""

import configparser
import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codemods.languages import yaml
from codemods.model.edits import line_number
from codemods.scripts.code import Code
from codemods.scripts.variables import Variables

_LINE = r"(?:.*\\\r?\n)*.*"
_RULE = re.compile(
    rf"(?m)^([^\s#:=][^:=\n]*)::?(?![:=])({_LINE})((?:\n(?:\t{_LINE}|(?:#|ifn?(?:eq|def)\b|else\b|endif\b).*|\s*?$))*)"
)
_RECIPE = re.compile(r"(?m)^@?([\w-]+)(?: [^:\n]*)?:(?!=)(.*)((?:\n(?:[ \t].*|\r?$))*)")
MAKE_MESSAGE = re.compile(r"\$\((?:info|warning|error) .*")
# These functions of make list files or pick among their words, so they make up no name of a task.
_LISTING = re.compile(
    r"\$\((?:wildcard|realpath|abspath|firstword|lastword|sort"
    r"|shell +(?:find|dirname|git ls-files)(?![^)]*\|))\s"
)
_SETTING = re.compile(rf"(?m)^(?:export +|override +)?([\w.]+)[ \t]*[:?+]*=[ \t]*({_LINE})")


class Task(NamedTuple):
    """`names` may have wildcards, and the words of `needs` may name other tasks.

    One with no names runs with any other, and one that `is_default` runs when none is asked for.
    """

    names: Sequence[str]
    needs: str
    code: Sequence[Code]
    is_default: bool = False


def _make_as_shell(line: str) -> str:
    return re.sub(r"(?<!\$)\$\((\w+)\)", r"${\1}", line).replace("$$", "$").strip()


def make_settings(text: str, folder: str) -> tuple[tuple[str, str], ...]:
    """Return each variable of a Makefile that runs in a folder, with a value as a shell would write it."""
    settings = [("MAKE", "make"), ("RM", "rm -f"), ("CURDIR", folder)]
    for name, value in _SETTING.findall(text):
        settings.append((name, _make_as_shell(re.sub(r"\s*\\\r?\n\s*", " ", value.partition("#")[0]))))
    return tuple(settings)


def make_recipes(text: str) -> Iterator[tuple[str, int, str]]:
    """Yield the targets of each line that a rule runs, its offset and its text."""
    for rule in _RULE.finditer(text):
        for start, line in _indented_lines(text, rule, "\t"):
            yield rule[1].strip(), start, line


def of_make(path: str, text: str) -> Iterator[Task]:
    def filled(line: str) -> list[str]:
        """A line that may come to many things keeps its variables, which the trace then knows."""
        values = variables.values(_make_as_shell(line))
        return list(filter(None, values)) if len(values) <= 4 else [_make_as_shell(line)]

    settings = make_settings(text, ".")
    variables = Variables()
    variables.add(settings)
    goals = [value for name, value in settings if name == ".DEFAULT_GOAL"]
    for rule in _RULE.finditer(text):
        names = " ".join(variables.values(_make_as_shell(rule[1]))).split()
        if names and not re.fullmatch(r"\.[A-Z_]+", names[0]):
            goals = goals or names[:1]
            needs, _, first = rule[2].partition("#")[0].partition(";")
            lines = [(rule.start(), first), *_indented_lines(text, rule)]
            code = [
                Code(each, path, line_number(text, at), "sh") for at, line in lines for each in filled(line)
            ]
            is_default = bool({*names} & {*goals})
            names = [re.sub(r"%|\$.*", "*", name) for name in names]
            needs = " ".join(variables.values(_make_as_shell(needs)))
            yield Task(names, _LISTING.sub("*.* */* ", needs), code, is_default)
    yield Task([], "", [Code(MAKE_MESSAGE.sub("", _without(_RULE, text)), path, variables=settings)])


def of_just(path: str, text: str) -> Iterator[Task]:
    def as_shell(line: str) -> str:
        return re.sub(r"\{\{ *(\w+) *\}\}", r"${\1}", line)

    settings = tuple((name, value.strip("\"' \r")) for name, value in _SETTING.findall(text))
    yield Task([], "", [Code(_without(_RECIPE, text), path, variables=settings)])
    for index, recipe in enumerate(_RECIPE.finditer(text)):
        # With a `#!` line, the recipe is one script.
        lines = [(recipe.start(3), recipe[3])] if "#!" in recipe[3] else _indented_lines(text, recipe)
        code = [Code(as_shell(line), path, line_number(text, at), "sh") for at, line in lines]
        aliases = re.findall(rf"(?m)^alias +([\w-]+) *:= *{recipe[1]}\s*$", text)
        yield Task([recipe[1], *aliases], recipe[2], code, is_default=index == 0)


def _indented_lines(text: str, task: re.Match[str], indent: str = "[ \t]") -> list[tuple[int, str]]:
    lines = re.compile(rf"(?m)^{indent}[ \t@+-]*({_LINE})").finditer(text, *task.span(3))
    return [(line.start(1), line[1]) for line in lines]


def _without(tasks: re.Pattern[str], text: str) -> str:
    return tasks.sub(lambda task: "\n" * task[0].count("\n"), text)


def of_npm(path: str, text: str) -> Iterator[Task]:
    data = json.loads(text)
    scripts = data.get("scripts") if isinstance(data, dict) else None
    if not isinstance(scripts, dict):
        return
    for name, script in scripts.items():
        names = [name, re.sub("^(?:pre|post)", "", name)]
        is_installing = name == "prepare" or "install" in names
        line = line_number(text, max(0, text.find(f'"{name}"', text.find('"scripts"'))))
        names += ["install", "ci", "i", "publish", "pack"] if is_installing else []
        yield Task(names, str(script), [Code(str(script), path, line, "sh")], is_default=is_installing)


def of_tox(path: str, text: str) -> Iterator[Task]:
    sections = configparser.ConfigParser(interpolation=None, strict=False)
    sections.read_string(text)
    for section, settings in sections.items():
        script = "\n".join(value for key, value in settings.items() if "command" in key)
        script = re.sub(r"(?m)^(?:[\w!,{}-]+: |- )", "", script).replace("{toxinidir}", ".")
        # A name may be made of factors, as in `py{38,39}-docs`, and any one of those is taken for it.
        names = re.findall(r"[\w.]+", section.partition(":")[2])
        needs = " ".join(re.findall(r"\{\[(?:testenv:)?(.*?)\]", script))
        code = Code(script, path, line_number(text, max(0, text.find(f"[{section}]"))), "sh")
        yield Task([f"*{name}*" for name in names], needs, [code], is_default=True)


def of_compose(path: str, text: str) -> Iterator[Task]:
    """A service starts those that it depends on, so all of them count."""
    for document in yaml.parse(text, path).documents:
        for node in document.walk():
            if node.name in ("command", "entrypoint"):
                words = (json.dumps(each.text) if " " in each.text else each.text for each in node.children)
                yield Task([], "", [Code(node.text or " ".join(words), path, node.line, "sh")])


def by_headings(heading: str, path: str, text: str) -> Iterator[Task]:
    """Find the tasks in a language that we do not parse. Each runs from its heading to the next."""
    starts = list(re.finditer(heading, text, re.MULTILINE))
    ends = [*(each.start() for each in starts), len(text)]
    yield Task([], "", [Code(text[: ends[0]], path)])
    for found, end in zip(starts, ends[1:], strict=True):
        code = Code(text[found.start() : end], path, line_number(text, found.start()))
        names = [found[1], found[1].replace("_", "-"), *re.findall(r"""name=["']([\w-]+)""", found[0])]
        yield Task(names, code.text, [code], is_default=found[1] == "default" or "session" in found[0])
