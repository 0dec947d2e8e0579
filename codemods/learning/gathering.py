"""Taking the examples from git: what differs from HEAD, or what a commit changed."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from codemods.languages import yaml
from codemods.learning.example import Example, Lesson, WholeFile, as_yaml, is_yaml, plain
from codemods.model.errors import CodemodsError
from codemods.model.globs import Globs
from codemods.model.workspace import Source, decode
from codemods.reports.terminal import some
from codemods.storage.commit import Commit
from codemods.storage.folder import Folder
from codemods.storage.git import Repository
from codemods.storage.locating import work_tree


def gather(
    root: Path, typed: Sequence[str], leave: Sequence[str], revision: str | None, exclude: Globs
) -> tuple[Lesson, list[str]]:
    """Return the lesson, and the changed files that cannot be examples. `typed` are examples and folders."""
    if not work_tree(root):
        raise CodemodsError(
            f"{root} is not in a git repository; commit the files as they were, then edit one"
        )
    repository = Repository(root)
    folders, named, left = _arguments(root, typed, leave)
    with ExitStack() as stack:
        new = stack.enter_context(Commit(repository, revision)) if revision else None
        old = stack.enter_context(_commit_before(repository, new, revision))
        changed = [] if named else _changed(repository, old, new)
        changed = [path for path in changed if path not in exclude and path not in left]
        sorter = _Sorter(old, new or Folder(root), is_commit=bool(new))
        for path in dict.fromkeys(named or changed):
            sorter.take(path, is_named=bool(named))
        examples = sorter.edited + [
            Example(path, text := text_in(old, path), text) for path in dict.fromkeys(left)
        ]
    _require_edits(examples, named, sorter, revision)
    lesson = Lesson(
        tuple(sorted(each for each in examples if each.is_edited or each.path in left)),
        old.id,
        tuple(filter(None, folders)),
        description=repository.text("log", "-1", "--format=%s", new.id) if new else "",
        is_commit=bool(new),
        is_complete=bool(new) and not named,
        added=tuple(sorter.added),
        deleted=tuple(sorter.deleted),
    )
    return lesson, sorter.unusable


def _arguments(root: Path, typed: Sequence[str], leave: Sequence[str]) -> tuple[list[str], ...]:
    """Return the folders, the examples of the edit and those to leave alone, each from the root."""
    paths, left = ([_from_root(root, each) for each in some_typed] for some_typed in (typed, leave))
    folders = [path for path in paths if (root / path).is_dir()]
    named = [path for path in paths if path not in folders]
    if both := sorted({*named} & {*left}):
        raise CodemodsError("is named as an example of the edit, and also with --leave", both[0])
    return folders, named, left


def _commit_before(repository: Repository, new: Commit | None, revision: str | None) -> Commit:
    if new and not repository.text("log", "-1", "--format=%P", new.id):
        raise CodemodsError(f"{revision} has no parent to compare it with; in a shallow clone, fetch more")
    if not new and not repository.text("rev-list", "-1", "--all"):
        raise CodemodsError("the repository has no commit yet; commit the files as they were, then edit one")
    return Commit(repository, f"{revision}^" if revision else "HEAD")


class _Sorter:
    """Sorts changed files by what happened to them. Only a commit brings along those that come or go."""

    def __init__(self, old: Source, new: Source, *, is_commit: bool) -> None:
        self._old, self._new, self._is_commit = old, new, is_commit
        self.edited: list[Example] = []
        self.added: list[WholeFile] = []
        self.deleted: list[WholeFile] = []
        self.unusable: list[str] = []

    def take(self, path: str, *, is_named: bool) -> None:
        old, new = self._old, self._new
        was_there, is_there = (path in source.paths() for source in (old, new))
        try:
            if self._is_commit and is_there and not was_there:
                self.added.append(WholeFile(path, text_in(new, path), bool(new.mode(path) & 0o100)))
            elif self._is_commit and was_there and not is_there:
                self.deleted.append(WholeFile(path, text_in(old, path)))
            else:
                example = Example(path, text_in(old, path), text_in(new, path))
                self.edited.append(example if self._is_commit else _still_yaml(example))
        except CodemodsError:
            if is_named or (is_yaml(path) and was_there and is_there):
                raise
            self.unusable.append(path)


def _still_yaml(example: Example) -> Example:
    """An edit that breaks a YAML file is a slip, which no recipe should repeat."""
    try:
        if as_yaml(example.path, plain(example.before)):
            yaml.parse(plain(example.after), example.path)
    except CodemodsError as error:
        advice = "mend it, or name the other examples"
        raise CodemodsError(f"{error.reason}; {advice}", example.path, error.line) from error
    return example


def text_in(source: Source, path: str) -> str:
    """Return the text with any BOM. Raises CodemodsError, naming the file, if it is missing or no text."""
    data = source.read(path)
    if data is None:
        raise CodemodsError(
            f"is not in {_title(source)}; an example must exist before and after the edit", path
        )
    decode(data, path)  # it says why bytes are no text, but takes the BOM off
    return data.decode()


def _title(source: Source) -> str:
    return f"commit {source.id[:12]}" if isinstance(source, Commit) else "the work tree"


def _from_root(root: Path, typed: str) -> str:
    """A path need not exist on disk, since an old commit may be the example."""
    here = Path.cwd() if Path.cwd().is_relative_to(root) or os.path.exists(typed) else root
    full = Path(os.path.realpath(here / typed))
    if not full.is_relative_to(root):
        raise CodemodsError(f"is outside the root, {root}; name another with --root", typed)
    return "" if full == root else full.relative_to(root).as_posix()


def _changed(repository: Repository, old: Commit, new: Commit | None) -> list[str]:
    commits = [old.id, new.id] if new else [old.id]
    listed = repository.text("diff", "--name-only", "-z", "--relative", "--no-renames", *commits, "--")
    return listed.split("\0")[:-1]


def _require_edits(examples: list[Example], named: list[str], sorter: _Sorter, revision: str | None) -> None:
    same = [example.path for example in examples if example.path in named and not example.is_edited]
    if same:
        why = f"{revision} does not change it" if revision else "it is the same as in HEAD"
        raise CodemodsError(f"{why}; an example to leave alone goes after --leave", same[0])
    if not (sorter.added or sorter.deleted or any(example.is_edited for example in examples)):
        why = f"{revision} edits no text file" if revision else "no text file differs from HEAD"
        if examples:
            why += ", apart from any after --leave"
        if sorter.unusable:
            why += f" (not text, new or deleted: {', '.join(some(sorter.unusable))})"
        raise CodemodsError(
            f"there is no example: {why}. "
            "Make the edit by hand in one committed file, or name a commit with --from"
        )
