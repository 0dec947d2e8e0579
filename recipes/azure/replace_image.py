import re

from codemods import CodemodsError, Decline, Edit, File, Retired, azure, param
from codemods.azure.macros import FILLED_IN
from codemods.azure.reads import related_files, related_scalars
from codemods.azure.structure import key_of, scalars
from codemods.azure.uses import ValueUse, uses_of
from codemods.languages import yaml

from ._blocks import delete_all
from ._image_tests import ImageTest, image_test
from ._legs import check_leg_unread

# Shown names, a cache's keys, and ids, whose links the guard checks.
_LABELS = ("displayName", "testRunTitle", "key", "restoreKeys", "job", "dependsOn")
_NAMES_ARTIFACT = ("artifact", "artifactname")
_ECHO = re.compile(r"\s*(?:echo|Write-Host)\s[^|>;&#`]*", re.IGNORECASE)


class ReplaceImage(azure.AzureRecipe):
    """Replace a hosted image in each `vmImage`, and in the values that end up in one.

    These are the values of legs and variables, parameters' defaults and choices, and templates' arguments.
    Conditions that compare them with the image follow. A leg or choice goes if the new one is there already.
    A value is declined if a condition's answer would change, or if it has a use that is not known.
    """

    old: str = param("The image, such as ubuntu-20.04.")
    new: str = param("The image that takes its place.")

    def validate(self) -> None:
        for name in self.old, self.new:
            if not re.fullmatch(r"\w[\w. -]*", name):
                raise CodemodsError(f"{name!r} cannot name an image")
        if self.old.lower() == self.new.lower():
            raise CodemodsError("old and new are the same image")

    def looks_for(self) -> str:
        return f"the image {self.old}"

    def retires(self) -> list[Retired]:
        word = rf"(?<![A-Za-z0-9]){re.escape(self.old)}(?![A-Za-z0-9]|\.\d|-arm)"
        called, reason = f"the image {self.old}", "it is not a whole value that is seen to reach a vmImage"
        return [
            Retired(word, called, regex=True, ignore_case=True, unless=re.escape(self.new), reason=reason)
        ]

    def visit(self, file: File) -> None:
        root = yaml.read(file).root
        self._decline_pieces(file, root)
        done: set[yaml.Node] = set()
        for value in _values(root, self.old):
            if value not in done and _is_image(file, value):
                with yaml.change(file, f"Replace the image {self.old} with {self.new}", value) as edit:
                    group = self._group_of(file, value)
                    done.update(group)
                    self._replace(edit, file, group)

    def _decline_pieces(self, file: File, root: yaml.Node | None) -> None:
        """As in `ubuntu-$(version)`, which never spells the image out."""
        for image in (each for each in scalars(root) if each.name == "vmImage"):
            before, *others = FILLED_IN.sub("\0", image.text.lower()).split("\0")
            if len(others) == 1 and before + others[0]:
                piece = re.fullmatch(f"{re.escape(before)}(.+){re.escape(others[0])}", self.old.lower())
                if piece and _values(root, piece[1]):
                    file.decline(
                        image.line, "the image's name is put together from pieces", "replace it by hand"
                    )

    def _group_of(self, file: File, value: yaml.Node) -> list[yaml.Node]:
        """The values that can only change together, since they have readers in common."""
        group, readers = [value], _readers(file, value)
        others = [each for each in _values_around(file, readers, self.old) if each is not value]
        while joining := [each for each in others if each not in group and _readers(file, each) & readers]:
            group += joining
            readers = readers.union(*(_readers(file, each) for each in joining))
        return sorted(group, key=lambda each: (each.file.path, each.start))

    def _replace(self, edit: yaml.Editor, file: File, group: list[yaml.Node]) -> None:
        uses = dict.fromkeys(use for value in group for use in uses_of(file.workspace, value))
        tests = list(filter(None, (self._test_in(file, use) for use in uses)))
        renamed = [test for test in tests if test.spans_of(self.old)]
        for other in _values_around(file, {test.use for test in renamed}, self.new):
            for test in renamed:
                if test.use in _readers(file, other) and not test.spans_of(self.new):
                    raise _changes_answer(test)
        for test in renamed:
            if not test.spans_of(self.new):
                edit.edit_text(test.use.node, *(Edit(*span, self.new) for span in test.spans_of(self.old)))
        doubles = {value: double for value in group if (double := self._double_of(file, value))}
        delete_all(edit, doubles.values())
        for value in group:
            if not any(double.holds(value) for double in doubles.values()):
                edit.set_text(value, self.new)

    def _test_in(self, file: File, use: ValueUse) -> ImageTest | None:
        """The comparison that the use is, or None for a harmless use. Any other is declined."""
        key = key_of(use.node)
        if test := image_test(use):
            if not test.spans_of(self.old) and test.answer(self.old) != test.answer(self.new):
                raise _changes_answer(test)
            return test
        if _is_pool(use) or key in _LABELS or _is_echoed(use) or use.tests_presence:
            return None
        if key.lower() in _NAMES_ARTIFACT and not self._is_in_other_names(file):
            return None
        reason = f"{use.node.file.path}:{use.node.line} uses the image's name for something else"
        raise Decline(reason, "replace it by hand")

    def _is_in_other_names(self, file: File) -> bool:
        """Whether a step may ask for an artifact under the name that the old image gave it."""
        old = self.old.lower()
        values = (each for each in related_scalars(file.workspace, file.path) if not each.is_key)
        named = (
            each
            for each in values
            if old in each.text.lower() and key_of(each) not in ("condition", "displayName")
        )
        return any(each.text.lower() != old or key_of(each).lower() in _NAMES_ARTIFACT for each in named)

    def _double_of(self, file: File, value: yaml.Node) -> yaml.Node | None:
        """The choice or leg that holds the value, if it would be the same as one beside it."""
        entry = value if isinstance(value.parent, yaml.Sequence) else value.parent
        if entry is None or entry.parent is None:
            return None
        is_leg = key_of(entry.parent) == "matrix"
        if not is_leg and not (isinstance(entry.parent, yaml.Sequence) and key_of(entry) != "variables"):
            return None
        images = (self.old.lower(), self.new.lower())
        newer = [each for each in entry.parent.children if not _values(each, self.old)]
        if not any(_data(each, images) == _data(entry, images) for each in newer):
            return None
        if is_leg:
            check_leg_unread(file.workspace, entry)
        return entry


def _data(node: yaml.Node, images: tuple[str, ...]) -> list[tuple[str, str]]:
    """Its keys and values in any order, without its own name, and with these images made alike."""
    return sorted(
        ("" if each is node else each.name, images[0] if each.text.lower() in images else each.text)
        for each in node.walk()
    )


def _values(root: yaml.Node | None, image: str) -> list[yaml.Node]:
    return [each for each in scalars(root) if not each.is_key and each.text.lower() == image.lower()]


def _values_around(file: File, uses: set[ValueUse], image: str) -> list[yaml.Node]:
    """The image's name as a value, in each pipeline that has one of these uses."""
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
    """Whether it gives a job its image, alone or as part of a whole pool."""
    return use.is_whole and (_is_vm_image(use.node) or use.node.name == "pool")


def _is_echoed(use: ValueUse) -> bool:
    before = use.node.text[: use.start].rpartition("\n")[2]
    after = use.node.text[use.end :].partition("\n")[0]
    return _ECHO.fullmatch(before) is not None and not re.search(r"[|>;&`]", after)


def _changes_answer(test: ImageTest) -> Decline:
    node = test.use.node
    return Decline(
        f"the answer of the condition at {node.file.path}:{node.line} would change", "rewrite it first"
    )
