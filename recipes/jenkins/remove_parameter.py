import re
from bisect import bisect_right
from collections.abc import Iterator

from codemods import Decline, File, Retired, param
from codemods.languages import groovy
from codemods.model.edits import line_start
from codemods.model.seeking import words_of

from ._base import JenkinsRecipe, in_code, whole_statement
from ._parameters import declarations_of, decline_unread

_SHELL_STEPS = ("sh", "bat", "powershell", "pwsh")
_SCHEDULE = re.compile(r".*(?:[*\dH@]\S*\s*%)(?:.*;)?\s*")  # a parameterizedCron line, up to a name
# As in `params[key]` or `params."RUN_${x}"`. The group is the part of the name that is written out.
_COMPUTED_READ = r"""\bparams(?:\[|\??\.get\(|\.(?="))\s*(?:"(\w*)\$|['"](\w*)['"]\s*\+|(?=[\w(]))"""


class RemoveParameter(JenkinsRecipe):
    """Remove a parameter from a declarative pipeline. One that is still read is declined."""

    name: str = param("The parameter.")

    def looks_for(self) -> str:
        return f"the parameter {self.name}"

    def retires(self) -> list[Retired]:
        read = rf"""\b(?:params|env)(?:\??\.|\[['"]){re.escape(self.name)}\b"""
        reason = "this recipe removes only its declaration"
        return [
            Retired(read, f"the parameter {self.name}", regex=True, reason=reason, advice="remove that too")
        ]

    def sought(self) -> list[str]:
        return words_of(self.name)

    def visit(self, file: File) -> None:
        script = groovy.read(file)
        declarations = declarations_of(script, self.name)
        decline_unread(file, self.name, declarations)
        nodes = sorted((each.node for each in declarations), key=lambda node: node.start)
        read, scheduled = self._mentions(script, nodes) if nodes else ([], [])
        for node in nodes:
            with groovy.change(file, f"Remove the parameter {self.name}", node) as edit:
                if read:
                    file.dismiss(0, len(file.text))  # the parameter stays, so reading it is no fault
                    raise Decline(f"line {read[0]} still reads {self.name}", "remove that first")
                for found in in_code(script, _COMPUTED_READ):
                    if self.name.startswith(found[1] or found[2] or ""):
                        line = script.line(found.start())
                        raise Decline(f"line {line} may read it by a computed name", "remove it by hand")
                block = node.parent
                if not (
                    isinstance(node, groovy.Call) and block and block.name == "parameters" and block.body
                ):
                    raise Decline("it is not in a `parameters { }` block", "remove it by hand")
                edit.remove(whole_statement(block if len(block.statements) == 1 else node))
                for path, line in self._scripts_reading(file):
                    file.note(line, f"{path} mentions {self.name}, and may read it from the environment")
        if read:
            return
        for line in scheduled:
            file.note(line, f"the schedule still sets {self.name}; jenkins.set-cron-value can remove that")

    def _scripts_reading(self, file: File) -> Iterator[tuple[str, int]]:
        """Yield the files that a shell step names and that mention the parameter, with the step's line."""
        script, mention = groovy.read(file), re.compile(rf"\b{re.escape(self.name)}\b".encode())
        for string in (each for each in script.strings if each.call in _SHELL_STEPS):
            for word in dict.fromkeys(re.findall(r"[\w./-]*\.\w+", string.text.replace("\\", "/"))):
                path = word.lstrip("/")  # as after $WORKSPACE
                if mention.search(file.workspace.read(path) or b""):
                    yield path, script.line(string)

    def _mentions(
        self, script: groovy.Script, declarations: list[groovy.Call | groovy.Group]
    ) -> tuple[list[int], list[int]]:
        """Return the lines that may read the parameter, and those of a schedule that set it."""
        read, scheduled = [], []
        name = re.escape(self.name)
        in_any_case = rf"(?i:%{name}[%:]|\benv[.:]{name}\b)"  # as cmd, PowerShell and Jenkins's `env` read it
        for found in in_code(script, rf"\b{name}\b(=(?!=))?|{in_any_case}"):
            start = found.start()
            before = bisect_right(declarations, start, key=lambda node: node.start)
            if before and start < declarations[before - 1].end:
                continue
            if found[1] and _SCHEDULE.fullmatch(script.text, line_start(script.text, start), start):
                scheduled.append(script.line(start))
            else:
                read.append(script.line(start))
        return read, scheduled
