"""What a change does to the violations of a service's schema, for the verdict and for the guards."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from codemods.model.workspace import Workspace
from codemods.pipelines.files import root_of
from codemods.pipelines.findings import Finding
from codemods.pipelines.schema import Schema, Violation

SchemaOf = Callable[[Workspace, str], Schema | None]  # None for a file that is not the service's


def changed_violations(
    before: Workspace, after: Workspace, path: str, schema_of: SchemaOf
) -> Iterator[Finding]:
    """Yield the violations that only one version has. The service may accept just one, so they may differ."""
    old, new = (_violations(tree, path, schema_of) for tree in (before, after))
    for own, other, verb in (new, old, "rejects"), (old, new, "rejected"):
        shared = Counter(map(_identity, other))
        for violation in own:
            shared[_identity(violation)] -= 1
            if shared[_identity(violation)] < 0:
                yield Finding(f"the schema {verb} {violation}", pipeline=path)


def new_violations(
    before: Workspace, after: Workspace, changed: Sequence[str], schema_of: SchemaOf
) -> dict[str, list[Violation]]:
    """Give the violations of each changed file that are new. One that was moved or copied is not."""
    new = {path: _violations(after, path, schema_of) for path in changed}
    if not any(new.values()):
        return {}
    known = {each.rule for path in changed for each in _violations(before, path, schema_of)}
    fresh = {path: [each for each in found if each.rule not in known] for path, found in new.items()}
    return {path: found for path, found in fresh.items() if found}


def _violations(tree: Workspace, path: str, schema_of: SchemaOf) -> list[Violation]:
    schema = schema_of(tree, path)
    root = root_of(tree, path) if schema else None
    return schema.violations(root) if schema and root else []


def _identity(violation: Violation) -> tuple[str, str]:
    """Under a key that the schema does not know, we cannot tell which spellings mean the same."""
    return violation.reason, repr(violation.node.meaning()) if violation.is_of_key else ""
