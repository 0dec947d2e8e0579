"""Finding the places where a label chooses a runner, and moving each group of them to another."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, partial

from codemods import Decline, Edit, File, Workspace, github
from codemods.github.calls import called_by, family_of, legs_in
from codemods.github.flow import Flow
from codemods.github.workloads import host_of, workload_of
from codemods.languages import yaml
from codemods.model.grouping import closure, overlapping
from codemods.pipelines.images.moving import Move, whole_label
from codemods.pipelines.images.needs import Workload
from codemods.pipelines.matrix_items import delete_items

from ._label_check import check_result
from ._label_flow import Relabelling
from ._label_readers import Mention, downloads, readers, refuse_other_tests, telling_parts
from ._label_repeats import needless_in_matrix, repeated_items

# A matrix is often kept in, or made by, a file beside the workflows. Those are searched for the label.
FILES = (*github.GitHubRecipe.files, *(f"**/.github/**/*.{suffix}" for suffix in ("json", "sh", "py", "js")))


def move_runners(file: File, workflow: github.Workflow, move: Move) -> None:
    old = move.old.label
    for job in dict.fromkeys(_assembled(workflow, old)):
        if not move.is_upgrade or _is_hosted(job):
            flows = {job: Flow(job, "runs-on")}
            work = _workloads(flows, family_of(workflow), old)
            move.make(file, [job.get("runs-on") or job.node], partial(_replace_part, job, old), work)
    if old.lower() in file.text.lower():
        _move_whole_labels(file, family_of(workflow), move)


def _move_whole_labels(file: File, family: Sequence[github.Workflow], move: Move) -> None:
    old = move.old.label
    jobs = {Flow(job, "runs-on"): job for each in family for job in each.jobs if job.get("runs-on")}
    if move.is_upgrade:
        jobs = _without_own_runners(file, jobs, old)
    labels = Relabelling(old, move.choices[0].label if move.choices else "")
    touched = {flow: _nodes_touched(flow, family, labels) for flow in jobs if _sources([flow], old)}
    for group in overlapping(touched, touched.__getitem__):
        if any(node.file.path == file.path for flow in group for node in touched[flow]):
            # Each file that the change touches asks for it in the same words, so it is made once.
            work = _workloads({jobs[flow]: flow for flow in group}, family, old)
            move.make(file, _sources(group, old), partial(_replace_label, group, family, old), work)


def _without_own_runners(file: File, jobs: dict[Flow, github.Job], old: str) -> dict[Flow, github.Job]:
    """A matrix may give some legs a list of labels. Its mentions are not dismissed, and so are reported."""
    hosted = {}
    for flow, job in jobs.items():
        if not _is_hosted(job):
            for node in (node for node in flow.values if node.file.path == file.path):
                file.dismiss(node.start, node.end)
        elif _sources([flow], old):
            lists = [leg.labels for leg in file.workspace.remember(_legs_from, job) if leg.labels[1:]]
            if not any(old == label.lower() for labels in lists for label in labels):
                hosted[flow] = job
    return hosted


def places_of(workflow: github.Workflow, label: str) -> list[yaml.Node]:
    """Where this file chooses the hosted runner, for a job of its own or of a workflow that it calls."""
    jobs = [job for each in closure(workflow, called_by) for job in each.jobs if _is_hosted(job)]
    places = _sources([Flow(job, "runs-on") for job in jobs], label)
    if any("-${{" in each.node.file.text for each in closure(workflow, called_by)):
        for job in filter(_is_hosted, dict.fromkeys(_assembled(workflow, label))):
            places += job.scalars("runs-on") if job.workflow is workflow else _parts_given(job, label)
    return [node for node in dict.fromkeys(places) if node.file.path == workflow.path]


def _parts_given(job: github.Job, label: str) -> list[yaml.Node]:
    """The values, such as a caller's 20.04, from which the job puts the label together."""
    return [node for node in Flow(job, "runs-on").values if node.text and node.text.lower() in label]


def _is_hosted(job: github.Job) -> bool:
    """Whether its label is one of GitHub's. Beside a group or other labels, it is the owner's own."""
    runs_on = job.scalars("runs-on")
    return len(runs_on) == 1 and "self-hosted" not in runs_on[0].text.lower()


def _assembled(workflow: github.Workflow, old: str) -> Iterator[github.Job]:
    """Each job whose `runs-on` comes to the label on a leg for which nothing spells it out."""
    jobs = [
        job for job in workflow.jobs if job.called or any("${{" in n.text for n in job.scalars("runs-on"))
    ]
    sources = cache(lambda job: _sources([Flow(job, "runs-on")], old))
    for leg in (leg for job in jobs for leg in workflow.workspace.remember(_legs_from, job)):
        if old.lower() in map(str.lower, leg.labels) and not _reach(sources(leg.job), leg):
            yield leg.job


def _legs_from(_: Workspace, job: github.Job) -> list[github.Leg]:
    return legs_in([job], _plain_defaults(job.workflow))


