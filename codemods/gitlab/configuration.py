"""A pipeline's top-level keys after `include`, `extends` and `!reference`, in GitLab's order."""

from dataclasses import replace
from functools import reduce

from codemods.gitlab.includes import Included, Options
from codemods.gitlab.ownership import Root, roots_of
from codemods.gitlab.values import Value, merged
from codemods.model.errors import did_you_mean
from codemods.model.workspace import Workspace, remembered

OLD_DEFAULTS = ("image", "services", "cache", "before_script", "after_script")  # may stand at the top level
KEYWORDS = ("default", "include", "stages", "variables", "workflow", *OLD_DEFAULTS)
DEFAULTS = (*OLD_DEFAULTS, "artifacts", "hooks", "id_tokens", "identity", "interruptible", "retry", "tags")
CONDITIONS = ("rules", "only", "except")
SCRIPTS = ("before_script", "script", "after_script")
_MOST_LEVELS = 11  # of `extends`, and of `!reference`
_TOO_DEEP = f"extends is nested deeper than {_MOST_LEVELS} levels"


class Configuration:
    """It holds as much as could be read. `faults` are the reasons for which GitLab would reject it."""

    def __init__(self, workspace: Workspace, root: Root, options: Options) -> None:
        self.root = root
        self.included = Included(workspace, root, options)
        self.faults = self.included.faults
        self.unseen = self.included.unseen
        self.unbounded = self.included.unbounded
        self.written = self.included.document.entries
        self._extended: dict[str, Value] = {}
        self._lineages: dict[str, list[str]] = {}
        self._levels: dict[str, int] = {}  # the longest chain of `extends` that starts at each key
        self._resolved: dict[Value, Value] = {}
        self.entries = {name: self._with_references(self._extend(name, ()), ()) for name in self.written}
        self.document = replace(self.included.document, data=self.entries)

    @property
    def jobs(self) -> dict[str, Value]:
        """Return the jobs that are not hidden, without their defaults."""
        return {name: job for name, job in self.entries.items() if is_job_name(name)}

    @property
    def has_workflow_rules(self) -> bool:
        """Even a null counts."""
        workflow = self.document.get("workflow")
        return workflow is not None and "rules" in workflow.entries

    def lineage(self, name: str) -> list[str]:
        """Return the keys that are merged to give this one, from the weakest to itself."""
        return self._lineages.get(name, [name])

    def unseen_part(self, name: str) -> str:
        """Name what the key plainly takes from an include that was not read, if anything."""
        if not self.unseen:
            return ""
        for parent in self.lineage(name):
            if parent not in self.written:
                return parent
        value = self.entries[name]
        for each in value.walk():
            if each.is_reference:
                return str(each.plain())
        is_whole = any(value.get(key) for key in ("script", "trigger", "run"))
        return "its script" if is_job_name(name) and not is_whole else ""

    def defaults(self) -> dict[str, Value]:
        section = self.document.get("default")
        old = {key: value for key in OLD_DEFAULTS if (value := self.document.get(key))}
        new = section.entries if section else {}
        return old | {key: value for key, value in new.items() if value.data is not None}

    def with_defaults(self, job: Value) -> Value:
        """A default fills a whole key that the job lacks, and never merges."""
        keys = ("interruptible",) if job.get("trigger") else DEFAULTS
        taken = {
            key: value
            for key, value in self.defaults().items()
            if key in keys and not job.get(key) and inherits(job, "default", key)
        }
        return replace(job, data=job.entries | taken) if job.is_mapping else job

    def _extend(self, name: str, below: tuple[str, ...]) -> Value:
        if name in self._extended:
            return self._extended[name]
        own = self.written[name]
        layers, lineage = [], []
        for parent in self._parents(own):
            if self._can_extend(parent, (*below, name)):
                layers.append(self._extend(parent.text, (*below, name)))
                self._count_level(name, parent)
            lineage += self.lineage(parent.text)
        result = reduce(merged, [*layers, own])
        if "extends" in own.entries:
            entries = {key: value for key, value in result.entries.items() if key != "extends"}
            result = replace(result, data=entries, via=(*result.via, *own.entries["extends"].nodes()))
        # Of a parent that comes twice, the later place decides.
        self._lineages[name] = list(dict.fromkeys(reversed([*lineage, name])))[::-1]
        self._extended[name] = result
        return result

    def _parents(self, own: Value) -> list[Value]:
        written = own.get("extends")
        if written and any(each.children for each in written.children):
            self.faults.append(written.error("extends takes a name, or a flat list of names"))
        return own.items("extends")

    def _count_level(self, name: str, parent: Value) -> None:
        """A parent is merged only once, so the keys that are under way do not show the whole chain."""
        level = self._levels.get(parent.text, 0) + 1
        self._levels[name] = max(self._levels.get(name, 0), level)
        if level == _MOST_LEVELS + 1:
            self.faults.append(parent.error(_TOO_DEEP))

    def _can_extend(self, parent: Value, below: tuple[str, ...]) -> bool:
        name = parent.text
        if name not in self.written:
            if self.unseen:
                return False
            fault = f"there is no {name} to extend.{did_you_mean(name, self.written)}"
        elif name in below:
            fault = f"{name} extends itself"
        elif len(below) > _MOST_LEVELS:
            fault = _TOO_DEEP
        elif not self.written[name].is_mapping:
            fault = f"{name} is no mapping, so it cannot be extended"
        else:
            return True
        self.faults.append(parent.error(fault))
        return False

    def _with_references(self, value: Value, above: tuple[Value, ...]) -> Value:
        if not value.children:
            return value
        if value not in self._resolved:
            self._resolved[value] = self._resolve(value, above)
        return self._resolved[value]

    def _resolve(self, value: Value, above: tuple[Value, ...]) -> Value:
        if value.is_reference:
            return self._follow(value, above)
        children = [self._with_references(child, above) for child in value.children]
        if children == value.children:
            return value
        data = dict(zip(value.entries, children, strict=True)) if value.is_mapping else children
        return replace(value, data=data)

    def _follow(self, reference: Value, above: tuple[Value, ...]) -> Value:
        name, *keys = (each.text for each in reference.children)
        if reference in above or len(above) >= _MOST_LEVELS:
            self.faults.append(reference.error(f"{reference.plain()} leads in a circle, or too deep"))
            return reference
        target = self._extend(name, ()) if name in self.written else None
        via = list(reference.nodes())
        for key in keys:
            via += (target.written, *target.via) if target else ()
            target = target.entries.get(key) if target else None
        if target is None or target.data is None:
            if not self.unseen:
                self.faults.append(reference.error(f"{reference.plain()} could not be found"))
            return reference
        found = self._with_references(target, (*above, reference)).standing_at(reference.written, *via)
        return replace(found, overridden=reference.overridden)


def is_job_name(name: str) -> bool:
    return name not in KEYWORDS and not name.startswith(".")


def inherits(job: Value, section: str, name: str) -> bool:
    """Tell whether `inherit` lets this default or top-level variable reach the job."""
    wanted = job.get("inherit", section)
    if wanted is None or isinstance(wanted.data, bool):
        return wanted is None or wanted.data is True
    return any(each.text == name for each in wanted.items())


def configurations_with(workspace: Workspace, path: str) -> list[Configuration]:
    """Return the configurations of the pipelines that read the file, or else that of the file alone."""
    found = [configuration_of(workspace, root) for root in roots_of(workspace, path)]
    reading = [each for each in found if path in each.included.files]
    return reading or [configuration_of(workspace, Root(path))]


@remembered
def configuration_of(workspace: Workspace, root: Root) -> Configuration:
    """Read the configuration with every include taken, whatever its rules."""
    return Configuration(workspace, root, Options())
