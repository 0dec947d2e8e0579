"""Finding the values that choose a hosted image, and moving each group of them to another."""

import re
from functools import partial
from typing import NamedTuple

from codemods import Decline, Edit, File
from codemods.azure.blocks import delete_all
from codemods.azure.macros import FILLED_IN
from codemods.azure.reads import related_files, related_scalars
from codemods.azure.structure import key_of, scalars
from codemods.azure.uses import ValueUse, uses_of
from codemods.azure.workloads import workloads_of
from codemods.languages import yaml
from codemods.model.grouping import overlapping
from codemods.pipelines.images.moving import Move
from codemods.pipelines.images.needs import Workload

from ._image_tests import ImageTest, image_test
from ._legs import check_leg_unread

# Shown names, a cache's keys, and ids, whose links the guard checks.
_LABELS = ("displayName", "testRunTitle", "key", "restoreKeys", "job", "dependsOn")
_NAMES_ARTIFACT = ("artifact", "artifactname")
_ECHO = re.compile(r"\s*(?:echo|Write-Host)\s[^|>;&#`]*", re.IGNORECASE)


def move_images(file: File, move: Move) -> None:
    root, old = yaml.read(file).root, move.old.label
    _decline_pieces(file, root, old)
    done: set[yaml.Node] = set()
    for value in places_of(file, old):
        if value not in done:
            group = _group_of(file, value, old)
            done.update(group)
            move.make(file, [value, *group], _Renaming(file, group, old).replace, _workloads(file, group))


def places_of(file: File, image: str) -> list[yaml.Node]:
    """List the file's values that spell the image and reach a `vmImage`."""
    return [value for value in _values(yaml.read(file).root, image) if _is_image(file, value)]


def _decline_pieces(file: File, root: yaml.Node | None, old: str) -> None:
    """Decline a name such as `ubuntu-$(version)`, which never spells the image out."""
    for image in (each for each in scalars(root) if each.name == "vmImage"):
        before, *others = FILLED_IN.sub("\0", image.text.lower()).split("\0")
        if len(others) == 1 and before + others[0]:
            piece = re.fullmatch(f"{re.escape(before)}(.+){re.escape(others[0])}", old.lower())
            if piece and _values(root, piece[1]):
                file.decline(image.line, "the image's name is put together from pieces", "replace it by hand")


def _group_of(file: File, value: yaml.Node, old: str) -> list[yaml.Node]:
    """List the values that can only change together, since they have readers in common."""
    values = dict.fromkeys([value, *_values_around(file, _readers(file, value), old)])
    group = overlapping(values, partial(_readers, file))[0]
    return sorted(group, key=lambda each: (each.file.path, each.start))


def _workloads(file: File, group: list[yaml.Node]) -> list[Workload]:
    pools = {each: [each, *(use.node for use in _readers(file, each) if _is_pool(use))] for each in group}
    return workloads_of(file.workspace, pools)


