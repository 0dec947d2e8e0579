import re
from collections.abc import Iterator, Sequence
from functools import cache

from codemods import CodemodsError, Decline, Edit, File, Retired, github, param
from codemods.github.calls import family_of, legs_in
from codemods.github.flow import Flow
from codemods.github.matrix_edits.runs import overlapping
from codemods.languages import yaml
from codemods.pipelines.matrix_items import delete_items

from ._label_check import check_result
from ._label_flow import Relabelling
from ._label_readers import Mention, downloads, readers, refuse_other_tests, telling_parts
from ._label_repeats import needless_in_matrix, repeated_items

_INTEL_MAC = re.compile(r"macos-(?:1[0-3][\d.]*|.*-(?:intel|large))", re.IGNORECASE)
_ARM_MAC = re.compile(r"macos-(?:1[45]|26|latest|.*-xlarge)", re.IGNORECASE)
_OTHER_SIZES = r"-(?:arm|intel|x?large)"


class ReplaceRunner(github.GitHubRecipe):
    """Replace a runner label in `runs-on`, in the matrix values and inputs behind it, and in their readers.

    Where a matrix has the new label already, the old leg goes. The change is declined if any expression would
    then give another answer.
    """

    # A matrix is often kept in, or made by, a file beside the workflows. Those are searched for the label.
    files = (
        *github.GitHubRecipe.files,
        *(f"**/.github/**/*.{suffix}" for suffix in ("json", "sh", "py", "js")),
    )
    old: str = param("The label.")
    new: str = param("The new label.")

    def validate(self) -> None:
        if not self.old.strip() or not self.new.strip():
            raise CodemodsError("a label cannot be empty")
        self._labels = Relabelling(self.old, self.new)

    def looks_for(self) -> str:
        return f"the runner {self.old}"

    def retires(self) -> list[Retired]:
        label = rf"(?<![a-z\d.]){re.escape(self.old)}(?![a-z\d]|\.\d|{_OTHER_SIZES})"
        called = f"the runner {self.old}"
        return [Retired(label, called, regex=True, ignore_case=True, unless=re.escape(self.new))]

    def visit_workflow(self, file: File, workflow: github.Workflow) -> None:
        for job in dict.fromkeys(self._assembled(workflow)):
            runs_on, origin = job.get("runs-on") or job.node, file.open(job.workflow.path)
            with yaml.change(origin, f"Run on {self.new}", runs_on, spacing="neighbours") as edit:
                flow = Flow(job, "runs-on")
                _replace(edit, [flow], [job.workflow], self._varying_parts(job, flow))
        if self.old.lower() not in file.text.lower():
            return
        family = family_of(workflow)
        flows = [Flow(job, "runs-on") for each in family for job in each.jobs if job.get("runs-on")]
        touched = {
            flow: self._nodes_touched(flow, family) for flow in flows if _sources([flow], self._labels)
        }
        for group in overlapping(touched, touched.__getitem__):
            if any(node.file.path == file.path for flow in group for node in touched[flow]):
                # Each file that the change touches asks for it in the same words, so it is made once.
                first = _sources(group, self._labels)[0]
                origin = file.open(first.file.path)
                with yaml.change(origin, f"Run on {self.new}", first, spacing="neighbours") as edit:
                    _replace(edit, group, family, self._labels)
                    if _INTEL_MAC.fullmatch(self.old) and _ARM_MAC.fullmatch(self.new):
                        origin.note(first.line, f"{self.old} is an Intel runner, and {self.new} is arm64")

    def _assembled(self, workflow: github.Workflow) -> Iterator[github.Job]:
        """Each job whose `runs-on` comes to the label on a leg for which nothing spells it out."""
        jobs = [
            job for job in workflow.jobs if job.called or any("${{" in n.text for n in job.scalars("runs-on"))
        ]
        sources = cache(lambda job: _sources([Flow(job, "runs-on")], self._labels))
        for leg in legs_in(jobs, _plain_defaults(workflow)):
            if self.old.lower() in map(str.lower, leg.labels) and not _reach(sources(leg.job), leg):
                yield leg.job

    def _varying_parts(self, job: github.Job, flow: Flow) -> Relabelling:
        """For `ubuntu-${{ matrix.version }}`, the two versions. Nothing else may read the version."""
        form = re.fullmatch(r"([\w.-]*)\$\{\{\s*matrix\.[\w.-]+\s*\}\}([\w.-]*)", job.text("runs-on"))
        pattern = f"(?i){re.escape(form[1])}(.+){re.escape(form[2])}" if form else "(?!)"
        old, new = re.fullmatch(pattern, self.old), re.fullmatch(pattern, self.new)
        if old and new and flow.jobs == [job] and len(flow.holders) == 1:
            labels = Relabelling(old[1], new[1])
            others = (
                node
                for node in job.scalars()
                if node.name not in ("runs-on", "name") or node.parent is not job.node
            )
            is_read = any(
                flow.is_read_by(job, each) for node in others for each in github.expressions_in(node)
            )
            sources = _sources([flow], labels)
            is_shared = any(each.anchor for node in sources for each in (node, *node.ancestors()))
            if (
                sources
                and not is_read
                and not is_shared
                and all(n.text.lower() == old[1].lower() for n in sources)
            ):
                return labels
        raise Decline(
            "the label is put together from parts",
            "write whole labels in the matrix or input and let runs-on read just that, then run again",
        )

    def _nodes_touched(self, flow: Flow, family: Sequence[github.Workflow]) -> list[yaml.Node]:
        mentions = [each for job in flow.jobs for each in readers(flow, job, self._labels)]
        mentions += downloads(flow, family, self._labels)
        return [*_sources([flow], self._labels), *(each.node for each in mentions)]


