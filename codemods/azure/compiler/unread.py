"""A call of a template that is out of reach. What is passed to it may still call ours."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from codemods.azure.compiler.calls import Site
from codemods.azure.compiler.journal import Journal
from codemods.azure.compiler.sections import SECTIONS
from codemods.azure.compiler.sources import Sources
from codemods.azure.compiler.undecided import pending_body
from codemods.azure.compiler.values import Map, Unknown, Value
from codemods.azure.structure import entries
from codemods.azure.templates import Reference


class Unread(Map):
    """A call that could not be followed."""


@dataclass
class Passing:
    """`include` gives the items that a call adds to a section."""

    sources: Sources
    journal: Journal
    include: Callable[[Site, str, Map], list[Value]]

    def unread(self, call: Map, site: Site) -> Unread:
        return Unread(call.with_value("parameters", partial(self._passed, site)), call.node)

    def _passed(self, site: Site, value: Value) -> Value:
        if isinstance(value, Map):
            inner = site.within(value)
            return Map([pair._replace(value=self._passed(inner, pair.value)) for pair in value], value.node)
        if not isinstance(value, list):
            return value
        items: list[Value] = []
        for item in value:
            if pending := pending_body(item):
                with self.journal.branch(pending[0].tests, item.pairs[0].node, item):
                    items.append(self._passed(site, item))
            elif section := self._section_called(item, site):
                items += self.include(site, section, item)
            else:
                items.append(item if isinstance(item, Unread) else self._passed(site, item))
        return items

    def _section_called(self, item: Value, site: Site) -> str | None:
        """Name the section that a template gives, for a call in an argument whose type is not known."""
        if not isinstance(item, Map) or isinstance(item, Unread) or not (written := item.text("template")):
            return None
        reference = Reference.of(getattr(written, "likely", None) or written)
        sources = self.sources
        template = sources.called(reference, site.home) if sources.can_reach(reference, site.home) else None
        if template is None:
            # A path with no alias may be one that the receiver finds in its own repository.
            return "steps" if reference.alias or isinstance(written, Unknown) else None
        names = [entry.name for entry in entries(template.form.node)]
        return next((section for section in SECTIONS if section in names), None)
