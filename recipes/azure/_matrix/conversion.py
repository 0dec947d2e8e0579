"""All the matrices of one file, as one change."""

import re
from collections.abc import Sequence

from codemods.azure.callers import calls_of, is_started
from codemods.azure.expressions import reads_below
from codemods.azure.parameters import declare_parameter
from codemods.azure.renaming import job_references
from codemods.azure.structure import (
    argument_of,
    arguments_named,
    declared_parameters,
    default_of,
    entries,
    jobs,
)
from codemods.azure.templates import called_template
from codemods.languages import yaml
from codemods.model.edits import Edit
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.model.workspace import Workspace

from .._names import unused
from .entries import leg_list
from .jobs import edit_job, with_jobs
from .legs import holders, read_matrix, strategy_of
from .loop import Loop, plan_loop
from .options import MatrixOptions

_ENTRY_NAME = re.compile(r"(?:^|/)\.?(?:azure[-_]?pipelines?|vsts-ci)[^/]*$", re.IGNORECASE)


def convert_matrices(file: File, options: MatrixOptions) -> None:
    """Record the conversion, and decline each job that cannot be converted."""
    root = yaml.read(file).root
    if root is None or "strategy" not in file.text:
        return
    found = [job for job in holders(root) if not options.jobs or job.text_at("job") in options.jobs]
    if not found:
        return
    line = (strategy_of(found[0]) or found[0]).line
    with file.change("Turn the matrix into a loop", line) as change:
        if found[0] is root:
            if read_matrix(root) is None:
                return
            root = with_jobs(root).documents[0]
            found = holders(root)
        conversion = _Conversion(file, root, options, line if root.file.text != file.text else 0)
        if converted := conversion.run(found):
            edit, text = converted
            file.edit(change, Edit(0, len(file.text), text))
            change.drafts += (draft for path, draft in edit.drafts.items() if path != file.path)


