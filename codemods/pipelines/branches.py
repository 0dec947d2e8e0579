"""Where and how a service's files name a branch of their own repository."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import ClassVar, NamedTuple

from codemods.languages import yaml

HEADS = "refs/heads/"
PROSE = "displayName|description|run-name"
_QUOTED = r"""'[^'\n]*'|"[^"\n]*\""""
_EQUALS = r"(?:\s*[=!]=\s*|\s+(?:=|-eq|-ne)\s+)"
_NAME = re.compile(r"""[^\s'"(),|\[\]]+""")
_AFFIXES = {"startswith": r"(?i)\A{}", "endswith": r"(?i){}\Z", "contains": r"(?i){}"}


class BranchTest(NamedTuple):
    """The whole name that a variable is compared with, and where that name starts."""

    variable: str
    name: str
    start: int


class BranchPattern(NamedTuple):
    """A regular expression that fits branches without naming one, and the text that it stands for."""

    regex: str
    written: str

    def fits(self, branch: str) -> bool:
        """Say whether it fits the branch's name, or its ref if it is written for refs."""
        subject = HEADS + branch if re.search(r"heads\\?/|\A'/", self.written) else branch
        with suppress(re.error):
            return re.search(self.regex, subject) is not None
        return False


class BranchSyntax:
    """The first three patterns match a value's keys, joined as in `on/push/branches`."""

    filters: ClassVar[str] = ""  # lists of branches, or of patterns for them
    refs: ClassVar[str] = ""  # one branch
    unrelated: ClassVar[str] = ""  # where a word is plainly something else
    variables: ClassVar[str] = "(?!)"  # the names of those that hold a branch when the pipeline runs
    bare_read: ClassVar[str] = "(?!)"  # how an expression reads one of them, with NAME for its name
    other_reads: ClassVar[tuple[str, ...]] = ()  # how a text does, besides the ways of the shells
    # Tests for equality besides `==`, with SUBJECT for the read and a group `names`.
    other_tests: ClassVar[tuple[str, ...]] = ()

    def is_own_ref(self, node: yaml.Node) -> bool:
        """Say whether the value is one branch of this repository."""
        return is_at(node, self.refs)

    def repository_of(self, entry: yaml.Node) -> tuple[str, str] | None:
        """Give the repository that a ref or trigger belongs to, and a path in it, if the service says."""
        return None

    def filter_of(self, entry: yaml.Node) -> list[yaml.Node]:
        """List the entries that make one filter with this list of branches."""
        return [entry]

    def excludes(self, item: yaml.Node) -> bool:
        return item.text.startswith("!")

    def fits(self, item: yaml.Node, branch: str) -> bool:
        """Say whether an item of a filter fits the branch."""
        return fnmatchcase(branch, branch_in(item.text))

    def renamed_pattern(self, text: str, old: str, new: str) -> str | None:
        """Give the pattern for the new branch, if the item of a filter is one for the old branch alone."""
        return None

    def check_filter_name(self, name: str) -> None:
        """Raise Decline if a filter would not read this as the name of a branch."""

    def holds_last_part(self, variable: str) -> bool:
        """Say whether the variable, as it is read, holds only what follows a branch's last slash."""
        return False

    def check_tested_name(self, test: BranchTest, name: str) -> None:
        """Raise Decline if the test could not be for this name."""

    def tests_in(self, text: str) -> Iterator[BranchTest]:
        """Only tests for equality count: a prefix or a pattern may fit other branches too."""
        bare = self.bare_read
        reads = (rf"\$\{{\{{\s*(?:{bare})\s*\}}\}}", r"\$\{NAME\}", r"\$(?:env:)?NAME\b", *self.other_reads)
        filled = "|".join(reads)
        subject = rf"""(?P<subject>{bare}|{filled}|(?<![^\s(])(?:"(?:{filled})"|'(?:{filled})'))"""
        subject = subject.replace("NAME", f"(?:{self.variables})")
        ends = r"(?![^\s),;&|}\]])"
        forms = (
            rf"(?<![^\s(!{{&|])SUBJECT{_EQUALS}(?P<names>{_QUOTED}|[\w./-]+(?=\s+\])){ends}",
            rf"(?<![^\s(!{{&|])(?P<names>{_QUOTED}){_EQUALS}SUBJECT{ends}",
            *self.other_tests,
        )
        for form in forms:
            for found in re.finditer(form.replace("SUBJECT", subject), text, re.IGNORECASE):
                for each in _NAME.finditer(text, *found.span("names")):
                    yield BranchTest(found["subject"], each[0], each.start())

    def patterns_in(self, scalar: yaml.Node) -> Iterator[BranchPattern]:
        """Yield the patterns with which the value tests a branch variable: by default, its start or end."""
        subject = rf"(?:variables\W+)?(?:{self.variables})['\]\s]*"
        for found in re.finditer(rf"(?i)\b({'|'.join(_AFFIXES)})\(\s*{subject},\s*('([^']+)')", scalar.text):
            yield BranchPattern(_AFFIXES[found[1].lower()].format(re.escape(found[3])), found[2])


def branch_in(text: str) -> str:
    """Give the name or pattern in an item of a filter."""
    return text.removeprefix("!").removeprefix(HEADS)


def is_at(node: yaml.Node, pattern: str) -> bool:
    """Say whether the value stands at such a place, and so does each alias of it."""
    return bool(pattern) and all(re.fullmatch(pattern, path) for path in _paths(node, frozenset()))


def _paths(node: yaml.Node, seen: frozenset[yaml.Node]) -> Iterator[str]:
    yield path_of(node)
    for alias in node.file.aliases:
        if alias.target and alias.target.holds(node) and alias not in seen:
            below = path_of(node).removeprefix(path_of(alias.target))
            yield from (path + below for path in _paths(alias, seen | {alias}))


def path_of(node: yaml.Node) -> str:
    names = [each.name.replace("/", " ") for each in (node, *node.ancestors())]
    return "/".join(name for name in reversed(names) if name and not name.startswith(("${{", "<<")))


def holder_of_ref(node: yaml.Node) -> yaml.Node | None:
    """Give the mapping in which the value is the `ref`, unless an anchor or a merge key shares either."""
    owner = node.parent
    is_shared = owner is None or node.anchor or owner.anchor or owner.get("<<")
    return owner if node.name == "ref" and not is_shared else None
