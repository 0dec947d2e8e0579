"""The migrations of the artifact actions that depend on the rest of the run."""

import posixpath
import re
from collections.abc import Sequence

from codemods import github
from codemods.github.actions.releases import facts_on
from codemods.github.artifacts.names import renaming_in
from codemods.github.artifacts.order import arrival_at
from codemods.github.artifacts.transfers import DOWNLOAD, UPLOAD, Transfer, roots_of, transfers_in
from codemods.github.calls import steps_after, steps_before
from codemods.github.scripts import trace_of
from codemods.languages.holes import HOLE
from codemods.model.workspace import Workspace

from .move import Move

_DOTFILE = re.compile(r"(?:^|/)\.[\w*]")
_WORD_WITH_DOTFILE = r"""(?<![^\s'"])(?:[^\s'"]*[/>=])?\.\w[^\s'"]*"""
_JOINED = "download the parts by a pattern"
_FILE = re.compile(r"\.\w+$")
_OF_ONE_JOB = re.compile(r"\$\{\{(?!\s*(?:github|vars)\.[\w.]+\s*\}\})")


def keep_names_apart(move: Move) -> str:
    """Give an upload whose name clashes a suffix, and have a download join the parts again."""
    suffixes, separator = renaming_in(move.user.workflow)
    name = move.inputs.text("name").rstrip()
    if move.user.node in suffixes:
        move.inputs.set("name", (name or "artifact") + separator + suffixes[move.user.node], first=True)
        move.notes.append("this artifact gets a new name; whatever fetches it from outside must follow")
        return "give each upload a name of its own"
    for root, download in _downloads_of(move):
        taken = list(filter(download.takes, transfers_in(root, UPLOAD)))
        if any(upload.step.node in suffixes for upload in taken):
            return _join_parts(move, taken, separator)
    return ""


def _downloads_of(move: Move) -> list[tuple[github.Workflow, Transfer]]:
    """Give the step on each leg of each run that it is a part of."""
    runs = [(root, transfers_in(root, DOWNLOAD)) for root in roots_of(move.user.workflow)]
    return [
        (root, each) for root, downloads in runs for each in downloads if each.step.node is move.user.node
    ]


def _join_parts(move: Move, taken: Sequence[Transfer], separator: str) -> str:
    inputs = move.inputs
    if inputs.text("name"):
        inputs.set("name", f"{inputs.text('name').rstrip()}{separator}*")
        inputs.rename("name", "pattern")
        inputs.set("merge-multiple", True, after="pattern")
        return _JOINED
    # A download of everything puts each artifact in a folder of its name.
    if len({upload.name for upload in taken}) > 1 or _OF_ONE_JOB.search(taken[0].name):
        if _is_taken_whole(move, taken):
            return ""
        raise move.decline("this download of all artifacts would get other folders", "download each by name")
    inputs.set("pattern", f"{taken[0].name}{separator}*")
    inputs.set("merge-multiple", True)
    inputs.set("path", posixpath.join(inputs.text("path"), taken[0].name))
    return _JOINED


def _is_taken_whole(move: Move, taken: Sequence[Transfer]) -> bool:
    """Tell whether later steps name the download's folder, and nothing in it by a word or a wildcard."""
    folder = move.inputs.text("path").strip("./")
    if not folder or move.user.workflow.is_action:
        return False
    words = {word for upload in taken for word in re.findall(r"[A-Za-z]{3,}", upload.name)}
    inside = "|".join([r"\*", rf"{re.escape(folder)}[/\\]\S", *words])
    traces = [trace_of(step) for step in steps_after(move.step)]
    is_named = any(trace.search(re.escape(folder)).found for trace in traces)
    return is_named and all(trace.search(inside).is_absent for trace in traces)


def keep_folder(move: Move) -> str:
    """From v5, a download of several artifacts that finds only one makes no folder for it."""
    inputs, merges = move.inputs, move.inputs.text("merge-multiple")
    if inputs.text("name") or merges == "true":
        return ""
    arrivals = [arrival_at(download, root) for root, download in _downloads_of(move)]
    is_chosen_by_a_run = "run-id" in inputs or "artifact-ids" in inputs or "${{" in merges
    if not is_chosen_by_a_run and all(each.is_never_one for each in arrivals):
        return ""
    names = {each.only_name for each in arrivals}
    name = names.pop() if len(names) == 1 and not is_chosen_by_a_run else ""
    if name and not _OF_ONE_JOB.search(name):
        if "pattern" not in inputs:
            inputs.set("name", name, first=True)
        inputs.set("path", posixpath.join(inputs.text("path"), name))
        return f"download {name} into its folder"
    if _is_taken_whole(move, [upload for each in arrivals for upload in each.uploads]):
        return ""
    reason = "from v5, a download that finds one artifact makes no folder for it"
    raise move.decline(f"{reason}, and only a run knows how many this finds", "download each by name")


def keep_dotfiles(move: Move) -> str:
    """Keep them only where there is a sign of one, since a dotfile such as .git/config may be secret."""
    if "include-hidden-files" in move.inputs:
        return ""
    texts = {leg.at(move.step).text(move.inputs.node("path")) for leg in github.legs_of(move.job)}
    lines = {line.strip() for text in texts for line in text.replace("\\", "/").splitlines()}
    paths = [re.sub(HOLE, "*", line) for line in lines if line and not line.startswith("!")]
    if not any(_DOTFILE.search(path) or _holds_dotfile(move, path) for path in paths):
        return ""
    move.inputs.set("include-hidden-files", True)
    return "add include-hidden-files: true"


def _holds_dotfile(move: Move, path: str) -> bool:
    """Tell whether the repository has one in this folder, or what the job has run so far speaks of one."""
    folder = posixpath.normpath(path.removeprefix("*/").partition("*")[0])
    if folder == "." or (_FILE.search(path) and "*" in path):
        return False
    inside = rf"{re.escape(folder)}/(?:[^\s'\"]*/)?\.(?!git(?:ignore|keep|attributes)?\b)\w"
    tracked = (each for each in move.user.workflow.workspace.paths() if each.startswith(folder))
    if any(re.match(inside, each) for each in tracked):
        return True
    signs = [rf"(?<![\w.-]){inside}"]
    if not _FILE.search(path):
        signs += facts_on(move.facts, "actions", UPLOAD)["signs-of-dotfiles"]
    earlier = set(steps_before(move.step))
    named = move.user.workflow.workspace.remember(_dotfiles_named, move.job)
    return any(re.search("|".join(signs), word) for step, word in named if step in earlier)


def _dotfiles_named(_: Workspace, job: github.Job) -> list[tuple[github.Step, str]]:
    """Give each word with a dotfile in it, in all that the job's steps run."""
    return [
        (step, each.match[0]) for step in job.steps for each in trace_of(step).mentions(_WORD_WITH_DOTFILE)
    ]
