"""Making the edit that turns some `old` entries into `new` ones, in a list or mapping that has more.

Whatever is deleted or overwritten must be as `old` has it. Entries that neither side names stay.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from codemods.languages.text import Replacement
from codemods.languages.yaml.captures import Template, TextTemplate
from codemods.languages.yaml.comments import comment_text, comments_in, line_comment
from codemods.languages.yaml.editor import Editor
from codemods.languages.yaml.fragment import Fragment, text_of_entries
from codemods.languages.yaml.nodes import Alias, Mapping, Node, Scalar
from codemods.languages.yaml.paths import has_key
from codemods.languages.yaml.resolving import followed
from codemods.model.edits import line_end
from codemods.model.errors import Decline

ANY = "<% ... %>"
_OPEN = re.compile(r"<% *[.@^$].*?%>")  # ANY, or a capture
_VERSION = re.compile(r"v?\d[\w.-]*")
_BY_HAND = "edit it by hand, or teach the recipe this form too"


def rewrite(edit: Editor, old: Node, new: Node, match: Node) -> None:
    """The entries are the match's neighbours or, for a mapping that is an item or a document, its own."""
    is_inside = isinstance(old, Mapping) and not match.key
    holder = match if is_inside else match.parent
    if holder is None or type(holder) is not type(old):
        raise Decline(f"it is not in a {'mapping' if isinstance(old, Mapping) else 'list'}", _BY_HAND)
    if not isinstance(old, Mapping) and old.children:
        _require_fit(old.children[0], match)
    if not _takes_away(old, new) or _has_trace(old, new, holder):
        _Rewriter(edit, match, next(_absent(old, new, holder), None)).collection(
            old, new, holder, 0 if is_inside else match.index
        )


def misfit(pattern: Node, node: Node) -> str | None:
    """What the node holds that the pattern does not show, or None. A mapping may lack some of the keys."""
    value, name = followed(node), f"`{node.name}`" if node.key else "the item"
    if isinstance(pattern, Scalar):
        is_scalar = isinstance(value, Scalar)
        if pattern.text == ANY or (is_scalar and _as_regex(pattern.text).fullmatch(value.text)):
            return None
    elif isinstance(pattern, Mapping) and isinstance(value, Mapping):
        for child in value.children:
            shown = pattern.get(child.name)
            if why := misfit(shown, child) if shown else f"{name} also has `{child.name}`":
                return why
        return None
    elif type(pattern) is type(value) and len(pattern.children) == len(value.children):
        return next(filter(None, map(misfit, pattern.children, value.children)), None)
    return f"{name} is {_quoted(value)}, and not {_quoted(pattern)}"


def _as_regex(text: str) -> re.Pattern[str]:
    return re.compile(".*".join(map(re.escape, _OPEN.split(text))), re.DOTALL)


def _quoted(node: Node) -> str:
    text = " ".join((node.text or node.source).replace(ANY, "...").split())
    return f"`{text if len(text) <= 60 else text[:57] + '...'}`" if text else "empty"


def _require_fit(pattern: Node, node: Node) -> None:
    if why := misfit(pattern, node):
        raise Decline(why, _BY_HAND, line=node.line)


def _require_shown_comments(pattern: Node, node: Node) -> None:
    shown = {comment.text[1:].strip() for comment in comments_in(pattern)}
    for comment in comments_in(node):
        text = comment.text[1:].strip()
        if (
            comment.start < line_end(node.file.text, node.end)
            and text not in shown
            and not _VERSION.fullmatch(text)
        ):
            raise Decline(
                f"the comment `{text}` would be lost", _BY_HAND, line=node.file.line_at(comment.start)
            )


def _successors(old: Node, new: Node) -> dict[Node, Node]:
    """The entry of `new` that each one of `old` becomes. Those that go have none."""
    if isinstance(old, Mapping):
        return {entry: twin for entry in old.children if (twin := new.get(entry.name))}
    successors: dict[Node, Node] = {}
    for item in old.children:
        equal = (each for each in new.children if each.same_as(item) and each not in successors.values())
        if twin := next(equal, None):
            successors[item] = twin
    for item, twin in zip(old.children, new.children, strict=False):
        is_free = item not in successors and twin not in successors.values()
        if is_free and isinstance(item, Scalar) and isinstance(twin, Scalar):
            successors[item] = twin
    return successors


