"""The `old` and `new` of `yaml.rewrite`, which makes all the edits of one step or entry at once."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from codemods.languages.yaml import Editor, Fragment, Mapping, Node, Scalar
from codemods.languages.yaml.fragment import text_of_entries
from codemods.languages.yaml.rewriting import ANY, rewrite
from codemods.learning import costs
from codemods.learning.action import Action, Offer, Value
from codemods.learning.comparing.differences import Added, Changed, Removed, Renamed
from codemods.learning.comparing.identity import TITLES, essence, identity, names
from codemods.learning.comparing.traits import Trait, naming_traits, path_between
from codemods.learning.comparing.wording import joined, of_difference
from codemods.learning.comparing.words import whole
from codemods.learning.offering.borrowing import FILE_NAME, Borrower, is_particular, with_captures
from codemods.learning.offering.places import Detail, LocalEdit, kind_of, replaces_step
from codemods.learning.offering.rewording import Reworded
from codemods.model.errors import CodemodsError, Decline

# A setting that only takes over a value is not needed where there is none.
_WHOLE_SETTING = re.compile(r"(?m)^( +[\w-]+: <% @\.[^%|]+) %>$")
_SETTINGS = ("with", "env", "inputs", "parameters", "variables")


def to_rewrite(edit: LocalEdit, borrower: Borrower) -> Iterator[Offer]:
    """Offer rewrites with and without the carried values, of whole texts and of their changed parts."""
    anchor, holder = edit.anchor, edit.step or edit.anchor.parent
    if holder is None:
        return
    summary = joined(map(_summary, sorted(edit.details, key=lambda each: not replaces_step(each))))
    texts = [each for each in edit.details if isinstance(each, Reworded)]
    for in_parts in dict.fromkeys([bool(texts), False]):
        for carried in _carried_values(edit):
            old, new = _Sides(edit, carried, in_parts).of(holder)
            old, new = (side or ("{}" if isinstance(holder, Mapping) else "[]") for side in (old, new))
            new = with_captures(new, {node.text: path_between(anchor, node) for node in carried})
            new = _WHOLE_SETTING.sub(r"\1 | optional %>", new)
            cost = costs.CARRIED * bool(carried) + costs.SECOND_CHOICE * in_parts
            for was, becomes, of_captures in _with_borrowed(old, new, anchor, borrower):
                action = Action(
                    "yaml.rewrite",
                    {"old": Value.with_comments(was), "new": Value.of(becomes)},
                    summary,
                    _aim(edit, becomes),
                )
                yield Offer(action, anchor, cost + of_captures, len(edit.details), _marks(edit))


def _with_borrowed(old: str, new: str, at: Node, borrower: Borrower) -> Iterator[tuple[str, str, float]]:
    """A rule that finds each file's own name must not write the example's in its place."""
    templates = list(borrower.templates(new, at))
    carrying = [(text, cost) for text, cost in templates if FILE_NAME in text] or templates
    for was, of_old in borrower.with_file_name(old, at):
        for becomes, of_new in carrying if FILE_NAME in was else templates:
            yield was, becomes, of_old + of_new


def _aim(edit: LocalEdit, new: str) -> Hashable:
    if len(edit.details) == 1 or all(isinstance(each, Reworded) for each in edit.details):
        kinds = frozenset(map(kind_of, edit.details))
        return kinds if len(kinds) > 1 else kind_of(edit.details[0])
    return Value.of(new), frozenset(map(kind_of, edit.details))


def _summary(detail: Detail) -> str:
    return detail.ways[0][0].summary if isinstance(detail, Reworded) else of_difference(detail)


def _marks(edit: LocalEdit) -> tuple[Trait, ...]:
    marks = []
    for detail in edit.details:
        node = detail.node
        if node.parent is edit.step and node.text and not isinstance(detail, Added):
            words = detail.replacement[0].strip().partition("\n")[0] if isinstance(detail, Reworded) else ""
            is_part = words not in ("", node.text)
            marks.append(
                Trait("essence", node.name, words) if is_part else Trait("holds", node.name, node.text)
            )
    return tuple(marks)


def _carried_values(edit: LocalEdit) -> list[list[Node]]:
    """List the values that go with their keys and stand in the new text, if any. Then, list none."""
    coming = [entry for each in edit.details if isinstance(each, Added) for entry in each.entries]
    coming += [each.new for each in edit.details if isinstance(each, Changed | Reworded)]
    new_text = "\n".join(node.text for entry in coming for node in entry.walk() if node.name not in TITLES)
    going = [node for each in edit.details if isinstance(each, Removed) for node in _settings_in(each.node)]
    values = [node for node in going if node.key and is_particular(node.text) and not _is_name(node)]
    carried = [node for node in values if whole(node.text).search(new_text)]
    return [carried, []] if carried else [[]]


def _settings_in(entry: Node) -> Iterator[Node]:
    """What stands in a list below it is another step's, and is copied as it is."""
    yield entry
    for child in entry.children:
        if child.key:
            yield from _settings_in(child)


