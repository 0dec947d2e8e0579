from codemods import Decline, Edit, File, param
from codemods.languages import groovy
from codemods.model.seeking import words_of

from ._base import (
    CODE_HELP,
    StageRecipe,
    argument_after,
    bracketed,
    check_identifier,
    check_value,
    is_computed,
    note_if_computed,
    note_if_quoted,
    shows_type,
    source_like,
)

# What Jenkins's common steps take their one unnamed argument for, as in `timeout(10)`.
_UNNAMED = {
    **dict.fromkeys(("sh", "bat", "powershell", "pwsh"), "script"),
    **dict.fromkeys(("timeout", "sleep"), "time"),
    **dict.fromkeys(("echo", "error", "input", "unstable"), "message"),
    **dict.fromkeys(("stash", "unstash", "tool"), "name"),
    **dict.fromkeys(("readFile", "fileExists"), "file"),
    "archiveArtifacts": "artifacts",
    "build": "job",
    "dir": "path",
    "git": "url",
    "junit": "testResults",
    "node": "label",
    "retry": "count",
}


class SetArgument(StageRecipe):
    """Set a named argument in the calls of a step or helper. A number or boolean stays one."""

    call: str = param("The step or helper, such as `timeout` or `ci.build`.")
    name: str = param("The argument.")
    value: str = param("Its new value.")
    code: bool = param(CODE_HELP, default=False)
    add: bool = param("Add it to calls that have named arguments but lack this one.", default=False)

    def validate(self) -> None:
        check_identifier(self.name)
        if self.code:
            check_value(self.value)

    def looks_for(self) -> str:
        return f"a call of {self.call} with {self.name}"

    def sought(self) -> list[str]:
        return words_of(self.call)

    def visit(self, file: File) -> None:
        script = groovy.read(file)
        calls = [call for call in script.calls if self.call in (call.name, f"{call.receiver}.{call.name}")]
        values = (each.value for call in calls for each in self._given(file, call))
        model = next((value for value in values if not is_computed(value)), None)
        for call in filter(self.in_scope, calls):
            named, given = _named(call), self._given(file, call)
            if not (given or self.add or _may_hide_arguments(call)):
                continue
            with groovy.change(file, f"Set {self.name} of {self.call}", given[0] if given else call) as edit:
                for each in given:
                    self._replace(file, edit, each.value, model)
                if given:
                    continue
                if _may_hide_arguments(call):
                    raise Decline(f"a computed argument may hold {self.name}", "set it by hand")
                if not named:
                    raise Decline("the call has no named arguments", f"add {self.name} by hand")
                source = self.value if self.code else source_like(model, self.value)
                edit.edit_source(*argument_after(named[-1], f"{self.name}: {source}"))
                if not self.code:
                    note_if_quoted(file, script.line(call), model, self.value)

    def _replace(self, file: File, edit: groovy.Editor, old: groovy.Code, model: groovy.Code | None) -> None:
        """A string keeps its quotes. What is computed takes the type that another call shows."""
        if self.code:
            edit.edit_source(Edit(old.start, old.end, self.value))
            return
        like = old if shows_type(old) else model
        if old.string:
            edit.edit_text(old.string, Edit(0, len(old.string.text), self.value))
        else:
            edit.edit_source(Edit(old.start, old.end, source_like(like, self.value)))
        note_if_computed(file, old)
        note_if_quoted(file, groovy.read(file).line(old), like, self.value)

    def _given(self, file: File, call: groovy.Call) -> list[groovy.Argument]:
        if named := _named(call):
            return [each for each in named if each.name == self.name]
        if _UNNAMED.get(call.name) != self.name or len(call.arguments) != 1 or _may_hide_arguments(call):
            return []
        return [] if call.receiver or _is_helper(file, call.name) else list(call.arguments)


def _is_helper(file: File, name: str) -> bool:
    """Say whether the project has its own function or closure of this name."""
    script = groovy.read(file)
    closures = {each.name for each in script.assignments if each.value.tokens[0].word == "{"}
    defined = closures | {each.name for each in script.functions}
    return name in defined or file.workspace.exists(f"vars/{name}.groovy")


def _named(call: groovy.Call) -> list[groovy.Argument]:
    """Groovy passes named arguments as a map in the first place, so that map may be written out."""
    named = [each for each in call.arguments if each.name]
    first = bracketed(call.arguments[0].value) if call.arguments and not named else None
    return [each for each in first.items if each.name] if first else named


def _may_hide_arguments(call: groovy.Call) -> bool:
    """Examples are `helper(options)`, `helper(base + [a: 1])` and `helper(*: options)`."""
    if named := _named(call):
        return any(each.name and each.name[0] in "*(" for each in named)
    first = call.arguments[0].value.tokens[0] if call.arguments else None
    return first is not None and first.kind in ("name", "group") and first.word not in ("{", "true", "false")
