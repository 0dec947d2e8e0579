"""Build folders that one job hands to another as an artifact, in the same pipeline or in another."""

import posixpath
import re

from codemods import Decline, Workspace
from codemods.scripts.folders import is_at_or_below

from ._callers import callers_of
from ._make import BY_HAND
from ._reading import jobs_of_tree
from ._text import published_folders
from ._trees import DOWNLOADS, Build, Uses

_PACKS = re.compile(r"tar|zip|7z")


def check_artifacts(build: Build, uses: Uses) -> None:
    """Raise Decline if a job that downloads the folder may run make on it, or configures it again."""
    workspace = uses.file.workspace
    receivers = workspace.cached(_receivers)
    if not receivers:
        return
    own = {_key(job) for job in (uses, *callers_of(workspace, uses.file.path))}
    published = workspace.cached(_published)
    senders = {_key(job) for job, folder in published if is_at_or_below(build.tree, folder)}
    for job in receivers:
        is_sent_there = _key(job) not in own and bool(senders & own)
        if is_sent_there:
            for command in job.strays:
                job.rewriter.refuse_edits(command, "may run make on this build, which is an artifact")
        is_shared = is_sent_there or (_key(job) in own and bool(senders - own))
        names = {posixpath.basename(each.tree) for each in job.builds}
        if is_shared and posixpath.basename(build.tree) in names:
            raise Decline("two jobs may configure this folder, which is handed on as an artifact", BY_HAND)


def _key(job: Uses) -> tuple[str, tuple[int, int]]:
    return job.file.path, job.job.span


def _receivers(workspace: Workspace) -> list[Uses]:
    jobs = workspace.cached(jobs_of_tree)
    return [job for job in jobs if (job.builds or job.strays) and job.mentions(DOWNLOADS)]


def _published(workspace: Workspace) -> list[tuple[Uses, str]]:
    """Return each job with the folders around its builds that it publishes, as they are or packed."""
    found = []
    for job in (each for each in workspace.cached(jobs_of_tree) if each.builds):
        start, end = job.job.span
        folders = [folder for node, folder in published_folders(job.file) if start <= node.start < end]
        if folders:
            packers = (each for each in job.job.commands if _PACKS.fullmatch(each.name))
            folders += [each.path_to(word.text) for each in packers for word in each.arguments]
        for folder in folders:
            if any(is_at_or_below(build.tree, folder) for build in job.builds):
                found.append((job, folder))
    return found
