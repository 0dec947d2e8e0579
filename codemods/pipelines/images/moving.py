"""Moving jobs to another image. A service says which jobs, and how its labels are edited."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import ClassVar, NamedTuple

from codemods.languages import yaml
from codemods.model.due import Due
from codemods.model.errors import Decline
from codemods.model.facts import Facts
from codemods.model.file import File
from codemods.model.parameters import param
from codemods.model.recipe import Recipe
from codemods.model.retired import Retired
from codemods.pipelines.images.facts import Image, Images, images_of
from codemods.pipelines.images.names import stale_names
from codemods.pipelines.images.needs import Workload, obstacles

Replace = Callable[[yaml.Editor, str], None]
"""Records the edits that put this label in the old one's place, or raises Decline."""


class Move(NamedTuple):
    """A move goes to the first of the `choices` that works. With `is_upgrade`, the facts chose them.

    `stopgaps` are successors whose own end is announced. A job that moved there would still be due, so they
    are only suggested.
    """

    old: Image
    choices: Sequence[Image]
    is_upgrade: bool = False
    stopgaps: Sequence[Image] = ()

    @classmethod
    def upgrade(cls, images: Images, old: Image, today: date) -> "Move":
        successors = images.successors_of(old)
        stopgaps = [each for each in successors if each.ends and each.ends > today]
        return cls(old, [each for each in successors if not each.ends], True, stopgaps)

    @classmethod
    def named(cls, images: Images, old: str, new: str) -> "Move":
        return cls(images[old], [images[new]])

    def make(
        self, file: File, values: Sequence[yaml.Node], replace: Replace, jobs: Sequence[Workload]
    ) -> None:
        """Make one change for values that go together, or decline it. It is reported at the first."""
        at = values[0]
        origin = file.open(at.file.path)
        refusals: list[Decline] = []
        for new in self.choices:
            edit = yaml.Editor(spacing="neighbours")
            try:
                self._refuse_obstacles(file, jobs, new)
                replace(edit, new.label)
                for name in stale_names(jobs, self.old, new):
                    if name.edit:
                        edit.edit_text(name.node, name.edit)
            except Decline as why:
                refusals.append(why)
                continue
            with origin.change(self._description(new, refusals), at.line) as change:
                change.drafts += edit.drafts.values()
            self._tell(origin, at, jobs, new)
            if refusals:
                origin.note(at.line, f"{self._why_not(refusals)}, so the job moves to {new.label}")
            return
        for value in (each for each in values if each.file is at.file):
            origin.dismiss(value.start, value.end)  # The decline speaks for them all.
        with origin.change(f"Replace {self.old.label}", at.line):
            raise (
                refusals[0] if refusals else Decline(f"{self.old.label} has no known successor", "choose one")
            )

    def _refuse_obstacles(self, file: File, jobs: Sequence[Workload], new: Image) -> None:
        if reason := self._obstacle(file, jobs, new):
            advice = "change that first, and run again"
            usable = [each for each in self.stopgaps if not self._obstacle(file, jobs, each)]
            if usable:
                advice += f", or use {usable[0].label} until it ends on {usable[0].ends}"
            raise Decline(f"{self.old.label} stays, as {reason}", advice)

    def _obstacle(self, file: File, jobs: Sequence[Workload], new: Image) -> str:
        facts = file.workspace.facts.table("images")
        return next((each for job in jobs for each in obstacles(job, self.old, new, facts)), "")

    def _description(self, new: Image, refusals: Sequence[Decline]) -> str:
        end = f" (end of support: {self.old.ends})" if self.old.ends else ""
        text = f"Run on {new.label} in place of {self.old.label}{end}"
        return f"{text}. {self._why_not(refusals)}" if refusals else text

    def _why_not(self, refusals: Sequence[Decline]) -> str:
        reason = refusals[0].reason.removeprefix(f"{self.old.label} stays, as ")
        return f"{self.choices[0].label} would not do, as {reason}"

    def _tell(self, file: File, at: yaml.Node, jobs: Sequence[Workload], new: Image) -> None:
        if self.old.processor and new.processor and self.old.processor != new.processor:
            file.note(
                at.line, f"{self.old.label} is {self.old.processor}, and {new.label} is {new.processor}"
            )
        for node, text, edit in stale_names(jobs, self.old, new):
            if edit is None:
                advice = "change it together with any rule that requires the check"
                file.open(node.file.path).note(node.line, f"the name still says {text}; {advice}")


