import re

import libcst as cst

from codemods import CodemodsError, File, param
from codemods.languages import python
from codemods.languages.python.editor import change_in
from codemods.languages.python.excerpts import with_mentions

from ._base import ValueRecipe, calls_of, check_dotted, dotted, is_computed, last_word
from ._signatures import positional_parameters


class SetKeyword(ValueRecipe):
    """Set a keyword argument in the calls of a Python function."""

    call: str = param("The function, as it is written or in full, such as setuptools.setup.")
    keyword: str = param("The argument.")
    add: bool = param("Add it to calls that lack it.", default=False)

    def validate(self) -> None:
        super().validate()
        check_dotted(self.call, self.keyword)
        if "." in self.keyword:
            raise CodemodsError(f"{self.keyword!r} cannot name an argument")

    def looks_for(self) -> str:
        return f"a call of {self.call}" if self.add else f"a call of {self.call} with {self.keyword}"

    def sought(self) -> list[str]:
        return [last_word(self.call)]

    def edit(self, file: File) -> None:
        # A class's `__init__` tells what its call takes by position.
        is_class = re.search(rf"class\s+{last_word(self.call)}", file.text)
        source = with_mentions(file.text, file.path, self.call, bound=["__init__"] if is_class else [])
        given = {call: self._argument(call) for call in calls_of(source, self.call)}
        for call in filter(self._argument, source.find(cst.Call)):
            if call not in given and (dotted(call.func) or "").endswith(f".{self.call}"):
                advice = f"if it is meant, give call={dotted(call.func)}"
                file.decline(source.line(call), f"{self.call} ends a longer name here", advice)
            elif any(self._is_the_function(source, each) for each in call.args):
                reason = f"{self.call} is handed to another function, along with {self.keyword}"
                file.decline(source.line(call), reason, "set it by hand")
        model = next((each.value for each in given.values() if each and not is_computed(each.value)), None)
        for call, argument in given.items():
            if argument is None:
                self._add(file, source, call, model)
                continue
            with change_in(file, source, f"Set {self.keyword} of {self.call}", argument) as edit:
                old = argument.value
                shows_type = isinstance(old, cst.BaseString) or not is_computed(old)
                like = old if shows_type else model or old
                edit.set(old, self.value_like(like))
                if edit.draft.edits:
                    self.note_if_computed(file, source.line(old), old)
                    self.note_quoted_number(file, source.line(old), like)

    def _add(
        self, file: File, source: python.PythonFile, call: cst.Call, model: cst.BaseExpression | None
    ) -> None:
        line, positional = source.line(call), sum(each.keyword is None for each in call.args)
        parameters = positional_parameters(source, call) if positional else None
        if any(each.star == "**" or (each.star and self.add) for each in call.args):
            file.decline(line, f"a `*` or `**` may pass {self.keyword}", "set it by hand")
        elif self.keyword in (parameters or [])[:positional]:
            file.decline(line, f"{self.keyword} is passed by position", "set it by hand")
        elif self.add:
            with change_in(file, source, f"Set {self.keyword} of {self.call}", call) as edit:
                edit.add(call, self.keyword, self.value_like(model))
                self.note_quoted_number(file, line, model)
                if parameters is None and positional > 1:
                    file.note(line, f"check that {self.keyword} is not passed by position too")

    def _argument(self, call: cst.Call) -> cst.Arg | None:
        return next((each for each in call.args if each.keyword and each.keyword.value == self.keyword), None)

    def _is_the_function(self, source: python.PythonFile, argument: cst.Arg) -> bool:
        """An example is the first argument of `partial(function, keyword=1)`."""
        written = dotted(argument.value)
        return written is not None and self.call in (written, *source.names(argument.value))
