"""Values of several lines in bash. `head` replaces `::set-output name=x::`."""

import re
from collections.abc import Iterator, Mapping

from codemods import Decline, Edit
from codemods.languages import shell, yaml
from codemods.model.edits import line_start

# A line such as body="${body//$'\n'/%0A}", for the variable's name.
_ESCAPING = r"""(?m)^[ \t]*{0}="?\$\{{{0}//[^/]+/['"]?%(?:0A|0D|25)['"]?\}}"?[ \t]*\n"""
_TEXT_OF_EVENT = re.compile(r"\$\{\{[^}]*(?:(?i:toJSON)\(|github\.event\.[\w.\[\]]*(?:body|message)\b)")
# Commands that often print several lines, and those that make one line of whatever they read.
_PRINTS_LINES = re.compile(
    r".* 2>&1$|git (?:log|show|tag)\b.*(?:%[Bb]|%n|%\(contents|%\(body)"
    r"|git (?:log|shortlog|diff|status|ls-files)\b(?!.* -(?:1|n ?1)\b.*(?:format|pretty|oneline))"
    r"|git tag(?: -l| --list| --contains| --points-at|$)|ls(?: -\w+)*(?: [\w./-]*/)?$|find\b"
    r"|cat \S*(?:\.(?:md|json|rst|log)|CHANGE\w*|NEWS|NOTES)$"
    r"|jq\b.*(?: ['\"]?[\[{]| ['\"]?\.['\"]?(?: |$)|\[\]|\b(?:map|keys|split|inputs|body)\b| -\w*s\b)"
)
_PRINTS_ONE_LINE = re.compile(
    r"(?:head|tail) -(?:n ?)?1\b|wc\b|xargs(?: echo)?$|paste -\w*s|tr .*\\n|base64 -w ?0|\w+sum\b"
    r"|jq\b(?!.* ['\"]?\.\w*\[\](?!.*\]['\"])).* (?:-\w*c\w*|--compact-output)\b"
)
_VARIABLE = re.compile(r"\$\{?(\w+)|\benv\.(\w+)")
_DELIMITER = 'delimiter="END_$RANDOM$RANDOM$RANDOM"'


def may_have_lines(
    script: shell.Script, statement: shell.Statement, head: Edit, variables: Mapping[str, str]
) -> bool:
    """Tell whether the value shows a sign of several lines. `variables` are the step's, in lower case."""
    value = script.text[head.end : statement.end]
    literal = re.sub(r"(?s)\$\(.*\)|\\\n", "", value)
    program, option = (word.text for word in statement.words[:2])
    if program == "printf":
        if re.search(r"\\n(?![\"'])", literal):
            return True
    elif not re.search("[\"']", re.sub(r"(?s)\$\(.*\)", "", script.text[statement.start : statement.end])):
        return False  # The shell splits the value into words, and echo joins them.
    elif "\n" in literal or (option == "-e" and "\\n" in literal):
        return True
    return _has_lines(script, head.end, statement.end, variables)


def holds_text_of_event(text: str) -> bool:
    """Tell whether an expression puts a message, a description or indented JSON there."""
    return _TEXT_OF_EVENT.search(text) is not None


def _has_lines(script: shell.Script, start: int, end: int, variables: Mapping[str, str]) -> bool:
    """Of several commands, the last that bears on it decides. Without one, the variables do."""
    for inner in reversed([each for each in script.statements if start <= each.start and each.end <= end]):
        command = " ".join(script.text[inner.start : inner.end].split())
        if _PRINTS_ONE_LINE.match(command):
            return False
        if _PRINTS_LINES.match(command):
            return True
    text = script.text[start:end]
    names = {first or second for first, second in _VARIABLE.findall(text)}
    given = [variables.get(name.lower(), "") for name in names]
    if any(map(holds_text_of_event, [text, *given])) or any("\n" in each.strip() for each in given):
        return True
    words = (word for each in script.statements if each.end <= start for word in each.words)
    assigned = [
        word for word in words if word.source.partition("=")[0].rstrip("+") in names and "=" in word.source
    ]
    return any(_has_lines(script, word.start, word.end, variables) for word in assigned)


def between_delimiters(text: str, statement: shell.Statement, head: Edit, target: str) -> Iterator[Edit]:
    """The statement prints only the value, and stands in a group that prints the rest around it."""
    name = head.text.removesuffix("=")
    if not re.fullmatch(r"[\w.-]+", name) or re.search(r"\$\{?delimiter\b", text):
        raise Decline("the value may have several lines", "write it as name<<DELIMITER")
    yield Edit(statement.start, statement.start, f'{{ {_DELIMITER}; echo "{name}<<$delimiter"; ')
    yield Edit(head.start, head.end, "")
    yield Edit(statement.end, statement.end, f'; echo "$delimiter"; }} >> "${target}"')


def unescaped(
    text: str, statement: shell.Statement, head: Edit, target: str, node: yaml.Node
) -> Iterator[Edit]:
    """A variable that is escaped only to be printed here loses the escaping and gets delimiters."""
    value = re.fullmatch(r""""?\$\{?(\w+)\}?"?""", text[head.end : statement.end])
    escaping = list(re.finditer(_ESCAPING.format(value[1]), text)) if value and head.text else []
    if not value or not escaping:
        return
    indent = text[line_start(text, statement.start) : statement.start]
    rest = re.sub(_ESCAPING.format(value[1]), "", text[escaping[0].start() :])
    is_only_use = len(re.findall(rf"\$\{{?{value[1]}\b", rest)) == 1 and escaping[-1].end() <= statement.start
    if is_only_use and not indent.strip() and "delimiter" not in text and node.source.startswith("|"):
        yield from (Edit(*each.span(), "") for each in escaping)
        lines = f'"{head.text[:-1]}<<$delimiter" "${value[1]}" "$delimiter"'
        new = f"{_DELIMITER}\n{indent}printf '%s\\n' {lines} >> \"${target}\""
        yield Edit(statement.start, statement.end, new)
