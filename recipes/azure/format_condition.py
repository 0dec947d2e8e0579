from typing import Literal

from codemods import Decline, File, azure, param
from codemods.azure.conditions import clause_lines, clauses
from codemods.azure.structure import FIRST_KEYS, entries_around, nodes_in
from codemods.languages import yaml


class FormatCondition(azure.AzureRecipe):
    """Lay out a long `and(...)` or `or(...)` condition with one clause to a line. The meaning stays.

    A condition that already takes several lines is left as it is.
    """

    longer_than: int = param("Only conditions with more characters than this.", default=80)
    first_clause: Literal["below", "beside"] = param(
        "Where the first clause stands: below the opening bracket, or beside it.", default="below"
    )

    def looks_for(self) -> str:
        return "a long and(...) or or(...) condition"

    def visit(self, file: File) -> None:
        owners = filter(_is_owner, nodes_in(yaml.read(file).root))
        conditions = (each for owner in owners for each in azure.entries(owner) if each.name == "condition")
        for condition in conditions:
            text = condition.text
            spans = clauses(text, "and") or clauses(text, "or")
            if spans and len(text) > self.longer_than:
                with yaml.change(file, "Lay out the condition", condition) as edit:
                    if _is_one_line(condition):
                        self._lay_out(edit, condition, [text[start:end] for start, end in spans])

    def _lay_out(self, edit: yaml.Editor, condition: yaml.Node, parts: list[str]) -> None:
        if condition.in_flow:
            raise Decline("the condition stands between braces", "give it its own line")
        if _is_block(condition):
            raise Decline("the condition stands under | or >", "lay it out by hand")
        if condition.key and "#" in condition.file.text[condition.key.end : condition.start]:
            raise Decline("a comment stands between the key and the condition", "move it above the key")
        if any(mark in condition.text for mark in (": ", " #", "\n")):
            raise Decline("the condition needs its quotes", "lay it out by hand")
        function = condition.text.partition("(")[0].strip()
        edit.set_lines(condition, clause_lines(function, parts, first_beside=self.first_clause == "beside"))


def _is_block(condition: yaml.Node) -> bool:
    return isinstance(condition, yaml.Scalar) and condition.is_block


def _is_one_line(condition: yaml.Node) -> bool:
    """A line with only `|` or `>` is none of the condition's."""
    written = condition.source.partition("\n")[2] if _is_block(condition) else condition.source
    return "\n" not in written.strip()


def _is_owner(node: yaml.Node) -> bool:
    """Only stages, jobs and steps count. A `condition` in a default or an argument may be read as text."""
    return not node.key and any(each.name in FIRST_KEYS for each in entries_around(node)[:1])
