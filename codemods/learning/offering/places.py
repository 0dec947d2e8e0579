"""Which differences are one edit: those of one step, or of one entry, that the examples never show apart."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace

from codemods.languages.yaml import Fragment, Node, Sequence
from codemods.languages.yaml.uncommenting import commented_entries
from codemods.learning.comparing.differences import Added, Changed, Difference, Moved, Removed, Renamed
from codemods.learning.comparing.identity import TITLES, essence, identity, label, step_around
from codemods.learning.offering.rewording import Reworded, rewordings

Detail = Difference | Reworded
"""One entry that comes, goes, moves or changes, or one part of a text."""


@dataclass(frozen=True)
class LocalEdit:
    details: tuple[Detail, ...]

    @property
    def step(self) -> Node | None:
        return step_around(_collection(self.details[0]))

    @property
    def anchor(self) -> Node:
        """Return the step or the entry that is edited."""
        own = [each.node for each in self.details if not isinstance(each, Added)]
        first = min(own, key=lambda node: node.index, default=self.details[0].node)
        return self.step or _list_of_words(self.details[0]) or first

    @property
    def turn(self) -> int:
        """New entries come first, while all their neighbours are there. Changed words come last."""
        kinds = {type(each) for each in self.details}
        if kinds in ({Added}, {Moved}):
            return int(Moved in kinds)
        return 3 if kinds <= {Changed, Reworded} else 2


def local_edits(differences: Iterable[Difference]) -> list[LocalEdit]:
    details = [detail for difference in differences for detail in _details(difference)]
    leaders = _leaders(details)
    places = {detail: _place(leaders[detail]) for detail in details}
    where_seen: dict[Hashable, set[Hashable]] = defaultdict(set)
    for detail in details:
        where_seen[kind_of(detail)].add(places[detail])
    replacing = {places[detail]: detail for detail in details if replaces_step(detail)}
    groups: dict[Hashable, list[Detail]] = defaultdict(list)
    company = {kind: frozenset(seen) for kind, seen in where_seen.items()}
    for detail in details:
        place = places[detail]
        # A step that gets another action needs all its edits, but for its title.
        leader = leaders[detail] if detail.node.name in TITLES else replacing.get(place, leaders[detail])
        groups[place, company[kind_of(leader)]].append(detail)
    return [LocalEdit(tuple(group)) for group in groups.values()]


def _details(difference: Difference) -> Iterator[Detail]:
    if isinstance(difference, Added):
        yield from (replace(difference, entries=(entry,)) for entry in difference.entries)
    elif isinstance(difference, Changed):
        parts: list[Detail] = [*rewordings(difference)]
        yield from parts or [difference]
    else:
        yield difference


def _leaders(details: list[Detail]) -> dict[Detail, Detail]:
    """A new entry never goes without the one whose place it takes. Any other detail leads itself."""
    removed = {each.node: each for each in details if isinstance(each, Removed) and not _is_alone(each)}
    leaders = {detail: detail for detail in details}
    for added in details:
        if isinstance(added, Added) and not _is_alone(added):
            gone = [removed[node] for node in added.replaced if node in removed]
            leaders |= dict.fromkeys([added, *gone], gone[0]) if gone else {}
    return leaders


def _place(detail: Detail) -> Hashable:
    if _is_alone(detail):
        return detail
    whole = step_around(_collection(detail)) or _list_of_words(detail)
    return whole or ((detail.node, detail.after) if isinstance(detail, Added) else detail.node)


def _is_alone(detail: Detail) -> bool:
    """What is moved, or commented out or in, has a recipe of its own."""
    if isinstance(detail, Removed):
        return is_commented_out(detail)
    return is_uncommented(detail) if isinstance(detail, Added) else isinstance(detail, Moved)


def is_commented_out(removed: Removed) -> bool:
    as_comment = re.compile("# *" + re.escape(first_line(removed.node)))
    return len(as_comment.findall(removed.new.file.text)) > len(as_comment.findall(removed.node.file.text))


def is_uncommented(added: Added) -> bool:
    entry = added.entries[0]
    if first_line(entry) not in added.node.file.text:
        return False
    return any(found.entry.same_as(entry) for found in commented_entries(added.node))


def first_line(entry: Node) -> str:
    return Fragment.entry_of(entry, comments_above=False).text.partition("\n")[0]


def _collection(detail: Detail) -> Node | None:
    return detail.node if isinstance(detail, Added) else detail.node.parent


def _list_of_words(detail: Detail) -> Node | None:
    holder = _collection(detail)
    if isinstance(holder, Sequence) and holder.key and not any(item.children for item in holder.children):
        return holder
    return None


def replaces_step(detail: Detail) -> bool:
    """Tell whether the step gets another action, task or template, or a script in place of one."""
    node = detail.node
    if isinstance(detail, Added) or not node.parent or node is not identity(node.parent):
        return False
    if isinstance(detail, Changed | Reworded):
        return bool(essence(node)) and essence(node) != essence(detail.new)
    return isinstance(detail, Removed) and node.name not in TITLES


def kind_of(detail: Detail) -> Hashable:
    """Details that different places share have one kind, though a value may be each one's own."""
    if isinstance(detail, Reworded):
        return detail.kind
    if isinstance(detail, Changed):
        return Changed, detail.node.name, detail.new.text or repr(detail.new.meaning())
    step = step_around(_collection(detail))
    name = identity(step) if step else None
    entry = detail.entries[0] if isinstance(detail, Added) else detail.node
    new_key = detail.new.name if isinstance(detail, Renamed) else ""
    return type(detail).__name__, essence(name) if name else "", label(entry), new_key
