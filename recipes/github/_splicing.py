"""The edits that make a shell script read a variable where an expression stood."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codemods import Decline, Edit
from codemods.languages import shell
from codemods.languages.holes import masked
from codemods.scripts.shells import dialect_named, shell_of_program
from codemods.scripts.wrappers import CONTAINERS, is_wrapper, program_indexes, program_name, unwrapped

from ._scripts import BY_HAND
from ._untrusted import Shape

STILL_CODE = "another program would still run the text as code"
_EVALUATORS = ("eval", "trap", "ssh", "iex", "invoke-expression")
_OPTIONS = r"(?: -\w*o \w+| -ExecutionPolicy \w+| [-/][\w-]*)*"
_TAKES_CODE = re.compile(rf"{_OPTIONS}(?: -\w*[ce](?: --)?| (?i:-Command|/c)(?: .*)?)", re.DOTALL)
# These are for the text before an expression.
_JOINS_NEXT = {"sh": re.compile(r"(?<!\\)(?:\$\w*|\\)\Z"), "pwsh": re.compile(r"(?:\$[\w:]*|`)\Z")}
_INSIDE_HEREDOC_EXPANSION = re.compile(r"(?:\$\{[^}]*|\$\((?:[^()]|\([^()]*\))*|(?<!\\)`[^`\n]*)\Z")
_INSIDE_EXPANSION = re.compile(r"(?:\$\{[^}]*|\$\(\([^)]*|(?<![^\s=])\$'[^']*|^\w+\+?=\([^)]*)$")
_TEST = re.compile(r"\[ |test ")  # each operand is one word
# Each of these either moves too, or is GitHub's own.
_ALWAYS_SAFE = re.compile(r"\$\{\{ *(?:github|steps|needs)\.(?!event\.inputs|workflow)[\w.-]+ *\}\}")


class Splice(NamedTuple):
    """An expression's place in a script, and the variable that is to take it.

    `seen` has the values that this repository itself gives it.
    """

    start: int
    end: int
    name: str
    shape: Shape
    is_json: bool
    seen: str


def in_shell(script: shell.Script, dialect: shell.Dialect, splice: Splice, *, split: bool) -> list[Edit]:
    """With `split`, a value that may be several arguments is left for the shell to split."""
    if dialect == "cmd":
        raise Decline("cmd reads the text of a variable as code too", "use another shell")
    code = masked(script.text)
    variable = f"${{{splice.name}}}" if dialect == "sh" else f"${{env:{splice.name}}}"
    if _JOINS_NEXT[dialect].search(code, 0, splice.start):
        raise Decline("the mark before the expression gives its text another meaning", BY_HAND)
    if any(start <= splice.start < end for start, end in script.comments):
        return [Edit(splice.start, splice.end, variable)]
    for statement in sorted(script.statements, key=lambda each: -each.start):
        for word in _words_of(statement):
            if word.start <= splice.start < word.end:
                _refuse_other_reading(code, statement, word, splice)
                if dialect == "pwsh":
                    return [_in_powershell(script.text, statement, word, splice, variable)]
                return [_in_bash(code, statement, word, splice, variable, split=split)]
        for heredoc in statement.redirects:
            if heredoc.body and heredoc.body[0] <= splice.start < heredoc.body[1]:
                if _runs_input(statement, after=statement.start):
                    raise Decline(STILL_CODE, BY_HAND)
                _refuse_shell_code(splice, quote="")
                return _in_heredoc(script.text, heredoc.target, heredoc.body, splice, variable)
    raise Decline("the expression stands in no word of a command", BY_HAND)


def _refuse_other_reading(code: str, statement: shell.Statement, word: shell.Word, splice: Splice) -> None:
    if _runs_word(statement, word) or _runs_input(statement, after=word.end):
        raise Decline(STILL_CODE, BY_HAND)
    _refuse_shell_code(splice, _quote_at(word, splice.start))
    is_shown = code.startswith("echo ", statement.start) and not statement.keeps_output
    if splice.is_json and _quote_at(word, splice.start) != "'" and not is_shown:
        raise Decline("the shell takes the quotes off this JSON", BY_HAND)


def _refuse_shell_code(splice: Splice, quote: str) -> None:
    """Between single quotes, only such a quote means anything."""
    if re.search("'" if quote == "'" else r"""[$`"'\\]|(?<!\S)~""", splice.seen):
        raise Decline("the value holds quotes or variables that are meant for the shell", BY_HAND)


def _is_interpreter(program: str) -> bool:
    return shell_of_program(program) != "unknown" or program_name(program) in ("su", "php")


def _runs_word(statement: shell.Statement, word: shell.Word) -> bool:
    """Tell whether a program before the word, behind any wrapper, reads it as code once more."""
    before = [each.text for each in statement.words if each.start < word.start]
    for index, program in enumerate(before):
        options = "".join(f" {each}" for each in before[index + 1 :])
        if program_name(program).lower() in _EVALUATORS:
            return True
        # PowerShell and cmd take all the rest of the line as code.
        options = options.replace(" -c ", " -Command ") if dialect_named(program) == "pwsh" else options
        is_input = word not in statement.words and re.fullmatch(_OPTIONS, options)
        if _is_interpreter(program) and (is_input or _TAKES_CODE.fullmatch(options)):
            return True
    return False


def _runs_input(statement: shell.Statement, after: int) -> bool:
    """Tell whether a command of the pipeline, from this offset on, runs what it reads."""
    for call in statement.pipeline.calls:
        program, *options = unwrapped([word.text for word in call.words]) or [""]
        has_no_script = re.fullmatch(_OPTIONS, "".join(f" {each}" for each in options))
        is_evaluator = program_name(program).lower() in _EVALUATORS
        if call.start >= after and (is_evaluator or (_is_interpreter(program) and has_no_script)):
            return True
    return False


def _may_be_program(statement: shell.Statement, word: shell.Word) -> bool:
    """Behind a wrapper with an option that is not known, any word may be the program."""
    texts = [each.text for each in statement.words]
    programs = [statement.words[index] for index in program_indexes(texts)]
    is_open = is_wrapper(unwrapped(texts)) and program_name(programs[-1].text) not in CONTAINERS
    return statement.is_call and word in (statement.words if is_open else programs)


def _words_of(statement: shell.Statement) -> Iterator[shell.Word]:
    if not statement.variable:
        yield from statement.words
        owners = filter(None, (block.owner for block in statement.block.outward()))
        yield from (each.target for pipeline in (statement.pipeline, *owners) for each in pipeline.redirects)


def _quote_at(word: shell.Word, offset: int) -> str:
    return next((quote for end, quote in word.ends if end > offset), "")


def _in_bash(
    code: str, statement: shell.Statement, word: shell.Word, splice: Splice, variable: str, *, split: bool
) -> Edit:
    start, end = splice.start, splice.end
    if re.match(r"\[\[.* -(?:eq|ne|[lg][te]) ", code[statement.start : statement.end]):
        raise Decline("bash would still work the text out as arithmetic", "use [ ] for the test")
    if _INSIDE_EXPANSION.search(code[word.start : start]):
        raise Decline("the expression stands inside an expansion or array of the shell", BY_HAND)
    is_start = start == word.start or (start - 1, end + 1) == (word.start, word.end)
    is_folder = splice.shape in ("word", "optional") and re.match(r"""["']?/\w""", code[end : word.end])
    if is_start and not is_folder and _may_be_program(statement, word):
        raise Decline("the expression is the command itself", BY_HAND)
    if (quote := _quote_at(word, start)) == '"':
        return Edit(start, end, variable)
    if quote:
        # A quote that opens or closes right here is dropped, and not doubled.
        opens, closes = code[start - 1] == "'", code[end] == "'"
        text = ("" if opens else "'") + f'"{variable}"' + ("" if closes else "'")
        return Edit(start - 1 if opens else start, end + 1 if closes else end, text)
    before = code[statement.start : word.start]
    if before.startswith("[["):
        return Edit(start, end, variable)  # nothing is split there, and a pattern stays one
    is_argument = word in statement.words and not before.startswith(("case", "echo "))
    is_assigned = re.match(r"\w+\+?=", word.source) and re.fullmatch(r"(?:export |local )?\s*", before)
    if not is_argument or is_assigned or splice.shape in ("word", "text"):
        return Edit(start, end, f'"{variable}"')
    return Edit(start, end, _as_argument(before, code[word.start : start], word, splice, split=split))


def _as_argument(before: str, prefix: str, word: shell.Word, splice: Splice, *, split: bool) -> str:
    """`before` is the command up to the word, and `prefix` the word up to the expression."""
    variable = f"${{{splice.name}}}"
    is_whole = (word.start, word.end) == (splice.start, splice.end)
    # Its own option, as in `--region X`, takes one argument. A plural may take more, unless seen otherwise.
    follows_option = re.search(rf"(?i)--(?:[\w-]*[-_])?{splice.name.rpartition('_')[2]} +$", before)
    is_plural = splice.shape == "any" and splice.name.endswith(("S", "LIST")) and not splice.seen
    if follows_option and splice.shape != "list" and not is_plural:
        return f'"{variable}"'
    if splice.shape == "optional" or (splice.shape == "any" and _TEST.match(before)):
        # An empty value was no argument.
        return f'${{{splice.name}:+"${splice.name}"}}' if is_whole else f'"{variable}"'
    if split:
        return variable
    if splice.shape == "any" and prefix.endswith(("=", "/", ":", "@")):
        return f'"{variable}"'
    raise Decline("without quotes, the value may be several arguments", "quote it, or set split=true")


def _in_heredoc(
    text: str, marker: shell.Word, body: tuple[int, int], splice: Splice, variable: str
) -> list[Edit]:
    edit = Edit(splice.start, splice.end, variable)
    if marker.source == marker.text:
        if _INSIDE_HEREDOC_EXPANSION.search(masked(text), body[0], splice.start):
            raise Decline("the expression stands inside an expansion or array of the shell", BY_HAND)
        return [edit]
    # The marker's quotes can go if nothing else would then expand.
    if re.search(r"[$`\\]", _ALWAYS_SAFE.sub("", text[slice(*body)])) or not marker.text.isidentifier():
        raise Decline("nothing expands in a quoted heredoc", BY_HAND)
    return [Edit(marker.start, marker.end, marker.text), edit]


def _in_powershell(
    text: str, statement: shell.Statement, word: shell.Word, splice: Splice, variable: str
) -> Edit:
    before, after = text[word.start : splice.start], text[splice.end : word.end]
    if (
        _quote_at(word, splice.start) == '"'
        and before.startswith('"')
        and masked(word.source).count('"') == 2
    ):
        return Edit(splice.start, splice.end, variable)
    if re.fullmatch(r"""'[^'"$`]*'""", before + after):
        return Edit(word.start, word.end, f'"{before[1:]}{variable}{after[:-1]}"')
    program = statement.words[0]
    is_one = splice.shape == "word" or program.text.lower() in ("echo", "write-host", "write-output")
    # In quotes, a cmdlet no longer takes -Name:value as its parameter.
    is_parameter = before.startswith("-") and "-" in program.text
    is_plain = re.fullmatch(r"[\w./\\:=+-]*", before + after) and not is_parameter
    if statement.is_call and word is not program and is_one and is_plain:
        return Edit(word.start, word.end, f'"{before}{variable}{after}"')
    raise Decline("in PowerShell, the expression must stand between double quotes", BY_HAND)
