import re
from collections.abc import Iterator, Sequence

from codemods import Decline, Edit, File, github, param
from codemods.github.flow import sources_of
from codemods.languages import yaml
from codemods.languages.holes import masked
from codemods.model.due import Due

from ._scripts import BY_HAND, dialect_of, line_at, parse, scripts_in, shells_of
from ._splicing import Splice, in_shell
from ._splicing_javascript import in_javascript
from ._untrusted import Shape, is_untrusted, shape_of, writes, written_values

_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)


class MoveExpressionsToEnv(github.GitHubRecipe):
    """Pass untrusted `${{ }}` values to scripts through `env`, so that their text cannot run as code.

    Those are event data, branch names, free-text inputs, outputs of steps and jobs, and what is made of them.
    It edits bash, PowerShell and the script of actions/github-script.
    """

    split: bool = param("Where a value may be several arguments, let bash split it at spaces.", default=False)

    @classmethod
    def due(cls, file: File) -> Iterator[Due]:
        if workflow := github.workflow_in(file):
            for node, steps in _scripts(workflow).items():
                if any(_untrusted_reads(each, steps) for each in github.expressions_in(node)):
                    yield Due("expressions in scripts", node.start, "their text can run as code")

    def visit_workflow(self, file: File, workflow: github.Workflow) -> None:
        for node, steps in _scripts(workflow).items():
            _move(file, node, steps, split=self.split)


def _edits(node: yaml.Node, steps: Sequence[github.Step], splice: Splice, *, split: bool) -> list[Edit]:
    if steps[0].action:
        return in_javascript(node.text, splice)
    dialect = dialect_of(shells_of(steps))
    return in_shell(parse(node.text, dialect), dialect, splice, split=split)


def _scripts(workflow: github.Workflow) -> dict[yaml.Node, list[github.Step]]:
    inputs = scripts_in(workflow, "with", "script").items()
    javascript = {node: steps for node, steps in inputs if steps[0].action == "actions/github-script"}
    return scripts_in(workflow, "run") | javascript


def _untrusted_reads(expression: github.Expression, steps: Sequence[github.Step]) -> list[github.Read]:
    shown = [read for read in expression.reads if read.is_shown]
    return [read for read in shown if any(is_untrusted(read.path, step) for step in steps)]


def _move(file: File, node: yaml.Node, steps: Sequence[github.Step], *, split: bool) -> None:
    added: dict[str, str] = {}
    edits: list[Edit] = []
    for expression in github.expressions_in(node):
        if not (untrusted := _untrusted_reads(expression, steps)):
            continue
        try:
            _refuse_other_meaning(expression, steps)
            inherited = _inherited_name(node, expression, steps[0])
            name = inherited or _name_for(expression, untrusted[0], steps, added)
            edits += _edits(node, steps, _splice(expression, steps, name), split=split)
        except Decline as why:
            file.decline(line_at(node, expression.start), why.reason, why.advice)
        else:
            added |= {} if inherited else {name: _on_one_line(node.text[expression.start : expression.end])}
    if edits:
        with yaml.change(file, "Pass expressions through env", node) as edit:
            edit.edit_text(node, *dict.fromkeys(edits))
            for step in {step.node: step for step in steps}.values():
                _add_variables(edit, step, added)


def _on_one_line(expression: str) -> str:
    """A line break inside a string stays."""
    return re.sub(r"('[^']*')|\s*\n\s*", lambda found: found[1] or " ", expression)


def _splice(expression: github.Expression, steps: Sequence[github.Step], name: str) -> Splice:
    shapes = [shape_of(read.path, steps[0]) for read in expression.reads if read.is_shown]
    is_choice = re.fullmatch(r"[\w.-]+(?:\s*\|\|\s*(?:[\w.-]+|'[^'\s]*'))*", expression.source)
    shape: Shape = shapes[-1] if is_choice and "any" not in shapes else "any"
    shape = "list" if "list" in shapes else shape
    seen = [text.replace("''", "'") for text in re.findall(r"'((?:[^']|'')*)'", expression.source)]
    seen += (text for step in steps for read in expression.reads for text in written_values(read.path, step))
    is_json = "tojson(" in expression.source.lower()
    return Splice(expression.start, expression.end, name, shape, is_json, "\n".join(seen))


