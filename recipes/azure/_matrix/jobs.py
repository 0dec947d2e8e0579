"""The edits inside one job, and to the jobs that wait for it."""

from collections.abc import Sequence

from codemods.azure.references import JobMention, check_free, references_to
from codemods.azure.structure import entries, job_of
from codemods.languages import yaml
from codemods.model.edits import Edit
from codemods.model.errors import Decline
from codemods.model.workspace import Workspace

from .._names import unused
from .loop import Loop, loops_near
from .options import MatrixOptions
from .variables import VariableEdits

_JOB_KEYS = ("strategy", "pool", "container", "services", "workspace", "continueOnError", "steps")


def with_jobs(root: yaml.Node) -> yaml.YamlFile:
    """Give a pipeline of steps alone, written as a list of one unnamed job."""
    moved = [child for child in root.children if child.name in _JOB_KEYS]
    if root.children[moved[0].index : moved[-1].index + 1] != moved:
        edit = yaml.Editor()
        for child in moved[:-1]:
            edit.delete(child)
            edit.insert(root, yaml.Fragment.entry_of(child), before=moved[-1])
        root = edit.result(root.file).documents[0]
        moved = [child for child in root.children if child.name in _JOB_KEYS]
    edit = yaml.Editor()
    edit.wrap(moved, "jobs", first_of_item="job")
    return edit.result(root.file)


def edit_job(
    edit: yaml.Editor, workspace: Workspace, loop: Loop, others: Sequence[Loop], options: MatrixOptions
) -> list[tuple[int, str]]:
    """Make all edits but the loop around the job. Give notes for the user, each with its line."""
    job = loop.matrix.job
    for new_id in loop.ids.values():
        check_free(job, new_id)
    notes = VariableEdits(edit, workspace, loop, options).notes
    for mention in references_to(workspace, job):
        if mention.kind == "dependency":
            _follow(edit, mention.node, loop, others, options)
        else:
            edit.edit_text(mention.node, *_naming_legs(mention, loop.ids))
    if options.keep_shown_names:
        _keep_shown_name(edit, loop)
    edit.set_text(job.get("job") or job, f"{loop.stem}_{loop.suffix()}")
    edit.delete(loop.matrix.strategy, comments_below=True)
    return notes


def _naming_legs(mention: JobMention, ids: dict[str, str]) -> list[Edit]:
    """Make an expression that read the matrix read its jobs. `ids` has the new id of each leg."""
    kind, node, start, end, (output_start, output_end) = mention
    where, advice = f"{node.file.path}:{node.line}", "rewrite that expression first"
    if kind == "argument":
        raise Decline(f"{where} passes the id {node.text} to a template", "rename the job there by hand")
    if kind == "result" and len(ids) > 1:
        raise Decline(f"{where} reads the result of the whole matrix, which no single job will have", advice)
    if kind != "output":
        return [Edit(start, end, "', '".join(ids.values()))]
    output = node.text[output_start:output_end]
    for leg, new in ids.items():
        if output.lower().startswith(f"{leg.lower()}."):
            return [Edit(start, end, new), Edit(output_start, output_start + len(leg) + 1, "")]
    raise Decline(f"{where} reads the output {output}, which names no leg", advice)


def _keep_shown_name(edit: yaml.Editor, loop: Loop) -> None:
    job, leg = loop.matrix.job, loop.read(loop.name_key)
    shown = job.get("displayName")
    if any(entry.name == "displayName" and entry is not shown for entry in entries(job)):
        raise Decline("the job's displayName stands under ${{ if }}", "set it in one place")
    if shown and shown.text:
        edit.set_text(shown, f"{shown.text.rstrip(chr(10))} {leg}")
    else:
        edit.put(job, "displayName", f"{job.text_at('job')} {leg}".lstrip(), after=job.get("job"))


def _follow(
    edit: yaml.Editor, name: yaml.Node, loop: Loop, others: Sequence[Loop], options: MatrixOptions
) -> None:
    """Make a `dependsOn` that named the matrix name its jobs."""
    waiting = next((other for other in others if other.matrix.job.holds(name)), None)
    if options.pair_legs and waiting and waiting.suffixes.items() <= loop.suffixes.items():
        edit.set_text(name, f"{loop.stem}_{waiting.suffix()}")
        return
    new: list[object] = list(loop.ids.values())
    if name.file.path == loop.matrix.job.file.path and not name.in_flow:
        job = job_of(name) or name
        taken = {*loops_near(job), *([waiting.item] if waiting else [])}
        item = "job" if "job" not in taken else unused("dependency", taken)
        new = [{f"${{{{ each {item} in {loop.source} }}}}": [f"{loop.stem}_{loop.suffix(item)}"]}]
    if name.key or name.parent is None:
        edit.set(name, new)
    else:
        edit.set(name, new[0])
        if new[1:]:
            edit.insert(name.parent, yaml.Fragment.of(new[1:]), after=name)
