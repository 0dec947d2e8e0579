import posixpath
import re
from collections.abc import Sequence

from codemods import Edit, File, Retired, github, param
from codemods.github.actions.uses import use_of
from codemods.github.artifacts import checks
from codemods.github.artifacts.names import separator_for, suffixes
from codemods.github.artifacts.transfers import DOWNLOAD, UPLOAD, Transfer, is_old, transfers_in
from codemods.github.calls import called_by, closure, family_of
from codemods.github.structure import decline_at
from codemods.languages import yaml

_DOTFILE = re.compile(r"(?m)^(?!\s*!)(?:.*/|\s*)\.[\w*]")
_OLD_TAG = re.compile(r"(?<![\w.])v[123](?:\.\d+)*|\b[123]\.\d+\.\d+")


class UpgradeArtifacts(github.GitHubRecipe):
    """Move actions/upload-artifact and actions/download-artifact to v4.

    Version 4 takes each name once in a run. Uploads that share one get a suffix, and their downloads a
    pattern that is checked to get the same uploads. Workflows that call each other change together.
    """

    pins: dict[str, str] = param(
        "For steps that are pinned: actions/upload-artifact@v4.6.2=COMMIT, and the same for downloads.",
        default={},
    )
    hidden_files: bool = param(
        "Keep dotfiles in every upload, not only where a path names one.", default=False
    )

    def looks_for(self) -> str:
        return "an artifact action before v4"

    def retires(self) -> list[Retired]:
        old = r"actions/(?:up|down)load-artifact@v[123]\b"
        return [Retired(old, "an artifact action before v4", regex=True, ignore_case=True)]

    def visit_workflow(self, file: File, workflow: github.Workflow) -> None:
        if not _steps_in([workflow]):
            return
        family = family_of(workflow, lambda each: bool(_steps_in(closure(each, called_by))))
        for step in (step for step in _steps_in([workflow]) if _is_unknown(step)):
            file.decline(
                step.node.line, "no comment says which version this commit is", "add one, as in # v3"
            )
        old = [step for step in _steps_in(family) if is_old(step)]
        if not old or any(_is_unknown(step) for step in _steps_in(family)):
            return
        # Each file of the family asks for the change in the same words, so it is made once.
        roots = [each for each in family if not each.callers or set(each.triggers) - {"workflow_call"}]
        with yaml.change(file.open(old[0].workflow.path), "Move the artifacts to v4", old[0].node) as edit:
            renamed = self._upgrade(edit, old, roots)
            for root in roots:
                checks.refuse_unseen_partners(root, renamed)
                checks.refuse_replacing_uploads(root)
                if names := [each.name for each in transfers_in(root, UPLOAD) if each.step.node in renamed]:
                    checks.refuse_other_readers(file, root, names)
                checks.check_result(root, root.after(edit))
            for node in (node for node in renamed if node.file.path == file.path):
                file.note(
                    node.line, "this artifact gets a new name; whatever fetches it from outside must follow"
                )
            if checks.is_library(workflow):
                file.note(1, "callers in other repositories must move their artifacts to v4 too")

    def _upgrade(
        self, edit: yaml.Editor, steps: Sequence[github.Step], roots: Sequence[github.Workflow]
    ) -> list[yaml.Node]:
        """Record the edits, and give the uploads that get a new name."""
        runs = [transfers_in(root, UPLOAD) for root in roots]
        added = suffixes([[upload for upload in run if is_old(upload.step)] for run in runs])
        uploads = [upload for run in runs for upload in run]
        separator = separator_for([upload for upload in uploads if upload.step.node in added], uploads)
        for step in steps:
            self._set_version(edit, step)
            if step.action == UPLOAD:
                self._edit_upload(edit, step, separator + added[step.node] if step.node in added else "")
        merged = set()
        for root, run in zip(roots, runs, strict=True):
            for download in (each for each in transfers_in(root, DOWNLOAD) if is_old(each.step)):
                taken = list(filter(download.takes, run))
                if download.step.node not in merged and any(each.step.node in added for each in taken):
                    merged.add(download.step.node)
                    _merge(edit, download, taken, separator)
        return list(added)

    def _set_version(self, edit: yaml.Editor, step: github.Step) -> None:
        use = use_of(step)
        assert use
        uses, version = use.node, use.ref
        if step.action == DOWNLOAD and use.major == 1 and not step.get("with", "path"):
            raise decline_at(uses, "v1 downloads into a folder named after the artifact", "give it a path")
        tag = ref = "v4"
        if use.is_pinned:
            pin = next((key for key in self.pins if key.lower().startswith(f"{step.action}@v4")), None)
            if pin is None:
                raise decline_at(uses, "the action is pinned to a commit", "give the commit of v4 in pins")
            tag, ref = pin.partition("@")[2], self.pins[pin]
        edit.edit_text(uses, Edit(len(uses.text) - len(version), len(uses.text), ref))
        if comment := yaml.line_comment(uses):
            edit.set_comment(uses, comment, _OLD_TAG.sub(lambda _: tag, comment.text))

    def _edit_upload(self, edit: yaml.Editor, step: github.Step, suffix: str) -> None:
        inputs, name = step.get("with"), step.get("with", "name")
        if not isinstance(inputs, yaml.Mapping):
            raise decline_at(step.node, "the upload's inputs are not a mapping")
        if suffix and name:
            _append(edit, step, name, suffix)
        elif suffix:
            edit.put(inputs, "name", f"artifact{suffix}", before=next(iter(inputs.children), None))
        paths = [leg.at(step).text(step.get("with", "path")) for leg in github.legs_of(step.job)]
        if (self.hidden_files or any(map(_DOTFILE.search, paths))) and not inputs.get("include-hidden-files"):
            edit.put(inputs, "include-hidden-files", True)


def _is_unknown(step: github.Step) -> bool:
    use = use_of(step)
    return use is not None and not use.version


def _steps_in(workflows: Sequence[github.Workflow]) -> list[github.Step]:
    steps = {step.node: step for each in workflows for job in each.jobs for step in job.steps}
    return [step for step in steps.values() if step.action in (UPLOAD, DOWNLOAD)]


def _append(edit: yaml.Editor, step: github.Step, name: yaml.Node, text: str) -> None:
    inputs = step.get("with")
    assert inputs
    if name.anchor or inputs.anchor:
        raise decline_at(step.node, "an anchor shares the artifact's name", "write it out in each step")
    end = len(name.text.rstrip())
    edit.edit_text(name, Edit(end, end, text))


def _merge(edit: yaml.Editor, download: Transfer, taken: Sequence[Transfer], separator: str) -> None:
    """Have the download join the parts of what was one artifact."""
    step = download.step
    inputs, name = step.get("with"), step.get("with", "name")
    if inputs and name:
        _append(edit, step, name, f"{separator}*")
        edit.rename(name, "pattern")
        edit.put(inputs, "merge-multiple", True, after=name)
        return
    # A download of everything puts each artifact in a folder of its name.
    names = {upload.name for upload in taken}
    if len(names) > 1 or "${{" in taken[0].name:
        raise decline_at(
            step.node, "this download of all artifacts would get other folders", "download each by name"
        )
    wanted = {
        "pattern": f"{taken[0].name}{separator}*",
        "merge-multiple": True,
        "path": posixpath.join(step.text("with", "path"), taken[0].name),
    }
    if inputs is None:
        edit.put(step.node, "with", wanted, after=step.get("uses"))
        return
    for key, value in wanted.items():
        edit.put(inputs, key, value)
