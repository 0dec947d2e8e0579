from collections.abc import Sequence
from functools import cache, partial

from codemods import CodemodsError, Decline, Edit, File, Retired, param
from codemods.languages import groovy
from codemods.model.seeking import words_of

from ._base import JenkinsRecipe, check_identifier, in_code

_DOTS = (".", "?.", "*.", ".&")


class RenameHelper(JenkinsRecipe):
    """Rename a function or closure of a Jenkinsfile or shared library, with its calls.

    Calls on another object, as in `utils.name()`, count if that object is `receiver`, or is the file in
    `vars/` or the `load`ed file that defines the function. A step that is a whole file in `vars/` is
    declined, since the file would need a new name.
    """

    old: str = param("The function.")
    new: str = param("Its new name.")
    receiver: str = param("An object whose method of this name is meant.", default="")

    def validate(self) -> None:
        check_identifier(self.old)
        check_identifier(self.new)
        if not groovy.parse(f"{self.new}()").calls:
            raise CodemodsError(f"{self.new} is a keyword of Groovy")

    def looks_for(self) -> str:
        return f"the function {self.old}"

    def retires(self) -> list[Retired]:
        advice = "if it is the helper, give receiver=OBJECT or rename it by hand"
        reason = "this recipe renames only what it can tell is the function"
        return [Retired(self.old, reason=reason, advice=advice)]

    def sought(self) -> list[str]:
        return words_of(self.old)

    def visit(self, file: File) -> None:
        script = groovy.read(file)
        if self.old not in file.text:
            return
        functions = {each.start for each in script.functions if each.name == self.old}
        calls = {call.start for call in script.calls if call.name == self.old}
        is_closure = not functions and any(
            each.name == self.old and each.value.tokens[0].word == "{" for each in script.assignments
        )
        starts, variables, foreign = self._sorted_names(file, script, calls, functions, is_closure=is_closure)
        in_doubt = starts | foreign if functions else starts | foreign | variables
        file.dismiss_all_but((start, start + len(self.old)) for start in in_doubt)  # A string is only text.
        if not starts:
            return
        with groovy.change(file, f"Rename {self.old} to {self.new}", min(starts)) as edit:
            self._check(file, script, is_defined=bool(functions) or is_closure)
            if variables and not functions:
                raise Decline(
                    f"{self.old} is also a variable here, which the calls may mean", "rename it by hand"
                )
            if functions and calls - starts and _has_class(script):
                raise Decline(
                    f"{self.old} is also called on an object that may be of this file's class",
                    "if it is, give receiver=OBJECT",
                )
            edit.edit_source(*(Edit(start, start + len(self.old), self.new) for start in sorted(starts)))

    def _sorted_names(
        self, file: File, script: groovy.Script, calls: set[int], functions: set[int], *, is_closure: bool
    ) -> tuple[set[int], set[int], set[int]]:
        """Return where the name is the helper, where it is a variable, and where it is another object's."""
        is_ours = cache(partial(self._is_ours, file))
        helpers, variables, foreign = set(functions), set[int](), set[int]()
        for tokens, index in script.names():
            if tokens[index].word != self.old:
                continue
            start, before = tokens[index].start, tokens[index - 1].word if index else ""
            if before in _DOTS:
                is_helper = (start in calls or before == ".&") and is_ours(tokens[index - 2].word)
                (helpers if is_helper else foreign).add(start)
            elif not _is_key(tokens, index):
                is_helper = start in calls or start in functions or is_closure
                (helpers if is_helper else variables).add(start)
        return helpers, variables, foreign

    def _check(self, file: File, script: groovy.Script, *, is_defined: bool) -> None:
        if file.workspace.exists(f"vars/{self.old}.groovy") and not is_defined:
            raise Decline(f"{self.old} is the step in vars/{self.old}.groovy", "rename that file first")
        if any(each.name == self.new for each in script.functions):
            raise Decline(f"the file defines {self.new} already")
        if is_defined and any(_is_bare(self.new, tokens, index) for tokens, index in script.names()):
            raise Decline(f"the file uses {self.new} for something else", "choose another name")
        if by_string := list(in_code(script, rf"""(?:\.&?|invokeMethod\(\s*)['"]{self.old}['"]""")):
            line = script.line(by_string[0].start())
            raise Decline(f"{self.old} is called by a name in a string", "rename it by hand", line=line)

    def _is_ours(self, file: File, receiver: str) -> bool:
        if receiver == "this" or (receiver and receiver == self.receiver):
            return True
        path = _loaded_in(groovy.read(file)).get(receiver, f"vars/{receiver}.groovy")
        if not file.workspace.exists(path):
            return False
        library = groovy.read(file.open(path))
        defined = {each.name for each in library.functions}
        if self.old in defined:
            try:
                self._check(file, library, is_defined=True)
            except Decline as why:
                raise Decline(f"{self.old} cannot be renamed in {path}", "mend that first") from why
        return self.old in defined or self.new in defined  # that file may have had its turn already


def _has_class(script: groovy.Script) -> bool:
    return any(tokens[index].word == "class" for tokens, index in script.names())


def _is_bare(name: str, tokens: Sequence[groovy.Token], index: int) -> bool:
    follows_dot = index > 0 and tokens[index - 1].word in _DOTS
    return tokens[index].word == name and not follows_dot and not _is_key(tokens, index)


def _is_key(tokens: Sequence[groovy.Token], index: int) -> bool:
    is_in_ternary = index > 0 and tokens[index - 1].word == "?"
    return index + 1 < len(tokens) and tokens[index + 1].word == ":" and not is_in_ternary


def _loaded_in(script: groovy.Script) -> dict[str, str]:
    """Return the variables that `load` gives a file, with that file."""
    return {
        each.name: loaded.text.removeprefix("./")
        for each in script.assignments
        if (call := each.value.call) and call.name == "load" and call.arguments
        if (loaded := call.arguments[0].value.string)
    }
