"""All that names a job: `needs`, `dependencies`, `extends`, `!reference` and the like."""

import re
from collections.abc import Iterator

from codemods.gitlab.configuration import Configuration, configurations_with, is_job_name
from codemods.gitlab.needs import is_elsewhere
from codemods.gitlab.ownership import roots_of
from codemods.gitlab.values import Value
from codemods.languages.yaml import Node
from codemods.model.errors import CodemodsError, Decline
from codemods.model.workspace import Workspace
from codemods.pipelines.files import root_of
from codemods.pipelines.references import JobReference, JobReferences
from codemods.pipelines.scripts import JobScripts

_LONGEST_NAME = 255
_NAMING_KEYS = ("needs", "dependencies", "extends", "job", "on_stop")
_OWN_NAME = re.compile(r"CI_JOB_(?:NAME|GROUP_NAME)")


def check_job_name(name: str) -> None:
    if not is_job_name(name) or name in ("true", "false", "nil", "types") or len(name) > _LONGEST_NAME:
        raise CodemodsError(f"{name!r} is no job name: it is a keyword, too long, or hidden by a dot")


def job_references(workspace: Workspace, job: JobScripts, new: str) -> JobReferences:
    keys: list[Node] = []
    named: list[Node] = []
    notes = ["the job's name is also in the addresses of its artifacts, and other projects can need it"]
    for configuration in configurations_with(workspace, job.node.file.path):
        _refuse_unsafe(configuration, job.name, new)
        keys += filter(None, (each.written.key for each in configuration.written[job.name].versions()))
        named += (
            _as_written(each, job.name) for each in _naming(configuration) if _means(each.text, job.name)
        )
        notes += (f"{title} was not read, and may name the job too" for title in configuration.unseen)
    for key in keys:
        if key.text != job.name:
            raise Decline("the job's name is made from an input", path=key.file.path, line=key.line)
    definition, *others = dict.fromkeys(keys)
    references = [JobReference(node, 0, len(job.name)) for node in dict.fromkeys([*others, *named])]
    return JobReferences(definition, references, notes)


def _refuse_unsafe(configuration: Configuration, old: str, new: str) -> None:
    if configuration.faults:
        raise Decline(f"the pipeline cannot be read: {configuration.faults[0]}")
    job = configuration.with_defaults(configuration.entries[old])
    if new in configuration.entries:
        raise Decline(f"there is a job {new} already", "choose another name")
    if configuration.unseen_part(old) == "its script":
        raise Decline("the job overrides one of an include that was not read", "rename it there first")
    if old == "pages" and not job.get("pages"):
        raise Decline("the name pages is what publishes the site", "run gitlab.use-pages-keyword first")
    if new == "pages" and not job.get("pages"):
        raise Decline("a job named pages publishes a site", "choose another name")
    values = list(job.walk())
    if shared := configuration.document.get("variables"):
        values += shared.walk()
    for value in values:
        if _OWN_NAME.search(value.text) and not _only_labels(value.node):
            reason = "the job reads its own name, so it may do something else under another"
            raise Decline(reason, "rename it by hand", path=value.node.file.path, line=value.node.line)


def _only_labels(node: Node) -> bool:
    """Tell whether it is the name of an archive, or the key of a cache, which is filled anew."""
    return (node.name, node.parent and node.parent.name) in (("name", "artifacts"), ("key", "cache"))


def _naming(configuration: Configuration) -> Iterator[Value]:
    """Yield each text that names a job of this pipeline, in templates and in what is overridden too."""
    for name, written in configuration.written.items():
        yield from (each.children[0] for each in written.walk() if each.is_reference and each.children)
        # A hidden key can hold rules or other parts of a job at any depth.
        nested = [each for each in written.walk() if each.is_mapping and name.startswith(".")]
        for holder in dict.fromkeys((*written.versions(), *nested, configuration.entries[name])):
            yield from holder.items("extends")
            yield from holder.items("dependencies")
            yield from holder.items("environment", "on_stop")
            needs = [need for each in (holder, *holder.items("rules")) for need in each.items("needs")]
            yield from (need.get("job") or need for need in needs if not is_elsewhere(need))
            yield from filter(None, (each.get("job") for each in holder.items("trigger", "include")))


def _means(text: str, job: str) -> bool:
    """Tell whether the text names the job, or one instance of it."""
    return re.fullmatch(rf"{re.escape(job)}(?:: \[.*\]| \d+/\d+)?", text) is not None


def _as_written(value: Value, job: str) -> Node:
    node = value.node
    if not _means(node.text, job):
        raise Decline("an input gives the job's name here", path=node.file.path, line=node.line)
    uses = [alias for alias in node.file.aliases if alias.target is node]
    if not uses:
        return node
    for use in (node, *uses):
        if use.name not in _NAMING_KEYS and not (use.parent and use.parent.name in _NAMING_KEYS):
            raise Decline("an anchor shares the name with something else", path=node.file.path, line=use.line)
    return node


def job_mentions(workspace: Workspace, path: str, name: str) -> list[tuple[int, int]]:
    """Return the addresses of its artifacts, and a child pipeline's need of a job of its parent."""
    root = root_of(workspace, path)
    if root is None:
        return []
    address = re.compile(rf"[?&]job=({re.escape(name)})(?![\w-])")
    spans = [found.span(1) for found in address.finditer(root.file.text)]
    if any(each.is_child for each in roots_of(workspace, path)):
        needs = (node.get("job") for node in root.file.collections if node.get("pipeline"))
        spans += ((job.start, job.end) for job in needs if job and job.text == name)
    return spans