def _twins(pattern: Node, holder: Node, start: int = 0) -> dict[Node, Node]:
    """The holder's entry for each of the pattern's: by its key, or the next item that fits it."""
    if isinstance(pattern, Mapping):
        return {entry: twin for entry in pattern.children if (twin := holder.get(entry.name))}
    twins = {}
    for item in pattern.children:
        if twin := next((each for each in holder.children[start:] if not misfit(item, each)), None):
            twins[item], start = twin, twin.index + 1
    return twins


def _goes_deeper(old: Node, new: Node) -> bool:
    return type(old) is type(new) and not isinstance(old, Scalar)


def _takes_away(old: Node, new: Node) -> bool:
    if not _goes_deeper(old, new):
        return not old.same_as(new)
    successors = _successors(old, new)
    return any(each not in successors or _takes_away(each, successors[each]) for each in old.children)


def _has_trace(old: Node, new: Node, node: Node) -> bool:
    """Whether anything is there that the edit deletes or overwrites. If not, it was made or has no place."""
    if not _goes_deeper(old, new) or type(old) is not type(node):
        return _takes_away(old, new)
    successors = _successors(old, new)
    return any(
        entry not in successors or _has_trace(entry, successors[entry], twin)
        for entry, twin in _twins(old, node).items()
    )


def _absent(old: Node, new: Node | None, node: Node | None) -> Iterator[Node]:
    """The particular values that the edit deletes, and that the node does not have."""
    if not isinstance(old, Mapping):
        return
    for entry in old.children:
        successor, twin = new.get(entry.name) if new else None, node.get(entry.name) if node else None
        if twin is None and successor is None and entry.text != ANY and entry.source != "{}":
            yield entry
        else:
            yield from _absent(entry, successor, twin and followed(twin))