class _Renaming(NamedTuple):
    file: File
    group: list[yaml.Node]
    old: str

    def replace(self, edit: yaml.Editor, new: str) -> None:
        file, group = self.file, self.group
        uses = dict.fromkeys(use for value in group for use in uses_of(file.workspace, value))
        tests = list(filter(None, (self._test_in(use, new) for use in uses)))
        renamed = [test for test in tests if test.spans_of(self.old)]
        for other in _values_around(file, {test.use for test in renamed}, new):
            for test in renamed:
                if test.use in _readers(file, other) and not test.spans_of(new):
                    raise _changes_answer(test)
        for test in renamed:
            if not test.spans_of(new):
                edit.edit_text(test.use.node, *(Edit(*span, new) for span in test.spans_of(self.old)))
        doubles = {value: double for value in group if (double := self._double_of(value, new))}
        delete_all(edit, doubles.values())
        for value in group:
            if not any(double.holds(value) for double in doubles.values()):
                edit.set_text(value, new)

    def _test_in(self, use: ValueUse, new: str) -> ImageTest | None:
        """Give the comparison that the use is, or None for a harmless use. Any other is declined."""
        key = key_of(use.node)
        if test := image_test(use):
            if not test.spans_of(self.old) and test.answer(self.old) != test.answer(new):
                raise _changes_answer(test)
            return test
        if _is_pool(use) or key in _LABELS or _is_echoed(use) or use.tests_presence:
            return None
        if (_names_leg(use) or key.lower() in _NAMES_ARTIFACT) and not self._is_in_other_names():
            return None
        reason = f"{use.node.file.path}:{use.node.line} uses the image's name for something else"
        raise Decline(reason, "replace it by hand")

    def _is_in_other_names(self) -> bool:
        """Tell whether something may ask for an artifact, or for a leg's output, by the old image's name."""
        old = self.old.lower()
        values = (each for each in related_scalars(self.file.workspace, self.file.path) if not each.is_key)
        named = (
            each
            for each in values
            if old in each.text.lower() and key_of(each) not in ("condition", "displayName")
        )
        return any(each.text.lower() != old or key_of(each).lower() in _NAMES_ARTIFACT for each in named)

    def _double_of(self, value: yaml.Node, new: str) -> yaml.Node | None:
        """Give the choice or leg that holds the value, if it would be the same as one beside it."""
        entry = value if isinstance(value.parent, yaml.Sequence) else value.parent
        if entry is None or entry.parent is None:
            return None
        is_leg = key_of(entry.parent) == "matrix"
        if not is_leg and not (isinstance(entry.parent, yaml.Sequence) and key_of(entry) != "variables"):
            return None
        images = (self.old.lower(), new.lower())
        newer = [each for each in entry.parent.children if not _values(each, self.old)]
        if not any(_data(each, images) == _data(entry, images) for each in newer):
            return None
        if is_leg:
            check_leg_unread(self.file.workspace, entry)
        return entry


def _data(node: yaml.Node, images: tuple[str, ...]) -> list[tuple[str, str]]:
    """Return its keys and values in any order, without its own name, and with these images made alike."""
    return sorted(
        ("" if each is node else each.name, images[0] if each.text.lower() in images else each.text)
        for each in node.walk()
    )


def _values(root: yaml.Node | None, image: str) -> list[yaml.Node]:
    return [each for each in scalars(root) if not each.is_key and each.text.lower() == image.lower()]


def _values_around(file: File, uses: set[ValueUse], image: str) -> list[yaml.Node]:
    """List the image's name as a value, in each pipeline that has one of these uses."""
    files = {use.node.file for use in uses}
    roots = {root for each in files for root in related_files(file.workspace, each.path)}
    return [value for root in roots for value in _values(root, image)]


def _readers(file: File, value: yaml.Node) -> set[ValueUse]:
    return set(file.workspace.remember(uses_of, value))


def _is_image(file: File, value: yaml.Node) -> bool:
    places = [value, *(use.node for use in _readers(file, value) if use.is_whole)]
    return any(map(_is_vm_image, places))


def _is_vm_image(node: yaml.Node) -> bool:
    is_a_steps = any(each.name in ("inputs", "env") for each in node.ancestors())
    return key_of(node).lower() == "vmimage" and not is_a_steps


def _is_pool(use: ValueUse) -> bool:
    """Tell whether it gives a job its image, alone or as part of a whole pool."""
    return use.is_whole and (_is_vm_image(use.node) or use.node.name == "pool")


def _names_leg(use: ValueUse) -> bool:
    """Tell whether it stands in the key of a leg."""
    return use.node.is_key and key_of(use.node) == "matrix"


def _is_echoed(use: ValueUse) -> bool:
    before = use.node.text[: use.start].rpartition("\n")[2]
    after = use.node.text[use.end :].partition("\n")[0]
    return _ECHO.fullmatch(before) is not None and not re.search(r"[|>;&`]", after)


def _changes_answer(test: ImageTest) -> Decline:
    node = test.use.node
    return Decline(
        f"the answer of the condition at {node.file.path}:{node.line} would change", "rewrite it first"
    )
