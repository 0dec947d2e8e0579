"""Choosing the pipelines to compare, and accounting for the lines that they read."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial

from codemods.azure.callers import calls_of, files_reaching, is_started, may_be_included, pipelines_reaching
from codemods.azure.comparison.attempt import Sides, attempt
from codemods.azure.comparison.coverage import unread_parts
from codemods.azure.comparison.dialog import Dialog
from codemods.azure.comparison.legs import pipeline_of
from codemods.azure.comparison.probes import edited_values, with_another_value
from codemods.azure.comparison.search import Search
from codemods.azure.comparison.unsure import unsure_parts
from codemods.azure.compiler.compiling import Compiler
from codemods.azure.compiler.journal import Coverage, Place
from codemods.azure.compiler.values import Map
from codemods.azure.ownership import owns
from codemods.azure.templates import Reference, reached_templates
from codemods.languages.yaml import Node
from codemods.model.errors import CodemodsError
from codemods.model.guard import Spread
from codemods.model.workspace import Workspace
from codemods.pipelines.changes import changed_nodes
from codemods.pipelines.compiled import Pipeline
from codemods.pipelines.files import bytes_of, load, root_of
from codemods.pipelines.findings import GONE_FILE, NEW_FILE, Comparison, Finding
from codemods.pipelines.reach import Reach
from codemods.pipelines.service import Inputs
from codemods.pipelines.whole_files import explain_whole_files

_NOT_INCLUDED = "no pipeline that was compared gets as far as including it"


def compare(
    before: Workspace, after: Workspace, paths: Sequence[str], inputs: Inputs, spread: Spread
) -> Comparison:
    """Compare the pipelines that reach these files. One that no pipeline includes is compared alone."""
    own = [path for path in paths if may_be_included(before, path) or may_be_included(after, path)]
    comparison = _Trees(before, after, inputs, scripts=after).compare(own, spread)
    explain_whole_files(comparison, before, after, partial(_at_defaults, inputs))
    return comparison


def _at_defaults(inputs: Inputs, tree: Workspace, path: str) -> Pipeline:
    compiler = _compiler(tree, inputs)
    return pipeline_of(_alone(compiler, path, inputs, general=False), tree, compiler.shared.filled.written)


def _alone(compiler: Compiler, path: str, inputs: Inputs, *, general: bool) -> Map:
    declared = compiler.parameters(path)
    values, _ = Dialog(declared, declared, inputs.parameters).values({}, general=general)
    return compiler.compile(path, values).document


def differences_made(before: Workspace, after: Workspace, changed: Sequence[str]) -> Iterator[Finding]:
    """This suits a recipe that tries many edits of one tree, each to a few of Azure's files.

    No script changes, so what the tree knows of its scripts serves for every edit.
    """
    trees = _Trees(before, after, Inputs(), scripts=before)
    old, new = before.cached(_compiler), _compiler(after)
    new.borrow(old, changed)
    for path in pipelines_reaching(before, changed):
        yield from trees.pipeline(path, (old, new)).differences


def _compiler(tree: Workspace, inputs: Inputs | None = None) -> Compiler:
    return Compiler(tree, inputs, cautious=True)


def _is_noticed(found: Comparison) -> bool:
    """A job's new id is no difference where nothing reads it, but it is seen, and gets a note."""
    return bool(found.differences) or any(note.job for note in found.notes)


