"""Finding the places where a label chooses a runner, and moving each group of them to another."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache, partial

from codemods import Decline, Edit, File, github
from codemods.github.calls import called_by, family_of, legs_in
from codemods.github.flow import Flow
from codemods.github.workloads import host_of, workload_of
from codemods.languages import yaml
from codemods.languages.yaml.resolving import text_at
from codemods.model.grouping import closure, overlapping
from codemods.pipelines.images.moving import Move, whole_label
from codemods.pipelines.images.needs import Workload
from codemods.pipelines.matrix_items import delete_items

from .check import check_result
from .readers import Span, downloads, readers, refuse_other_tests, telling_parts
from .relabelling import Relabelling
from .repeats import needless_in_matrix, repeated_items

# A matrix is often kept in, or made by, a file beside the workflows. Those are searched for the label.
FILES = (*github.GitHubRecipe.files, *(f"**/.github/**/*.{suffix}" for suffix in ("json", "sh", "py", "js")))


def move_runners(file: File, workflow: github.Workflow, move: Move) -> None:
    old = move.old.label
    for job in _assembled(workflow, old):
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
            move.make(file, _sources(group, old), partial(_replace, group, family, old), work)


def _without_own_runners(file: File, jobs: dict[Flow, github.Job], old: str) -> dict[Flow, github.Job]:
    """A matrix may give some legs a list of labels. Its mentions are not dismissed, and so are reported."""
    hosted = {}
    for flow, job in jobs.items():
        if not _is_hosted(job):
            for node in (node for node in flow.values if node.file.path == file.path):
                file.dismiss(node.start, node.end)
        elif _sources([flow], old):
            lists = [leg.labels for leg in _legs_from(job) if leg.labels[1:]]
            if not any(old == label.lower() for labels in lists for label in labels):
                hosted[flow] = job
    return hosted


def places_of(workflow: github.Workflow, label: str) -> list[yaml.Node]:
    """Find where this file chooses the hosted runner, for its own jobs or those that it calls."""
    jobs = [job for each in closure(workflow, called_by) for job in each.jobs if _is_hosted(job)]
    places = _sources([Flow(job, "runs-on") for job in jobs], label)
    if any("-${{" in each.node.file.text for each in closure(workflow, called_by)):
        for job in filter(_is_hosted, _assembled(workflow, label)):
            places += job.scalars("runs-on") if job.workflow is workflow else _parts_given(job, label)
    return [node for node in dict.fromkeys(places) if node.file.path == workflow.path]


def _parts_given(job: github.Job, label: str) -> list[yaml.Node]:
    """Give the values, such as a caller's 20.04, from which the job puts the label together."""
    return [node for node in Flow(job, "runs-on").values if node.text and node.text.lower() in label]


def _is_hosted(job: github.Job) -> bool:
    """Tell whether its label is one of GitHub's. Beside a group or other labels, it is the owner's own."""
    runs_on = job.scalars("runs-on")
    return len(runs_on) == 1 and "self-hosted" not in runs_on[0].text.lower()


def _assembled(workflow: github.Workflow, old: str) -> list[github.Job]:
    """Give each job whose `runs-on` comes to the label on a leg for which nothing spells it out."""
    jobs = [
        job for job in workflow.jobs if job.called or any("${{" in n.text for n in job.scalars("runs-on"))
    ]
    legs = [leg for job in jobs for leg in _legs_from(job) if old.lower() in map(str.lower, leg.labels)]
    sources = cache(lambda job: _sources([Flow(job, "runs-on")], old))
    return list(dict.fromkeys(leg.job for leg in legs if not _reach(sources(leg.job), leg)))


@lru_cache(maxsize=64)  # Each image asks for them.
def _legs_from(job: github.Job) -> list[github.Leg]:
    """List the legs of the job and of all that it calls, when no input is given."""
    defaults = {name: text_at(node, "default") for name, node in job.workflow.declared_inputs.items()}
    return legs_in([job], {name: text for name, text in defaults.items() if text and "${{" not in text})


