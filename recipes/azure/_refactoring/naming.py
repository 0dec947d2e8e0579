"""Names for a template and its parameters, from what the steps say of themselves."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations, count, islice, takewhile

from codemods.azure.compiler.expressions import BRACES
from codemods.azure.expressions import reads_in
from codemods.azure.structure import entries, unwrapped

from .._names import NAME, camel
from .merging import Difference, Merger
from .steps import Input, MovableStep
from .values import SCRIPTS

_LONGEST_NAME = 44
_VAGUE_FILE_NAMES = ("ci", "main", "pipeline", "pipelines", "job", "jobs", "steps", "template")
_TEMPLATE_KEYS = {"parameters", "steps"}
_HUMP = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*")
_TERM = re.compile(r"[^\W\d_](?:[\w.-]*[^\W_])?")
_ASIDE = re.compile(r"\$?\([^)]*\)")
_COMMAND_DETAIL = re.compile(r"\s-\S+|\S*[/\\]|\.(?:sh|ps1|py|cmd|bat|txt)\b|\$\w+|^\s*sudo|[|&;].*")
_PREPARATION = re.compile(r"\s*(?:#|set |cd |echo |export |\$|$)")
_ARTICLES = ("a", "an", "the", "all")
_PREPOSITIONS = ("to", "for", "with", "in", "on", "from", "if", "by", "as", "at", "into", "using")
_VAGUE_KEYS = (*SCRIPTS, "displayName", "arguments", "args", "cmakeArgs", "msbuildArgs", "condition", "")
_FLAG = re.compile(r"(?<!\S)(?:(?:-D|[-/]p:|--?|/)?([A-Za-z][\w-]+)=|--?([A-Za-z][\w-]+)[ :])[\"']?\Z")
_KNOWN_VALUES = {
    "configuration": r"debug|release|relwithdebinfo|minsizerel|profile",
    "architecture": r"x64|x86|x86_64|amd64|win32|arm|arm64|arm64ec|aarch64|i686",
    "os": r"linux|windows|win|macos|osx|mac|ubuntu",
    "environment": r"dev|development|test|qa|uat|staging|prod|production",
    "version": r"v?\d+(?:\.[\dx]+)+",
}


def template_names(merger: Merger, others: Mapping[str, Merger]) -> Iterator[str]:
    """Propose names without an extension, the best first. `others` are the templates named so far."""
    names = [*_whole_files(merger), *(_with_caller(name, merger) for name in _descriptions(merger))]
    yield names[0]
    if names[0] in others:
        yield from (f"{names[0]}-{word}" for word in _only_in(merger, others[names[0]]))
    yield from names[1:]
    yield from (f"{names[0]}-{number}" for number in count(2))


def shared_prefix(file_names: list[str]) -> str:
    """Give the `steps-` of a folder in which all the templates of steps start with that."""
    starts = {name.partition("-")[0] if "-" in name else "" for name in file_names}
    return f"{starts.pop()}-" if len(file_names) > 2 and len(starts) == 1 and all(starts) else ""


def _descriptions(merger: Merger) -> Iterator[str]:
    """Say what most steps have in common, what each does if that is short, and what the main two do."""
    steps = merger.runs[0].steps
    labels = _labels(merger)
    counts = Counter(term for label in labels.values() for term in dict.fromkeys(label))
    theme = [term for term, times in counts.items() if times > len(steps) * 0.6]
    if len(steps) > 2 and len(theme) > 1:
        yield _joined([theme])
    phrases = list(dict.fromkeys(_joined([label]) for label in labels.values()))
    if len(phrases) > 2 and len(every := f"{'-'.join(phrases[:-1])}-and-{phrases[-1]}") <= _LONGEST_NAME:
        yield every
    largest = sorted(steps, key=lambda step: (labels[step] == _kind(step), -step.lines))
    if len(steps) > 3 and steps[-1] is not largest[0] and labels[steps[-1]] != _kind(steps[-1]):
        yield _joined([labels[largest[0]], labels[steps[-1]]])  # a long run is for what it ends in
    for chosen in combinations(largest[:4], min(2, len(steps))):
        yield _joined([labels[step] for step in steps if step in chosen])


def _labels(merger: Merger) -> dict[MovableStep, list[str]]:
    """Say what each step says of itself, but for the words that differ from run to run."""
    varying = {
        term for each in merger.differences for term in _terms(each.values[0]) if not _all_say(each, term)
    }
    steps = merger.runs[0].steps
    return {step: [term for term in _label(step) if term not in varying] or _kind(step) for step in steps}


def _with_caller(name: str, merger: Merger) -> str:
    """`install` says little. If only `llvm.yml` calls it, it is `llvm-install`."""
    words = [word for word in name.split("-") if word != "and"]
    path, *others = {run.items[0].file.path for run in merger.runs}
    stem = posixpath.splitext(posixpath.basename(path))[0]
    caller = re.split(r"[\W_]+", stem.lower())[-1]
    is_telling = caller.isalpha() and caller not in (*words, *_VAGUE_FILE_NAMES)
    return f"{caller}-{name}" if len(words) <= 2 and not others and is_telling else name


def _whole_files(merger: Merger) -> Iterator[str]:
    """A run that is all of a template has a name already."""
    for run in merger.runs:
        first, last = run.items[0], run.items[-1]
        root = first.file.root
        steps = (
            root.get("steps") if root and {each.name for each in root.children} <= _TEMPLATE_KEYS else None
        )
        if steps and (steps.children[0], steps.children[-1]) == (first, last):
            yield posixpath.splitext(posixpath.basename(first.file.path))[0]


def _all_say(difference: Difference, term: str) -> bool:
    return all(term in _terms(value) for value in difference.values)


def _joined(labels: list[list[str]]) -> str:
    """`add-binaries-and-compilers` for two labels that start alike, shortened from their ends to fit."""
    while True:
        first, last = labels[0], labels[-1]
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(first, last, strict=False))))
        terms = [*first, "and", *last[shared:]] if last[shared:] else first
        if shared == len(first):
            terms = last
        elif len(first) == len(last) > 1 and first[1:] == last[1:] and not shared:
            terms = [first[0], "and", *last]
        name = re.sub(r"[\W_]+", "-", "-".join(terms)).removesuffix("-and")
        if len(name) <= _LONGEST_NAME:
            return name
        longest = max(labels, key=len)
        if len(longest) <= 2:
            return name[: _LONGEST_NAME + 9].rpartition("-")[0] or "steps"
        labels = [label[:-1] if label is longest else label for label in labels]


def _only_in(merger: Merger, other: Merger) -> list[str]:
    """List the words that tell two templates apart, if they are few."""
    mine, theirs = (
        [term for field in each.runs[0].fields for term in _humps(field.text)] for each in (merger, other)
    )
    own = [word for word in dict.fromkeys(mine) if word not in theirs]
    return own if len(own) <= 3 else []


def _label(step: MovableStep) -> list[str]:
    texts = {entry.name: entry.text for each in islice(unwrapped(step.items), 1) for entry in entries(each)}
    script = next((texts[name] for name in SCRIPTS if name in texts), "")
    command = next((line for line in script.splitlines() if not _PREPARATION.match(line)), "")
    shown = _terms(texts.get("displayName", ""))
    main_clause = [*shown[:2], *takewhile(lambda term: term not in _PREPOSITIONS, shown[2:])]
    return (
        [term for term in main_clause if term not in _PREPOSITIONS]
        or _terms(posixpath.basename(texts.get("template", "")).partition(".y")[0])
        or _humps(texts.get("name", ""))
        or _terms(_COMMAND_DETAIL.sub(" ", command))[:3]
    )


def _kind(step: MovableStep) -> list[str]:
    first = next((entry for each in unwrapped(step.items) for entry in entries(each)), None)
    if first and first.name == "task":
        return _humps(first.text.partition("@")[0].rpartition(".")[2].replace("NuGet", "Nuget")) or ["task"]
    return _humps(first.name if first else "") or ["steps"]


def _terms(phrase: str) -> list[str]:
    """Split the phrase into words, among which `NuGet` and `nuget.config` are one each."""
    found = _TERM.findall(_ASIDE.sub(" ", BRACES.sub(" ", phrase)).lower().replace("set up", "set-up"))
    return [term for term in found if term not in _ARTICLES]


def _humps(identifier: str) -> list[str]:
    return [word.lower() for word in _HUMP.findall(BRACES.sub(" ", identifier))]


def input_name(given: Input) -> str:
    is_usable = given.context != "variables" and NAME.fullmatch(given.member)
    return given.member if is_usable else camel(given.member or given.context)


def difference_names(merger: Merger, difference: Difference) -> Iterator[str]:
    """Propose names for a parameter, the best first."""
    fields = merger.runs[0].fields
    places = [
        (fields[index].node.name, fields[index].text[:start], fields[index].text[end:])
        for index, start, end in difference.uses
    ]
    whole_of = [key for key, before, after in places if key and not before and not after]
    yield from (camel(key) for key in whole_of if key not in _VAGUE_KEYS)
    yield from _names_by_use(difference.values, [before for _, before, _ in places])
    members = {read.member for value in difference.values for read in reads_in(value)}
    if len(members) == 1:
        yield from map(camel, filter(None, members))
    yield from map(camel, whole_of)
    keys = {key for key, _, _ in places}
    if len(keys) == 1 and keys.isdisjoint(_VAGUE_KEYS):
        yield camel(places[0][0])
    if all(re.search(r"[/\\]", value) for value in difference.values):
        yield "path"
    yield "label" if keys == {"displayName"} else "target"


def _names_by_use(values: tuple[str, ...], texts_before: list[str]) -> Iterator[str]:
    """Say what the values look like, and the option, command or folder that they follow."""
    for name, pattern in _KNOWN_VALUES.items():
        if all(re.fullmatch(pattern, value, re.IGNORECASE) for value in values):
            yield name
    for before in texts_before:
        if flag := _FLAG.search(before):
            yield camel(flag[1] or flag[2])
        elif re.search(r"\bcd [\"']?\Z", before):
            yield "directory"
        elif folder := re.search(r"\b([a-z]{3,})s[/\\]\Z", before):
            yield folder[1]  # packages/NAME
