"""Text to nodes.

libyaml reads first: most CI services use it or a port of it, so it takes the slightly invalid files that
they take. tree-sitter reads the corners of YAML 1.2 that libyaml rejects.
"""

import re
from contextlib import suppress
from functools import lru_cache

from codemods.languages.yaml.decoding import BLOCK_HEADER
from codemods.languages.yaml.event_reader import Malformed, is_well_formed, read_with_libyaml
from codemods.languages.yaml.faults import fault
from codemods.languages.yaml.limits import MAX_DEPTH, MAX_VALUES, too_deep
from codemods.languages.yaml.nodes import Alias, Mapping, Node, Scalar, YamlFile
from codemods.languages.yaml.trivia import skip_trivia
from codemods.model.edits import line_number
from codemods.model.errors import CodemodsError

_CACHED_UP_TO = 50_000
_MOST_BRACKETS = 5000  # More may nest so deeply that only building the nodes stops in time.
_BRACES = re.compile(r"\{(?:%|\{(?<!\$\{\{))")  # as in a Helm or Jinja template
_IS_TEMPLATE = "a Helm or Jinja template, which is not YAML until it is rendered"
_GLUED_COMMENT = re.compile(r"""#(?<=["'\]}|>+-]#)(?!#vso)""")
_ANCHOR = re.compile(r"&(?<![^\s\[{,]&)[^\s&]")
_DIRECTIVE = re.compile(r"\n%")
_BARE_CARRIAGE_RETURN = re.compile(r"\r(?!\n)")
_ALIAS = re.compile(r"\*(?<=[\s\[{,]\*)\w")
_DOCUMENT_MARK = re.compile(r"\n(?:---|\.\.\.|%)")
_EXPLICIT_KEY = re.compile(r"\?(?<!\S\?)\s")
# Each starts with a fixed character, so searching for them in turn is quicker than one pattern for all.
_NOT_PLAIN = _ANCHOR, _ALIAS, _BRACES, _DOCUMENT_MARK, _EXPLICIT_KEY, _GLUED_COMMENT, _BARE_CARRIAGE_RETURN


def parse(text: str, path: str = "") -> YamlFile:
    """Raises CodemodsError, with the path and line, if the text is not YAML."""
    return (_parse_small if len(text) <= _CACHED_UP_TO else _parse_large)(text, path)


def check(text: str, path: str) -> None:
    """Raise what `parse` would, for a file whose nodes are not needed."""
    if not (is_plain(text) and is_well_formed(text)):
        parse(text, path)


def is_plain(text: str) -> bool:
    """Whether the text has none of what must be judged on the whole tree: anchors, templates, slips, size."""
    if len(text) > MAX_VALUES or text.count("[") + text.count("{") > _MOST_BRACKETS:
        return False
    return not any(pattern.search(text) for pattern in _NOT_PLAIN)


def parse_unlinked(text: str, path: str) -> YamlFile:
    """Like `parse`, for a piece of a file: an alias need not have its anchor."""
    if bare := _BARE_CARRIAGE_RETURN.search(text):
        line = line_number(text, bare.start())
        raise CodemodsError("a line ends in a bare CR; save it with LF or CRLF line endings", path, line)
    try:
        file = read_with_libyaml(text, path)
    except Malformed as error:
        file = _read_strictly(text, path, error)
    else:
        _refuse_leniency(file)
    if _BRACES.search(text):
        _refuse_template(file)
    return file


def _read_strictly(text: str, path: str, first_error: Malformed) -> YamlFile:
    from codemods.languages.yaml.tree_reader import read_with_tree_sitter

    # tree-sitter checks neither tag handles nor tabs at the start of a block scalar's line.
    tab_first = "tab character" in first_error.reason and re.search(r"[|>].*\n\t", text)
    if "undefined tag handle" not in first_error.reason and not tab_first:
        with suppress(Malformed):
            return read_with_tree_sitter(text, path)
    raise _explained(first_error, text) from first_error


def _refuse_leniency(file: YamlFile) -> None:
    """libyaml lets through some slips on which other readers disagree with it or with each other."""
    text = file.text
    if _GLUED_COMMENT.search(text):
        for node in file.walk():
            header = isinstance(node, Scalar) and node.is_block and BLOCK_HEADER.match(text, node.start)
            end = header.end() if header else node.end
            if text.startswith("#", end) and not text[end - 1].isspace():
                reason = "not valid YAML: a comment needs a space before its #"
                raise CodemodsError(reason, file.path, file.line_at(end))
    for document in file.documents[:-1]:
        if directive := _DIRECTIVE.match(text, skip_trivia(text, document.end) - 1):
            reason = "not valid YAML: a directive needs a line of ... before it"
            raise CodemodsError(reason, file.path, file.line_at(directive.end()))


def _parse(text: str, path: str) -> YamlFile:
    file = parse_unlinked(text, path)
    if file.aliases:
        for document in file.documents:
            _Linker().link(document, 0)
    return file


# Each step reads what the one before it checked, and many callers read one template.
_parse_small = lru_cache(maxsize=400)(_parse)
_parse_large = lru_cache(maxsize=2)(_parse)


def _explained(error: Malformed, text: str) -> CodemodsError:
    line = error.line or 1
    lines = text.split("\n")[max(line - 2, 0) : line]
    if any(map(_BRACES.search, lines)):
        return CodemodsError(_IS_TEMPLATE, error.path, line)
    reason = "a tab cannot indent YAML; use spaces" if re.match(r" *\t", lines[-1]) else error.reason
    return CodemodsError(f"not valid YAML: {reason}", error.path, line)


def _refuse_template(file: YamlFile) -> None:
    """`image: {{ .Values.image }}` happens to parse, as a mapping whose key is a mapping."""
    for document in file.documents:
        for node in document.walk():
            if isinstance(node, Mapping) and node.flow and file.text.startswith("{{", node.start):
                raise CodemodsError(_IS_TEMPLATE, file.path, file.line_at(node.start))


class _Linker:
    """Points each alias at its anchor, and measures the document as if aliases were written out."""

    def __init__(self) -> None:
        self._anchors: dict[str, Node] = {}
        self._measures: dict[Node, tuple[int, int]] = {}
        self._aliased = 0

    def link(self, node: Node, depth: int) -> tuple[int, int]:
        """How many values the node holds, and how deeply they nest."""
        if isinstance(node, Alias):
            return self._follow(node, depth)
        if node.anchor:
            self._anchors[node.anchor] = node
        size, height = 1, 0
        for child in node.children:
            for part in filter(None, (child.key, child)):
                part_size, part_height = self.link(part, depth + 1)
                size, height = size + part_size, max(height, part_height + 1)
        if node.anchor:
            self._measures[node] = size, height
        return size, height

    def _follow(self, alias: Alias, depth: int) -> tuple[int, int]:
        alias.target = self._anchors.get(alias.label)
        if alias.target is None:
            raise fault(alias, f"not valid YAML: no anchor for the alias *{alias.label}")
        if alias.target not in self._measures:
            raise fault(alias, f"the alias *{alias.label} stands inside its own anchor")
        size, height = self._measures[alias.target]
        self._aliased += size
        if self._aliased > MAX_VALUES:
            raise fault(alias, f"its aliases expand past the limit of {MAX_VALUES:,} values")
        if depth + height > MAX_DEPTH:
            raise too_deep(alias.file, alias.start)
        return size, height
