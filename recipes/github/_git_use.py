"""Whether a step talks to the remote with the credentials that checkout leaves to git."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from codemods import github
from codemods.github.calls import steps_before, steps_within
from codemods.github.scripts import checkouts_until, is_sure_to_run, trace_of
from codemods.scripts.callees import Gap
from codemods.scripts.trace import Mention
from codemods.scripts.unread import unread_in
from codemods.scripts.unseen import unseen_in

from ._known_actions import facts_of

Access = Literal["push", "fetch", "unknown", "unlisted"]
"""What code out of sight does is "unknown", and an action that the table lacks is "unlisted"."""

# Quotes and commas may stand between the words, as in ["git", "push"].
_GAP = r"""["',\[ \t]+(?:(?<=[,\[])\r?\n["' \t]*)?"""
_GIT = rf"(?:(?<![\w.-])git(?:\.exe)?|\$[({{]?GIT[)}}]?){_GAP}"
_OPTIONS = r"""(?:-[^\n;]*?["', \t])?"""
_PUSHING_TOOLS = (
    r"mkdocs gh-deploy|mike \w+.*(?:--push|-p\b)|ghp-import|gh-pages +(?:-.* )?(?:-d|--dist)\b"
    r"|docusaurus deploy|semantic-release"
    r"|release-it|lerna (?:publish|version)|cargo[ -]release|release:(?:prepare|perform)|tbump|bumpver update"
    r"|(?:rake|nx|gradlew?) release|auto shipit|(?:remote\(.*\)|origin|git)\.push\(|push_to_git_remote"
    r"|gitPublishPush|ghpagesPushSite|deploy_to_branch|quarto publish|storybook-to-ghpages"
)
_SIGNS: dict[Access, re.Pattern[str]] = {
    "push": re.compile(rf"{_GIT}{_OPTIONS}(?:(?:subtree|lfs){_GAP})?push\b|\b(?:{_PUSHING_TOOLS})"),
    "unknown": re.compile(rf"{_GIT}\$[\w{{(@*]+|\.extraheader"),
    "fetch": re.compile(
        rf"{_GIT}{_OPTIONS}(?:fetch|pull|ls-remote(?! https://[^\s$]+\s)|lfs|subtree"
        rf"|submodule{_GAP}(?:update|foreach)"
        rf"|remote{_GAP}(?:update|show|prune|set-head))\b|\bgh (?:pr checkout|repo sync)"
        r"|(?:origin|git)\.(?:fetch|pull)\("
    ),
}
# A script from elsewhere is like any other tool, unless its own name says that it pushes.
_MAY_PUSH = re.compile(r"(?i)^\S*(?:push|publish|release|deploy|bump|commit|tag|sync)\S*\.\w+$")


class GitUse(NamedTuple):
    """`what` names it for the user."""

    access: Access
    what: str


def git_uses(step: github.Step) -> Iterator[GitUse]:
    for inner in steps_within(step):
        if access := facts_of(inner).get("git"):
            yield GitUse(access, inner.action)
    trace = trace_of(step)
    for access, sign in _SIGNS.items():
        if found := trace.search(sign).found:
            yield GitUse(access, command_named(found, step))
    for gap in doubts_about(step):
        yield GitUse("unknown", f"{gap.reason}, so it")


def is_sure_to_push(step: github.Step) -> bool:
    has_action = any(facts_of(inner).get("git") == "push" for inner in steps_within(step))
    return has_action or is_sure_to_run(step, _SIGNS["push"])


def command_named(found: Mention, step: github.Step) -> str:
    """Name a command of the step's trace for the user, with its file if that is another."""
    words = " ".join(re.findall(r"""[^\s"',\[]+""", found.match[0]))
    return f"`{words}`" if found.path == step.workflow.path else f"`{words}` in {found.path}"


def doubts_about(step: github.Step) -> Iterator[Gap]:
    """Yield the gaps behind which the step may do anything."""
    trace = trace_of(step)
    yield from unread_in(step.workflow.workspace, trace, checkouts_until(step), step.workflow.path)
    if trace.gaps:
        earlier = [trace_of(each) for each in steps_before(step)]
        yield from unseen_in(step.workflow.workspace, trace, earlier)
        yield from (gap for gap in trace.gaps if gap.kind == "missing" and _MAY_PUSH.search(gap.subject))
