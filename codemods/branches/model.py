"""What is asked of an update, and what it comes to for each branch."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from codemods.engine.result import Result
from codemods.model.errors import CodemodsError
from codemods.storage.git import Repository

_FIELD = re.compile(r"(?<![${])\{([A-Za-z_]\w*)\}")
_GLOB_PART = re.compile(r"\{([A-Za-z_]\w*)\}|\[!?\]?[^\]]*\]|.", re.DOTALL)


@dataclass(frozen=True)
class RecipeCall:
    recipe: str
    arguments: Mapping[str, object] = field(default_factory=dict)
    path: str = ""  # of the plan file that has it
    line: int | None = None


@dataclass(frozen=True)
class Target:
    """Recipes for the matching branches of one repository. A pattern is a glob that may hold `{fields}`."""

    folder: Path
    patterns: Sequence[str]
    calls: Sequence[RecipeCall]
    exclude: Sequence[str] = ()
    remote: str = ""  # start from this remote's tracking branches
    new_branch: str = ""
    message: str = ""
    tags: Sequence[str] = ()  # patterns, as for branches


@dataclass(eq=False)
class BranchResult:
    """One branch: `repository`, `branch`, `destination`, `status`, `reason`, `commit` and `results`.

    `branch` is the name of the branch or tag that the update starts from.
    `results` has one Result for each recipe, whose `changed` names the files that this recipe changed.
    """

    git: Repository
    branch: str
    destination: str
    start: str  # the commit that the recipes ran on
    old: str | None  # where the destination is now
    status: Literal["behind", "current", "updated", "skipped", "failed", "refused"] = "current"
    reason: str = ""
    commit: str = ""
    results: list[Result] = field(default_factory=list)
    whole: Result = field(default_factory=lambda: Result(""))
    message: str = ""
    tree: str = ""
    is_tag: bool = False

    @property
    def repository(self) -> Path:
        return self.git.folder

    @property
    def verdict(self) -> str | None:
        """This is "same", "differs" or "unverified", or None if the update was not verified."""
        return self.whole.verdict

    @property
    def is_in_place(self) -> bool:
        """Say whether the commit goes to the branch that it starts from, or to its local twin."""
        return self.destination == self.branch and not self.is_tag

    @property
    def ref(self) -> str:
        return f"refs/heads/{self.destination}"


def may_be_kept(results: Sequence[BranchResult], *, strict: bool) -> bool:
    """One branch that is refused, fails its verdict or has a decline under `strict` holds back all."""
    if strict and any(outcome.declined for result in results for outcome in result.results):
        return False
    return all(result.status != "refused" and result.whole.may_be_kept for result in results)


def repository_names(results: Sequence[BranchResult]) -> list[str]:
    """Name each result's repository by as much of its path as tells it apart. A lone one needs no name."""
    if len({result.git.common_dir for result in results}) < 2:
        return [""] * len(results)
    folders = {result.repository for result in results}
    if len({folder.name for folder in folders}) == len(folders):
        return [result.repository.name for result in results]
    shared = os.path.commonpath([folder.parent for folder in folders])
    return [result.repository.relative_to(shared).as_posix() for result in results]


def fields_in(pattern: str, branch: str) -> dict[str, str] | None:
    """Return the fields that the branch's name gives, or None if it does not match."""

    def translate(part: re.Match[str]) -> str:
        if part[1]:
            return f"(?P<{part[1]}>[^/]+?)"
        if len(part[0]) > 1:
            return re.sub(r"^\[!", "[^", part[0].replace("\\", "\\\\"))
        return {"*": ".*", "?": "."}.get(part[0], re.escape(part[0]))

    try:
        found = re.fullmatch(_GLOB_PART.sub(translate, pattern), branch)
    except re.error as error:
        raise CodemodsError(f"bad branch pattern {pattern}: {error}") from error
    return found and {"branch": branch, **found.groupdict()}


def filled(value: object, fields: Mapping[str, str]) -> object:
    """Other braces, such as those of `${{ }}` and `${name}`, stay as they are."""
    if isinstance(value, list):
        return [filled(each, fields) for each in value]
    if isinstance(value, dict):
        return {key: filled(each, fields) for key, each in value.items()}
    if isinstance(value, str):
        return _FIELD.sub(lambda found: fields.get(found[1], found[0]), value)
    return value


def filled_template(template: str, fields: Mapping[str, str]) -> str:
    for name in _FIELD.findall(template):
        if name not in fields:
            raise CodemodsError(
                f"{template!r} has the unknown field {{{name}}}. It can use: {', '.join(fields)}."
            )
    return str(filled(template, fields))
