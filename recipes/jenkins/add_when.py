import re
from itertools import groupby, pairwise

from codemods import Decline, Edit, File, param
from codemods.languages import groovy
from codemods.model.seeking import words_of

from ._base import JenkinsRecipe, check_expression, is_command, stages_named

_BINDS_TIGHTER = {
    "&&",
    "!",
    ".",
    "?.",
    "==",
    "!=",
    "<",
    ">",
    "<=",
    ">=",
    "=~",
    "==~",
    "+",
    "-",
    "*",
    "/",
    "%",
}
# Jenkins sets these once it has an agent, or has checked the code out there.
_OF_THE_AGENT = re.compile(r"NODE_NAME|NODE_LABELS|EXECUTOR_NUMBER|WORKSPACE\w*|GIT_\w+|PATH|HOME|OS")


class AddWhen(JenkinsRecipe):
    """Make a declarative stage run only if an expression holds too. It joins one that is there."""

    stage: str = param("The stage.")
    expression: str = param("The Groovy expression.")
    before_agent: bool = param(
        "In a new `when`, decide before an agent is taken, unless the expression may need one.", default=True
    )

    def validate(self) -> None:
        self._new = check_expression("expression", self.expression)
        self._calls_step = any(call.receiver is None for call in groovy.parse(self.expression).calls)

    def looks_for(self) -> str:
        return f"the stage {self.stage}"

    def sought(self) -> list[str]:
        return words_of(self.stage)

    def visit(self, file: File) -> None:
        for stage in stages_named(groovy.read(file), self.stage):
            with groovy.change(file, f"Add a condition to {self.stage}", stage) as edit:
                if not groovy.is_declarative(stage):
                    raise Decline("the stage is scripted, and has no `when`", "put an `if` around it")
                if when := stage.block("when"):
                    self._extend(edit, stage, when)
                    continue
                is_early = self.before_agent and stage.block("agent") and not self._needs_agent(stage)
                early = "\tbeforeAgent true\n" if is_early else ""
                code = f"when {{\n{early}\texpression {{ {self._new.source} }}\n}}"
                edit.insert(stage, code, before=next(iter(stage.statements), None))

    def _needs_agent(self, stage: groovy.Call) -> bool:
        """Say whether it calls a step, or reads a variable that is not yet set when `beforeAgent` decides."""
        block = stage.block("environment")
        own = {each.assignment.name for each in block.statements if each.assignment} if block else set()
        words = re.findall(r"(?<!params\.)\b\w+", self.expression)
        return self._calls_step or any(word in own or _OF_THE_AGENT.fullmatch(word) for word in words)

    def _extend(self, edit: groovy.Editor, stage: groovy.Call, when: groovy.Call) -> None:
        expressions = (call for call in when.calls if call.name == "expression")
        bodies = [call.statements[0] for call in expressions if len(call.statements) == 1]
        if any(set(_clauses(self._new)) <= set(_clauses(body)) for body in bodies):
            return
        is_early = any(call.name == "beforeAgent" and "true" in call.source for call in when.calls)
        if is_early and self._needs_agent(stage):
            raise Decline(
                "the expression calls a step or reads a variable, for which `beforeAgent` may be too early",
                "add it by hand",
            )
        if bodies and _is_conjunction(bodies[-1]) and not is_command(self._new):
            clause = self._new.source.removeprefix("return ")
            clause = clause if _is_conjunction(self._new) else f"({clause})"
            edit.edit_source(Edit(bodies[-1].end, bodies[-1].end, f" && {clause}"))
        elif bodies and "\n" not in when.source and is_command(bodies[-1]):
            raise Decline("the condition is a call without brackets", "put brackets around its arguments")
        else:
            # All the conditions of a `when` must hold.
            edit.insert(when, f"expression {{ {self._new.source} }}")


def _tokens(code: groovy.Code) -> list[groovy.Token]:
    return list(code.tokens[1:] if code.tokens[0].word == "return" else code.tokens)


def _is_conjunction(code: groovy.Code) -> bool:
    """Say whether only `&&` and what binds tighter join its values, so that `&& more` can follow."""
    tokens = _tokens(code)
    return (
        bool(tokens)
        and not is_command(code)
        and tokens[0].word not in ("if", "try", "switch", "for", "while")
        and all(token.word in _BINDS_TIGHTER for token in tokens if token.kind == "operator")
        and all(
            "operator" in (left.kind, right.kind) or right.kind == "group" for left, right in pairwise(tokens)
        )
    )


def _clauses(code: groovy.Code) -> list[tuple[str, ...]]:
    """Return the conditions that must all hold, without their layout and their outer brackets."""
    parts = [_tokens(code)]
    if _is_conjunction(code):
        parts = [
            list(run) for is_and, run in groupby(parts[0], lambda token: token.word == "&&") if not is_and
        ]
    clauses = []
    for part in parts:
        inner = (
            groovy.parse(part[0].source[1:-1]).root.statements
            if len(part) == 1 and part[0].word == "("
            else []
        )
        clauses += _clauses(inner[0]) if len(inner) == 1 else [tuple(token.source for token in part)]
    return clauses