def _workloads(flows: dict[github.Job, Flow], family: Sequence[github.Workflow], old: str) -> list[Workload]:
    """What these jobs do on the legs that have the label, or whose label only a run knows."""
    starts = [job for each in family for job in each.jobs if job in flows or job.called]
    legs: dict[github.Job, list[github.Leg]] = {job: [] for job in flows}
    for leg in (leg for job in starts for leg in job.workflow.workspace.remember(_legs_from, job)):
        host = host_of(leg)
        if host.job in legs and any(old.lower() == each.lower() or "${{" in each for each in host.labels):
            legs[host.job].append(leg)
    return [workload_of(job, legs[job], _tells_label(job, flow)) for job, flow in flows.items()]


def _tells_label(job: github.Job, flow: Flow) -> bool:
    scripts = [node for node in job.scalars("steps") if node.name == "run"]
    expressions = [each for node in scripts for each in github.expressions_in(node)]
    return bool(flow.variables(job)) or any(flow.is_read_by(job, each) for each in expressions)


def _replace_label(
    flows: Sequence[Flow], family: Sequence[github.Workflow], old: str, edit: yaml.Editor, new: str
) -> None:
    _replace(edit, flows, family, Relabelling(old, new))


def _replace_part(job: github.Job, old: str, edit: yaml.Editor, new: str) -> None:
    flow = Flow(job, "runs-on")
    _replace(edit, [flow], family_of(job.workflow), _varying_parts(job, flow, old, new))


def _varying_parts(job: github.Job, flow: Flow, old_label: str, new_label: str) -> Relabelling:
    """Return the two versions in `ubuntu-${{ matrix.version }}`. Nothing else may read the version."""
    form = re.fullmatch(r"([\w.-]*)\$\{\{\s*(?:matrix|inputs)\.[\w.-]+\s*\}\}([\w.-]*)", job.text("runs-on"))
    pattern = f"(?i){re.escape(form[1])}(.+){re.escape(form[2])}" if form else "(?!)"
    old, new = re.fullmatch(pattern, old_label), re.fullmatch(pattern, new_label)
    if old and new and _only_chooses_runner(job, flow):
        sources = _sources([flow], old[1])
        is_shared = any(each.anchor for node in sources for each in (node, *node.ancestors()))
        if not is_shared and {node.text.lower() for node in sources} == {old[1].lower()}:
            return Relabelling(old[1], new[1])
    raise Decline(
        "the label is put together from parts",
        "write whole labels in the matrix or input and let runs-on read just that, then run again",
    )


def _only_chooses_runner(job: github.Job, flow: Flow) -> bool:
    others = [
        node for node in job.scalars() if node.name not in ("runs-on", "name") or node.parent is not job.node
    ]
    others += [*job.workflow.scalars("env"), *job.workflow.scalars("on")]
    is_read = any(flow.is_read_by(job, each) for node in others for each in github.expressions_in(node))
    return flow.jobs == [job] and len(flow.holders) == 1 and not is_read


def _nodes_touched(flow: Flow, family: Sequence[github.Workflow], labels: Relabelling) -> list[yaml.Node]:
    mentions = [each for job in flow.jobs for each in readers(flow, job, labels)]
    mentions += downloads(flow, family, labels)
    return [*_sources([flow], labels.old), *(each.node for each in mentions)]


def _plain_defaults(workflow: github.Workflow) -> dict[str, str]:
    defaults = {name: github.Part(node).text("default") for name, node in workflow.declared_inputs.items()}
    return {name: text for name, text in defaults.items() if text and "${{" not in text}


def _reach(sources: Sequence[yaml.Node], leg: github.Leg) -> bool:
    """Whether one of the scalars may give this leg its label. Another leg's matrix values do not."""
    values = [github.Part(value) for each in leg.chain for value in each.sources.values()]
    own = {node for value in values for node in value.scalars()}
    of_other_legs = {node for each in leg.chain for node in each.job.scalars("strategy")} - own
    return any(node not in of_other_legs or "${{" in node.text for node in sources)


def _sources(flows: Sequence[Flow], label: str) -> list[yaml.Node]:
    values = dict.fromkeys(node for flow in flows for node in flow.values)
    return [node for node in values if whole_label(label).search(node.text)]


def _replace(
    edit: yaml.Editor, flows: Sequence[Flow], family: Sequence[github.Workflow], labels: Relabelling
) -> None:
    sources = _sources(flows, labels.old)
    deleted = repeated_items(sources, labels)
    mentions = {
        Mention(node, *found.span()) for node in sources for found in labels.whole.finditer(node.text)
    }
    for flow in flows:
        mentions.update(downloads(flow, family, labels))
        for job in flow.jobs:
            parts = telling_parts(labels.old, labels.new)
            # A test for a leg that goes must not be aimed at the one that stays.
            if going := needless_in_matrix(job, sources, labels):
                deleted += going
            else:
                mentions.update(readers(flow, job, labels))
                parts += telling_parts(labels.new, labels.old)
            refuse_other_tests(flow, job, parts, mentions)
    for node, start, end in sorted(mentions, key=lambda each: (each.node.start, each.start)):
        in_expression = any(each.start <= start < each.end for each in github.expressions_in(node))
        old = node.text[start:end]
        new = labels.new if old.lower() == labels.old.lower() else labels.counterpart(old)
        text = new.replace("'", "''") if in_expression else new
        if not any(each.holds(node) for each in deleted):
            edit.edit_text(node, Edit(start, end, text))
    delete_items(edit, deleted)
    check_result(labels, edit, flows, family, deleted)
