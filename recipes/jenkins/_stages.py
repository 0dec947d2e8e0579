"""What the recipes that do away with a stage share."""

import re
from typing import ClassVar

from codemods import Decline, File, Retired, param
from codemods.languages import groovy
from codemods.model.seeking import words_of

from ._base import JenkinsRecipe, stages_named, whole_statement

_NAME_NO_STAGE = ("echo", "sh", "bat", "label", "node", "dir", "stash", "unstash")


class StageEnding(JenkinsRecipe):
    """It declines a stage that makes a stash, or sets a variable, that the rest of the file needs."""

    verb: ClassVar[str]
    name: str = param("The stage.")

    def end(self, edit: groovy.Editor, stage: groovy.Code) -> None:
        raise NotImplementedError

    def looks_for(self) -> str:
        return f"the stage {self.name}"

    def retires(self) -> list[Retired]:
        quoted = rf"""(['"]){re.escape(self.name)}\1"""
        reason, advice = "this recipe changes only the stage itself", "see whether that needs the stage"
        return [Retired(quoted, f"the stage {self.name}", regex=True, reason=reason, advice=advice)]

    def sought(self) -> list[str]:
        return words_of(self.name)

    def visit(self, file: File) -> None:
        script = groovy.read(file)
        stages = [stage for stage in stages_named(script, self.name) if self.name not in stage.stages]
        for string in script.strings:
            if string.call in _NAME_NO_STAGE:
                file.dismiss(string.start, string.end)
        missed = (
            [*_stashes_missed(script, self.name), *_variables_missed(script, self.name)] if stages else []
        )
        for stage in stages:
            with groovy.change(file, f"{self.verb} the stage {self.name}", stage) as edit:
                statement = whole_statement(_emptied_by(stage))
                if missed:
                    raise Decline(
                        f"only this stage gives {missed[0]}, which is used elsewhere", "remove that first"
                    )
                if _is_a_used_result(script, statement):
                    raise Decline("the stage gives a function its result, which is used", "edit it by hand")
                self.end(edit, statement)


def _emptied_by(stage: groovy.Call) -> groovy.Call:
    """Return the stage, or the outer one that holds nothing else: Jenkins rejects an empty `parallel`."""
    while (block := stage.parent) and block.name in ("parallel", "stages") and len(block.statements) == 1:
        outer = block.parent
        if outer is None or outer.stage_name is None or outer.block("post"):
            break
        stage = outer
    return stage


def _is_a_used_result(script: groovy.Script, statement: groovy.Code) -> bool:
    """A Groovy function returns the value of its last statement."""
    ended = {
        function.name
        for function in script.functions
        if function.holds(statement) and re.fullmatch(r"[\s;]*\}", script.text[statement.end : function.end])
    }
    return any(call.name in ended and call.statement is None for call in script.calls)


def _stashes_missed(script: groovy.Script, stage: str) -> list[str]:
    """Return the stashes that only the stages of this name make, and that other code takes."""

    def names(step: str, *, inside: bool) -> set[str]:
        calls = (each for each in script.calls if each.name == step and (stage in each.stages) == inside)
        values = ((call.argument("name") or call.arguments[0]).value for call in calls if call.arguments)
        return {value.string.show() if value.string else value.source for value in values}

    only_here = names("stash", inside=True) - names("stash", inside=False)
    return [f"the stash {name}" for name in sorted(only_here & names("unstash", inside=False))]


def _variables_missed(script: groovy.Script, stage: str) -> list[str]:
    """Return the variables that only the stages of this name set, and that other code or a script reads."""
    local, read = set(), set()
    for tokens, index in script.names():
        is_declared = index > 0 and (tokens[index - 1].word == "def" or tokens[index - 1].word[:1].isupper())
        is_set = index + 1 < len(tokens) and tokens[index + 1].word == "="
        is_inside = stage in tokens[index].stages
        if is_inside and is_declared:
            local.add(tokens[index].word)
        elif not (is_inside or is_declared or is_set):
            read.add(tokens[index].word)
    for string in (each for each in script.strings if stage not in each.stages):
        read.update(re.findall(r"(?:\$env:|\$\{?|%)(\w+)", string.text))
    inside, outside = set(), set()
    for each in script.assignments:
        if each.receiver not in (None, "env") or each.value.source in ("null", "''", '""'):
            continue
        if stage not in each.stages:
            outside.add(each.name)
        elif not (each.parent and each.parent.name == "environment"):
            inside.add(each.name)
    return [f"the variable {name}" for name in sorted((inside - outside - local) & read)]
