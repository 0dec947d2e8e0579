"""What a job's variables may hold. What the trace did not see set is looked for as text, in the tree too."""

import posixpath
import re
from functools import cached_property

from codemods import File, Workspace
from codemods.commands import Command, Word
from codemods.commands.reading import kind_of
from codemods.commands.tracing import TracedJob
from codemods.languages import yaml
from codemods.languages.holes import HOLE
from codemods.model.edits import line_start
from codemods.scripts.variables import Variables

from ._flags import generator_of, names_folder, operands
from ._presets import Preset, preset_of
from ._text import bearing_text

_CHOOSES = re.compile(
    r"""(?<![\w-])(?:-G[\s"',]*["'\\$A-Z]|-[AT][ "',]+[\w$%]"""
    r"""|--preset\b|-B\s*[\w."$/]|-D ?CMAKE_(?:GENERATOR|MAKE_PROGRAM))"""
)
_FROM_OUTSIDE = re.compile(r"\$\{?[@*1-9]|\b(?:vars|secrets)\.|\boutputs\.|\$\((?:shell|call) ")
_ONLY_ECHOES = re.compile(r"\$\((?:\[.*?\]|&&|\|\||\s|echo [\"']?-D[^\s$]+|echo [\"']{2})+\)")
# What is expanded in a flag or a test becomes no argument.
_NO_ARGUMENT = re.compile(rf"""-D(?!CMAKE_GENERATOR|CMAKE_MAKE_PROGRAM)(?:{HOLE}|"[^"\s]*"|\S)+|\[ .*? \]""")
_WHOLE_WORD = re.compile(
    r"""(?m)(?:^\s*(?:echo "?)?[\w-]+\+?=|\s)["(]*\$(?:\{\{ *(?:\w+\.)+|[{(])?([\w-]+)"""
)
_BY_SERVICE = re.compile(r"\$\{\{ *(?:env|variables)\.(\w+) *\}\}|\$\((?!nproc)(\w+)\)")
_INHERITS = re.compile(r"[:-] +\*\w|\bextends:|!reference|\b(?:needs|dependencies)\.")
_MAY_SET = re.compile(r"\.(?:sh|bash|ps1|ya?ml|env|groovy)$|(?i:docker|jenkins|make)file|\.mk$")
_OF_MATRIX = re.compile(r"\$\{\{ *matrix\.(?:[\w-]+\.)*([\w-]+) *\}\}")