def _is_name(entry: Node) -> bool:
    """Tell whether it says what kind of step it is in."""
    item = entry.parent
    return item is not None and (bool(essence(entry)) or (not item.key and entry in names(item)))


@dataclass
class _Sides:
    """Writes the entries that an edit touches, as they are and as they become."""

    edit: LocalEdit
    carried: list[Node]
    in_parts: bool

    def of(self, collection: Node) -> tuple[str, str]:
        runs: dict[Node | None, list[Added]] = defaultdict(list)
        for each in self.edit.details:
            if isinstance(each, Added) and each.node is collection:
                runs[each.replaced[-1] if each.replaced else each.after].append(each)
        neighbours = {node for run in runs.values() for node in self._neighbours(run[0])}
        old, new = "", _entries(runs.get(None, []))
        for child in collection.children:
            was, becomes = self._entry(child)
            if not was and child in neighbours:
                was = becomes = _with_value(child, ANY) if child.key else _copy(child)
            old, new = old + was, new + becomes + _entries(runs.get(child, []))
        return old, new

    def _neighbours(self, added: Added) -> list[Node | None]:
        """Return the neighbours that have to say where new entries go."""
        if any(each.node in added.replaced for each in self.edit.details if isinstance(each, Removed)):
            return []
        if not added.entries[0].key:
            return [added.after or added.before]
        return [added.after, added.before] if added.before else []

    def _entry(self, node: Node) -> tuple[str, str]:
        own = [each for each in self.edit.details if each.node is node and not isinstance(each, Added)]
        if own:
            return self._changed(node, own)
        if not node.key or not any(node.holds(each.node) for each in self.edit.details):
            return "", ""
        empty = "{}" if isinstance(node, Mapping) else "[]"
        old, new = (Fragment(side or empty).entry(node.key.source).text for side in self.of(node))
        return old, new

    def _changed(self, node: Node, own: Sequence[Detail]) -> tuple[str, str]:
        first = own[0]
        if isinstance(first, Removed):
            # Such a key goes because its last setting does. In another file it may hold others.
            may_stay = node.name in _SETTINGS and isinstance(node, Mapping)
            is_kept = may_stay and not any(map(replaces_step, self.edit.details))
            return self._going(node), _with_value(node, {}) if is_kept else ""
        if isinstance(first, Renamed):
            return _with_value(node, ANY), _with_value(
                first.new, f"<% {path_between(self.edit.anchor, node)} | optional %>"
            )
        parts = [each.replacement for each in own if isinstance(each, Reworded)]
        is_in_parts = node.key and parts and parts[0][0] != node.text
        if is_in_parts and (self.in_parts or (isinstance(first, Reworded) and len(own) < first.count)):
            old, new = (ANY.join(["", *side, ""]) for side in zip(*parts, strict=True))
            return _with_value(node, old), _with_value(node, new)
        return (_copy(node), _copy(first.new)) if isinstance(first, Changed | Reworded) else ("", "")

    def _going(self, entry: Node) -> str:
        """A value that is carried into the new text may be any."""
        copy, edit = Fragment(_copy(entry)), Editor()
        for node, twin in zip(entry.walk(), copy.node.children[0].walk(), strict=False):
            if node in self.carried:
                edit.set(twin, ANY)
        text = edit.result(copy.file).text
        if entry.name == "uses" and entry.parent and not entry.parent.get("with"):
            return text + "with: {}\n"  # a step with settings cannot do without its action
        return text


