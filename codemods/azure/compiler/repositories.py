"""The aliases of other repositories, which a pipeline must declare before a template's path can use them."""

from collections.abc import Iterator

from codemods.azure.compiler.journal import Journal
from codemods.azure.compiler.undecided import flattened
from codemods.azure.compiler.values import Map, Unknown, all_of
from codemods.languages.yaml.faults import fault
from codemods.model.errors import did_you_mean
from codemods.pipelines.guard import Fault


def alias_faults(document: Map, journal: Journal) -> Iterator[Fault]:
    """This is for a pipeline that is started. A template may count on its callers to declare an alias."""
    declared = list(_declared(document))
    if any(isinstance(each, Unknown) for each in declared):
        return
    known = {each.lower() for each in declared}
    for alias, call, under in journal.aliases:
        # A template that is extended and out of reach may declare any alias but its own.
        if alias.lower() in known or (document.options("extends") and call.name != "extends"):
            continue
        reason = f"the repository {alias} is not declared in resources.{did_you_mean(alias, declared)}"
        yield Fault(fault(call, reason), all_of(under))


def _declared(document: Map) -> Iterator[str]:
    for resources, _ in document.options("resources"):
        if isinstance(resources.value, Unknown):
            yield resources.value
        elif isinstance(resources.value, Map):
            yield from _repositories_in(resources.value)


def _repositories_in(resources: Map) -> Iterator[str]:
    for (key, items, _), _ in resources.branches():
        if isinstance(key, Unknown):
            yield key
        elif key == "repositories":
            for item, _ in flattened(items):
                yield item.text("repository") if isinstance(item, Map) else Unknown("a repository")