class Settings:
    def __init__(self, file: File, job: TracedJob) -> None:
        self._file, self._workspace, self._job = file, file.workspace, job
        self._near = list(dict.fromkeys([bearing_text(file), *(body.code.text for body in job.trace.bodies)]))
        self._variables = Variables(
            lambda name: job.trace.variables.given(name) or self._written_values(name)
        )
        self._is_makefile = kind_of(file) == "make"
        self._known: dict[str, str] = {}

    @cached_property
    def _far(self) -> list[str]:
        """The texts of the tree that may set a variable, with this file's as far as it has a bearing."""
        texts = self._workspace.cached(_texts_that_may_set)
        return [self._near[0] if text == self._file.text else text for text in texts]

    def values(self, text: str) -> list[str]:
        """Each thing that the text may come to. What is not in sight stays as it is written."""

        def as_shell(use: re.Match[str]) -> str:
            variable = f"${{{use[1] or use[2]}}}"
            return use[0] if self._variables.values(variable) == [variable] else variable

        key = _OF_MATRIX.fullmatch(text)
        texts = self._in_matrix(key[1]) if key and self._file.path.endswith((".yml", ".yaml")) else []
        return [
            value
            for each in texts or [text]
            for value in self._variables.values(_BY_SERVICE.sub(as_shell, each))
        ]

    def _in_matrix(self, key: str) -> list[str]:
        """Return the values of a key in the job's matrix, or none if a part of that is computed."""
        start, end = self._job.span
        matrices = (each for each in yaml.read(self._file).walk() if each.name == "matrix")
        nodes = [node for each in matrices if start <= each.start < end for node in each.walk()]
        if any(isinstance(node, yaml.Alias) or "fromjson" in node.text.lower() for node in nodes):
            return []
        return [each.text for node in nodes if node.name == key for each in node.children or [node]]

    def preset_of(self, call: Command) -> Preset | None:
        return preset_of(self._workspace, call)

    def exports(self, name: str) -> bool:
        """Whether the job, or a file that names this one, may put a variable into the environment."""
        exported = re.compile(
            rf"(?m)\b(?:export|ENV|ARG|name:|-e|--env) +[\"']?{name}\b|[\s{{]{name}: |\b{name}=.*_ENV\b"
            rf"|^[ \t]*- {name}=|\b{name}=(?:\"[^\"\n]*\"|'[^'\n]*'|[^\s\"'(])*+[ \t]+[\w$./\\]"
        )
        if self._is_makefile and any(re.search(rf"make\b.* {name}=", text) for text in self._far):
            return True  # make hands the variables of its command line on.
        own_name = posixpath.basename(self._file.path)
        callers = [text for text in self._far if own_name in text]
        return any(name in text and exported.search(text) for text in [*self._near, *callers])

    def choose_ninja(self, command: Command) -> bool:
        """Whether the call has Ninja already: as an option, in a variable, or from the environment."""
        if named := generator_of(command):
            return named.startswith("Ninja")
        if (preset := self.preset_of(command)) and preset.generator:
            return preset.generator.startswith("Ninja")
        for word in operands(command):
            name = re.sub(r"^\$\{?(\w+)(?:\[@\]\}|\})?$", r"\1", word.text)
            firsts = [value for value in self._job.trace.variables.given(name) if name not in value]
            if firsts and all(re.search(r"""-G[ "']*Ninja""", value) for value in firsts):
                return True
        return all(each.startswith("Ninja") for each in self._job.trace.variables.values("$CMAKE_GENERATOR"))

    def hold_only_flags(self, word: Word) -> bool:
        """Whether nothing in the tree stores a generator or a build folder in the word's variable."""
        if _ONLY_ECHOES.fullmatch(word.text):
            return True
        names = re.findall(r"[A-Za-z_][\w-]*", re.split(r":|(?<=\w) (?!\}\})", word.text)[0])[-1:]
        is_outside = _FROM_OUTSIDE.search(word.text) and not self._is_own_output(word)
        if not names or is_outside or _CHOOSES.search(_NO_ARGUMENT.sub("", word.text)):
            return False
        if not self._settings(names[0]):
            variable = r"\$[({]\w+[)}]" if self._is_makefile else r"\$\{?\w"
            is_only_for_windows = _OF_MATRIX.fullmatch(word.text) and self._lines(names[0], [self._file.text])
            return (
                bool(is_only_for_windows or re.search(variable, word.source))
                and "gen" not in names[0].lower()
            )
        for name in names:  # The list grows by the variables that those settings expand.
            settings = _NO_ARGUMENT.sub("", self._settings(name))
            if _CHOOSES.search(settings) or _FROM_OUTSIDE.search(settings):
                return False
            names += {*_WHOLE_WORD.findall(settings)} - {*names}
        return True

    def _is_own_output(self, word: Word) -> bool:
        output = re.fullmatch(r"\$\{\{ *steps\.[\w-]+\.outputs\.([\w-]+) *\}\}", word.text)
        written = (each.text for each in self._job.commands if "GITHUB_OUTPUT" in each.text)
        return output is not None and any(f"{output[1]}=" in text for text in written)

    def _settings(self, name: str) -> str:
        """Return all that sets a variable, or that a function of this name runs.

        Callers may set an input, and any variable of make.
        """
        if name not in self._known:
            sets = re.compile(_setting(name))
            found = [
                each.text for each in self._job.commands if each.function == name or sets.search(each.text)
            ]
            found += self._lines(name, self._near_for(name))
            is_input = re.search(rf"(?:inputs|parameters)\.{re.escape(name)}\b", self._near[0])
            is_extended = all(re.search(rf"\$\{{?{re.escape(name)}\b|\+=", each) for each in found)
            if is_input or is_extended or self._is_makefile:
                found += self._lines(name, self._far)
            self._known[name] = "\n".join(found)
        return self._known[name]

    def _written_values(self, name: str) -> list[str]:
        lines = self._lines(name, self._near_for(name)) or self._lines(name, self._far)
        values = (re.split(rf"(?:{_setting(name)})(?:\s+value:|=)?", line, maxsplit=1)[-1] for line in lines)
        return [value.partition("\n")[0].strip(" \r\"'") for value in values]

    def _near_for(self, name: str) -> list[str]:
        """What a job sets itself, the other jobs of its file do not set for it, unless it takes from them."""
        own = self._near[0][slice(*self._job.span)]
        if kind_of(self._file) != "yaml" or _INHERITS.search(own) or not self._lines(name, [own]):
            return self._near
        given = (f"{name}={value}" for each, value in self._job.variables if each == name)
        return [own, *given, *self._near[1:]]

    def _lines(self, name: str, texts: list[str]) -> list[str]:
        return [line for text in texts for line in self._workspace.remember(_lines_setting, (name, text))]


def _setting(name: str) -> str:
    word = re.escape(name)
    operator = r"\+?=|:(?=\s)|[ \t]*[:?+]=|[ \t]+=(?!=)|\.(?:append|extend)\b"
    return rf"(?<![\w$.-])(?<!\$\{{)\$?{word}(?:{operator})|(?:name:|ENV|ARG) +{word}\b"


def _lines_setting(_: Workspace, key: tuple[str, str]) -> list[str]:
    """Each line that sets the name, with those that continue it or are indented further."""
    name, text = key
    below = r"(?:\n\1(?:[ \t]|(?(2)(?!)|- )).*)*"  # A key's items may have its indent, but an item's may not.
    line = re.compile(rf"([ \t]*+)(- )?+[^#\n]*?(?:{_setting(name)})(?:.*\\\r?\n)*.*{below}")
    starts = dict.fromkeys(line_start(text, each.start()) for each in re.finditer(re.escape(name), text))
    return [found[0] for start in starts if (found := line.match(text, start))]


def _texts_that_may_set(workspace: Workspace) -> list[str]:
    return [workspace.searchable_text(path) for path in filter(_MAY_SET.search, workspace.paths())]


def is_read_in_tree(workspace: Workspace, name: str) -> bool:
    read = re.compile(rf"(?:\$[{{(]?|%|\w[.:]){re.escape(name)}(?![\w-])")
    return any(name in text and read.search(text) for text in workspace.cached(_texts_that_may_set))


def has_unknown_alternative(word: Word) -> bool:
    """An example is `${name:+-G "$name"}`, which brings other text than the variable's."""
    alternatives = (_NO_ARGUMENT.sub("", each) for each in re.findall(r"\$\{\w+:?[-+=](.*)\}", word.text))
    return any(_CHOOSES.search(each) or ("$" in each and not names_folder(word)) for each in alternatives)
