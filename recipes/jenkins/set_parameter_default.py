from codemods import Decline, Edit, File, param
from codemods.languages import groovy
from codemods.model.seeking import words_of

from ._base import JenkinsRecipe, argument_after, as_boolean, note_if_computed
from ._parameters import Declaration, declarations_of, decline_unread

_HOLD_TEXT = ("string", "text", "password", "stringParam", "textParam")


class SetParameterDefault(JenkinsRecipe):
    """Set the default of a Jenkins parameter. Of a `choice`, the value moves to the front."""

    name: str = param("The parameter.")
    value: str = param("Its new default.")

    def looks_for(self) -> str:
        return f"the parameter {self.name}"

    def sought(self) -> list[str]:
        return words_of(self.name)

    def visit(self, file: File) -> None:
        declarations = declarations_of(groovy.read(file), self.name)
        decline_unread(file, self.name, declarations)
        for each in declarations:
            with groovy.change(file, f"Set the default of {self.name}", each.node) as edit:
                if each.kind == "choice" and "choices" in each.arguments:
                    self._put_first(edit, each.arguments["choices"].value)
                else:
                    self._set(edit, each)
                    if default := each.arguments.get("defaultValue"):
                        note_if_computed(file, default.value)

    def _set(self, edit: groovy.Editor, declaration: Declaration) -> None:
        default, is_boolean = declaration.arguments.get("defaultValue"), declaration.kind == "booleanParam"
        if not (is_boolean or declaration.kind in _HOLD_TEXT or (default and default.value.string)):
            raise Decline(f"how {declaration.kind} takes its default is not known", "edit it by hand")
        if default and default.value.string and not is_boolean:
            edit.edit_text(default.value.string, Edit(0, len(default.value.string.text), self.value))
            return
        source = as_boolean(self.value) if is_boolean else groovy.quote(self.value)
        if default:
            edit.edit_source(Edit(default.value.start, default.value.end, source))
        else:
            last = max(declaration.arguments.values(), key=lambda each: each.start)
            edit.edit_source(*argument_after(last, f"defaultValue: {source}"))

    def _put_first(self, edit: groovy.Editor, choices: groovy.Code) -> None:
        missing = Decline(f"{self.value!r} is not in a plain list of the choices", "add it there first")
        if choices.string:
            lines = choices.string.text.split("\n")
            if self.value not in lines:
                raise missing
            lines.insert(0, lines.pop(lines.index(self.value)))
            edit.edit_text(choices.string, Edit(0, len(choices.string.text), "\n".join(lines)))
            return
        group, *rest = choices.tokens
        is_list = isinstance(group, groovy.Group) and [each.word for each in rest] in ([], [".", "join", "("])
        items = [item.value for item in group.items] if isinstance(group, groovy.Group) and is_list else []
        texts = [item.string.text if item.string else item.source for item in items]
        if self.value not in texts:
            raise missing
        index = texts.index(self.value)
        if index and groovy.parse(group.source).comments:
            raise Decline("the choices have comments, which would not move with them", "reorder them by hand")
        order = [items[index], *items[:index]]
        edit.edit_source(
            *(Edit(old.start, old.end, new.source) for old, new in zip(items, order, strict=False))
        )
