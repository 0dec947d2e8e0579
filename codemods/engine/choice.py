"""Which of a step's changes were chosen, in a form that outlasts working them out anew."""

from collections.abc import Collection, Iterable, Sequence

from codemods.model.change import Change
from codemods.model.grouping import grouped


class Choice:
    """Changes are known by their file and description, and by their order where those are the same."""

    def __init__(self, offered: Iterable[Change], accepted: Collection[Change]) -> None:
        self._answers = {
            kind: [change in accepted for change in changes] for kind, changes in _by_kind(offered).items()
        }

    def among(self, changes: Sequence[Change]) -> list[Change]:
        """Return the changes that stand for accepted ones, or none where that cannot be told."""
        wanted: set[Change] = set()
        for kind, alike in _by_kind(changes).items():
            answers = self._answers.get(kind, [False])
            if all(answers):
                wanted.update(alike)
            elif len(answers) == len(alike):
                wanted.update(change for change, answer in zip(alike, answers, strict=True) if answer)
        return [change for change in changes if change in wanted]


def _by_kind(changes: Iterable[Change]) -> dict[tuple[str, str], list[Change]]:
    in_order = sorted(changes, key=lambda change: change.line)
    return grouped(in_order, lambda change: (change.path, change.description))
