"""What a comparison cannot settle: the parts of includes that were not read, and a pipeline's own inputs.

There, two versions are only the same if they are written the same.
"""

from collections.abc import Iterator

from codemods.gitlab.configuration import DEFAULTS, KEYWORDS, OLD_DEFAULTS, Configuration, is_job_name
from codemods.gitlab.inputs import is_open
from codemods.gitlab.values import as_text
from codemods.pipelines.findings import Finding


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
    shared = [name for name in new.entries if name in old.entries and is_job_name(name)]
    for name in shared:
        part = new.unseen_part(name) or old.unseen_part(name)
        if part and _as_written(old, name) != _as_written(new, name):
            yield Finding(f"it changes, and takes {part} from an include that was not read", job=name)
        elif _open_to_defaults(old, name) != _open_to_defaults(new, name):
            yield Finding(f"it may now take other defaults from {unseen[0]}, which was not read", job=name)


def _defaults(configuration: Configuration) -> str:
    return as_text({key: value.plain() for key, value in configuration.defaults().items()})


def _as_written(configuration: Configuration, name: str) -> str:
    """Each layer of the key, and where it stands among the unseen includes."""
    if name not in configuration.entries:
        return ""
    layers = [
        (each, configuration.written[each].plain(), sorted(configuration.included.positions[each]))
        if each in configuration.written
        else each
        for each in configuration.lineage(name)
    ]
    return as_text([layers, configuration.entries[name].plain()])


def _open_to_defaults(configuration: Configuration, name: str) -> str:
    job = configuration.entries[name]
    inherit = job.get("inherit")
    section = job.get("variables")
    # An unseen file can also set a top-level variable, which the job's own overrides.
    variables = sorted(section.entries) if section else []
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
