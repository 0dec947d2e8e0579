"""Sets that are written inside a text: `cp39-* cp310-*`, `py{39,310}-core`, `py3{9-13}`, `["18", "20"]`."""

import re
from collections.abc import Callable, Sequence
from itertools import islice, pairwise, product

from codemods.model.edits import Edit, splice
from codemods.versions.moves import Move, Outcome

Members = Callable[[Sequence[str], Sequence[str]], Outcome]  # given the members, and others beside them

COMPUTED = re.compile(r"\$?\{\{(?s:.*?)\}\}|\$\(.*?\)|\$\{\w+\}")
_BRACES = re.compile(r"(?<![${])\{([\w.,\s*-]*)\}")
_WORD = re.compile(rf"(?:{COMPUTED.pattern}|{_BRACES.pattern}|[^\s,\[\]])+")
_PLAIN_WORD = re.compile(r"""(["']?)[\w.*?:/\\@+-]+\1""")
_RANGE = re.compile(r"(\d{1,3})-(\d{1,3})")
_ONE_IN_BRACES = re.compile(r"(?<![\w${])\{([\w.]+)\}")
_NESTED = re.compile(r"""["']\s*:|\[[^\]]*\[|\][^\[]*\[""")  # as in JSON, whose words are no one set
_BRACKET = re.compile(r"[\[\]]")
_MOST_EXPANSIONS = 1000


def edited_words(move: Move, texts: Sequence[str], members: Members) -> Outcome:
    """Return the outcome for texts whose words together are one set."""
    found = [[] if _NESTED.search(text) else list(_WORD.finditer(text)) for text in texts]
    words = [word[0] for each in found for word in each]
    plain = [index for index, word in enumerate(words) if is_version(move, _without_lists(word))]
    beside = [name for word in words if _BRACES.search(word) for name in expanded(word)]
    results = dict(zip(plain, members([words[index] for index in plain], beside), strict=True))
    new = (
        results[index] if index in results else _in_braces(move, word, members)
        for index, word in enumerate(words)
    )
    return [
        _rejoined(text, each, list(islice(new, len(each))), len(texts) > 1)
        for text, each in zip(texts, found, strict=True)
    ]


def _without_lists(word: str) -> str:
    return _BRACES.sub("_", _ONE_IN_BRACES.sub(r"\1", word))


def is_version(move: Move, word: str) -> bool:
    """Say whether it starts with a version or names its language, unlike `alpine:3.9` or `x==3.9`."""
    bare = COMPUTED.sub("_", word)
    mentions = move.language.mentions(bare)
    if not mentions or not _PLAIN_WORD.fullmatch(bare) or len(mentions) < len(move.language.mentions(word)):
        return False
    return bool(mentions[0].name) or not bare[: mentions[0].start].strip("'\"v")


def words_in(text: str) -> list[str]:
    """Return each word, with its braces expanded."""
    return [name for word in _WORD.finditer(text) for name in expanded(word[0])]


def expanded(word: str) -> list[str]:
    parts = [word] if _is_format(word) else _BRACES.split(word)
    choices = [_alternatives(part) if index % 2 else [part] for index, part in enumerate(parts)]
    return ["".join(each) for each in islice(product(*choices), _MOST_EXPANSIONS)]


def _is_format(word: str) -> bool:
    """Braces inside an expression are no list, but the holes of a `format`."""
    return any(_BRACES.search(each[0]) for each in COMPUTED.finditer(word))


def _alternatives(inner: str) -> list[str]:
    found: list[str] = []
    for part in map(str.strip, inner.split(",")):
        span = _RANGE.fullmatch(part)
        found += map(str, range(int(span[1]), int(span[2]) + 1)) if span else [part]
    return found


def _in_braces(move: Move, word: str, members: Members) -> list[str]:
    edits = []
    if _is_format(word):
        return [word]
    for braces in _BRACES.finditer(word):
        head = re.split(r"[^\w.]", word[: braces.start()])[-1]
        old = [head + each for each in _alternatives(braces[1])]
        versions = [index for index, name in enumerate(old) if is_version(move, name)]
        results = dict(zip(versions, members([old[index] for index in versions], ()), strict=True))
        new = [name for index, own in enumerate(old) for name in results.get(index, [own])]
        if not new:
            return []
        if new != old:
            edits.append(
                Edit(*braces.span(), _compressed([name[len(head) :] for name in new], braces[1], head))
            )
    return [splice(word, edits)]


def _compressed(alternatives: list[str], old: str, head: str) -> str:
    """Put them in braces, which only tox takes around one name. Use a range only if `old` had one."""
    if len(alternatives) == 1 and (head or not alternatives[0].startswith("py")):
        return alternatives[0]
    runs: list[list[str]] = []
    for each in alternatives:
        goes_on = runs and each.isdigit() and runs[-1][-1].isdigit() and int(each) == int(runs[-1][-1]) + 1
        if goes_on and _RANGE.search(old):
            runs[-1].append(each)
        else:
            runs.append([each])
    comma = re.search(r",\s*", old)
    parts = (f"{run[0]}-{run[-1]}" if len(run) > 1 else run[0] for run in runs)
    return "{" + (comma[0] if comma else ",").join(parts) + "}"


def _gap(words: Sequence[re.Match[str]], index: int) -> str:
    """Return what stands before this word."""
    return words[0].string[words[index - 1].end() : words[index].start()]


def _rejoined(text: str, words: Sequence[re.Match[str]], outcome: Outcome, is_item: bool) -> list[str]:
    """Return the text with other words. An item of a list that is one word may become two items."""
    if not words or not any(outcome):
        return [] if words else [text]
    before, after = text[: words[0].start()], text[words[-1].end() :]
    if len(words) == 1 and is_item:
        return [before + word + after for word in outcome[0]]
    if is_item and all(len(new) == 2 for new in outcome):
        # A line that is all about one version gets a line beside it.
        return [_rejoined(text, words, [[new[side]] for new in outcome], False)[0] for side in (0, 1)]
    # A gap with a bracket is no separator, so it neither goes with a word nor is repeated for a new one.
    starts = [index for index in range(1, len(words)) if _BRACKET.search(_gap(words, index))]
    edits = [
        Edit(words[start].start(), words[end - 1].end(), _joined(words[start:end], outcome[start:end]))
        for start, end in pairwise([0, *starts, len(words)])
    ]
    return [splice(text, edits)]


def _joined(words: Sequence[re.Match[str]], outcome: Outcome) -> str:
    joined = ""
    for index, new in enumerate(outcome):
        usual = _gap(words, max(index, 1)) if len(words) > 1 else " "
        for word in new:
            joined += (usual if joined else "") + word
    return joined
