"""Comparing two versions of the pipelines that a change reaches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from codemods.gitlab.conditions.examples import example_of, possible
from codemods.gitlab.conditions.rules import admitted
from codemods.gitlab.conditions.sets import Runs, TooComplex
from codemods.gitlab.conditions.world import World
from codemods.gitlab.configuration import Configuration, configuration_of
from codemods.gitlab.coverage import compared_nodes, conditions_of, mark
from codemods.gitlab.decisions import Decisions, same_templates
from codemods.gitlab.faults import faults_in
from codemods.gitlab.includes import Included, Options
from codemods.gitlab.jobs import Compiled, Instance
from codemods.gitlab.legs import JobLeg, pipeline_of
from codemods.gitlab.ownership import Root, document_of, files_of, roots_of
from codemods.gitlab.schema import doubts_of_validity
from codemods.gitlab.unseen import doubts_of_includes, doubts_of_inputs
from codemods.gitlab.values import Value
from codemods.languages.yaml import Node
from codemods.model.errors import CodemodsError, place
from codemods.model.workspace import Workspace
from codemods.pipelines.compiled import Pipeline
from codemods.pipelines.differences import compare_pipelines
from codemods.pipelines.files import root_of
from codemods.pipelines.findings import BROKEN, GONE_FILE, NEW_FILE, Comparison, Finding
from codemods.pipelines.guard import Fault, new_faults
from codemods.pipelines.pairing import pair_legs
from codemods.pipelines.service import Inputs
from codemods.pipelines.whole_files import explain_whole_files

_MOST_VARIANTS = 64
_Both = tuple[Compiled, Compiled]  # the old version and the new


class _Version(NamedTuple):
    workspace: Workspace
    compared: set[Node]
    files: dict[str, None]


def compare(before: Workspace, after: Workspace, paths: Sequence[str], inputs: Inputs) -> Comparison:
    result = Comparison()
    old, new = _Version(before, set(), {}), _Version(after, set(), {})
    for root in sorted({root for tree in (before, after) for path in paths for root in roots_of(tree, path)}):
        has_old, has_new = (
            root in roots_of(tree, root.path) and tree.exists(root.path) for tree in (before, after)
        )
        if root.is_part:
            reason = "a trigger merges it with other files or gives it inputs, which is not compared"
            result.incomplete.append(Finding(reason, pipeline=root.path))
        elif has_old and has_new:
            result.pipelines.append(root.path)
            _PipelineComparison(root, old, new, inputs, result).run()
        elif has_old or has_new:
            _report_one_sided(root, before, after, result)
    for version, reach in (old, result.before), (new, result.after):
        mark(version.workspace, version.files, version.compared, reach)
    result.differences = list(dict.fromkeys(result.differences))
    result.incomplete = list(dict.fromkeys(result.incomplete))
    explain_whole_files(result, before, after, _pipeline_at)
    return result


def _report_one_sided(root: Root, before: Workspace, after: Workspace, into: Comparison) -> None:
    if before.exists(root.path) and after.exists(root.path):
        topic = "it is a pipeline of its own in only one version, so it was not compared as one"
        into.incomplete.append(Finding(topic, pipeline=root.path))
        return
    tree, reach = (after, into.after) if after.exists(root.path) else (before, into.before)
    into.pipelines.append(root.path)
    into.differences.append(Finding(NEW_FILE if tree is after else GONE_FILE, pipeline=root.path))
    for path in files_of(tree, root):
        if document := root_of(tree, path):
            reach.add(document)  # that it came or went is a difference


def _pipeline_at(tree: Workspace, path: str) -> Pipeline:
    root = next(each for each in roots_of(tree, path) if each.path == path)
    compiled = Compiled(configuration_of(tree, root), World({}, is_child=root.is_child))
    if faults := faults_in(compiled):
        raise faults[0]
    return pipeline_of(compiled, compiled.instances)


class _PipelineComparison:
    """Includes with rules give a pipeline several variants. Each is compared for the runs that have it."""

    def __init__(self, root: Root, old: _Version, new: _Version, inputs: Inputs, into: Comparison) -> None:
        self._root, self._versions, self._into = root, (old, new), into
        self._world = World(inputs.variables, is_child=root.is_child)
        self._options = Options({} if root.is_child else inputs.parameters, inputs.repositories)
        self._decisions = Decisions(self._world, root.path, into)

    def run(self) -> None:
        try:
            self._compare()
        except CodemodsError as error:
            self._doubt(Finding(f"it was not compared: {_cause(Fault(error))}"))

    def _compare(self) -> None:
        whole = self._compiled(self._options)
        included = [each.configuration.included for each in whole]
        for version, own in zip(self._versions, included, strict=True):
            version.files.update(own.files)
        if not self._both_compile(whole, ""):
            self._account_for_all(included)
            return
        rules = [each for own in included for each in own.rules]
        variants = self._variants(rules)
        for within in variants:
            when = f" {example_of(self._world, within) or 'in some runs'}" if variants[1:] else ""
            compiled = self._taken_in(within) if rules else whole
            if not rules or self._both_compile(compiled, when):
                self._compare_variant(*compiled, within, when)
        if any(each.own_inputs for each in included):
            old, new = self._compiled(replace(self._options, leaves_inputs_open=True))
            self._doubt(*doubts_of_inputs(old.configuration, new.configuration))
        for title in dict.fromkeys(included[1].unseen):
            topic = f"{title} was not read. It is taken to be the same for both versions"
            self._into.opaque.append(Finding(topic, pipeline=self._root.path))

    def _account_for_all(self, included: list[Included]) -> None:
        """The fault is the finding. To list each changed line as unused too would mislead."""
        for version, own in zip(self._versions, included, strict=True):
            for path in own.files:
                if document := document_of(version.workspace, path):
                    version.compared.update(document.file.walk())

    def _compiled(self, options: Options) -> _Both:
        old, new = (Configuration(version.workspace, self._root, options) for version in self._versions)
        return Compiled(old, self._world), Compiled(new, self._world)

    def _taken_in(self, within: Runs) -> _Both:
        def takes(rules: Value) -> bool:
            return self._can_be(within & admitted(self._world, rules))

        return self._compiled(replace(self._options, takes=takes))

    def _can_be(self, runs: Runs) -> bool:
        return bool(possible(self._world, runs))

    def _variants(self, of_includes: list[Value]) -> list[Runs]:
        """Split the runs into sets in each of which every include is either taken or not."""
        variants = [self._world.all]
        for rules in of_includes:
            taken = admitted(self._world, rules)
            parts = (part for each in variants for part in (each & taken, each - taken))
            variants = list(filter(self._can_be, parts))
            if len(variants) > _MOST_VARIANTS:
                raise TooComplex
        return variants

    def _both_compile(self, compiled: _Both, when: str) -> bool:
        old, new = ([Fault(error) for error in faults_in(each)] for each in compiled)
        path = self._root.path
        if broken := new_faults(old, new):
            self._into.differences += (
                Finding(f"{BROKEN}{when}: {_cause(each)}", pipeline=path) for each in broken
            )
            return False
        if old and not new:
            topic = f"it compiles now{when}, and did not: {_cause(old[0])}"
            self._into.differences.append(Finding(topic, pipeline=path))
        # A variant that neither version can compile runs nothing in either.
        elif new and not when:
            self._doubt(Finding(f"it did not compile before: {_cause(new[0])}"))
        return not (when and (old or new)) and not any(each.configuration.faults for each in compiled)

    def _compare_variant(self, old: Compiled, new: Compiled, within: Runs, when: str) -> None:
        configurations = old.configuration, new.configuration
        self._decisions.compare_workflows(old, new, within)
        within &= old.runs & new.runs
        running = {each.name for side in (old, new) for each in self._running(side, within)}
        kept = [[each for each in side.instances if each.name in running] for side in (old, new)]
        before, after = pipeline_of(old, kept[0]), pipeline_of(new, kept[1])
        found = compare_pipelines(self._root.path, before, after)
        found.differences = [_with_example(each, when) for each in found.differences]
        if any(graph.pipeline == self._root.path for graph in self._into.graphs):
            found.graphs = []
        self._into.extend(found)
        for one, other in pair_legs(before.legs, after.legs).items():
            assert isinstance(one, JobLeg) and isinstance(other, JobLeg)
            self._decisions.compare_jobs(one.instance, other.instance, within, one.title)
        self._doubt(*doubts_of_validity(*configurations), *doubts_of_includes(*configurations))
        for templates in same_templates(old, new):
            for version, template in zip(self._versions, templates, strict=True):
                version.compared.update(node for each in conditions_of(template) for node in each.nodes())
        self._versions[0].compared.update(compared_nodes(old.configuration, kept[0], new.configuration))
        self._versions[1].compared.update(compared_nodes(new.configuration, kept[1], old.configuration))

    def _running(self, compiled: Compiled, within: Runs) -> Iterator[Instance]:
        """An include that was not read could give a job other rules, or start it by other means."""
        can_be: dict[Runs, bool] = {}
        for instance in compiled.instances:
            if instance.runs not in can_be:
                can_be[instance.runs] = self._can_be(within & instance.runs)
            if can_be[instance.runs] or compiled.configuration.unseen_part(instance.job):
                yield instance

    def _doubt(self, *findings: Finding) -> None:
        self._into.incomplete += (each._replace(pipeline=self._root.path) for each in findings)


def _with_example(finding: Finding, when: str) -> Finding:
    """A job that comes or goes in one variant may well be there in the others."""
    is_of_shape = finding.topic in ("a job no longer runs", "a new job runs")
    return finding._replace(topic=finding.topic + when) if is_of_shape else finding


def _cause(fault: Fault) -> str:
    reason = fault.error.reason.replace("\n", ": ")
    return f"{place(fault.error.path, fault.error.line)}: {reason}" if fault.error.path else reason