class _Rewriter:
    """The captures of the new entries start at `match`. They may stand for an entry that is `absent`."""

    def __init__(self, edit: Editor, match: Node, absent: Node | None) -> None:
        self._edit, self._match, self._absent = edit, match, absent

    def collection(self, old: Node, new: Node, holder: Node, start: int = 0) -> None:
        twins, successors = _twins(old, holder, start), _successors(old, new)
        if not isinstance(old, Mapping) and len(twins) < len(old.children):
            is_made = len(_twins(new, holder)) == len(new.children) and twins.keys() <= successors.keys()
            if is_made:
                return
            lost = next(item for item in old.children if item not in twins)
            raise Decline(f"the list has no item {_quoted(lost)}", _BY_HAND, line=holder.line)
        going = {entry: twin for entry, twin in twins.items() if entry not in successors}
        coming = [entry for entry in new.children if entry not in successors.values()]
        for entry, successor in successors.items():
            self._change(entry, successor, twins.get(entry), holder)
        for entry, twin in going.items():
            _require_fit(entry, twin)
            if heir := self._heir(entry, twin, coming, holder):
                self._edit.rename(twin, heir.name)
                coming.remove(heir)
                successors[entry] = heir
            else:
                _require_shown_comments(entry, twin)
                self._edit.delete(twin)
        self._add(old, new, holder, twins, successors)
        if old.key and not new.children and len(going) == len(holder.children) > 0:
            self._edit.delete(holder)

    def _heir(self, entry: Node, twin: Node, coming: list[Node], holder: Node) -> Node | None:
        """The new entry that takes over the whole value, so that only the key has to change."""
        if not (entry.key and entry.text == ANY):
            return None
        carrying = (each for each in coming if _OPEN.fullmatch(each.text) and not has_key(holder, each.name))
        return next((each for each in carrying if self._value(each).node.same_as(twin)), None)

    def _change(self, old: Node, new: Node, node: Node | None, holder: Node) -> None:
        if old.same_as(new):
            return  # it only says where new entries go
        if node is None:
            self._make_up_for(old, new, holder)
        elif _goes_deeper(old, new) and isinstance(node, Alias):
            raise Decline(f"it is an alias, *{node.label}", "edit the anchor's definition", line=node.line)
        elif _goes_deeper(old, new) and type(old) is type(node):
            self.collection(old, new, node)
        elif ANY in new.text:
            self._replace_parts(old, new, node)
        elif not node.same_as(self._value(new).node):
            _require_fit(old, node)
            self._set(old, new, node)

    def _make_up_for(self, old: Node, new: Node, holder: Node) -> None:
        """A missing mapping has nothing to delete, and can be made for the entries that it gains."""
        successors = _successors(old, new)
        is_overwritten = any(_takes_away(entry, successor) for entry, successor in successors.items())
        if has_key(holder, old.name):
            raise Decline(f"`{old.name}` comes from a merge key", "edit the anchor's definition")
        if not (isinstance(old, Mapping) and isinstance(new, Mapping)) or is_overwritten:
            raise Decline(f"there is no `{old.name}` to change", _BY_HAND, line=holder.line)
        coming = (entry for entry in new.children if entry not in successors.values())
        if gained := [entry for entry in coming if not self._is_left_out(entry)]:
            self._edit.put(holder, new.name, self._entries(gained))

    def _replace_parts(self, old: Node, new: Node, node: Node) -> None:
        for gone, come in zip(old.text.split(ANY), new.text.split(ANY), strict=False):
            if not gone:
                continue
            edits = Replacement(gone, come, words=True, whole=True).edits(node.text)
            if not edits and come not in node.text:
                raise Decline(f"`{node.name}` does not have `{gone.strip()}`", _BY_HAND, line=node.line)
            self._edit.edit_text(node, *edits)

    def _set(self, old: Node, new: Node, node: Node) -> None:
        value, own, wanted = self._value(new), comment_text(node), comment_text(new)
        if wanted == comment_text(old):
            self._edit.set(node, value)
            return
        # A version that stands beside a hash describes the old value, and goes with it.
        if own not in ("", wanted, comment_text(old)) and not _VERSION.fullmatch(own):
            raise Decline(f"the comment `{own}` would be overwritten", _BY_HAND, line=node.line)
        comment = line_comment(new)
        if comment and not own and value.text.count("\n") == 1 and not node.in_flow:
            spaced = new.file.text[new.end : comment.start] + comment.text
            self._edit.set(node, Fragment(value.text.rstrip() + spaced))
        else:
            self._edit.set(node, value)
            self._edit.set_line_comment(node, wanted)

    def _add(
        self, old: Node, new: Node, holder: Node, twins: dict[Node, Node], successors: dict[Node, Node]
    ) -> None:
        """Each run goes in the place of what it replaces, else beside its neighbours in `new`."""
        was = {successor: entry for entry, successor in successors.items()}
        for is_coming, group in groupby(new.children, lambda entry: entry not in was):
            run = list(group)
            missing = [entry for entry in run if is_coming and self._is_missing(entry, holder)]
            if not missing:
                continue
            above = next((was[each] for each in reversed(new.children[: run[0].index]) if each in was), None)
            below = old.children[above.index + 1 if above else 0 :][:1]
            after = twins.get(above) if above else None
            before = twins.get(below[0]) if below else None
            if before and not (after and below[0] in was.values()):
                self._edit.insert(holder, self._entries(missing), before=before)
            elif below or not isinstance(holder, Mapping):
                self._edit.insert(holder, self._entries(missing), after=after)
            else:
                self._edit.insert(holder, self._entries(missing))

    def _is_left_out(self, entry: Node) -> bool:
        return Template(Fragment.of(entry).text).is_left_out(self._match)

    def _is_missing(self, entry: Node, holder: Node) -> bool:
        """A mapping that is there gets the entries that it lacks."""
        if self._is_left_out(entry):
            return False
        if not entry.key:
            return not isinstance(entry, Scalar) or entry.text not in (item.text for item in holder.children)
        own = holder.get(entry.name)
        if own is None:
            if has_key(holder, entry.name):
                raise Decline(f"`{entry.name}` comes from a merge key", "edit the anchor's definition")
            return True
        if isinstance(own, Mapping) and isinstance(entry, Mapping):
            self.collection(Fragment("{}").node, entry, own)
        else:
            _require_fit(entry, own)
        return False

    def _value(self, new: Node) -> Fragment:
        self._require_room(new)
        return Template(Fragment.of(new).text).at(self._match)

    def _require_room(self, new: Node) -> None:
        """A value that is carried into a longer text must not change how that is read."""
        for scalar in new.walk():
            if not _OPEN.search(scalar.text) or _OPEN.fullmatch(scalar.text):
                continue
            try:
                text = TextTemplate(scalar.text).at(self._match) or ""
            except Decline as why:
                raise Decline(
                    f"the new `{scalar.name}` takes over a value, but {why.reason}", _BY_HAND
                ) from why
            if text.count("\n") > scalar.text.count("\n"):
                raise Decline(f"a value of several lines cannot be a part of `{scalar.name}`", _BY_HAND)
            if scalar.name == "uses" and "${{" in text:
                raise Decline(f"`uses` cannot hold an expression, as in `{text}`", _BY_HAND)

    def _entries(self, entries: list[Node]) -> Fragment:
        if self._absent:
            raise Decline(
                f"there is no `{self._absent.name}` for `{entries[0].name}` to take the place of", _BY_HAND
            )
        for entry in entries:
            self._require_room(entry)
        return Template(text_of_entries(entries)).at(self._match)
