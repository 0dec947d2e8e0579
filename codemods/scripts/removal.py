"""Removing whole commands: where that changes nothing else, and the edits that do it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise

from codemods.languages.shell.syntax import Block, Chain, Pipeline, Script, Statement
from codemods.model.edits import Edit, line_end, line_start, next_line_start
from codemods.model.errors import Decline
from codemods.scripts.wrappers import unwrapped

# Programs that are run for what they do. An `&&` after one only stops at a failure.
_ACTS = re.compile(
    r"cd|pushd|popd|mkdir|rm|rmdir|cp|mv|ln|chmod|chown|touch|tar|unzip|ldconfig|echo|export|source|sleep"
    r"|apt|apt-get|yum|dnf|apk|zypper|pip3?|npm|make|cmake|ninja"
)
# Programs that are run for their answer, and what is done about an answer.
_ASKS = re.compile(r"\[|test|[ef]?grep|pgrep|diff|cmp|robocopy|which|type|hash|command|false|")
# Programs that only give a value, so that a `$(...)` of them can go with the call around it.
_TELLS = re.compile(
    r"basename|cat|cd|cut|date|dirname|echo|find|getconf|git|grep|head|hostname|id|ls|lsb_release|nproc|printf"
    r"|pwd|readlink|realpath|sed|awk|sort|tail|tr|uname|wc|which|whoami"
)
_JUMPS = ("exit", "return", "break", "continue", "false")
_READS_STATUS = re.compile(r"(?i)\$\{?(?:\?|_\b)|PIPESTATUS|LASTEXITCODE|errorlevel")
_ASSIGNS = re.compile(r"\$\{\w+:?=|\$\(\([^()]*(?:\+\+|--|(?<![=!<>])=(?!=))")
_SAME_LINE = re.compile(r"(?:[ \t;&]|[\\`^][ \t]*\r?\n)*")
_ONLY_AND = re.compile(r"[\s\\`^&]*")


def obstacles(script: Script, gone: Collection[Statement], *, is_step: bool) -> dict[Statement, str]:
    """Why each of these statements has to stay, if it does. The others can go together.

    `is_step` says that a build fails with the script, as with a pipeline's step or a RUN.
    """
    uses = _Uses(script, is_step=is_step)
    found = {statement: why for statement in gone if (why := uses.of(statement))}
    going = _pipelines([statement for statement in gone if statement not in found])
    by_block: dict[Block, list[Statement]] = defaultdict(list)
    for statement in (statement for statement in gone if statement not in found):
        by_block[statement.block].append(statement)
    for block, statements in by_block.items():
        left = [chain for chain in block.chains if not going.issuperset(chain.pipelines)]
        if not left and block.kind not in ("script", "case"):
            found |= dict.fromkeys(statements, "it is all that its block does, and a block cannot be empty")
        elif left and left[-1] is not block.chains[-1] and _may_end_false(left[-1]):
            last = [each for each in statements if each.pipeline.chain is block.chains[-1]]
            found |= dict.fromkeys(last, "without it, the test before it would give the script's status")
    return found


class _Uses:
    """What depends on a statement's status or output."""

    def __init__(self, script: Script, *, is_step: bool) -> None:
        text, self._is_step = script.text, is_step
        self._status_is_read = {
            one
            for one, following in pairwise(each for each in script.statements if not each.variable)
            if _READS_STATUS.search(text, one.end, following.end)
        }
        self._script = script
        calls = [each for each in script.statements if each.is_call and each.words]
        acting = (each for each in calls if not _TELLS.fullmatch(_name(each)))
        self._has_effects = {
            block.owner for each in acting for block in each.block.outward() if block.kind == "substitution"
        }
        self._tested = {_name(each) for each in calls if self._is_tested(each) or _guards(each.pipeline)}

    def of(self, statement: Statement) -> str:
        pipeline, function = statement.pipeline, statement.function
        if statement.keeps_output:
            return "its output is used"
        if self._is_tested(statement) or (function and function in self._tested and _is_last(statement)):
            return "its status is used"
        if any(_ASSIGNS.search(word.text) for word in statement.words if not word.is_literal):
            return "one of its arguments sets a variable"
        if pipeline in self._has_effects:
            return "one of its arguments runs a command, which would go with it"
        if pipeline.chain.is_background:
            return "it runs in the background, and something may wait for it"
        if _guards(pipeline) and not _fails_loudly(pipeline, is_step=self._is_step):
            return "its status decides whether the next command runs"
        if pipeline.index and not _guards(pipeline) and not _can_stand_last(pipeline):
            return "a test before it would be left with nothing to decide"
        return ""

    def _is_tested(self, statement: Statement) -> bool:
        pipeline, blocks = statement.pipeline, list(statement.block.outward())
        owners = [block.owner for block in blocks if block.owner and block.kind != "function"]
        return (
            statement in self._status_is_read
            or pipeline.is_negated
            or (pipeline.chain.has_or and not _is_excused(pipeline))
            or any(block.kind == "condition" for block in blocks)
            or (_is_last(statement) and any(map(self._is_owner_tested, owners)))
        )

    def _is_owner_tested(self, owner: Pipeline) -> bool:
        """Any branch of an `if` or `case` may give the status that is read after it."""
        statements = self._script.statements
        index = bisect_left(statements, owner.end, key=lambda each: each.start)
        end = statements[index].end if index < len(statements) else owner.end
        return (
            owner.is_negated
            or _guards(owner)
            or bool(_READS_STATUS.search(self._script.text, owner.end, end))
        )


