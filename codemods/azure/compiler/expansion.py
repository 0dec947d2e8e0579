"""From a pipeline's file to the one document that it compiles to."""

import posixpath
from collections import ChainMap
from collections.abc import Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from codemods.azure.callers import is_started
from codemods.azure.compiler.calls import (
    Inclusion,
    Site,
    arguments_in,
    included_from,
    key_of,
    own_arguments,
    split_by_template,
)
from codemods.azure.compiler.evaluation import Context
from codemods.azure.compiler.filling import Filled, Filler
from codemods.azure.compiler.items import HOOK_KEYS, check_item, order_faults
from codemods.azure.compiler.journal import Coverage, Journal, PastLimit
from codemods.azure.compiler.repositories import alias_faults
from codemods.azure.compiler.sections import SECTIONS, extended_by, section_of
from codemods.azure.compiler.sources import Sources, Template
from codemods.azure.compiler.undecided import inserted, pending_body
from codemods.azure.compiler.unread import Passing, Unread
from codemods.azure.compiler.values import (
    CALL_KEY,
    Map,
    Pair,
    Pending,
    Unknown,
    Value,
    is_null,
    marked,
    to_string,
)
from codemods.azure.compiler.variables import TemplateVariables
from codemods.azure.templates import Reference
from codemods.languages import yaml
from codemods.languages.yaml.faults import fault

MAX_FILES = 100
MAX_NESTING = 100


class Compilation(NamedTuple):
    document: Map
    files: set[str]  # a file of another repository is named PATH@ALIAS
    journal: Journal


@dataclass
class Shared:
    """What the compilations of one version of a tree have in common."""

    sources: Sources
    variables: dict[str, Value]  # those that the user gave, by name in lower case
    cautious: bool
    inclusions: dict[Hashable, Inclusion] = field(default_factory=dict)
    filled: Filled = field(default_factory=Filled)
    coverage: Coverage = field(default_factory=Coverage)
    # The inclusions of another version of the tree, and the files in which that differs.
    borrowed: Mapping[Hashable, Inclusion] = field(default_factory=dict)
    changed: Collection[str] = ()

    def inclusion(self, key: Hashable) -> Inclusion | None:
        other = self.borrowed.get(key)
        return self.inclusions.get(key) or (other if other and other.files.isdisjoint(self.changed) else None)


