"""GitLab's published schema."""

import math
from collections.abc import Collection, Iterator
from functools import cached_property

from codemods.gitlab.configuration import SCRIPTS, Configuration, is_job_name
from codemods.gitlab.ownership import owns
from codemods.gitlab.psych import typed
from codemods.gitlab.values import Value, as_text, is_open
from codemods.languages.yaml import Node
from codemods.model.workspace import Workspace
from codemods.pipelines.findings import Finding
from codemods.pipelines.schema import Json, Schema, Violation, published_schema


class _GitLabSchema(Schema):
    def violations(self, root: Node) -> list[Violation]:
        """Check every document, since a `spec` may stand first."""
        if self not in root.file.memo:
            root.file.memo[self] = [
                each for document in root.file.documents for each in self._violations(document)
            ]
        return super().violations(root)

    @cached_property
    def job_keys(self) -> Collection[str]:
        return list(published_schema(self._name)["definitions"]["job_template"]["properties"])

    def accepts(self, data: Json) -> bool:
        try:
            return self._validator.is_valid(data)
        except ValueError:
            return False

    def scalar(self, node: Node) -> Json:
        value = typed(node)
        return node.text if isinstance(value, float) and not math.isfinite(value) else value

    def adapted(self, published: Json) -> Json:
        """GitLab takes a wildcard in the short form of an include too."""
        published["definitions"]["include_item"]["oneOf"][0]["pattern"] = r"\.ya?ml$"
        return published

    def excuses(self, node: Node, keyword: str) -> bool:
        """A null clears what `extends` would bring, and the other two stand for any value."""
        is_null = node.key is not None and not node.children and typed(node) is None
        is_reference = any(each.tag == "!reference" for each in (node, *node.ancestors()))
        return is_null or is_reference or is_open(node.text)


_SCHEMA = _GitLabSchema("gitlab-ci")


def doubts_of_validity(old: Configuration, new: Configuration) -> Iterator[Finding]:
    """Find where GitLab may accept only one version, for a part that no run need get to.

    The schema lets a hidden key hold anything, so what a template brings only shows after merging.
    """
    before, after = _checked_parts(old), _checked_parts(new)
    for name, other in after.items():
        one, job = before.get(name), name if is_job_name(name) else ""
        if one is None or as_text(one.plain()) == as_text(other.plain()):
            continue
        if _rejected(name, one) != _rejected(name, other):
            yield Finding(f"the schema may accept only one version of {name} after merging", job=job)
        elif _delays(one) != _delays(other):
            yield Finding("a delay changes, and whether GitLab can read it is not checked", job=job)


def _checked_parts(configuration: Configuration) -> dict[str, Value]:
    jobs = {name: configuration.with_defaults(job) for name, job in configuration.jobs.items()}
    workflow = configuration.document.get("workflow")
    return jobs | {"workflow": workflow} if workflow else jobs


def _rejected(name: str, value: Value) -> str:
    """Return the settings that are at fault, so that an old fault does not hide a new one."""
    settings = {key: each.plain() for key, each in value.entries.items() if each.data is not None}
    for key in (*SCRIPTS, "rules", "needs"):
        if isinstance(settings.get(key), list):
            settings[key] = [each.plain() for each in value.items(key)]
    # A null clears a key, but GitLab still has to know that key.
    known = () if value.get("trigger") else _SCHEMA.job_keys
    nulls = sorted(key for key in value.entries if key not in settings and key not in known)
    if _SCHEMA.accepts({name: settings}):
        return as_text([nulls])
    faulty = {key: data for key, data in settings.items() if not _SCHEMA.accepts({name: {key: data}})}
    return as_text([nulls, faulty])


def _delays(job: Value) -> set[str]:
    return {holder.text_at("start_in") for holder in (job, *job.items("rules"))} - {""}


def schema_of(workspace: Workspace, path: str) -> Schema | None:
    return _SCHEMA if owns(workspace, path) else None
