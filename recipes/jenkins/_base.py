"""What the Jenkins recipes share."""

import re
from collections.abc import Iterator

from codemods import CodemodsError, Decline, Edit, File, param
from codemods.languages import groovy
from codemods.model.edits import line_start
from codemods.model.seeking import SeekingRecipe

CODE_HELP = "Write the value as Groovy code, and not as a string."
_BOOLEAN = re.compile(r"true|false", re.IGNORECASE)
WAS_COMPUTED = "the old value was computed, and a fixed one takes its place"
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?")  # 010 would be octal
_ARITHMETIC = re.compile(r"[\d.(][\d.()\s]*[-+*/][-+*/\d.()\s]+")  # as in 2 * 60
_AS_CODE = "give code=true, with quotes around the value if it is a string"


class JenkinsRecipe(SeekingRecipe):
    files = groovy.FILES


class StageRecipe(JenkinsRecipe):
    stage: str = param("Only inside the stage of this name.", default="")

    def in_scope(self, node: groovy.Node) -> bool:
        return not self.stage or self.stage in node.stages


def pipelines_of(file: File) -> list[groovy.Call]:
    """Return the declarative pipelines. A Jenkinsfile needs one, and a library's file does not."""
    pipelines = groovy.read(file).pipelines
    if not pipelines and not file.path.endswith(".groovy"):
        file.decline(1, "the file has no declarative `pipeline { }`", "edit it by hand")
    return pipelines


def stages_named(script: groovy.Script, name: str) -> list[groovy.Call]:
    return [stage for stage in script.stages if stage.stage_name == name]


def whole_statement(call: groovy.Call) -> groovy.Code:
    if call.name == "stage" and call.body is None:
        raise Decline("the stage has no block, so its end is not known", "put its steps in `{ }` first")
    if call.statement is None:
        raise Decline("it is not a statement by itself", "edit it by hand")
    return call.statement


def in_code(script: groovy.Script, pattern: str) -> Iterator[re.Match[str]]:
    """Yield the pattern's matches in the text, strings included, that do not start in a comment."""
    comments = iter(script.comments)
    comment = next(comments, None)
    for found in re.finditer(pattern, script.text):
        while comment and comment.end <= found.start():
            comment = next(comments, None)
        if not (comment and comment.start <= found.start()):
            yield found


def bracketed(code: groovy.Code) -> groovy.Group | None:
    """Return the list or map, if that is all the code is."""
    first = code.tokens[0]
    return first if len(code.tokens) == 1 and isinstance(first, groovy.Group) and first.word == "[" else None


def is_computed(value: groovy.Code) -> bool:
    """Say whether it is anything but plain text, a number, a boolean or null."""
    if value.string:
        return bool(value.string.interpolations)
    return not (_NUMBER.fullmatch(value.source) or value.source in ("true", "false", "null"))


def shows_type(value: groovy.Code) -> bool:
    if value.string or _ARITHMETIC.fullmatch(value.source):
        return True
    return _is_collection(value) or not is_computed(value)


def _is_collection(value: groovy.Code) -> bool:
    """Say whether it is a list, a map or a block."""
    return len(value.tokens) == 1 and value.tokens[0].word in ("[", "{")


def note_if_computed(file: File, old: groovy.Code) -> None:
    if is_computed(old):
        line = groovy.read(file).line(old)
        file.note(line, WAS_COMPUTED)


def note_if_quoted(file: File, line: int, model: groovy.Code | None, text: str) -> None:
    """Note that a number is quoted, where no plain value shows which type is wanted."""
    if _NUMBER.fullmatch(text) and not (model and shows_type(model)):
        file.note(line, f"{text} is written as a string; give code=true for a number")


def source_like(model: groovy.Code | None, text: str) -> str:
    """Write Groovy for the text, of the type of the value that it replaces or resembles."""
    if model and _is_collection(model):
        raise Decline("the old value is not text", f"to replace it, {_AS_CODE}")
    if model and model.string:
        return groovy.quote(text, '"' if model.string.quote == '"' else "'")
    if model and _NUMBER.fullmatch(model.source):
        if not _NUMBER.fullmatch(text):
            raise Decline(f"the old value is a number, and {text} is not", _AS_CODE)
        return text
    if model and _ARITHMETIC.fullmatch(model.source) and _NUMBER.fullmatch(text):
        return text
    if model and model.source in ("true", "false"):
        return as_boolean(text)
    if model and model.source == "null" and _NUMBER.fullmatch(text):
        raise Decline(f"the old value is null, so {text} may be a number or a string", _AS_CODE)
    return text if text in ("true", "false", "null") else groovy.quote(text)  # Groovy takes 'false' as true


def as_boolean(text: str) -> str:
    if not _BOOLEAN.fullmatch(text):
        raise Decline(f"the value is a boolean, and {text!r} is neither true nor false")
    return text.lower()


def argument_after(last: groovy.Argument, source: str) -> list[Edit]:
    """Return one more argument, on a line of its own if the last has one. A comment stays with its line."""
    text = last.document
    indent = text[line_start(text, last.start) : last.start]
    rest = re.compile(r"([ \t]*,)?[ \t]*(?://[^\r\n]*)?(?=(\r?\n))").match(text, last.end)
    if indent.strip():
        return [Edit(last.end, last.end, f", {source}")]
    if rest is None:
        newline = "\r\n" if text.endswith("\r\n", 0, last.start - len(indent)) else "\n"
        return [Edit(last.end, last.end, f",{newline}{indent}{source}")]
    if rest[1]:
        return [Edit(rest.end(), rest.end(), f"{rest[2]}{indent}{source},")]
    return [Edit(last.end, rest.end(), f",{rest[0]}{rest[2]}{indent}{source}")]


def check_code(name: str, code: str) -> groovy.Script:
    try:
        script = groovy.parse(code)
    except CodemodsError as error:
        raise CodemodsError(f"parameter {name}: {error.reason}") from error
    if fault := next(iter(script.faults()), None):
        raise CodemodsError(f"parameter {name}: {fault}")
    return script


def check_expression(name: str, code: str) -> groovy.Code:
    """Require code that can stand inside a line without changing how the rest of it is read."""
    script = check_code(name, code)
    statements = script.root.statements
    if len(statements) != 1 or statements[0].source != code.strip() or statements[0].assignment:
        raise CodemodsError(f"parameter {name}: expected one Groovy expression, with no comment after it")
    return statements[0]


def check_value(code: str) -> None:
    value = check_expression("value", code)
    if any(token.word == "," for token in value.tokens) or is_command(value):
        raise CodemodsError("parameter value: put brackets around a call's arguments, or a list's items")


def is_command(code: groovy.Code) -> bool:
    """Say whether it holds a call without brackets, whose last argument takes in whatever follows."""
    calls = groovy.parse(code.source).calls
    return any(not each.parent and not each.parentheses and not each.body for each in calls)


def check_identifier(name: str) -> None:
    if not re.fullmatch(r"[^\W\d]\w*", name):
        raise CodemodsError(f"{name!r} is not a name: use letters, digits and _")