class _Trees:
    def __init__(self, before: Workspace, after: Workspace, inputs: Inputs, *, scripts: Workspace) -> None:
        self._trees = before, after
        self._inputs, self._scripts = inputs, scripts

    def __getstate__(self) -> dict[str, object]:
        # A worker process has its own compilers.
        return {"_trees": self._trees, "_inputs": self._inputs, "_scripts": self._scripts}

    def compare(self, paths: Sequence[str], spread: Spread) -> Comparison:
        result, covered = Comparison(), (Coverage(), Coverage())

        def add(found: Comparison, read: list[Coverage]) -> None:
            result.extend(found)
            for whole, part in zip(covered, read, strict=True):
                whole.update(part)

        entries = sorted({path for tree in self._trees for path in pipelines_reaching(tree, paths)})
        for outcome in spread(self._with_coverage, self._trees[1], entries):
            add(*outcome)
        for path in paths:
            is_read = path in entries or any(path in side.files for side in covered)
            if is_read or not any(owns(tree, path) for tree in self._trees):
                continue
            if calls_of(self._trees[1], path) and not self._is_same_alone(path, self._compilers()):
                result.before.miss_file(path, _NOT_INCLUDED)
                result.after.miss_file(path, _NOT_INCLUDED)
            else:
                entries.append(path)
                add(*self._with_coverage(self._trees[1], path))
        taken = [side.taken - side.broken for side in covered]
        shared = sorted(covered[0].files & covered[1].files)
        alone = []
        if not result.differences:
            alone = [path for path in shared if path not in entries and self._try_alone(path, taken)]
        self._account(result, entries, covered, taken)
        if not result.differences and not result.incomplete:
            for path in filter(self._is_changed, shared):
                self._probe(path, {*entries, *alone}, result.after)
        return result

    def _probe(self, path: str, compared: set[str], reach: Reach) -> None:
        """An edited value is reached only if another value in its place makes a difference."""
        before, after = self._trees
        old, new = load(before, path), load(after, path)
        if not old or not new:
            return
        readers = [each for each, _ in files_reaching(after, [path]) if each in compared]
        for node in edited_values(old, new):
            if reach.why_not(node):
                continue
            probe = _compiler(with_another_value(after, node), self._inputs)
            probe.borrow(self._sides[1], [path])
            if not any(_is_noticed(self.pipeline(each, (self._sides[1], probe))) for each in readers):
                reach.miss(node, "the value ends up in nothing that was compared")

    def _with_coverage(self, _after: Workspace, path: str) -> tuple[Comparison, list[Coverage]]:
        found = self.pipeline(path, self._sides)
        return found, [side.take_coverage() for side in self._sides]

    @cached_property
    def _sides(self) -> Sides:
        return self._compilers()

    def _compilers(self) -> Sides:
        before, after = (_compiler(tree, self._inputs) for tree in self._trees)
        return before, after

    def pipeline(self, path: str, sides: Sides) -> Comparison:
        if not all(tree.exists(path) for tree in self._trees):
            with suppress(CodemodsError):  # it may be gone
                _alone(sides[1], path, self._inputs, general=True)  # this reads a new one's templates
            topic = NEW_FILE if self._trees[1].exists(path) else GONE_FILE
            return Comparison([path], differences=[Finding(topic, pipeline=path)])
        try:
            old, new = (side.parameters(path) for side in sides)
        except CodemodsError:
            old, new = {}, {}  # compiling it will say why
        dialog = Dialog(old, new, self._inputs.parameters)
        found = Search(partial(attempt, path, sides, self._scripts), dialog, self._may_change).run()
        found.pipelines.append(path)
        found.assign_to(path)
        return found

    def _try_alone(self, path: str, taken: list[set[Place]]) -> bool:
        """A template that is the same for all arguments is so in the branches that no caller takes, too."""
        if not self._is_changed(path):
            return False
        roots = [root_of(tree, path) for tree in self._trees]
        if not any(root and any(unread_parts(root, own)) for root, own in zip(roots, taken, strict=True)):
            return False
        sides = self._compilers()
        if not self._is_same_alone(path, sides):
            return False
        for own, side in zip(taken, sides, strict=True):
            alone = side.take_coverage()
            own |= {place for place in alone.taken - alone.broken if place[0] == path}
        return True

    def _is_same_alone(self, path: str, sides: Sides) -> bool:
        alone = self.pipeline(path, sides)
        return not alone.differences and not alone.incomplete

    def _account(
        self, result: Comparison, entries: Sequence[str], covered: Sequence[Coverage], taken: list[set[Place]]
    ) -> None:
        reaches = result.before, result.after
        for tree, side, own, reach in zip(self._trees, covered, taken, reaches, strict=True):
            for path in {*entries, *side.files}:
                root = root_of(tree, path)
                if root is None:
                    reach.miss_file(path, "it cannot be read")
                elif path in entries and not all(each.exists(path) for each in self._trees):
                    reach.add(root)  # that it came or went is a difference
                elif path not in side.files:
                    reach.miss_file(path, "it was not compiled")
                else:
                    reach.add(root)
                    for node, why in self._missed(root, own, covered[0].files, bool(result.differences)):
                        reach.miss(node, why)
            if not result.differences:
                for path in self._named_by(tree, entries) - side.files:
                    reach.miss_file(path, _NOT_INCLUDED)

    def _missed(
        self, root: Node, taken: set[Place], old_files: set[str], differs: bool
    ) -> Iterator[tuple[Node, str]]:
        """Yield the parts of a compiled file that a comparison does not vouch for, each with the reason."""
        if not self._is_changed(root.file.path):
            return
        # What a template that is gone held in a branch that none took, none can miss.
        if self._trees[1].exists(root.file.path):
            for node, why in unread_parts(root, taken):
                if not self._is_moved_default(node, old_files):
                    yield node, why
        if not differs:
            yield from unsure_parts(root)

    def _is_moved_default(self, node: Node, old_files: set[str]) -> bool:
        """Say whether it is a default in a file that only moved. A template's path would start anew."""
        (before, after), path = self._trees, node.file.path
        if before.exists(path) or "template" in node.source:
            return False
        declared = node.file.root and node.file.root.get("parameters")
        gone = (bytes_of(before, each) for each in old_files if not after.exists(each))
        return declared is not None and declared.holds(node) and bytes_of(after, path) in gone

    def _named_by(self, tree: Workspace, entries: Sequence[str]) -> set[str]:
        named = set()
        for root in filter(None, (root_of(tree, path) for path in entries)):
            try:
                named |= {file.path for _, file in reached_templates(tree, root) if file}
            except CodemodsError as error:
                named.add(error.path or "")
        return named

    def _is_changed(self, path: str) -> bool:
        return bytes_of(self._trees[0], path) != bytes_of(self._trees[1], path)

    def _may_change(self, written: str) -> bool:
        return any(map(Reference.of(written).may_name, self._affected))

    @cached_property
    def _affected(self) -> set[str]:
        """The templates whose data changed, and those that may include one."""
        paths = {path for tree in self._trees for path in tree.paths() if may_be_included(tree, path)}
        changed = [path for path in paths if self._is_changed(path) and self._has_new_data(path)]
        return {
            path
            for tree in self._trees
            for path, _ in files_reaching(tree, changed)
            if owns(tree, path) and not is_started(root_of(tree, path))
        }

    def _has_new_data(self, path: str) -> bool:
        old, new = (root_of(tree, path) for tree in self._trees)
        return not old or not new or any(changed_nodes(old.file, new.file))
