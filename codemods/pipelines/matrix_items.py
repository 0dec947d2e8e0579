"""Moving, copying and deleting the items of a matrix, in the style of their neighbours."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import accumulate

from codemods.languages import yaml
from codemods.languages.diff import changed_spans
from codemods.languages.yaml.layout import comments_start, entry_start
from codemods.model.edits import Edit
from codemods.model.errors import Decline
from codemods.pipelines.swap import Scalars, Swap, scalars_of

# Without quotes these are numbers that a service would show otherwise: 3.10 as 3.1.
_RESPELLED = re.compile(r"[-+]?(?:\d*\.\d*0|\d+\.|0\d+|[\d.]+[eE][-+]?\d+|0[xo][\da-fA-F]+)")
_PLAIN = re.compile(r"\w[\w./+*-]*(?:[ :][\w./+*-]+)*")
_VERSION = re.compile(r"\d+(?:\.\d+)*")


def written_like(sibling: yaml.Node, text: str) -> yaml.Fragment:
    """Give a value in its sibling's quotes, or in the nearest ones where it needs any."""
    style = sibling.source[:1] if sibling.source[:1] in ("'", '"') else ""
    if not style and _PLAIN.fullmatch(text) and not _RESPELLED.fullmatch(text):
        return yaml.Fragment(text)
    near = (node.source[:1] for holder in sibling.ancestors() for node in holder.walk())
    style = style or next((each for each in near if each in ("'", '"')), "'")
    if style == '"' and not re.search(r'["\\\n]', text):
        return yaml.Fragment(f'"{text}"')
    return yaml.Fragment.of(text) if "\n" in text else yaml.Fragment("'" + text.replace("'", "''") + "'")


def rewrite(edit: yaml.Editor, node: yaml.Node, text: str, model: yaml.Node | None = None) -> None:
    """Give a scalar other text. A plain one that needs quotes takes those that are near the `model`."""
    if isinstance(node, yaml.Scalar) and not node.style and _VERSION.fullmatch(text):
        edit.set(node, written_like(model or node, text))
    elif "\n" in node.source:
        edit.edit_text(node, *_changed_words(node.text, text))
    else:
        edit.set_text(node, text)


def _changed_words(old: str, new: str) -> list[Edit]:
    """The text has lost the breaks that its source folds, so only edits that pass them by keep them."""
    was, now = (re.split(r"(\W)", text) for text in (old, new))
    starts = [0, *accumulate(map(len, was))]
    return [
        Edit(starts[first], starts[last], "".join(now[new_first:new_last]))
        for first, last, new_first, new_last in changed_spans(was, now)
    ]


def add_beside(edit: yaml.Editor, item: yaml.Node, texts: Mapping[yaml.Node, str], key: str = "") -> None:
    """Add a copy of an item, with other texts and another key. Versions that are in order stay so."""
    assert item.parent
    source = yaml.followed(item)
    copy = written_like(source, texts[source]) if isinstance(source, yaml.Scalar) else _copy(item, texts)
    position, siblings = _place_in_order(item, texts), item.parent.children
    after, before = (siblings[position - 1], None) if position else (None, siblings[0])
    if key:
        edit.put(item.parent, key, copy, after=after, before=before)
    else:
        edit.append(item.parent, copy, after=after, before=before)


def refuse_stale_copy(
    item: yaml.Node, texts: Mapping[yaml.Node, str], swap: Swap, legs: Collection[Scalars]
) -> None:
    """Decline if the copy would keep the old value. A text that a leg of another value has is not that."""
    for keys, node in scalars_of(item).items():
        if node in swap.members or not swap.is_left_in(texts.get(node, node.text)):
            continue
        sharing = (leg for leg in legs if keys in leg and leg[keys].text == node.text)
        if all(map(swap.members_in, sharing)):
            reason = f"a copy for {swap.new} would keep {swap.old} in this value"
            raise Decline(reason, "copy the leg by hand", path=node.file.path, line=node.line)


def _copy(item: yaml.Node, texts: Mapping[yaml.Node, str]) -> yaml.Fragment:
    if any(node.anchor for node in item.walk()):
        raise Decline("the entry to copy has an anchor", path=item.file.path, line=item.line)
    if not texts.keys() <= set(item.walk()):
        raise Decline("the entry to copy takes its value from an alias", path=item.file.path, line=item.line)
    copy, edit = yaml.Fragment.of(item).file, yaml.Editor()
    assert copy.root
    for old, node in zip(item.walk(), copy.root.walk(), strict=True):
        if old in texts:
            rewrite(edit, node, texts[old], old)
    return yaml.Fragment(edit.result(copy).text)


def _place_in_order(item: yaml.Node, texts: Mapping[yaml.Node, str]) -> int:
    """Give the position after the item, unless its siblings are in the order of their versions."""
    assert item.parent
    keys, node = next((keys, node) for keys, node in scalars_of(item).items() if node in texts)
    versions = {each: _version(scalars_of(each).get(keys)) for each in item.parent.children}
    items = [each for each, version in versions.items() if version]
    new = _numbers(texts[node])
    # A patch level that the new value lacks says nothing about its place.
    numbers = [versions[each][: len(new)] for each in items]
    if item not in items or not new:
        return item.index + 1
    if numbers == sorted(numbers) and not item.children:
        earlier = sum(number <= new for number in numbers)
    elif numbers == sorted(numbers, reverse=True) and numbers[0] != numbers[-1]:
        earlier = sum(number > new for number in numbers)
    else:
        return item.index + 1
    return items[earlier - 1].index + 1 if earlier else items[0].index


def _version(node: yaml.Node | None) -> list[int]:
    return _numbers(node.text) if node else []


def _numbers(text: str) -> list[int]:
    """List the numbers that it starts with."""
    found = _VERSION.match(text)
    return [int(part) for part in found[0].split(".")] if found else []


def delete_items(edit: yaml.Editor, items: Iterable[yaml.Node], swap: Swap | None = None) -> None:
    """An `include` or `exclude` goes with its last entry. With a swap, a comment on several items stays."""
    going = dict.fromkeys(items)
    for holder in dict.fromkeys(item.parent for item in going if item.parent):
        own = [child for child in holder.children if child in going]
        if own == holder.children and holder.name in ("include", "exclude"):
            edit.delete(holder)
            continue
        for node in own:
            stays = swap is not None and _comment_covers_next(node, own, swap)
            edit.delete(node, keep_above=stays)


def _comment_covers_next(item: yaml.Node, going: list[yaml.Node], swap: Swap) -> bool:
    """Say whether an item like it follows with no comment, and the comment is not on the old value."""
    assert item.parent
    text = item.file.text
    comment = text[comments_start(item) : entry_start(item)]
    following = next((each for each in item.parent.children[item.index :] if each not in going), None)
    if "#" not in comment or following is None or re.search(r"\n\s*[#\n]", text[item.end : following.head]):
        return False
    value = swap.counterpart(scalars_of(item), scalars_of(following))
    is_on_old = re.search(rf"(?<![\w.]){re.escape(swap.old)}(?!\w)", comment)
    return value is not None and (not is_on_old or value in comment)