def _refuse_other_meaning(expression: github.Expression, steps: Sequence[github.Step]) -> None:
    for step in steps:
        # GitHub works out a step's env before its condition.
        if step.get("if") and "fromjson(" in expression.source.lower():
            raise Decline("in env, fromJSON would also run, and could fail, when the step is skipped")
        own = {("env", name.lower()) for name in step.entries("env")}
        is_one_read = re.fullmatch(r"[\w.]+", expression.source)
        if not is_one_read and any(read.path in own for read in expression.reads):
            raise Decline("one entry of env cannot read another", BY_HAND)


def _inherited_name(node: yaml.Node, expression: github.Expression, step: github.Step) -> str:
    """Give the name in `${{ env.NAME }}`, which the script can read as it is."""
    found = re.fullmatch(rf"env\.({_NAME.pattern})", expression.source)
    if not found:
        return ""
    sources = sources_of(("env", found[1].lower()), step)
    definition = next((each.node for each in sources if each.user.workflow is step.workflow), None)
    name = definition.name if definition else found[1]
    # A variable of the machine, such as HOME, is empty to an expression.
    if not definition and not any(writes(name, step)):
        return ""
    # `NAME=...` within a string, as it is written to GITHUB_ENV, sets nothing in this script.
    setting = rf"""(?<![\w"'-]){name}\+?=|\b(?:read|for|unset)\b[\w -]* {name}\b|env:{name} *="""
    if re.search(setting, node.text):
        if definition and definition.parent is step.get("env"):
            raise Decline("the script sets the variable that the expression reads", BY_HAND)
        return ""
    return name


def _name_for(
    expression: github.Expression, read: github.Read, steps: Sequence[github.Step], added: dict[str, str]
) -> str:
    """Give the step's own name for it, or a new one with a prefix, so that no tool takes it as its own."""
    parts = [part for step in steps for part in (step, step.job, step.workflow)]
    script = masked(steps[0].text("run"))
    for name, text in ({key: node.text for key, node in steps[0].entries("env").items()} | added).items():
        source = text.strip().removeprefix("${{").removesuffix("}}").strip()
        is_same = "${{" in text and source == _on_one_line(expression.source)
        if is_same and _NAME.fullmatch(name) and not re.search(rf"""(?<![\w"']){name}=""", script):
            return name
    words = [word for word in read.path if word not in ("github", "event", "outputs", "*")]
    stem = re.sub(r"\W", "_", "_".join(words), flags=re.ASCII).upper().replace("PULL_REQUEST", "PR")
    stem = {"": "EVENT", "REF": "GIT_REF"}.get(stem, stem)
    taken = {name.upper() for part in parts for name in part.entries("env")} | set(added)
    code = "\n".join(masked(step.text("run")) for step in steps[0].job.steps)
    name, number = stem, 1
    while name in taken or re.search(rf"\b{name}\b", script) or re.search(rf"\b{name}(?:=|<<)", code):
        number += 1
        name = f"{stem}_{number}"
    return name


def _add_variables(edit: yaml.Editor, step: github.Step, variables: dict[str, str]) -> None:
    env = step.node.get("env")
    new = {name: text for name, text in variables.items() if name not in step.entries("env")}
    if new and env is None:
        script = step.node.get("run") or step.node.get("with")
        # What opens the step stays on the dash's line.
        edit.put(step.node, "env", new, before=script if script and script.index else None)
    elif new and env:
        if not isinstance(env, yaml.Mapping | yaml.Alias) and env.text:
            raise Decline("the step's env is an expression", BY_HAND)
        if any(alias.target is env for alias in env.file.aliases):
            raise Decline("an anchor shares the step's env", BY_HAND)
        for name, text in new.items():
            edit.put(env, name, text)
