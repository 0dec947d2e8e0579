"""A result as JSON. Keys may be added; none is ever renamed or removed."""

import json
from collections.abc import Mapping

from codemods.engine.result import Result


def as_data(result: Result) -> dict[str, object]:
    return {
        "recipe": result.recipe,
        "written": result.written,
        "changed": result.changed,
        "unchanged": result.unchanged,
        "declined": [declined._asdict() for declined in result.declined],
        "failed": [failed._asdict() for failed in result.failed],
        "notes": [note._asdict() for note in result.notes],
        **verdict_data(result),
    }


def verdict_data(result: Result) -> dict[str, object]:
    """The data is empty if the result was not verified."""
    if result.verification is None:
        return {}
    from codemods.reports import meaning

    return meaning.as_data(result.verification)


def as_json(data: Mapping[str, object]) -> str:
    return json.dumps(data, indent=2) + "\n"
