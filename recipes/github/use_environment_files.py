import re
from collections.abc import Iterator, Sequence

from codemods import Decline, Edit, File, Retired, Workspace, github
from codemods.github.flow import variables_of
from codemods.github.legs import may_be_self_hosted
from codemods.github.ownership import is_usual_place
from codemods.github.scripts import trace_of
from codemods.languages import shell, yaml
from codemods.languages.holes import masked
from codemods.model.due import Due
from codemods.pipelines.files import bytes_of

from ._output_lines import between_delimiters, holds_text_of_event, may_have_lines, unescaped
from ._scripts import BY_HAND, dialect_of, line_at, parse, scripts_in, shells_of

_FILES = {
    "set-output": "GITHUB_OUTPUT",
    "save-state": "GITHUB_STATE",
    "set-env": "GITHUB_ENV",
    "add-path": "GITHUB_PATH",
}
_MENTION = re.compile(rf"(?:::|##\[)(?:{'|'.join(_FILES)})\b")
# Each starts with fixed text, which is searched for far faster than a choice.
_MARKS = [re.compile(start + f"(?:{'|'.join(_FILES)})".encode()) for start in (b"::", rb"##\[")]
_COMMAND = re.compile(
    r"(?:::|##\[)(?:(?P<kind>set-output|save-state|set-env) +name=(?P<name>[^\s:;,\]]+?)(?:::|;?\])"
    r"|add-path(?:::|\]))"
)
_ESCAPE = re.compile(r"%(?:0A|0D|25)")
_PRINTS = {
    "sh": re.compile(r"""(?:echo(?: -e)?|printf(?= +['"]))(?:\s|\\\n)+["']?"""),
    "pwsh": re.compile(r"""(?i)(?:echo|write-output|write-host) +["']"""),
    "cmd": re.compile(r"(?i)(?:for [^()\n]*\([^()\n]*\) +do +)?@?echo +"),
}
# What bash and PowerShell print alike: plain text, and the answer of a program that is the same under both.
_PORTABLE = re.compile(
    r'echo "(?:[^"$`\\]|\$\((?:pip3?|python3?|npm|yarn|pnpm|go|composer|git|poetry) [\w .=-]*\))*"'
)
_PYTHON_PRINT = re.compile(
    r"""(?m)^[ \t]*print\(f?(["'])(?:(?!\1)[^\\\n])*\1(?: *[%+] *[\w.]+|\.format\([\w., =]*\))?(\))"""
)


class UseEnvironmentFiles(github.GitHubRecipe):
    """Replace `::set-output`, `::save-state`, `::set-env` and `::add-path` with writes to GitHub's files.

    It edits bash, PowerShell, cmd and Python steps. In bash, a value that shows a sign of several lines, such
    as a commit's message or the output of `jq`, is written between delimiters. Any other must be one line:
    the old command dropped further lines, and in the file they are an error.
    """

    def looks_for(self) -> str:
        return "::set-output, ::save-state, ::set-env or ::add-path"

    def retires(self) -> list[Retired]:
        advice = "append name=value to the file that GITHUB_OUTPUT or its kin names"
        return [Retired(_MENTION.pattern, "an old workflow command", regex=True, advice=advice)]

    @classmethod
    def due(cls, file: File) -> Iterator[Due]:
        if not (workflow := github.workflow_in(file)):
            return
        for node, steps in scripts_in(workflow, "run").items():
            if file.workspace.cached(_has_printing_script):
                for path in _printing_scripts(steps[0]):
                    yield Due(path, node.start, "prints a deprecated command")
            for found in _MENTION.finditer(node.source):
                if not node.source[: found.start()].rpartition("\n")[2].lstrip().startswith("#"):
                    command = "::" + found[0].lstrip(":#[")
                    yield Due(command, node.start + found.start(), "a deprecated command")

    def visit_workflow(self, file: File, workflow: github.Workflow) -> None:
        for title in workflow.scalars():
            if title.name in ("name", "description"):
                file.dismiss(title.start, title.end)
        for node, steps in scripts_in(workflow, "run").items():
            for path in _printing_scripts(steps[0]):
                file.decline(node.line, f"{path} prints an old workflow command", BY_HAND)
            if mention := _MENTION.search(node.text):
                command = mention[0].lstrip(":#[")
                description = f"Write to the file ${_FILES[command]}, as GitHub has deprecated ::{command}"
                with yaml.change(file, description, node) as edit:
                    try:
                        if any(each.path != file.path for each in trace_of(steps[0]).mentions(_ESCAPE)):
                            raise Decline("a script that it calls may escape line breaks as %0A", BY_HAND)
                        _rewrite(edit, node, steps)
                    except Decline as why:
                        raise Decline(why.reason, why.advice, line=line_at(node, mention.start())) from why


def _has_printing_script(workspace: Workspace) -> bool:
    """Take a quick look, which spares `due` the trace of each step in most repositories."""
    # A shell runs a file of any name, so none is passed over for its suffix.
    contents = (bytes_of(workspace, path) for path in workspace.paths() if not is_usual_place(path))
    return any(mark.search(data) for data in contents for mark in _MARKS)


def _printing_scripts(step: github.Step) -> list[str]:
    """Give the files that the step runs, and that print an old command."""
    return sorted({each.path for each in trace_of(step).mentions(_MENTION)} - {step.workflow.path})


