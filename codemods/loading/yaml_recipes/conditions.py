"""`when`, `unless` and `requires`: tests of the file at hand, of another file, or of a parameter."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from codemods.languages import yaml
from codemods.languages.yaml.faults import blaming, fault
from codemods.loading.yaml_recipes import reading
from codemods.loading.yaml_recipes.filling import Filler
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.model.parameters import Regex
from codemods.model.workspace import Workspace

if TYPE_CHECKING:
    from codemods.pipelines.service import Service

CONDITION_KEYS = ("file", "has", "contains", "matches", "service")


class Condition(NamedTuple):
    """Holds if the file exists and passes every test. An empty `file` means the file at hand."""

    file: str = ""
    has: yaml.Path | None = None
    contains: str = ""
    matches: str = ""
    service: "Service | None" = None

    def lack(self, workspace: Workspace, path: str) -> str | None:
        """Return why it does not hold, or None if it does."""
        path = self.file or path
        text = workspace.text(path)
        if text is None:
            return "does not exist"
        if self.service and not self.service.owns(workspace, path):
            return f"is not a file of {self.service.title}"
        if self.has and not self.has.find_in(yaml.parse(text, path)):
            return f"has nothing at {self.has}"
        text = text.replace("\r\n", "\n")
        if self.contains not in text:
            return f"does not contain {self.contains!r}"
        if not re.search(self.matches, text, re.MULTILINE):
            return f"has no text that matches {self.matches}"
        return None


class Conditions:
    """These are the conditions of a recipe or of one step."""

    def __init__(self, keys: Mapping[str, yaml.Node], filler: Filler) -> None:
        self._when, on = _read(keys.get("when"), filler)
        self._unless, off = _read(keys.get("unless"), filler)
        self._requires, flags = _read(keys.get("requires"), filler)
        if flags:
            raise fault(keys["requires"], "requires tests files; use when for a parameter")
        self.switched_on = all(on) and not any(off)
        self.test_files = bool(self._when or self._unless or not all(each.file for each in self._requires))
        self.test_tree = any(each.file for each in self._requires)

    def require(self, workspace: Workspace) -> None:
        for condition in self._requires:
            if condition.file and (lack := condition.lack(workspace, "")):
                raise Decline(f"the recipe needs {condition.file}, which {lack}")

    def allow(self, file: File) -> bool:
        """Raise Decline for a file that is wanted but lacks what the recipe requires."""
        if any(each.lack(file.workspace, file.path) for each in self._when):
            return False
        if not all(each.lack(file.workspace, file.path) for each in self._unless):
            return False
        for condition in self._requires:
            if not condition.file and (lack := condition.lack(file.workspace, file.path)):
                raise Decline(f"the file {lack}", "edit it by hand, or exclude it")
        return True


def _read(node: yaml.Node | None, filler: Filler) -> tuple[list[Condition], list[bool]]:
    """Return the conditions on files, and whether each parameter that stands as one is set."""
    conditions, flags = [], []
    for item in reading.one_or_more(node):
        if name := filler.sole_name(reading.followed(item).text):
            flags.append(filler.values[name] not in (None, False, "", [], {}))
        else:
            conditions.append(_condition(item, filler))
    return conditions, flags


def _condition(node: yaml.Node, filler: Filler) -> Condition:
    keys = reading.entries(node, CONDITION_KEYS)
    texts = {name: reading.text(value) for name, value in keys.items()}
    if not texts or not all(texts.values()):
        raise fault(node, f"a condition needs a value for {', '.join(texts or CONDITION_KEYS)}")
    with blaming(keys.get("has", node)):
        has = yaml.Path(filler.path(texts["has"].strip())) if "has" in texts else None
    with blaming(keys.get("matches", node)):
        matches = Regex(filler.regex(texts.get("matches", "")))
    with blaming(node):
        file, contains = (filler.text(texts.get(name, "")) for name in ("file", "contains"))
    return Condition(file.lstrip("/"), has, contains, matches, _service(keys.get("service")))


def _service(node: yaml.Node | None) -> "Service | None":
    if node is None:
        return None
    from codemods.services import SERVICES

    services = {service.name: service for service in SERVICES}
    return services[reading.one_of(node, services)]
