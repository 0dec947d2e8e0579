"""The rules of a declarative pipeline that an edit could break."""

from collections import Counter
from collections.abc import Iterator

from codemods.languages.groovy.nodes import Call

_HOLDS_STAGES = ("stages", "parallel")
_HOLDS_SECTIONS = ("pipeline", "stage", "matrix")
_NEVER_EMPTY = (*_HOLDS_STAGES, "parameters", "environment", "when", "triggers", "options", "steps")
_STAGE_WORK = ("steps", "stages", "parallel", "matrix")


def is_declarative(call: Call) -> bool:
    """Say whether it is `pipeline { }`, or a stage or section of one. A stage in `script { }` is not."""
    around = [call, *call.ancestors()]
    for inner, outer in zip(around, [*around[1:], None], strict=True):
        if inner.name == "pipeline" and inner.body and not inner.parentheses:
            return True
        if outer is None or outer.name not in (*_HOLDS_STAGES, *_HOLDS_SECTIONS):
            break
    return False


def faults(pipeline: Call) -> Iterator[str]:
    """Return what Jenkins would reject. The wording names no line, so that two versions of a file compare."""
    yield from _block_faults(pipeline)
    if stages := pipeline.block("stages"):
        yield from _repeated_names(stages)


def _block_faults(block: Call) -> Iterator[str]:
    owner = next((call for call in (block, *block.ancestors()) if call.stage_name is not None), None)
    where = f"the stage {owner.stage_name}" if owner else "the pipeline"
    if block.name in _NEVER_EMPTY and block.body and not block.statements:
        yield f"{where} has an empty {block.name} block"
    if block.name in _HOLDS_SECTIONS:
        counts = Counter(call.name for call in block.calls)
        yield from (f"{where} has {name} twice" for name, count in counts.items() if count > 1)
    if block.name == "stage":
        yield from (f"{where} {fault}" for fault in _stage_faults(block))
    if block.name in (*_HOLDS_STAGES, *_HOLDS_SECTIONS):
        for call in block.calls:
            yield from _block_faults(call)


def _stage_faults(stage: Call) -> Iterator[str]:
    sections = {call.name for call in stage.calls}
    if len(sections.intersection(_STAGE_WORK)) != 1:
        yield "needs exactly one of steps, stages, parallel and matrix"
    if {"parallel", "matrix"} & sections:
        if {"agent", "tools"} & sections:
            yield "has an agent or tools beside parallel or matrix"
        if any(call.name in ("parallel", "matrix") for call in stage.ancestors()):
            yield "has parallel or matrix inside another"


def _repeated_names(block: Call) -> Iterator[str]:
    counts = Counter(call.stage_name for call in block.calls if call.stage_name is not None)
    yield from (f"two stages are named {name}" for name, count in counts.items() if count > 1)
    for call in block.calls:
        if call.name in (*_HOLDS_STAGES, *_HOLDS_SECTIONS):
            yield from _repeated_names(call)