def _workloads(flows: dict[github.Job, Flow], family: Sequence[github.Workflow], old: str) -> list[Workload]:
    """Give what these jobs do on the legs that have the label, or whose label only a run knows."""
    starts = [job for each in family for job in each.jobs if job in flows or job.called]
    legs: dict[github.Job, list[github.Leg]] = {job: [] for job in flows}
    for leg in (leg for job in starts for leg in _legs_from(job)):
        host = host_of(leg)
        if host.job in legs and any(old.lower() == each.lower() or "${{" in each for each in host.labels):
            legs[host.job].append(leg)
    return [workload_of(job, legs[job], _tells_label(job, flow)) for job, flow in flows.items()]


def _tells_label(job: github.Job, flow: Flow) -> bool:
    scripts = [node for node in job.scalars("steps") if node.name == "run"]
    expressions = [each for node in scripts for each in github.expressions_in(node)]
    return bool(flow.variables(job)) or any(flow.is_read_by(job, each) for each in expressions)


def _replace_part(job: github.Job, old: str, edit: yaml.Editor, new: str) -> None:
    flow = Flow(job, "runs-on")
    old_part, new_part = _varying_parts(job, flow, old, new)
    _replace([flow], family_of(job.workflow), old_part, edit, new_part)


def _varying_parts(job: github.Job, flow: Flow, old_label: str, new_label: str) -> tuple[str, str]:
    """Return the two versions in `ubuntu-${{ matrix.version }}`. Nothing else may read the version."""
    form = re.fullmatch(r"([\w.-]*)\$\{\{\s*(?:matrix|inputs)\.[\w.-]+\s*\}\}([\w.-]*)", job.text("runs-on"))
    pattern = f"(?i){re.escape(form[1])}(.+){re.escape(form[2])}" if form else "(?!)"
    old, new = re.fullmatch(pattern, old_label), re.fullmatch(pattern, new_label)
    if old and new and _only_chooses_runner(job, flow):
        sources = _sources([flow], old[1])
        is_shared = any(each.anchor for node in sources for each in (node, *node.ancestors()))
        if not is_shared and {node.text.lower() for node in sources} == {old[1].lower()}:
            return old[1], new[1]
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


def _reach(sources: Sequence[yaml.Node], leg: github.Leg) -> bool:
    """Tell whether one of the scalars may give this leg its label. Another leg's matrix values do not."""
    values = [github.Part(value) for each in leg.chain for value in each.sources.values()]
    own = {node for value in values for node in value.scalars()}
    of_other_legs = {node for each in leg.chain for node in each.job.scalars("strategy")} - own
    return any(node not in of_other_legs or "${{" in node.text for node in sources)


def _sources(flows: Sequence[Flow], label: str) -> list[yaml.Node]:
    values = dict.fromkeys(node for flow in flows for node in flow.values)
    return [node for node in values if whole_label(label).search(node.text)]


def _replace(
    flows: Sequence[Flow], family: Sequence[github.Workflow], old: str, edit: yaml.Editor, new: str
) -> None:
    labels, sources = Relabelling(old, new), _sources(flows, old)
    deleted = repeated_items(sources, labels)
    mentions = {Span(node, *found.span()) for node in sources for found in labels.whole.finditer(node.text)}
    for flow in flows:
        mentions.update(downloads(flow, family, labels))
        for job in flow.jobs:
            parts = telling_parts(old, new)
            # A test for a leg that goes must not be aimed at the one that stays.
            if going := needless_in_matrix(job, sources, labels):
                deleted += going
            else:
                mentions.update(readers(flow, job, labels))
                parts += telling_parts(new, old)
            refuse_other_tests(flow, job, parts, mentions)
    for node, start, end in sorted(mentions, key=lambda each: (each.node.start, each.start)):
        in_expression = any(each.start <= start < each.end for each in github.expressions_in(node))
        text = labels.counterpart(node.text[start:end])
        text = text.replace("'", "''") if in_expression else text
        if not any(each.holds(node) for each in deleted):
            edit.edit_text(node, Edit(start, end, text))
    delete_items(edit, deleted)
    check_result(labels, edit, flows, family, deleted)