class Expansion:
    """One compilation."""

    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._journal = Journal(shared.coverage)
        self._passing = Passing(shared.sources, self._journal, self._included)
        self._depth = 0
        # What the inclusion under way has depended on: variables of its callers, and files.
        self._asked: set[str] = set()
        self._files: set[str] = set()

    def pipeline(self, template: Template, values: Mapping[str, Value]) -> Compilation:
        root, site = template.form.node, Site(template, {})
        defaults = [each.default.node for each in template.signature.parameters.values() if each.default]
        for node in (*root.children, *defaults):
            self._journal.take(node)
        document = self._document(self._fill(template, own_arguments(template, values), root, site), site)
        if not document.undecided and not any(name in document for name in (*SECTIONS, "extends", "phases")):
            raise fault(root, "not an Azure pipeline: it has no stages, jobs, steps or extends")
        if len(self._files) > MAX_FILES + 1:
            if not any(isinstance(value, Unknown) for value in values.values()):
                raise fault(root, f"the pipeline includes more than the limit of {MAX_FILES} files")
            self._journal.doubt(f"the pipeline may include {len(self._files) - 1} files")
        if is_started(root):
            self._journal.faults += alias_faults(document, self._journal)
        return Compilation(document, self._files, self._journal)

    def _fill(self, template: Template, arguments: Map, call: yaml.Node, caller: Site) -> Map:
        def include_variables(item: Value, seen: TemplateVariables, node: yaml.Node) -> list[Value]:
            if isinstance(item, Map) and "name" in item:
                return [item]
            return self._items(Site(template, {**seen.outer, **seen.own}), "variables", [item], node)

        shared, signature = self._shared, template.signature
        self._files.add(template.name)
        shared.coverage.files.add(template.name)
        here = Site(template, caller.outer)
        includes = (partial(self._items, site) for site in (here._replace(passer=caller.home), here))
        if self._depth:
            self._journal.tolerate(*signature.template_faults)
        parameters = signature.bind(arguments, call, self._journal, *includes)
        if shared.cautious and not self._depth and not signature.strict:
            # A template that is compiled alone may be given arguments that it does not declare.
            parameters = Map([*parameters, inserted(Unknown("parameters"), call)], parameters.node)
        variables = TemplateVariables(
            ChainMap({}, shared.variables), caller.outer, self._asked, shared.cautious
        )
        context = Context(parameters, variables, [] if signature.strict else None)
        return Filler(self._journal, shared.filled, include_variables).document(template.form, context)

    def _target(self, call: Map, site: Site) -> Template | None:
        """Give None if the template is out of reach."""
        for pair, _ in call.branches():
            if pair.key not in ("template", "parameters") and not isinstance(pair.key, Unknown):
                raise fault(pair.node, f"a template call takes only parameters, not {pair.key}")
        written = call.text("template")
        known = written.likely if isinstance(written, Unknown) else written
        reference = Reference.of(written if known is None else known)
        if known is None and (reference.is_self or not reference.alias or "${{" in reference.alias):
            self._journal.computed.append((written, self._journal.under))
            return None
        if not self._shared.sources.can_reach(reference, site.home) or known is None:
            self._journal.unread.append(call)
            if reference.alias and "${{" not in reference.alias:
                self._journal.aliases.append((reference.alias, call.node, self._journal.under))
            return None
        with included_from(call):
            template = self._called(reference, site)
        if template is None:
            path = reference.paths(posixpath.dirname(site.home.path))[0]
            raise fault(
                call.node, f"the template {'@'.join(filter(None, (path, reference.alias)))} does not exist"
            )
        return template

    def _called(self, reference: Reference, site: Site) -> Template | None:
        """In an argument, the service starts from the receiver. Other expanders start from the passer."""
        sources = self._shared.sources
        template = sources.called(reference, site.home)
        if template is None and site.passer:
            template = sources.called(reference, site.passer)
            if template and not reference.is_self:
                self._journal.doubt(
                    f"{reference.path} must be found from {site.home.name}, which receives it"
                )
        return template

    @contextmanager
    def _entered(self, template: Template, call: Map, site: Site) -> Iterator[Map]:
        """Fill the called file in."""
        if self._depth >= MAX_NESTING:
            reason = f"templates nest deeper than the limit of {MAX_NESTING}; do they form a cycle?"
            raise PastLimit(reason, call.node.file.path, call.node.line)
        arguments = arguments_in(call)
        self._depth += 1
        try:
            with included_from(call):
                yield self._fill(template, arguments, call.node, site)
        finally:
            self._depth -= 1

    def _included(self, site: Site, section: str, call: Map) -> list[Value]:
        """Most calls repeat one that was made before, in this pipeline or in another."""
        key = key_of(site.home, site.passer, section, call)
        made = self._shared.inclusion(key)
        if not made or any(marked(site.outer.get(name)) != value for name, value in made.asked.items()):
            remarks = self._journal.remarks
            made = self._include(site, section, call)
            if key and self._journal.remarks == remarks:
                self._shared.inclusions[key] = made
        self._files |= made.files
        self._asked.update(made.asked)
        return made.items

    def _include(self, site: Site, section: str, call: Map) -> Inclusion:
        around = self._asked, self._files
        self._asked, self._files = asked, files = set[str](), set[str]()
        try:
            if template := self._target(call, site):
                with self._entered(template, call, site) as called:
                    items = section_of(called, section, self._journal)
                    items = self._items(Site(template, site.outer), section, items, called.node)
            else:
                items = [self._passing.unread(call, site)]
        finally:
            self._asked, self._files = around
            self._files |= files
        return Inclusion(items, files, {name: marked(site.outer.get(name)) for name in asked})

    def _document(self, document: Map, site: Site) -> Map:
        """Follow all the calls of a pipeline, or of a template that one extends."""
        scope = self._scope(site, document)
        site = site.within(scope)
        pairs: list[Pair] = []
        for pair in scope:
            if (
                isinstance(pair.key, Pending)
                and isinstance(pair.value, Map)
                and pair.value.options("extends")
            ):
                with self._journal.branch(pair.key.tests, pair.node, pair.value):
                    pairs.append(pair._replace(value=self._document(pair.value, site)))
            elif pair.key != "extends":
                pairs.append(pair)
        own, extends = Map(pairs, scope.node), scope.pair("extends")
        if extends is None:
            return own
        if not isinstance(extends.value, Map):
            raise fault(extends.node, "extends must be a mapping")
        self._journal.take(extends.node)
        return extended_by(own, self._base(extends, site), self._journal)

    def _base(self, extends: Pair, site: Site) -> Map:
        """Give what `extends` brings. Where it is out of reach, that is the call itself."""
        call = extends.value
        choices = [] if "template" in call else list(split_by_template(call))
        if any(self._is_within_reach(each, site) for each, _ in choices):
            pairs = []
            for choice, key in choices:
                with self._journal.branch(key.tests, choice.pairs[0].node, choice):
                    pairs.append(Pair(key, self._base(extends._replace(value=choice), site), extends.node))
            return Map(pairs, extends.node)
        if "template" not in call:
            self._journal.unread += (choice for choice, _ in choices)
        elif template := self._target(call, site):
            with self._entered(template, call, site) as called:
                return self._document(called, Site(template, site.outer))
        return Map([extends._replace(value=self._passing.unread(call, site))], extends.node)

    def _is_within_reach(self, call: Map, site: Site) -> bool:
        return self._shared.sources.can_reach(Reference.of(call.text("template")), site.home)

    def _scope(self, site: Site, scope: Map) -> Map:
        """Expand the templates in the sections of a pipeline, stage or job."""
        site = site.within(scope)
        pairs = []
        for key, value, node in scope:
            if key in SECTIONS and isinstance(value, list):
                value = self._items(site, key, value, node)
            elif key in SECTIONS and isinstance(value, Unknown):
                self._items(site, key, [value], node)
            elif key in SECTIONS and key != "variables" and not is_null(value):
                if not isinstance(value, Map) or value.pairs:
                    raise fault(node, f"{key} must be a list")
            elif isinstance(value, Map) and isinstance(key, Pending):
                body, value = value, Map([], node)
                with self._journal.branch(key.tests, node, body):
                    value = self._scope(site, body)
            elif isinstance(value, Map) and key in HOOK_KEYS:
                value = self._scope(site, value)
            pairs.append(Pair(key, value, node))
        return Map(pairs, scope.node)

    def _items(self, site: Site, section: str, items: list[Value], node: yaml.Node) -> list[Value]:
        result: list[Value] = []
        for item in items:
            self._journal.tolerate(*order_faults(item, section))
            if isinstance(item, Unread) or (
                section == "variables" and isinstance(item, Map) and item.variable
            ):
                result.append(item)
            elif isinstance(item, Unknown):
                if CALL_KEY in item.expression:
                    self._journal.computed.append((item, self._journal.under))
                result.append(item)
            elif not isinstance(item, Map):
                if not is_null(item) and item != "":
                    raise fault(node, f"an item of {section} must be a mapping, not {to_string(item)!r}")
            elif pending := pending_body(item):
                result.append(self._pending(site, section, *pending, item.pairs[0].node))
            elif "template" in item:
                result += self._included(site, section, item)
            elif item.undecided and item.options("template"):
                result += (
                    self._pending(site, section, key, [call], call.pairs[0].node)
                    for call, key in split_by_template(item)
                )
            else:
                check_item(item, self._journal)
                result.append(item if section in ("steps", "variables") else self._scope(site, item))
        self._journal.spend(len(result), node)
        return result

    def _pending(self, site: Site, section: str, key: Pending, items: list[Value], node: yaml.Node) -> Map:
        expanded: list[Value] = []
        with self._journal.branch(key.tests, node, items):
            expanded = self._items(site, section, items, node)
        return Map([Pair(key, expanded, node)], node)
