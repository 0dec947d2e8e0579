"""Which mappings get which rules.

`only` and `except` combine across templates, but `rules` replace each other. So each mapping that has one of
the old keys gets rules for all that it comes to, and a job gets its own where the strongest are not right.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from codemods import CodemodsError, Decline, Workspace
from codemods.gitlab.conditions.rules import Policy, policies_of
from codemods.gitlab.conditions.world import is_predefined
from codemods.gitlab.configuration import Configuration, configuration_of, inherits
from codemods.gitlab.jobs import variables_in
from codemods.gitlab.ownership import all_roots
from codemods.gitlab.psych import value_of
from codemods.gitlab.values import Value, is_open
from codemods.languages import yaml
from codemods.languages.yaml import Node
from codemods.languages.yaml.resolving import items_of
from codemods.model.grouping import overlapping

from ._recipe import refuse_faults, written_in
from ._shortest import BY_HAND, Rule, shortest_rules, stopped_refs

OLD_KEYS = ("only", "except")
_DECIDING = (*OLD_KEYS, "rules", "extends", "when", "start_in")


class Rules(NamedTuple):
    """`when` and `start_in` go into each rule that lets the job through, if they are not empty."""

    rules: tuple[Rule, ...]
    when: str = ""
    start_in: str = ""


class _Job(NamedTuple):
    name: str
    value: Value
    configuration: Configuration


@dataclass(eq=False)
class Conversion:
    """Jobs and templates that can only change together. `holders` are the mappings with an old key."""

    holders: list[Node]
    jobs: list[_Job]

    def sites(self) -> dict[Node, Rules | None]:
        """Return the rules for each mapping that changes, or None for one that only loses its old keys."""
        for job in self.jobs:
            _refuse_unknown(job)
            _refuse_conditional_parts(job)
        sites = {holder: _rules_of(self._reading_of(holder)) for holder in self.holders}
        # A job's own rules can reach the jobs that are made from it, so those are looked at again.
        in_order = sorted(self.jobs, key=lambda job: len(job.configuration.lineage(job.name)))
        while not all(_is_served(job, sites) for job in in_order):
            for job in in_order:
                _serve(job, sites)
        for job in self.jobs:
            _refuse_inherited_delay(job, sites)
        return sites

    def notes(self) -> Iterator[str]:
        """The rules leave out a ref that never counted, though its author may have meant it to."""
        for name, value, configuration in self.jobs:
            only, excepted = policies_of(value)
            if not (only and excepted):
                continue
            if refs := stopped_refs(only, excepted, is_child=configuration.root.is_child):
                cause = "; where a run has no diff, all files count as changed" if excepted.changes else ""
                yield f"{name} never ran for {', '.join(refs)}, which its except always stops{cause}"

    def _reading_of(self, holder: Node) -> _Job:
        """Take the mapping with all that it extends if it is the strongest of its name, else as written."""
        first = self.jobs[0]
        whole = first.configuration.entries.get(holder.name)
        return first._replace(value=whole if whole and whole.node is holder else value_of(holder))


def conversions_in(workspace: Workspace) -> dict[Node, Conversion]:
    """Convert each mapping with an old key that a job takes something from."""
    holders_of: dict[_Job, list[Node]] = {}
    for root in all_roots(workspace):
        configuration = configuration_of(workspace, root)
        for name, value in configuration.jobs.items():
            holders_of[_Job(name, value, configuration)] = list(_holders(value))
    found: dict[Node, Conversion] = {}
    for jobs in overlapping(holders_of, holders_of.__getitem__):
        holders = dict.fromkeys(holder for job in jobs for holder in holders_of[job])
        found |= dict.fromkeys(holders, Conversion(list(holders), jobs))
    return found


def _holders(job: Value) -> Iterator[Node]:
    """Include those that are overridden, and those whose old key an alias or a reference reads."""
    versions = [each for key in OLD_KEYS if key in job.entries for each in job.entries[key].versions()]
    for node in (node for version in versions for node in version.nodes()):
        for entry in (node, *node.ancestors()):
            if entry.name in OLD_KEYS and entry.parent:
                yield entry.parent


def _rules_of(job: _Job) -> Rules | None:
    value, configuration = job.value, job.configuration
    if value.get("rules"):
        return None
    for key in OLD_KEYS:
        if key in value.entries and value.entries[key].has_reference:
            raise _declined(f"a reference in the {key} of {job.name} could not be followed")
    try:
        only, excepted = policies_of(value)
        if only is None and not configuration.has_workflow_rules:
            only = Policy()
        rules = shortest_rules(only, excepted, _redefined(job), is_child=configuration.root.is_child)
    except CodemodsError as error:
        raise _declined(error.reason) from None
    if value.get("start_in"):
        return Rules(rules, value.text_at("when"), value.text_at("start_in"))
    # A rule cannot be empty, and any other `when` would override the job's.
    return Rules(rules, value.text_at("when") or "on_success") if rules[-1] == Rule() else Rules(rules)


def _redefined(job: _Job) -> tuple[str, ...]:
    """Return the predefined variables to which the files give another value for this job."""
    document = job.configuration.document
    holders = document, *document.items("workflow", "rules")
    shared = [name for each in holders for name in variables_in(each)]
    names = {name for name in shared if inherits(job.value, "variables", name)}
    names.update(variables_in(job.value), *(leg.entries for leg in job.value.items("parallel", "matrix")))
    return tuple(sorted(filter(is_predefined, names)))


def _serve(job: _Job, sites: dict[Node, Rules | None]) -> None:
    if _is_served(job, sites):
        return
    if job.value.node in sites or job.value.get("rules"):
        raise _declined(f"the rules of its templates would not be right for {job.name}")
    sites[job.value.node] = _rules_of(job)


def _is_served(job: _Job, sites: dict[Node, Rules | None]) -> bool:
    """Tell whether the strongest rules that would reach the job are those that it needs."""
    entries = job.value.entries
    deciding = {entries[key].written for key in (*OLD_KEYS, "rules") if key in entries}
    for node in _strongest_first(job):
        if node in sites and not written_in(node, *OLD_KEYS):
            return sites[node] == _rules_of(job)
        if node in deciding and node.name == "rules":
            return True
        if node.name in OLD_KEYS and node.parent and sites.get(node.parent):
            return sites[node.parent] == _rules_of(job)
    return False


def _strongest_first(job: _Job) -> Iterator[Node]:
    """Yield the mappings that make up the job, each followed by its entries."""
    for name in reversed(job.configuration.lineage(job.name)):
        pending = [each.node for each in job.configuration.written[name].versions()][::-1]
        while pending:
            node = pending.pop()
            yield node
            if node.name == "<<":
                pending += reversed([each for each in items_of(node) if each is not node] or node.children)
            elif node.name not in OLD_KEYS and isinstance(node, yaml.Mapping):
                pending += written_in(node, "<<", "rules", *OLD_KEYS)


def _refuse_unknown(job: _Job) -> None:
    configuration, entries = job.configuration, job.value.entries
    refuse_faults(configuration)
    part = configuration.unseen_part(job.name)
    if part in ("its script", *configuration.lineage(job.name)):
        unread = "an include that was not read, which may set only, except or rules"
        raise _declined(f"{job.name} takes {part} from {unread}")
    if "rules" in entries and any(map(job.value.get, OLD_KEYS)):
        raise _declined(f"{job.name} has rules as well")
    is_settled = job.value.get("only") or "rules" in entries or configuration.has_workflow_rules
    if configuration.unbounded and not is_settled:
        unread = f"the workflow of {configuration.unbounded[0]}, which was not read"
        raise _declined(f"whether {job.name} runs in merge requests depends on {unread}")
    for key in (*OLD_KEYS, "when", "start_in"):
        if key in entries and any(is_open(node.text) for node in entries[key].nodes()):
            raise _declined(f"an input decides the {key} of {job.name}")


def _refuse_conditional_parts(job: _Job) -> None:
    """One set of rules cannot stand for a job whose condition has a part that only some runs include."""
    configuration = job.configuration
    conditions = configuration.included.conditions
    own = (conditions[each.node.file.path] for each in configuration.written[job.name].versions())
    always = set.intersection(*own)
    names = [*configuration.lineage(job.name), *([] if job.value.get("only") else ["workflow"])]
    written = filter(None, map(configuration.written.get, names))
    layers = [each for value in written for each in value.versions()]
    parts = [each.entries[key] for each in layers for key in _DECIDING if key in each.entries]
    parts += (job.value.entries[key] for key in OLD_KEYS if key in job.value.entries)
    for path in sorted({node.file.path for part in parts for node in part.nodes()}):
        if not conditions[path] <= always:
            raise _declined(f"{path} has a part of the condition of {job.name}, and is not always included")


def _refuse_inherited_delay(job: _Job, sites: dict[Node, Rules | None]) -> None:
    """`start_in` cannot stand beside `rules`, so it has to move into them."""
    start = job.value.get("start_in")
    when = job.value.get("when")
    if start and not all(
        sites.get(each.written.parent or each.node) for each in (*start.versions(), when or start)
    ):
        raise _declined(f"{job.name} takes its delay from a template that has no only or except")


def _declined(reason: str) -> Decline:
    return Decline(reason, BY_HAND)