def _plain_defaults(workflow: github.Workflow) -> dict[str, str]:
    defaults = {name: github.Part(node).text("default") for name, node in workflow.declared_inputs.items()}
    return {name: text for name, text in defaults.items() if text and "${{" not in text}


def _reach(sources: Sequence[yaml.Node], leg: github.Leg) -> bool:
    """Whether one of the scalars may give this leg its label. Another leg's matrix values do not."""
    values = [github.Part(value) for each in leg.chain for value in each.sources.values()]
    own = {node for value in values for node in value.scalars()}
    of_other_legs = {node for each in leg.chain for node in each.job.scalars("strategy")} - own
    return any(node not in of_other_legs or "${{" in node.text for node in sources)


def _sources(flows: Sequence[Flow], labels: Relabelling) -> list[yaml.Node]:
    values = dict.fromkeys(node for flow in flows for node in flow.values)
    return [node for node in values if labels.applied(node.text) != node.text]


def _replace(
    edit: yaml.Editor, flows: Sequence[Flow], family: Sequence[github.Workflow], labels: Relabelling
) -> None:
    sources = _sources(flows, labels)
    deleted = repeated_items(sources, labels)
    mentions = {
        Mention(node, *found.span()) for node in sources for found in labels.whole.finditer(node.text)
    }
    for flow in flows:
        mentions.update(downloads(flow, family, labels))
        for job in flow.jobs:
            parts = telling_parts(labels.old, labels.new)
            # A test for a leg that goes must not be aimed at the one that stays.
            if going := needless_in_matrix(job, sources, labels):
                deleted += going
            else:
                mentions.update(readers(flow, job, labels))
                parts += telling_parts(labels.new, labels.old)
            refuse_other_tests(flow, job, parts, mentions)
    for node, start, end in sorted(mentions, key=lambda each: (each.node.start, each.start)):
        in_expression = any(each.start <= start < each.end for each in github.expressions_in(node))
        old = node.text[start:end]
        new = labels.new if old.lower() == labels.old.lower() else labels.counterpart(old)
        text = new.replace("'", "''") if in_expression else new
        if not any(each.holds(node) for each in deleted):
            edit.edit_text(node, Edit(start, end, text))
    delete_items(edit, deleted)
    check_result(labels, edit, flows, family, deleted)
