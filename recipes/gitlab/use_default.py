from collections.abc import Iterator

from codemods import Decline, File, Workspace
from codemods.gitlab.configuration import OLD_DEFAULTS, Configuration, configurations_with
from codemods.gitlab.ownership import document_of
from codemods.languages import yaml
from codemods.languages.yaml import Node
from codemods.model.due import Due

from ._recipe import GitLabRecipe, is_first, refuse_faults, refuse_unselected, top_entries, written_in

_BY_HAND = "move the keys by hand"


class UseDefault(GitLabRecipe):
    """Move GitLab's top-level `image`, `services`, `cache`, `before_script` and `after_script` to `default`.

    A key cannot stand in both places, so the files of a pipeline change together. A pipeline that includes a
    file of another project is declined, since that file may set the key too.
    """

    def looks_for(self) -> str:
        return "a top-level image, services, cache, before_script or after_script"

    @classmethod
    def due(cls, file: File) -> Iterator[Due]:
        for entry in top_entries(file):
            if entry.name in OLD_DEFAULTS and entry.key:
                yield Due("top-level defaults", entry.key.start, "deprecated for default")

    def visit(self, file: File) -> None:
        yaml.read(file)
        own = [entry for entry in top_entries(file) if entry.name in OLD_DEFAULTS]
        if not own:
            return
        configurations, documents = _connected(file.workspace, file.path)
        if is_first(file, documents):
            with yaml.change(file, "Move the top-level defaults under default", own[0]) as edit:
                refuse_unselected(file, documents)
                for configuration in configurations:
                    _refuse_unknown(configuration, documents)
                for document in documents:
                    _move(edit, document)


def _connected(workspace: Workspace, path: str) -> tuple[list[Configuration], list[Node]]:
    """Return the pipelines that share files with old keys, starting from this one, and those files."""
    configurations: dict[Configuration, None] = {}
    documents: dict[Node, None] = {}
    pending = [path]
    while pending:
        each = pending.pop()
        document = document_of(workspace, each)
        if document and document not in documents and written_in(document, *OLD_DEFAULTS):
            documents[document] = None
            for configuration in configurations_with(workspace, each):
                pending += [] if configuration in configurations else configuration.included.files
                configurations[configuration] = None
    return list(configurations), list(documents)


def _refuse_unknown(configuration: Configuration, documents: list[Node]) -> None:
    refuse_faults(configuration)
    if configuration.unbounded:
        reason = f"{configuration.unbounded[0]} was not read, and a key that it sets at the top level"
        raise Decline(f"{reason} could not be in default too", "check that file, and move the keys by hand")
    for key in OLD_DEFAULTS:
        value = configuration.written.get(key)
        if value and any(each.written.parent not in documents for each in value.versions()):
            raise Decline(f"a merge key brings {key} to the top level", _BY_HAND)
        if value and key in configuration.written.get("default", value).entries:
            raise Decline(f"{key} is set both at the top level and in default", "delete one of the two")
    for name, written in configuration.written.items():
        parents = [each.text for each in written.items("extends")]
        targets = [each.children[0].text for each in written.walk() if each.is_reference and each.children]
        for target in (*parents, *targets):
            if target in OLD_DEFAULTS or (target == "default" and target in parents):
                raise Decline(f"{name} reads the top-level {target}", _BY_HAND)


def _move(edit: yaml.Editor, document: Node) -> None:
    entries = written_in(document, *OLD_DEFAULTS)
    default = document.get("default")
    if default and any(alias.target is default for alias in document.file.aliases):
        raise Decline("an alias of default would take the keys too", _BY_HAND)
    first = entries[0]
    neighbours = [entry for place, entry in enumerate(entries) if entry.index == first.index + place]
    if default is None and neighbours == entries:
        edit.wrap(entries, "default")
    elif default is None:
        # They gather at the last, so that each alias still comes after its anchor.
        has_aliases = any(isinstance(node, yaml.Alias) for entry in entries for node in entry.walk())
        place = entries[-1] if has_aliases else first
        copies = (yaml.Fragment.entry_of(entry).text for entry in entries)
        edit.insert(document, yaml.Fragment("".join(copies)).entry("default"), after=place)
        for entry in entries:
            edit.delete(entry)
    elif _is_read_before(default, entries):
        _move_up(edit, default, entries)
    else:
        for entry in entries:
            edit.move(entry, default)


def _is_read_before(default: Node, entries: list[Node]) -> bool:
    """Tell whether an alias that stands between these entries and `default` reads an anchor in them."""
    return any(
        alias.target and entry.holds(alias.target)
        for alias in default.file.aliases
        if alias.start < default.start and not any(entry.holds(alias) for entry in entries)
        for entry in entries
    )


def _move_up(edit: yaml.Editor, default: Node, entries: list[Node]) -> None:
    """`default` comes to the entries, since an anchor cannot move below its alias."""
    if not isinstance(default, yaml.Mapping) or default.parent is None or not default.children:
        raise Decline("default has no keys of its own", _BY_HAND)
    own = "".join(yaml.Fragment.entry_of(entry).text for entry in (*entries, *default.children))
    kept = [comment for each in default.children for comment in yaml.comments_in(each)]
    if len(list(yaml.comments_in(default))) > len(kept):
        raise Decline("default would have to move up, without some of its comments", _BY_HAND)
    edit.insert(default.parent, yaml.Fragment(own).entry("default"), after=entries[0])
    edit.delete(default, keep_above=True)
    for entry in entries:
        edit.delete(entry)
