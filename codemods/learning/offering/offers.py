"""All the ways to make one edit of an example."""

from collections.abc import Iterator
from dataclasses import replace

from codemods.languages.yaml.comments import comment_text
from codemods.learning.action import Action, Offer
from codemods.learning.comparing.differences import Added, Changed, Moved, Removed, Renamed
from codemods.learning.comparing.identity import essence
from codemods.learning.comparing.wording import of_difference
from codemods.learning.offering import adding, patterns, rearranging, setting
from codemods.learning.offering.borrowing import Borrower
from codemods.learning.offering.places import Detail, LocalEdit, is_commented_out, is_uncommented, kind_of
from codemods.learning.offering.rewording import Reworded


def offers_for(edit: LocalEdit, borrower: Borrower) -> list[Offer]:
    """Return a plain recipe where one makes the whole edit and can lose nothing, and else `yaml.rewrite`."""
    first = edit.details[0]
    added = [each for each in edit.details if isinstance(each, Added)]
    new = [each.entries[0] for each in added]
    if len(added) == len(edit.details) and len({(each.node, each.after) for each in added}) == 1:
        uncommenting = [rearranging.to_uncomment(added[0])] if is_uncommented(added[0]) else []
        return [*uncommenting, *adding.to_add(replace(added[0], entries=tuple(new)), borrower)]
    if len(edit.details) == 1 and (plain := list(_for_one(first, borrower))):
        return plain
    old = [each.node for each in edit.details if isinstance(each, Removed)]
    return [*rearranging.to_wrap(old, new), *patterns.to_rewrite(edit, borrower)]


def _for_one(detail: Detail, borrower: Borrower) -> Iterator[Offer]:
    node, aim = detail.node, kind_of(detail)
    match detail:
        case Moved():
            yield from rearranging.to_move(detail)
        case Renamed(new=new):
            yield Offer(Action("yaml.rename-key", {"to": new.name}, of_difference(detail), aim), node)
        case Removed() if is_commented_out(detail):
            yield rearranging.to_comment_out(node)
        case Removed() if node.text and not node.key:
            yield Offer(Action("yaml.delete", {"equals": node.text}, of_difference(detail), aim), node)
        case Reworded(new=new):
            yield from detail.offers()
            if detail.count == 1:
                yield from setting.to_set(node, new, aim, borrower)
        case Changed(new=new) if (
            node.parent and not essence(node) and comment_text(node) == comment_text(new)
        ):
            yield from setting.to_set(node, new, aim, borrower)