class _Conversion:
    """With a `fixed_line`, the nodes are not those of the file as it is, and all is reported there."""

    def __init__(self, file: File, root: yaml.Node, options: MatrixOptions, fixed_line: int) -> None:
        self._file, self._root, self._options = file, root, options
        self._workspace = file.workspace
        self._fixed_line = fixed_line
        self._calls = calls_of(self._workspace, file.path)
        self._parameter, self._lists = self._choose_parameter()
        self._notes: list[tuple[int, str]] = []

    def run(self, found: Sequence[yaml.Node]) -> tuple[yaml.Editor, str] | None:
        loops: list[Loop] = []
        for job in found:
            try:
                if matrix := read_matrix(job):
                    self._check_callers(job)
                    taken = [
                        *(each.name for each in entries(self._lists)),
                        *(each.list_name for each in loops),
                    ]
                    loops.append(plan_loop(self._workspace, matrix, self._options, self._parameter, taken))
            except Decline as why:
                self._decline(job, why)
        while loops:
            try:
                edit, text = self._convert(loops)
            except Decline as why:
                loops = self._without_culprits(loops, why)
            else:
                self._remark(loops)
                return edit, text
        return None

    def _without_culprits(self, loops: list[Loop], why: Decline) -> list[Loop]:
        """Keep the loops that convert alone. If all do, the last gives way."""
        kept = []
        for loop in loops:
            try:
                if len(loops) == 1:
                    raise why
                self._convert([loop])
                kept.append(loop)
            except Decline as own:
                self._decline(loop.matrix.job, own)
        if len(kept) == len(loops):
            self._decline(kept.pop().matrix.job, why)
        return kept

    def _decline(self, job: yaml.Node, why: Decline) -> None:
        self._file.decline(
            self._fixed_line or why.line or (strategy_of(job) or job).line, why.reason, why.advice
        )

    def _choose_parameter(self) -> tuple[str, yaml.Node | None]:
        """The parameter's name, and its default if that can take more lists."""
        name, declared = self._options.parameter, declared_parameters(self._root)
        lists = default_of(declared.get(name.lower()))
        # An argument replaces the whole default, and so would lack the new list.
        passed = any(arguments_named(call, name) for call in self._calls)
        looped = any(
            read.path[2:3] in ((), ("*",)) for _, read in reads_below(self._root, "parameters", name)
        )
        if isinstance(lists, yaml.Mapping) and lists.children and not passed and not looped:
            return name, lists
        return unused(name, [*declared, name] if passed or looped else declared), None

    def _check_callers(self, job: yaml.Node) -> None:
        if self._calls or not job.text_at("job") or self._options.accept_unknown_callers:
            return
        only_jobs = {child.name for child in self._root.children} == {"parameters", "jobs"}
        if only_jobs and not _ENTRY_NAME.search(self._file.path):
            reason = (
                "no pipeline here calls this template, so jobs that depend on this one cannot be followed"
            )
            raise Decline(reason, "if there are none, set accept-unknown-callers=true")

    def _convert(self, loops: Sequence[Loop]) -> tuple[yaml.Editor, str]:
        edit = yaml.Editor()
        self._notes = [
            note for loop in loops for note in edit_job(edit, self._workspace, loop, loops, self._options)
        ]
        all_jobs = jobs(self._root)
        for job in all_jobs:
            new_id = self._options.job_names.get(job.text_at("job"))
            if new_id and not strategy_of(job):
                renamed = job_references(self._workspace, job, new_id)
                edit.set_text(renamed.definition, new_id)
                for node, start, end in renamed.references:
                    edit.edit_text(node, Edit(start, end, new_id))
        lists = yaml.Fragment("".join(leg_list(loop, labelled=self._options.label_legs) for loop in loops))
        if self._lists:
            edit.insert(self._lists, lists)
        else:
            is_airy = "\n\n" in self._file.text.replace("\r", "")
            declare_parameter(
                edit, self._workspace, self._root, self._parameter, "object", lists, spaced=is_airy
            )
        edited = edit.result(self._root.file)
        wrapping = yaml.Editor()
        new_jobs = jobs(edited.root)
        for loop in loops:
            wrapping.wrap([new_jobs[all_jobs.index(loop.matrix.job)]], loop.header)
        text = wrapping.result(edited).text
        if self._options.keeps_meaning or self._options.accept_differences:
            self._check_meaning(edit, text)
        return edit, text

    def _check_meaning(self, edit: yaml.Editor, text: str) -> None:
        """The rules above cannot see everything, such as what a wrapper template does with a job."""
        from codemods.azure.comparison.trees import differences_made
        from codemods.pipelines.findings import BROKEN

        after: Workspace = self._workspace.copy()
        after.put(self._file.path, self._file.text, text)
        for path, draft in edit.drafts.items():
            if path != self._file.path:
                after.put(path, draft.base, draft.combine([draft]))
        differences = list(differences_made(self._workspace, after, list({self._file.path, *edit.drafts})))
        # No option accepts these, whichever difference comes first.
        if fault := next((each for each in differences if each.topic.startswith(BROKEN)), None):
            when = f" when {fault.when}" if fault.when else ""
            cause = fault.topic.removeprefix(BROKEN)
            raise Decline(f"{fault.pipeline} would no longer compile{when}{cause}", "keep the matrix")
        if differences and not self._options.accept_differences:
            first = differences[0]
            where = ": ".join(filter(None, (first.pipeline, first.job, first.topic)))
            raise Decline(
                f"the loop would not mean the same: {where}",
                "keep the matrix, or pass accept-differences=true",
            )

    def _remark(self, loops: Sequence[Loop]) -> None:
        first = loops[0].matrix.strategy.line
        if (
            not self._lists
            and (is_started(self._root) or not self._calls)
            and not self._options.accept_unknown_callers
        ):
            self._notes.append(
                (first, f"if this file is run as a pipeline, its Run dialog now shows {self._parameter}")
            )
        for loop in loops:
            passed = argument_of(loop.matrix.job)
            if passed and called_template(self._workspace, passed[0]) is None:
                message = f"the job is passed to {passed[0].text_at('template')}, which could not be checked"
                self._notes.append((loop.matrix.job.line, message))
        for line, message in self._notes:
            self._file.note(self._fixed_line or line, message)