def _name(statement: Statement | None) -> str:
    """The name is empty for what is no plain call."""
    words = unwrapped([word.text for word in statement.words]) if statement and statement.is_call else ()
    return words[0] if words else ""


def _guards(pipeline: Pipeline) -> bool:
    return pipeline is not pipeline.chain.pipelines[-1] and not _is_excused(pipeline)


def _is_excused(pipeline: Pipeline) -> bool:
    """A failure is excused as in `call || true`."""
    pipelines = pipeline.chain.pipelines
    is_pair = len(pipelines) == 2 and pipeline.index == 0 and pipeline.chain.has_or
    return is_pair and _name(pipelines[1].statement) in ("true", ":")


def _is_last(statement: Statement) -> bool:
    return statement.pipeline.chain is statement.block.chains[-1]


def _ends_script(chain: Chain) -> bool:
    return chain.block.kind == "script" and chain is chain.block.chains[-1]


def _only_acts(pipeline: Pipeline) -> bool:
    """Whether its failure is a fault. At a script's end it is, since the script fails with it."""
    name = _name(pipeline.statement)
    is_fatal = _ends_script(pipeline.chain) and not _ASKS.fullmatch(name)
    return not pipeline.is_negated and (is_fatal or bool(_ACTS.fullmatch(name)))


def _fails_loudly(pipeline: Pipeline, *, is_step: bool) -> bool:
    """Whether the `&&` after it only stops at a fault, and is not there to act on an answer."""
    last = _name(pipeline.chain.pipelines[-1].statement)
    if _ACTS.fullmatch(_name(pipeline.statement)):
        return last not in _JUMPS
    return is_step and _only_acts(pipeline) and last not in (*_JUMPS, "echo", "printf", "")


def _can_stand_last(pipeline: Pipeline) -> bool:
    """Under `set -e`, the command before it would now end the script by failing."""
    return _only_acts(pipeline.chain.pipelines[pipeline.index - 1])


def _may_end_false(chain: Chain) -> bool:
    if (last := _name(chain.pipelines[-1].statement)) and last != "command" and _ASKS.fullmatch(last):
        return True
    is_guard = len(chain.pipelines) > 1 and not chain.has_or
    return is_guard and not all(_ACTS.fullmatch(_name(each.statement)) for each in chain.pipelines[:-1])


def _pipelines(gone: Collection[Statement]) -> set[Pipeline]:
    own = {statement.pipeline for statement in gone}
    return own | {each.chain.pipelines[1] for each in own if _is_excused(each)}


def without(script: Script, gone: Collection[Statement]) -> tuple[list[Edit], list[Statement]]:
    """The edits that remove statements for which there is no obstacle, and the statements that stay."""
    text, going = script.text, _pipelines(gone)
    chains = {pipeline.chain for pipeline in going}
    whole = {chain for chain in chains if going.issuperset(chain.pipelines)}
    spans = [each.lines for statement in gone for each in statement.redirects if each.lines]
    spans += (span for chain in chains - whole for span in _links(text, chain, going))
    spans += (span for block in {chain.block for chain in whole} for span in _lines(text, block, whole))
    staying = [
        each
        for each in script.statements
        if each.pipeline not in going and not any(block.owner in going for block in each.block.outward())
    ]
    return _deletions(text, spans), staying


def _deletions(text: str, spans: list[tuple[int, int]]) -> list[Edit]:
    """Spans that touch become one. A text that had no final newline is left with none."""
    edits: list[Edit] = []
    for start, end in sorted(spans):
        if edits and start <= edits[-1].end:
            start, end = edits[-1].start, max(end, edits.pop().end)
        edits.append(Edit(start, end, ""))
    if edits[-1].end == len(text) and not text.endswith("\n") and text[: edits[-1].start].endswith("\n"):
        edits[-1] = edits[-1]._replace(start=line_end(text, edits[-1].start - 1))
    return edits


def _links(text: str, chain: Chain, going: set[Pipeline]) -> Iterator[tuple[int, int]]:
    """Each pipeline goes with the `&&` before it or, at the start of the chain, with the one after it."""
    first_kept = next(each for each in chain.pipelines if each not in going)
    for one, following in pairwise(chain.pipelines):
        is_leading = one.index < first_kept.index
        if is_leading or following in going:
            if not _ONLY_AND.fullmatch(text, one.end, following.start):
                raise Decline("a comment or a heredoc stands in the way", "remove it by hand")
            yield (one.start, following.start) if is_leading else (one.end, following.end)


def _lines(text: str, block: Block, whole: set[Chain]) -> Iterator[tuple[int, int]]:
    lines = [[block.chains[0]]]
    for one, following in pairwise(block.chains):
        if not _SAME_LINE.fullmatch(text, one.end, following.start):
            lines.append([])
        lines[-1].append(following)
    for line in lines:
        kept = [chain for chain in line if chain not in whole]
        if not kept:
            yield _alone(text, line[0].start, line[-1].end)
            continue
        yield from (
            (one.start, following.start)
            for one, following in pairwise(line)
            if one in whole and one.start < kept[-1].start
        )
        if line[-1] in whole:
            if kept[-1].is_background:
                raise Decline("it follows a command that runs in the background", "remove it by hand")
            yield kept[-1].end, line[-1].end


def _alone(text: str, start: int, end: int) -> tuple[int, int]:
    after = re.compile(r"[ \t]*(?:;(?![;&]))?[ \t]*").match(text, end)
    end = after.end() if after else end
    rest = text[end : line_end(text, end)]
    if not text[line_start(text, start) : start].strip() and (not rest or rest.startswith("#")):
        return line_start(text, start), next_line_start(text, end)
    return start, end
