"""The facts in images.toml, as one service has them."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from codemods.model.errors import CodemodsError, did_you_mean
from codemods.model.facts import Facts, Table, laid_over
from codemods.model.workspace import Workspace, remembered

_SERVICES = ("github", "azure")


class Image(NamedTuple):
    """`has` lists versions by tool, and `packages` those that a job can install. Other tools are unknown."""

    label: str
    title: str = ""
    processor: str = "x64"
    ends: date | None = None
    successors: Sequence[str] = ()
    codename: str = ""
    image_os: str = ""
    lacks: Sequence[str] = ()
    has: Mapping[str, Sequence[str]] = {}
    packages: Mapping[str, Sequence[str]] = {}


_KINDS: dict[str, type] = {
    **dict.fromkeys(("title", "processor", "codename", "image-os", "like", "only"), str),
    **dict.fromkeys(("successors", "lacks"), list),
    **dict.fromkeys(("has", "packages", *_SERVICES), dict),
    "ends": date,
}


class Images:
    def __init__(self, facts: Facts, service: str) -> None:
        self._service = service
        self._written = {label.lower(): each for label, each in facts.table("images")["images"].items()}
        self._known = {each.label: each for each in self._images()}

    def __getitem__(self, label: str) -> Image:
        """A label that the facts lack gives an image of which nothing is known."""
        return self._known.get(label.lower(), Image(label, processor=""))._replace(label=label)

    @property
    def ending(self) -> list[Image]:
        """Return the images whose end is announced, latest first, so the older of two meeting legs goes."""
        ending = [each for each in self._known.values() if each.ends]
        return sorted(ending, key=lambda each: str(each.ends), reverse=True)

    def successors_of(self, image: Image) -> list[Image]:
        """Give its own, and then those of each one that has an end too."""
        labels = list(image.successors)
        for label in labels:  # The list grows on the way.
            if self[label].ends:
                labels += [each for each in self[label].successors if each not in labels]
        return [self[label] for label in labels]

    def _images(self) -> Iterator[Image]:
        for label, written in self._written.items():
            fields = self._fields(label, ())
            if written.get("only", self._service) == self._service:
                named = {key.replace("-", "_"): value for key, value in fields.items()}
                yield Image(label, **{key: named[key] for key in Image._fields if key in named})

    def _fields(self, label: str, through: tuple[str, ...]) -> Table:
        """Its own keys lie over those of the image that it is `like`, and the service's over both."""
        if label in through or label not in self._written:
            raise CodemodsError(f"in the facts, {through[-1]} cannot be like {label}")
        written = _checked(label, self._written[label])
        below = self._fields(written["like"].lower(), (*through, label)) if "like" in written else {}
        return laid_over(laid_over(below, written), _checked(label, written.get(self._service, {})))


def _checked(label: str, written: Any) -> Table:
    if not isinstance(written, dict):
        raise CodemodsError(f"in the facts, the image {label} must be a table")
    for key, value in written.items():
        if key not in _KINDS:
            raise CodemodsError(f"in the facts, an image has no key {key}.{did_you_mean(key, _KINDS)}")
        if not isinstance(value, _KINDS[key]):
            raise CodemodsError(f"in the facts, {key} of the image {label} must be a {_KINDS[key].__name__}")
    return written


@remembered
def images_of(workspace: Workspace, service: str) -> Images:
    return Images(workspace.facts, service)