def _rewrite(edit: yaml.Editor, node: yaml.Node, steps: Sequence[github.Step]) -> None:
    shells = shells_of(steps)
    if shells == {"python"}:
        edits = list(_in_python(node.text))
    else:
        if shells == {"bash", "pwsh"} and _can_move_to_bash(node, steps):
            edit.put(steps[0].node, "shell", "bash", before=node if node.index else None)
            shells = {"bash"}
        dialect = dialect_of(shells)
        script = parse(node.text, dialect)
        edits = []
        for statement, head, target in _commands(script, dialect):
            if dialect == "sh":
                edits += _in_bash(edit, script, statement, head, target, steps)
            else:
                edits += _on_windows(script, statement, head, target, shells)
    for escape in _ESCAPE.finditer(node.text):
        if not any(each.start <= escape.start() < each.end for each in edits):
            raise Decline("the old command decoded %0A, %0D and %25, and the file does not", BY_HAND)
    edit.edit_text(node, *edits)


def _can_move_to_bash(node: yaml.Node, steps: Sequence[github.Step]) -> bool:
    """GitHub's own Windows runners have bash."""
    step = steps[0]
    lines = [line for line in masked(node.text).splitlines() if line.strip() and not line.startswith("#")]
    is_portable = all(_PORTABLE.fullmatch(line.partition("  #")[0].strip()) for line in lines)
    is_free = node.parent is step.node and len(steps) == 1 and not step.setting("shell")
    return is_portable and is_free and not may_be_self_hosted(step.job)


def _head(command: re.Match[str], text: str) -> tuple[Edit, str]:
    """Give the edit that leaves `name=`, and the variable that names the file."""
    name = text[slice(*command.span("name"))] + "=" if command["name"] else ""
    return Edit(*command.span(), name), _FILES[command["kind"] or "add-path"]


def _commands(script: shell.Script, dialect: shell.Dialect) -> Iterator[tuple[shell.Statement, Edit, str]]:
    """Yield each statement that prints an old command, with its head and its file."""
    code = masked(script.text)
    for statement in script.statements:
        prints = _PRINTS[dialect].match(code, statement.start)
        command = prints and _COMMAND.match(code, prints.end(), statement.end)
        if not command or statement.variable:
            continue
        if statement.redirects or (statement.keeps_output and not _is_in_last_loop(statement)):
            raise Decline("the command's output is piped, redirected or captured", BY_HAND)
        yield statement, *_head(command, script.text)


def _is_in_last_loop(statement: shell.Statement) -> bool:
    """Tell whether it is alone in a ForEach-Object that ends a pipeline, whose output goes to the log."""
    outer = statement.block.owner
    if statement.pipeline.length > 1 or not outer or not outer.calls or outer.redirects:
        return False
    loop, *blocks = outer.calls[-1].words
    is_body = any(each.source[0] == "{" and each.start <= statement.start < each.end for each in blocks)
    return loop.text.lower() in ("foreach-object", "%") and is_body and outer.chain.block.kind == "script"


def _in_bash(
    edit: yaml.Editor,
    script: shell.Script,
    statement: shell.Statement,
    head: Edit,
    target: str,
    steps: Sequence[github.Step],
) -> list[Edit]:
    node = steps[0].scalars("run")[0]
    if escaped := list(unescaped(script.text, statement, head, target, node)):
        return escaped
    variables = {each.node.name.lower(): each.node.text for step in steps for each in variables_of(step)}
    line_end = list(_line_end(statement))
    if may_have_lines(script, statement, head, variables):
        edit.note("the value may have several lines; the old command kept the first, and now all are kept")
        return [*line_end, *between_delimiters(script.text, statement, head, target)]
    return [head, *line_end, Edit(statement.end, statement.end, f' >> "${target}"')]


def _line_end(statement: shell.Statement) -> Iterator[Edit]:
    """A format of printf must end its line, or the next entry of the file would join it."""
    program, form = statement.words[:2]
    if program.text == "printf" and not re.search(r"""\\n["']\Z""", form.source):
        if form.source[-1] not in "\"'":
            raise Decline("the format of printf does not end in quotes", BY_HAND)
        yield Edit(form.end - 1, form.end - 1, "\\n")


def _on_windows(
    script: shell.Script, statement: shell.Statement, head: Edit, target: str, shells: set[str]
) -> Iterator[Edit]:
    if holds_text_of_event(script.text[head.end : statement.end]):
        raise Decline("the value may have several lines", "write it as name<<DELIMITER")
    if statement.dialect == "cmd":
        # A space before >> would join the value, and a digit there would name a stream.
        echo = [word for word in statement.words if word.end <= head.start][-1]
        yield from (Edit(echo.start, echo.end, f'>>"%{target}%" echo'), head)
        return
    program, *arguments = statement.words
    if len(arguments) > 1:
        raise Decline("PowerShell would write each argument on a line of its own", BY_HAND)
    if program.text.lower() == "write-host":
        yield Edit(program.start, program.end, "Write-Output")
    # The >> of Windows PowerShell writes UTF-16.
    is_old = "powershell" in shells
    tail = f" | Out-File -FilePath $env:{target} -Encoding utf8 -Append" if is_old else f" >> $env:{target}"
    yield from (head, Edit(statement.end, statement.end, tail))


def _in_python(text: str) -> Iterator[Edit]:
    code = masked(text)
    calls = [(call, _COMMAND.match(code, call.end(1))) for call in _PYTHON_PRINT.finditer(code)]
    if re.search(r"""'''|\"\"\"|__future__""", code) or not any(command for _, command in calls):
        return
    if not re.search(r"(?m)^import (?:\w+, *)*os *(?:$|[,;#])", code):
        yield Edit(0, 0, "import os\n" if "\n" in text else "import os; ")
    for call, command in calls:
        if command:
            head, target = _head(command, text)
            file = f'open(os.environ["{target}"], "a", encoding="utf-8")'.replace('"', call[1])
            yield from (head, Edit(call.start(2), call.start(2), f", file={file}, flush=True"))
