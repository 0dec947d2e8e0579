"""Which expressions can hold text that someone else chose, and what shape that text has."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from codemods import github
from codemods.github.expressions.in_yaml import reads_in
from codemods.github.flow import origins_of, sources_of
from codemods.languages import yaml
from codemods.languages.holes import HOLE, masked
from codemods.model.grouping import closure

# "word" has no spaces and is never empty, "optional" is such a word or empty, and "text" is for people.
# A "list" is several arguments or a pattern, and "any" may be one too.
Shape = Literal["word", "optional", "text", "list", "any"]

_CHOSEN = re.compile(r"event|(?:head_|base_|workflow_)?ref|ref_name|(?:triggering_)?actor|\*")
_MADE_BY_GITHUB = re.compile(
    r"(?:\w+_)?(?:id|number|sha|at|count)|before|after|action|merged|draft|prerelease|fork|conclusion|state"
)
_ONE_WORD = re.compile(
    r"(?:.*[_-])?(?:ref|branch|tag|sha|commit|hash|digest|version|name|login|actor|email|id|number|url|path|dir"
    r"|directory|folder|file|filename|key|token|repo|repository|image|date|arch|platform|environment)"
)
_LIST = re.compile(r"(?:args|arguments|flags|options|opts|files|paths|globs?|patterns?)$")
_PROSE = ("title", "body", "message", "description")


def is_untrusted(path: Sequence[str], step: github.Step) -> bool:
    """A variable or matrix value is as trusted as all that it is made of."""
    paths = closure(tuple(path), lambda each: _made_of(each, step))
    return any(_is_chosen_by_others(each, step) for each in paths)


def _made_of(path: tuple[str, ...], step: github.Step) -> Iterator[tuple[str, ...]]:
    reads: list[github.Read] = []
    if path[0] in ("env", "matrix"):
        reads += (read for source in sources_of(path, step) for read in reads_in(source.node))
    if path[0] == "env":
        for node, found in writes(path[-1], step):
            reads += (read for read in reads_in(node) if found.start(1) <= read.start < found.end(1))
    return (read.path for read in reads if read.is_shown)


def _is_chosen_by_others(path: Sequence[str], step: github.Step) -> bool:
    match list(path):
        case ["inputs", name, *_] | ["github", "event", "inputs", name]:
            types = {each.text("type") for each in step.workflow.declarations(name)}
            return not types or bool(types - {"boolean", "number", "choice"})
        case ["github", "event", "client_payload", *_] | ["github", "event", _, "payload", *_]:
            return True
        case ["github", name, *_]:
            return bool(_CHOSEN.fullmatch(name)) and not _MADE_BY_GITHUB.fullmatch(path[-1])
        case ["steps" | "needs", _, "outcome" | "conclusion" | "result"]:
            return False
        case ["steps", _, "outputs", "cache-hit"]:
            return False
        case ["env", name]:
            # Other repositories may use an action, and give it other variables.
            is_defined = any(each.user.workflow is step.workflow for each in sources_of(path, step))
            values = [masked(found[1]) for _, found in writes(name, step)]
            return not (is_defined or values) or any(re.search(r"[$`%]|<<", value) for value in values)
    return path[0] in ("steps", "needs", "inputs", "github")


def writes(name: str, step: github.Step) -> Iterator[tuple[yaml.Node, re.Match[str]]]:
    """Yield where the job's scripts may give the variable a value. The match's group is that value."""
    for node in filter(None, (each.get("run") for each in step.job.steps)):
        if "GITHUB_ENV" in node.text:
            yield from ((node, found) for found in _assignments(name, node.text))


def _assignments(name: str, script: str) -> Iterator[re.Match[str]]:
    return re.finditer(rf"(?im)(?<![\w-]){re.escape(name)}(?=\+?=|<<|::)(.*?)(?:>>|\| *tee |$)", script)


def shape_of(path: Sequence[str], step: github.Step) -> Shape:
    """Beyond GitHub's own values, it is told by the name: a `version` is one word, and `args` may be more."""
    if path[-1] in _PROSE:
        return "text"
    if _LIST.search(path[-1]) or _is_seen_as_list(path, step):
        return "list"
    events = set(step.workflow.triggers)
    if path[0] == "github" and not {"inputs", "client_payload"} & set(path):
        if path[-1] in ("head_ref", "base_ref"):
            return "word" if events and events <= {"pull_request", "pull_request_target"} else "optional"
        return "word" if len(path) == 2 or len(events) == 1 else "optional"
    if not _ONE_WORD.fullmatch(path[-1]):
        return "any"
    required = [each for each in step.workflow.declarations(path[-1]) if each.text("required") == "true"]
    return "word" if "inputs" in path and required and len(required) == len(events) else "optional"


def written_values(path: Sequence[str], step: github.Step) -> list[str]:
    """Give the texts that this repository itself gives to an input, a variable or a matrix key."""
    texts = [origin.node.text for source in sources_of(path, step) for origin in origins_of(*source)]
    return [masked(text) for text in texts if re.sub(HOLE, "", text).strip()]


def _is_seen_as_list(path: Sequence[str], step: github.Step) -> bool:
    values = [*written_values(path, step), *_printed_values(path, step.job)]
    return any(re.search(r"[\s*?]", re.sub(r"\$\{.*?\}", "", value).strip()) for value in values)


def _printed_values(path: Sequence[str], job: github.Job) -> Iterator[str]:
    """Yield what scripts write to an output or variable, and to their own variables that it is made of."""
    match list(path):
        case ["needs", needed, "outputs", name]:
            for other in job.needs:
                outputs = {key.lower(): node for key, node in other.entries("outputs").items()}
                if other.id.lower() == needed and name in outputs:
                    reads = [read for read in reads_in(outputs[name]) if read.path[0] == "steps"]
                    yield from (value for read in reads for value in _printed_values(read.path, other))
        case ["steps", writer, "outputs", name]:
            for step in job.steps:
                if step.text("id").lower() == writer:
                    yield from _values_in(step.text("run"), name)
        case ["env", name]:
            for step in job.steps:
                if "GITHUB_ENV" in step.text("run"):
                    yield from _values_in(step.text("run"), name)


def _values_in(script: str, name: str) -> list[str]:
    """Substitutions are left out, as the spaces in them are no part of the value."""
    code = re.sub(r"\$\((?:[^()]|\([^()]*\))*\)|`.*?`|\s#.*", "", masked(script))
    code = re.sub(r";|&&|\|\|", "\n", code)

    def values(variable: str) -> list[str]:
        return [found[1].strip(" \"'") for found in _assignments(variable, code)]

    names = closure(name, lambda each: re.findall(r"\$\{?(\w+)", " ".join(values(each))))
    return [value for each in names for value in values(each)]
