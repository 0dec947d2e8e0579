"""Steps that ask a current image for a Python that is older than any it has."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from codemods import CodemodsError, File, github
from codemods.github.actions.versions import numbers_of
from codemods.languages import yaml
from codemods.pipelines.images.facts import Image, images_of

_VERSION = re.compile(r"(?<![\w.@-])[23]\.\d+(?=(?:\.[\dx]+)?(?![\w.]))")
_LABEL = re.compile(r"(?:ubuntu|windows|macos)-[\w.-]+", re.IGNORECASE)


class LackingPython(NamedTuple):
    node: yaml.Node
    version: str
    label: str


def lacking_pythons(file: File) -> list[LackingPython]:
    """An ending image is left out, since its move speaks of what the job needs."""
    if "setup-python" not in file.text:
        return []
    images = images_of(file.workspace, "github")
    named = [images[label] for label in set(_LABEL.findall(file.text))]
    if not any(_lacks(image, version) for version in set(_VERSION.findall(file.text)) for image in named):
        return []
    workflow = github.workflow_in(file)
    jobs = [job for job in workflow.jobs if not job.get("container")] if workflow else []
    found: list[LackingPython] = []
    for job in jobs:
        with suppress(CodemodsError):  # A job that cannot be worked out does not hide the others.
            hosted = [leg for leg in github.legs_of(job) if len(leg.labels) == 1]
            found += [each for leg in hosted for each in _on_leg(leg, images[leg.labels[0]])]
    return list(dict.fromkeys(found))


def _on_leg(leg: github.Leg, image: Image) -> Iterator[LackingPython]:
    for step in leg.job.steps:
        node = step.get("with", "python-version")
        # The facts have only the versions for the image's own processor.
        if step.action != "actions/setup-python" or not node or step.get("with", "architecture"):
            continue
        asked = leg.at(step).text(node)
        if leg.runs(step) and not re.search(r"[<>^|$]|pypy", asked):
            lacked = [version for version in _VERSION.findall(asked) if _lacks(image, version)]
            yield from (LackingPython(node, version, image.label) for version in lacked)


def _lacks(image: Image, version: str) -> bool:
    oldest = min((numbers_of(each)[:2] for each in image.has.get("python", ())), default=())
    return not image.ends and numbers_of(version) < oldest
