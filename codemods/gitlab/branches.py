"""Where GitLab's files name a branch."""

import re
from collections.abc import Iterator

from codemods.gitlab.conditions.rules import KINDS_BY_WORD, SOURCES_BY_WORD
from codemods.languages import yaml
from codemods.model.errors import Decline
from codemods.pipelines.branches import PROSE, BranchPattern, BranchSyntax, is_at, path_of

_REGEX = r"/(?P<regex>(?:\\.|[^/\\\n])+)/(?P<flags>[a-zA-Z]*)"
_SIDES = ("only", "except")


class GitLabBranches(BranchSyntax):
    filters = r"(?!variables/)[^/]+/(?:only|except)(?:/refs)?"
    refs = r"[^/]+/rules/changes/compare_to"
    unrelated = (
        r"stages|[^/]+/(?:stage|extends|dependencies|tags|needs(?:/job)?)"
        rf"|.*/(?:changes|exists|paths|{PROSE})"
    )
    variables = (
        r"CI_(?:COMMIT_BRANCH|COMMIT_REF_NAME|DEFAULT_BRANCH"
        r"|(?:MERGE_REQUEST|EXTERNAL_PULL_REQUEST)_TARGET_BRANCH_NAME)"
    )
    other_tests = (r"SUBJECT\s*[=!]~\s*/\^(?P<names>[\w-]+|\([\w|-]+\))\$/",)

    def filter_of(self, entry: yaml.Node) -> list[yaml.Node]:
        side = entry.parent if entry.name == "refs" else entry
        if side is None or side.parent is None or side.name not in _SIDES:
            return [entry]
        return [each.get("refs") or each for each in side.parent.children if each.name in _SIDES]

    def excludes(self, item: yaml.Node) -> bool:
        return path_of(item).endswith(("/except", "/except/refs"))

    def fits(self, item: yaml.Node, branch: str) -> bool:
        """Only a regular expression has wildcards."""
        return item.text == branch or any(each.fits(branch) for each in _whole_regex(item.text))

    def renamed_pattern(self, text: str, old: str, new: str) -> str | None:
        before, after = (re.sub(r"[./+{}]", r"\\\g<0>", name) for name in (old, new))
        return f"/^{after}$/" if text == f"/^{before}$/" else None

    def check_filter_name(self, name: str) -> None:
        if name in KINDS_BY_WORD or name in SOURCES_BY_WORD:
            raise Decline(f"{name} is a keyword in only and except", "test the branch in rules")
        if "@" in name:
            raise Decline("in only and except, @ comes before a project", "test the branch in rules")

    def patterns_in(self, scalar: yaml.Node) -> Iterator[BranchPattern]:
        matched = rf"(?:{self.variables})\}}?\s*[=!]~\s*"
        yield from map(_pattern, re.finditer(matched + _REGEX, scalar.text))
        if scalar.text.startswith("/"):
            is_used = re.search(rf"{matched}\${re.escape(scalar.name)}\b", scalar.file.text)
            if is_used or is_at(scalar, self.filters):
                yield from _whole_regex(scalar.text)


def _whole_regex(text: str) -> Iterator[BranchPattern]:
    """Read a value such as `/^release/i`, which may stand in `only`, `except` and variables."""
    if found := re.fullmatch(rf"{_REGEX}(?:@.*)?", text):
        yield _pattern(found)


def _pattern(found: re.Match[str]) -> BranchPattern:
    regex = found["regex"].replace(r"\z", r"\Z")
    return BranchPattern(f"(?i){regex}" if "i" in found["flags"] else regex, found["regex"])
