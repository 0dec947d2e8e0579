"""The scripts of GitLab's jobs, after `extends`, `default` and `!reference`."""

from collections.abc import Iterator, Sequence

from codemods.languages.yaml import Node, Scalar
from codemods.languages.yaml.resolving import entries_of, items_of, text_at, value_at
from codemods.pipelines.scripts import Conventions, JobScripts, Script, System, system_named
from codemods.scripts.folders import SOURCES
from codemods.scripts.shells import Shell

CONVENTIONS = Conventions(r"\$\[\[.*?\]\]", {r"\$(?:env:)?CI_PROJECT_DIR\b": SOURCES})
_KEYWORDS = ("default", "include", "stages", "variables", "workflow", "spec", "cache", "services")
_OLD_DEFAULTS = ("image", "before_script", "after_script")  # these may stand at the top level
# A runner chooses its shell, and these are the ones that it is installed with.
_SHELLS: dict[System, Shell] = {"linux": "bash", "macos": "bash", "windows": "pwsh", "unknown": "unknown"}
_MAX_DEPTH = 11  # GitLab's limit for `extends`; it allows `!reference` one less

Settings = dict[str, Node]


class Pipeline:
    def __init__(self, documents: Sequence[Node]) -> None:
        self._written: dict[str, Settings] = {}
        self._nodes: Settings = {}
        for document in documents:
            for name, node in entries_of(document).items():
                self._written[name] = self._written.get(name, {}) | entries_of(node)
                self._nodes[name] = node
        self._defaults = {name: self._nodes[name] for name in _OLD_DEFAULTS if name in self._nodes}
        self._defaults |= self._written.get("default", {})
        self._resolved: dict[str, Settings] = {}

    def jobs(self) -> Iterator[JobScripts]:
        """A hidden job counts if it has scripts that no other job runs."""
        names = [name for name in self._written if name not in (*_KEYWORDS, *_OLD_DEFAULTS)]
        used: set[Node] = set()
        for name in sorted(names, key=lambda name: name.startswith(".")):
            job = self._job(name)
            if not name.startswith(".") or any(script.node not in used for script in job.scripts):
                used.update(script.node for script in job.scripts)
                yield job

    def _job(self, name: str) -> JobScripts:
        own = self._settings(name)
        inherited = value_at(own.get("inherit"), "default")
        wanted = [each.text for each in items_of(inherited)] if inherited else ["true"]
        settings = {key: node for key, node in self._defaults.items() if {key, "true"} & {*wanted}} | own
        system = self._system(settings)
        shells = frozenset([_SHELLS[system]])
        scripts = [
            Script(line, line, shells, continues=index > 0)
            for keys in (("before_script", "script"), ("after_script",))
            for index, line in enumerate(line for key in keys for line in self._lines(settings.get(key)))
        ]
        return JobScripts(name, self._nodes[name], frozenset([system]), scripts)

    def _settings(self, name: str) -> Settings:
        if name not in self._resolved:
            own = self._resolved[name] = self._written.get(name, {})  # which ends a circle
            inherited: Settings = {}
            for parent in items_of(own.get("extends")):
                inherited |= self._settings(parent.text)
            self._resolved[name] = inherited | own
        return self._resolved[name]

    def _lines(self, node: Node | None, depth: int = 0) -> Iterator[Node]:
        if node is None or depth > _MAX_DEPTH:
            return
        if isinstance(node, Scalar):
            yield from [node] if node.text else []
        elif node.tag == "!reference":
            name, *keys = [each.text for each in node.children] or [""]
            target = value_at(self._settings(name).get(keys[0]), *keys[1:]) if keys else self._nodes.get(name)
            yield from self._lines(target, depth + 1)
        elif not entries_of(node):
            for item in items_of(node):
                yield from self._lines(item, depth + 1)

    def _system(self, settings: Settings) -> System:
        tags = " ".join(each.text for each in self._lines(settings.get("tags")))
        image = settings.get("image")
        picture = image and (image.text or text_at(image, "name"))
        named = system_named(f"{tags} {picture or ''}")
        # GitLab's own runners, which take the jobs without tags, run Linux.
        return "linux" if named == "unknown" and (picture or not tags) else named
