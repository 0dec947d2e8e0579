import re

from codemods import Decline, File
from codemods.languages.python.editor import change_in
from codemods.model.edits import line_number

from ._assignments import AssignmentRecipe


class SetAssignment(AssignmentRecipe):
    """Set what is assigned to a name in a Python module or class. Functions' own variables are left alone.

    A computed value is replaced too, with a note.
    """

    def looks_for(self) -> str:
        return f"an assignment to {self.name}"

    def edit(self, file: File) -> None:
        for found in re.finditer(rf"(?m)^[ \t]+global [\w, ]*\b{re.escape(self.name)}\b", file.text):
            line = line_number(file.text, found.start())
            file.decline(line, f"a function may set {self.name} too", "look there by hand")
        source = self.read(file)
        values = list(self.assigned(file, source))
        differ = len({source.source(each) for each, _ in values}) > 1
        for value, is_shared in values:
            with change_in(file, source, f"Set {self.name}", value) as edit:
                edit.set(value, self.value_like(value))
                if not edit.draft.edits:
                    continue
                if is_shared:
                    raise Decline(
                        "another name is assigned in the same statement", "split the statement first"
                    )
                self.note_if_computed(file, source.line(value), value)
                self.note_quoted_number(file, source.line(value), value)
                if differ:
                    message = f"{self.name} was given different values in this file, and now has one"
                    file.note(source.line(value), message)
