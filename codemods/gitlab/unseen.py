"""What a comparison cannot settle: the parts of includes that were not read, and a pipeline's own inputs.

There, two versions are only the same if they are written the same.
"""

import re
from collections.abc import Iterator

from codemods.gitlab.configuration import DEFAULTS, KEYWORDS, OLD_DEFAULTS, Configuration, is_job_name
from codemods.gitlab.jobs import variables_in
from codemods.gitlab.values import as_text, is_open
from codemods.pipelines.findings import Finding

# GitLab's templates for scanners extend and override only jobs of their own, which have such names.
_OF_A_SCANNER = re.compile(r"sast|secret_detection|[_-]scan|code_quality")


def doubts_of_includes(old: Configuration, new: Configuration) -> Iterator[Finding]:
    unseen = new.unseen or old.unseen
    if not unseen:
        return
    for path in new.included.unsettled:
        yield Finding(f"only a run knows which file {path} is, and its jobs may take what changes")
    # Where no unseen file has defaults, it is all one where ours are written.
    are_defaults_alike = not (old.unbounded or new.unbounded) and _defaults(old) == _defaults(new)
    for key in KEYWORDS:
        is_settled = are_defaults_alike and key in ("default", *OLD_DEFAULTS)
        if not is_settled and _as_written(old, key) != _as_written(new, key):
            yield Finding(f"{key} changes, and that can reach the jobs of {unseen[0]}, which was not read")
    for name in dict.fromkeys([*new.entries, *old.entries]):
        if name not in KEYWORDS and (doubt := _doubt_of(name, old, new)):
            yield Finding(doubt, job=name)


def _doubt_of(name: str, old: Configuration, new: Configuration) -> str:
    """Say what is in doubt about a job or a template, if anything."""
    unread = f"{(new.unbounded or old.unbounded or new.unseen or old.unseen)[0]}, which was not read"
    is_shared = name in old.entries and name in new.entries
    part = is_shared and (new.unseen_part(name) or old.unseen_part(name))
    if part and _as_written(old, name) != _as_written(new, name):
        return f"it changes, and takes {part} from an include that was not read"
    is_exposed = old.unbounded or new.unbounded or not is_job_name(name) or _OF_A_SCANNER.search(name)
    if is_exposed and _layers(old, name) != _layers(new, name):
        return f"it changes, and may be extended, referred to or set as well by {unread}"
    if is_shared and _open_to_defaults(old, name) != _open_to_defaults(new, name):
        return f"it may now take other defaults from {unread}"
    return ""


def _defaults(configuration: Configuration) -> str:
    return as_text({key: value.plain() for key, value in configuration.defaults().items()})


def _as_written(configuration: Configuration, name: str) -> str:
    """Return the key and all that it extends, before and after merging."""
    if name not in configuration.entries:
        return ""
    lineage = [(each, _layers(configuration, each)) for each in configuration.lineage(name)]
    return as_text([lineage, configuration.entries[name].plain()])


def _layers(configuration: Configuration, name: str) -> str:
    """Return what is written under the key, and where that stands among the unseen includes."""
    layers = []
    for position, value in configuration.included.layers.get(name, {}).items():
        # The order of a matrix's keys is in the names of its jobs.
        axes = [list(entry.entries) for each in value.walk() for entry in each.items("matrix")]
        layers.append((position, value.plain(), axes))
    return as_text(layers)


def _open_to_defaults(configuration: Configuration, name: str) -> str:
    job = configuration.entries[name]
    inherit = job.get("inherit")
    # An unseen file can also set a top-level variable, which the job's own overrides.
    variables = sorted(variables_in(job))
    return as_text([[key for key in DEFAULTS if job.get(key)], variables, inherit and inherit.plain()])


def doubts_of_inputs(old: Configuration, new: Configuration) -> Iterator[Finding]:
    """Both versions have the pipeline's own inputs left open."""
    for name in dict.fromkeys([*old.entries, *new.entries]):
        texts = [name + _as_written(side, name) for side in (old, new)]
        if texts[0] != texts[1] and any(map(is_open, texts)) and not name.startswith("."):
            yield Finding(f"{name} changes and reads an input, of which only the default was compared")
    before, after = (
        [as_text(each.plain()) for each in (*side.included.foreign, *side.included.rules)]
        for side in (old, new)
    )
    if any(map(is_open, before + after)) and (
        before != after or old.document.plain() != new.document.plain()
    ):
        yield Finding("an input decides what is included, and only its default was compared")
