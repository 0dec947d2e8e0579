from collections.abc import Iterator

from codemods import Decline, File
from codemods.gitlab.configuration import KEYWORDS, configurations_with
from codemods.languages import yaml
from codemods.languages.yaml import Node
from codemods.languages.yaml.layout import comments_start, entry_start
from codemods.model.due import Due

from ._conversions import OLD_KEYS, Conversion, Rules, conversions_in
from ._recipe import GitLabRecipe, is_first, refuse_unselected, top_entries, written_in
from ._shortest import BY_HAND


class OnlyToRules(GitLabRecipe):
    """Replace GitLab's `only` and `except` with the shortest `rules` that run each job in the same pipelines.

    A template is converted together with its jobs. A plain name in `only` matches a tag too, and so do its
    rules. A job that extends a template of another project is declined.
    """

    def looks_for(self) -> str:
        return "only or except"

    @classmethod
    def due(cls, file: File) -> Iterator[Due]:
        for holder in _written_holders(file):
            key = written_in(holder, *OLD_KEYS)[0].key
            assert key
            yield Due("only and except", key.start, "deprecated for rules")

    def visit(self, file: File) -> None:
        yaml.read(file)
        holders = _written_holders(file)
        conversions = file.workspace.cached(conversions_in) if holders else {}
        starts: dict[Conversion, Node] = {}
        for holder in holders:
            at = written_in(holder, *OLD_KEYS)[0]
            conversion = conversions.get(holder)
            if conversion is None:
                file.decline(at.line, _why_unused(file), f"{BY_HAND}, or delete it")
            else:
                starts.setdefault(conversion, at)
        for conversion, at in starts.items():
            if is_first(file, conversion.holders):
                title = f"Replace only and except with rules in {_names(conversion)}"
                with yaml.change(file, title, at) as edit:
                    sites = conversion.sites()
                    refuse_unselected(file, list(sites))
                    for mapping, rules in sites.items():
                        _write(edit, mapping, rules)
                    for note in dict.fromkeys(conversion.notes()):
                        edit.note(note)


def _written_holders(file: File) -> list[Node]:
    """Return jobs, templates and the mappings that a template keeps for aliases or references."""
    found: list[Node] = []
    for entry in top_entries(file):
        if entry.name not in KEYWORDS:
            nested = [node for node in entry.walk() if node.anchor or node.name == "<<"]
            found += (node for node in dict.fromkeys([entry, *nested]) if written_in(node, *OLD_KEYS))
    return found


def _why_unused(file: File) -> str:
    for configuration in configurations_with(file.workspace, file.path):
        if configuration.faults:
            return f"the pipeline cannot be read: {configuration.faults[0]}"
    return "no job here takes it, and one of another project could not have rules beside its own only"


def _names(conversion: Conversion) -> str:
    first, *others = dict.fromkeys(job.name for job in conversion.jobs)
    return f"{first} and {len(others)} more" if others else first


def _write(edit: yaml.Editor, mapping: Node, rules: Rules | None) -> None:
    old = written_in(mapping, *OLD_KEYS)
    if rules is None:
        for entry in old:
            edit.delete(entry)
        return
    if written_in(mapping, "rules"):
        raise Decline("it has rules as well", BY_HAND, path=mapping.file.path, line=mapping.line)
    going = old + (written_in(mapping, "start_in", "when") if rules.start_in else [])
    # Of the old keys, the last is the strongest where a merge key stands between them.
    stays = old[-1 if written_in(mapping, "<<") else 0] if old else None
    comments = [
        comment for entry in going for comment in _comments_of(entry, with_those_above=entry is not stays)
    ]
    value = yaml.Fragment.of(list(_as_data(rules)))
    new = yaml.Fragment("".join(f"{comment}\n" for comment in comments) + value.entry("rules").text)
    edit.insert(mapping, new, after=stays)
    for each in going:
        edit.delete(each, keep_above=each is stays)


def _comments_of(entry: Node, *, with_those_above: bool) -> list[str]:
    if entry.in_flow:
        return []
    text = entry.file.text
    lines = text[comments_start(entry) : entry_start(entry)].splitlines() if with_those_above else []
    above = [line.strip() for line in lines if line.strip()]
    return above + [comment.text for comment in yaml.comments_in(entry)]


def _as_data(rules: Rules) -> Iterator[dict[str, object]]:
    for rule in rules.rules:
        data: dict[str, object] = {"if": rule.test} if rule.test else {}
        if rule.changes is not None:
            data["changes"] = list(rule.changes)
        if rule.is_never:
            data["when"] = "never"
        elif rules.start_in:
            data |= {"when": rules.when, "start_in": rules.start_in}
        yield data or {"when": rules.when}