def _entries(run: list[Added]) -> str:
    return text_of_entries([each.entries[0] for each in run]) if run else ""


def _copy(entry: Node) -> str:
    return Fragment.entry_of(entry, comments_above=False).text


def _with_value(entry: Node, value: object) -> str:
    return Fragment.of(value).entry(entry.key.source if entry.key else "").text


def also_fitting(offers: Iterable[list[Offer]]) -> Iterator[tuple[list[Offer], Offer]]:
    """The rewriting of one step may give another its result too, if that only lacks an entry that goes."""
    by_kind: dict[Hashable, list[tuple[list[Offer], Offer]]] = defaultdict(list)
    for own in offers:
        for offer in own:
            if offer.action.recipe == "yaml.rewrite" and not offer.node.key:
                by_kind[tuple(naming_traits(offer.node)[:1])].append((own, offer))
    for alike in by_kind.values():
        actions = dict.fromkeys(offer.action for _, offer in alike)
        for own, offer in {offer.node: (own, offer) for own, offer in alike}.values():
            step = _copy(offer.node)
            if result := _rewritten(offer.action, step):
                others = (each for each in actions if all(each != known.action for known in own))
                yield from (
                    (own, offer._replace(action=each)) for each in others if _rewritten(each, step) == result
                )


@lru_cache(maxsize=1024)
def _rewritten(action: Action, item: str) -> str | None:
    old, new = (Fragment(str(action.arguments[side])).node for side in ("old", "new"))
    copy, edit = Fragment(item), Editor()
    try:
        rewrite(edit, old, new, copy.node.children[0])
        return edit.result(copy.file).text if edit.drafts else None
    except (CodemodsError, Decline):
        return None


def for_any_value(offers: list[Offer]) -> Iterator[Offer]:
    """Where one edit is made to different old values, it is for any that differs in the same way."""
    alike: dict[Hashable, list[Offer]] = defaultdict(list)
    for offer in offers:
        if offer.action.recipe == "yaml.rewrite":
            kind = tuple(naming_traits(offer.node)[:1])  # or any value could go from any step
            alike[kind, offer.action.aim, offer.action.arguments["new"]].append(offer)
    for first, *others in alike.values():
        general, members = first.action, [first]
        for other in others:
            if wider := _widened(general, other.action):
                general, members = wider, [*members, other]
        if general != first.action:
            yield from (offer._replace(action=general, marks=()) for offer in members)


def _widened(action: Action, other: Action) -> Action | None:
    """An action may have any version, and an entry that goes any value. None if the two differ in more."""
    old, theirs = (Fragment(str(each.arguments["old"])) for each in (action, other))
    ours, others = list(old.node.walk()), list(theirs.node.walk())
    if [(type(node), node.name) for node in ours] != [(type(node), node.name) for node in others]:
        return None
    kept_keys, edit = {node.name for node in Fragment(action.new_text).node.walk()}, Editor()
    for node, twin in zip(ours, others, strict=True):
        if not isinstance(node, Scalar) or node.text == twin.text:
            continue
        if "@" in essence(node) and essence(node) == essence(twin):
            edit.set_text(node, essence(node) + ANY)
        elif node.key and node.name not in kept_keys and not (node.parent and _names_item(node, node.parent)):
            edit.set(node, ANY)
        else:
            return None
    return replace(
        action, arguments={**action.arguments, "old": Value.with_comments(edit.result(old.file).text)}
    )


def _names_item(entry: Node, item: Node) -> bool:
    return bool(essence(entry)) or (item.parent is not None and not item.key and entry is identity(item))