def retired_label(label: str, called: str, unless: str = "", reason: str = Retired.reason) -> Retired:
    """Give the label, also inside a longer name, but not as the start of another hosted label."""
    pattern = rf"(?<![a-z\d.]){re.escape(label)}(?![a-z\d]|\.\d|-(?:arm|intel|x?large))"
    return Retired(
        pattern, f"the {called} {label}", regex=True, ignore_case=True, unless=unless, reason=reason
    )


def whole_label(label: str) -> re.Pattern[str]:
    """Give a pattern that finds the label where it is no part of a longer one."""
    return re.compile(rf"(?<![\w.-]){re.escape(label)}(?![\w-]|\.\w)", re.IGNORECASE)


def ending_in(file: File, service: str) -> list[Image]:
    """Give the ending images that the file may name, whole or as in ubuntu-${{ matrix.version }}."""
    text = file.text.lower()
    return [each for each in images_of(file.workspace, service).ending if _may_name(text, each.label)]


def _may_name(text: str, label: str) -> bool:
    system, _, version = label.partition("-")
    # The label may also be put together by a workflow that this one calls.
    may_assemble = f"{system}-$" in text or "./.github/workflows/" in text
    return label in text or (may_assemble and version in text and bool(whole_label(version).search(text)))


def due_at(node: yaml.Node, image: Image) -> Due:
    return Due(image.label, node.start, "a retiring image", image.ends)


class LeaveImage(Recipe):
    """One step of an upgrade. Each image has its own, so that it sees the legs that earlier ones made."""

    service: ClassVar[str]
    label: str = param("The image. Without one, those that only the user's facts end.", default="")

    @classmethod
    def for_each_image(cls) -> list[Recipe]:
        return [*(cls(label=each.label) for each in Images(Facts(), cls.service).ending), cls()]

    def retires(self) -> list[Retired]:
        reason = "it is not seen to choose a hosted image there"
        return [retired_label(self.label, "image", reason=reason)] if self.label else []

    def may_concern(self, path: str, data: bytes) -> bool:
        return bool(self.label) and self.label.encode() in data.lower() and super().may_concern(path, data)

    def visit(self, file: File) -> None:
        images = images_of(file.workspace, self.service)
        for old in self._ending(file, images):
            if _may_name(file.text.lower(), old.label):
                self.move(file, Move.upgrade(images, old, date.today()))
                _dismiss_longer_names(file, old.label)

    def move(self, file: File, move: Move) -> None:
        """Make the move wherever the file names the old image."""
        raise NotImplementedError

    def _ending(self, file: File, images: Images) -> Iterator[Image]:
        if self.label:
            yield images[self.label]
        elif "images" in file.workspace.facts.own:
            with_steps = {each.label for each in Images(Facts(), self.service).ending}
            yield from (each for each in images.ending if each.label not in with_steps)


def _dismiss_longer_names(file: File, label: str) -> None:
    """Nobody named the label, so a container or a company's runner that is named after it is no finding.

    In a step it may be an artifact's name, which does matter.
    """
    if label not in file.text.lower() or not file.path.endswith((".yml", ".yaml")):
        return
    whole = whole_label(label)
    for node in yaml.read(file).walk():
        is_longer = isinstance(node, yaml.Scalar) and not whole.search(node.text)
        if is_longer and not any(each.name == "steps" for each in node.ancestors()):
            file.dismiss(node.start, node.end)
