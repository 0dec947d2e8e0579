"""All the matrices of one file, as one change."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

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
from codemods.languages.yaml.operations import YamlDraft
from codemods.model.edits import Edit
from codemods.model.errors import Decline
from codemods.model.file import File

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
            file.edit(change, Edit(0, len(file.text), converted.text))
            change.drafts += converted.other_files


class _Converted(NamedTuple):
    text: str
    other_files: list[YamlDraft]
    notes: list[tuple[int, str]]  # each with its line


class _Conversion:
    """With a `fixed_line`, the nodes are not those of the file as it is, and all is reported there."""

    def __init__(self, file: File, root: yaml.Node, options: MatrixOptions, fixed_line: int) -> None:
        self._file, self._root, self._options = file, root, options
        self._workspace = file.workspace
        self._fixed_line = fixed_line
        self._calls = calls_of(self._workspace, file.path)
        self._parameter, self._lists = self._choose_parameter()
        self._attempt = cache(self._attempt_anew)  # comparing pipelines is most of the cost
        self._differing_job = ""  # the id of the job in which a comparison last found a difference

    def run(self, found: Sequence[yaml.Node]) -> _Converted | None:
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
        kept = self._fitting([], loops) if loops else []
        if not kept:
            return None
        converted = self._attempt(frozenset(kept))
        assert isinstance(converted, _Converted)
        for line, message in (*converted.notes, *self._remarks(_in_order(kept))):
            self._file.note(self._fixed_line or line, message)
        return converted

    def _fitting(self, kept: list[Loop], loops: list[Loop]) -> list[Loop]:
        """Add the loops that convert together with those that are kept, and decline the others."""
        outcome = self._attempt(frozenset(kept + loops))
        if isinstance(outcome, _Converted):
            return kept + loops
        if len(loops) == 1:
            self._decline(loops[0].matrix.job, outcome)
            return kept
        # The suspect goes last. If the others convert, it is to blame, and needs no attempt of its own.
        loops = sorted(loops, key=lambda loop: loop.matrix.job.text_at("job") == self._differing_job)
        middle = len(loops) // 2
        return self._fitting(self._fitting(kept, loops[:middle]), loops[middle:])

    def _attempt_anew(self, loops: frozenset[Loop]) -> _Converted | Decline:
        try:
            return self._convert(_in_order(loops))
        except Decline as why:
            return why

    def _decline(self, job: yaml.Node, why: Decline) -> None:
        self._file.decline(
            self._fixed_line or why.line or (strategy_of(job) or job).line, why.reason, why.advice
        )

    def _choose_parameter(self) -> tuple[str, yaml.Node | None]:
        """Give the parameter's name, and its default if that can take more lists."""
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

    def _convert(self, loops: Sequence[Loop]) -> _Converted:
        edit = yaml.Editor()
        notes = [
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
        other_files = [draft for path, draft in edit.drafts.items() if path != self._file.path]
        converted = _Converted(wrapping.result(edited).text, other_files, notes)
        if self._options.keeps_meaning or self._options.accept_differences:
            self._check_meaning(converted)
        return converted

    def _check_meaning(self, converted: _Converted) -> None:
        """The rules above cannot see everything, such as what a wrapper template does with a job."""
        from codemods.azure.comparison.trees import differences_made
        from codemods.pipelines.findings import BROKEN

        after = self._workspace.copy()
        after.put(self._file.path, self._file.text, converted.text)
        for draft in converted.other_files:
            after.put(draft.path, draft.base, draft.combine([draft]))
        changed = [self._file.path, *(draft.path for draft in converted.other_files)]
        differences = list(differences_made(self._workspace, after, changed))
        # No option accepts these, whichever difference comes first.
        if fault := next((each for each in differences if each.topic.startswith(BROKEN)), None):
            when = f" when {fault.when}" if fault.when else ""
            cause = fault.topic.removeprefix(BROKEN)
            raise Decline(f"{fault.pipeline} would no longer compile{when}{cause}", "keep the matrix")
        if differences and not self._options.accept_differences:
            first = differences[0]
            self._differing_job = first.job.partition(" (")[0].rpartition(".")[2]
            where = ": ".join(filter(None, (first.pipeline, first.job, first.topic)))
            raise Decline(
                f"the loop would not mean the same: {where}",
                "keep the matrix, or pass accept-differences=true",
            )

    def _remarks(self, loops: Sequence[Loop]) -> Iterator[tuple[int, str]]:
        may_be_started = is_started(self._root) or not self._calls
        if may_be_started and not self._lists and not self._options.accept_unknown_callers:
            message = f"if this file is run as a pipeline, its Run dialog now shows {self._parameter}"
            yield loops[0].matrix.strategy.line, message
        for loop in loops:
            passed = argument_of(loop.matrix.job)
            if passed and called_template(self._workspace, passed[0]) is None:
                message = f"the job is passed to {passed[0].text_at('template')}, which could not be checked"
                yield loop.matrix.job.line, message


def _in_order(loops: Iterable[Loop]) -> list[Loop]:
    return sorted(loops, key=lambda loop: loop.matrix.job.start)
