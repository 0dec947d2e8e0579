"""What code is sure to run. The trace errs towards finding too much, which cannot justify a grant."""

import re
from collections.abc import Iterable, Iterator

from codemods.model.workspace import Workspace
from codemods.scripts import tasks
from codemods.scripts.call import Call
from codemods.scripts.callees import Gap
from codemods.scripts.code import Body, Code
from codemods.scripts.moves import is_conditional
from codemods.scripts.trace import Trace, Visit
from codemods.scripts.unseen import run_by

# What may stand before a command: a program that starts a tool, or one that takes it as a goal.
_LAUNCHER = re.compile(
    r"(?:npx|bunx|uvx|pipx run|(?:pnpm|yarn|npm)(?: exec| dlx| run)?|python[\d.]* -m)(?: -\S+)* "
    r"|(?:mvnw?|gradlew?|sbt) .*|"
)


class SureTrace(Trace):
    """It follows only parsed code, and only the functions, scripts and tasks that a call runs by name."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, guess=False)
        self._shares = False  # The shared walks are those of the full trace.

    def runs(self, command: re.Pattern[str]) -> bool:
        """Tell whether a call is this command, and does not just have it among its arguments."""
        for call in filter(_is_meant, self.calls):
            text = " ".join([call.name, *(word.text for word in call.arguments)])
            for line in self.variables.values(text):
                found = command.search(line)
                if found and _LAUNCHER.fullmatch(line, 0, found.start()):
                    return True
        return False

    def _enter(self, body: Body, caller: Call, folder: str) -> Iterator[Visit]:
        if body.calls is not None and _is_meant(caller):
            yield from super()._enter(body, caller, folder)

    def _callees(self, call: Call, words: list[str]) -> list[Code | Gap]:
        if words and tasks.RUNNER.fullmatch(words[0]):
            return list(tasks.code_named_by(self._workspace, words, call.folder))
        found = [each for each in super()._callees(call, words) if isinstance(each, Code)]
        sure: list[Code | Gap] = []
        for value in run_by(call, self, ()):
            namesakes = [each for each in found if _name_of(each.path) == _name_of(value)]
            if len(namesakes) == 1:
                sure += namesakes
        return sure

    def _functions_among(self, words: Iterable[str], caller: Call) -> Iterator[Visit]:
        return super()._functions_among([word for word in words if word == caller.name], caller)


def _name_of(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def _is_meant(call: Call) -> bool:
    """A step's script is written for its job. The branches of a called one may be there for other callers."""
    if not call.statement or call.path.endswith((".yml", ".yaml")):
        return True
    is_in_branch = any(block.kind in ("branch", "case") for block in call.statement.block.outward())
    return not is_in_branch and not is_conditional(call)
