"""Giving each upload of a run a name of its own."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from codemods.github.artifacts.transfers import UPLOAD, Transfer, is_old, roots_of, transfers_in
from codemods.github.structure import Step, Workflow, decline_at
from codemods.languages import yaml

_FITS_A_NAME = re.compile(r"[\w.+ -]*")
_PLAIN_READ = re.compile(r"[\w-]+(?:\.[a-z_][\w-]*)+")
_MOST_PARTS = 3
_POSITION = "${{ strategy.job-index }}"
_SEPARATORS = ("-", "--", "-part-")


def clashing(uploads: Sequence[Transfer]) -> list[list[Transfer]]:
    """Give the uploads of one run that share a name, or cannot be shown not to."""
    by_name: dict[str, list[Transfer]] = {}
    numbered = set()
    for upload in uploads:
        # Legs whose positions only a run knows all spell this name alike, yet each gives it another number.
        if _POSITION in upload.name:
            if (key := (upload.step, upload.leg.caller, upload.name)) in numbered:
                continue
            numbered.add(key)
        by_name.setdefault(upload.name.lower(), []).append(upload)
    return [group for group in by_name.values() if group[1:] or _may_repeat(group[0])]


def _may_repeat(upload: Transfer) -> bool:
    """Tell whether legs that only a run knows could give it the same name."""
    open_legs = [leg for leg in upload.leg.chain if not leg.is_exact and not leg.job.workflow.is_action]
    if _POSITION in upload.name:
        open_legs = open_legs[1:]
    unknown = [text for leg in open_legs for text in leg.values.values() if "${{" in text]
    return any(not leg.values for leg in open_legs) or any(text not in upload.name for text in unknown)


@lru_cache(maxsize=8)  # Each artifact step asks for it.
def renaming_in(workflow: Workflow) -> tuple[dict[yaml.Node, str], str]:
    """Give the suffix that v4 needs for each upload of the workflow's family, and the separator."""
    runs = [transfers_in(root, UPLOAD) for root in roots_of(workflow)]
    suffixes = _suffixes([[upload for upload in run if is_old(upload.step)] for run in runs])
    uploads = [upload for run in runs for upload in run]
    return suffixes, _separator_for([each for each in uploads if each.step.node in suffixes], uploads)


def _suffixes(runs: Sequence[Sequence[Transfer]]) -> dict[yaml.Node, str]:
    """Find the text that sets apart each step whose name clashes in one of the runs."""
    groups = [group for uploads in runs for group in clashing(uploads)]
    found = {}
    for step in {upload.step.node: upload.step for group in groups for upload in group}.values():
        own = [group for group in groups if any(upload.step.node is step.node for upload in group)]
        rivals = {upload.step.node: upload.step for group in own for upload in group}
        alike = [[upload for upload in group if upload.step.node is step.node] for group in own]
        found[step.node] = "-".join([*_step_parts(step, list(rivals.values())), *_leg_parts(step, alike)])
    return found


def _step_parts(step: Step, rivals: Sequence[Step]) -> Iterator[str]:
    """Yield what tells it from the other steps that upload the name."""
    owners = [_owner(each) for each in rivals]
    if len(set(owners)) > 1:
        yield _owner(step)
    if owners.count(_owner(step)) > 1:
        yield str([each.node for each in rivals if _owner(each) == _owner(step)].index(step.node) + 1)


def _owner(step: Step) -> str:
    return step.job.id or re.sub(r"\W", "-", ["action", *step.workflow.path.split("/")][-2])


def _leg_parts(step: Step, groups: Sequence[Sequence[Transfer]]) -> list[str]:
    """Give the few expressions that tell its own uploads of one name apart."""
    uploads = [upload for group in groups for upload in group]
    fitting = _fitting_expressions(step, uploads)
    if not all(upload.leg.is_exact for upload in uploads):
        return [*_telling([each for each in fitting if "matrix." not in each], groups), _POSITION]
    parts = _telling(fitting, groups)
    if len(parts) > _MOST_PARTS or _count(parts, groups) < len(uploads):
        parts = _telling([_POSITION, *fitting], groups)
    if _count(parts, groups) < len(uploads):
        raise decline_at(
            step.node, "nothing that this upload can read tells its callers apart", "pass it a name"
        )
    return parts


def _fitting_expressions(step: Step, uploads: Sequence[Transfer]) -> list[str]:
    """Return the expressions that the step can read and that may stand in a name on each of its legs."""
    readable = [f"inputs.{name}" for name in step.workflow.inputs]
    if not step.workflow.is_action:
        readable += dict.fromkeys(f"matrix.{key}" for upload in uploads for key in upload.leg.values)
    if step.workflow.is_action or len({upload.step.job.id for upload in uploads}) > 1:
        readable.append("github.job")
    expressions = [f"${{{{ {each} }}}}" for each in readable if _PLAIN_READ.fullmatch(each)]
    return [each for each in expressions if all(_FITS_A_NAME.fullmatch(u.leg.text(each)) for u in uploads)]


def _telling(candidates: Sequence[str], groups: Sequence[Sequence[Transfer]]) -> list[str]:
    """Take the candidate that tells the most uploads apart, and go on while another one adds to that."""
    parts: list[str] = []
    while candidates:
        best = max(candidates, key=lambda each: _count([*parts, each], groups))
        if _count([*parts, best], groups) == _count(parts, groups):
            break
        parts.append(best)
    return sorted(parts, key=candidates.index)


def _count(parts: Sequence[str], groups: Sequence[Sequence[Transfer]]) -> int:
    return sum(len({upload.leg.text("-".join(parts)).lower() for upload in group}) for group in groups)


def _separator_for(renamed: Sequence[Transfer], uploads: Sequence[Transfer]) -> str:
    """Give one after which a pattern for an old name catches no other artifact."""
    names = {upload.name for upload in renamed}
    others = {upload.name for upload in uploads}

    def catches(separator: str) -> bool:
        return any(
            other.lower().startswith(f"{name}{separator}".lower())
            for name in names
            for other in others - {name}
        )

    return next((each for each in _SEPARATORS if not catches(each)), _SEPARATORS[0])
