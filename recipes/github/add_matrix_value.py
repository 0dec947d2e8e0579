import re
from collections import Counter
from collections.abc import Sequence

from codemods import Decline, File, github, param
from codemods.github.artifacts.transfers import UPLOAD, is_old, transfers
from codemods.github.calls import legs_in
from codemods.github.structure import decline_at
from codemods.languages import yaml

from ._matrices import MatrixRecipe, respelled, value_sets, written_like
from ._runs import twins_in

_VERSION = re.compile(r"\d+(?:\.\d+)*")


class AddMatrixValue(MatrixRecipe):
    """Add a value to a matrix, with the exclusions of a sibling.

    Its `include` entries are copied if every leg has their keys. Where `include` makes all the legs, those
    are copied that other values have too. In a copy, py312 becomes py313 if 3.12 becomes 3.13.
    """

    like: str = param("The sibling. Without one, each axis of that key gets the value.", default="")

    def looks_for(self) -> str:
        return f"the matrix value {self.key}: {self.like}" if self.like else f"a matrix with {self.key}"

    def visit_jobs(self, file: File, jobs: list[github.Job]) -> None:
        wanting = [job for job in jobs if self.is_chosen(job) and self._wants_value(file, job)]
        if not wanting:
            return
        description = f"Add {self.key} {self.value} to the matrix of {jobs[0].id}"
        at = self.axis_of(wanting[0]) or wanting[0].node
        with yaml.change(file, description, at, spacing="neighbours") as edit:
            for item in dict.fromkeys(item for job in wanting for item in self._models(job)):
                self._add_beside(edit, item)
            twins = dict(zip(jobs, twins_in(jobs[0].workflow.after(edit), jobs), strict=True))
            for job, twin in twins.items():
                self._check(job, twin, job in wanting)
            _refuse_clashing_uploads(legs_in(twins), legs_in(twins.values()))
            for job in wanting:
                self._note_legs_not_copied(file, job)
                self._note_unlike_steps(file, job, twins[job])

    def _wants_value(self, file: File, job: github.Job) -> bool:
        axis = self.axis_of(job)
        if self.axis_items(job, self.value) or (not axis and self.entries(job, "include", self.value)):
            file.mark_matched()
            return False
        computed = axis or job.get("strategy", "matrix")
        if computed and "${{" in computed.text:
            if axis or self._reads_key(job):
                file.decline(
                    computed.line, "an expression gives the matrix's values", "add it where they come from"
                )
            return False
        if axis and self.like and not self.axis_items(job, self.like):
            for item in (
                item for item in axis.children if respelled(item.text, self.like, self.value) != item.text
            ):
                file.decline(
                    item.line, "the sibling is spelled another way here", "run again with this spelling"
                )
        if axis:
            return bool(self.axis_items(job, self.like) if self.like else axis.children)
        if not self.like and any(self.key.lower() in leg.values for leg in github.legs_of(job)):
            file.decline(job.node.line, "only include entries have this key", "set like to the one to copy")
        return bool(self.like and self.entries(job, "include", self.like))

    def _reads_key(self, job: github.Job) -> bool:
        reads = (
            read for node in job.scalars() for each in github.expressions_in(node) for read in each.reads
        )
        return any(read.path == ("matrix", *self.key.lower().split(".")) for read in reads)

    def _models(self, job: github.Job) -> list[yaml.Node]:
        """The items and entries that get a copy with the new value."""
        axis, legs = self.axis_of(job), github.legs_of(job)
        if axis and not self.like:
            if not isinstance(yaml.followed(axis.children[-1]), yaml.Scalar):
                raise Decline("the axis holds mappings or lists", "set like to the one to copy")
            return axis.children[-1:]
        included = self.entries(job, "include", self.like)
        own = [entry for entry in included if any(leg.entry is yaml.followed(entry) for leg in legs)]
        if not axis:
            if own != included:
                raise Decline("include adds the sibling to other legs, so it has none to copy")
            regular = [leg.entry for leg in legs if self._has_counterpart(leg, legs)]
            return [entry for entry in own if yaml.followed(entry) in regular] or own
        needed = _keys_of_every_leg(legs)
        joined = [
            e for e in included if e not in own and {k.lower() for k in github.Part(e).entries()} <= needed
        ]
        return [*self.axis_items(job, self.like), *self.entries(job, "exclude", self.like), *joined]

    def _has_counterpart(self, leg: github.Leg, legs: Sequence[github.Leg]) -> bool:
        """Whether another value has a leg like it. A leg that lints, say, is wanted only once."""
        key = self.key.lower()
        others = (each for each in legs if each.values.get(key, self.like) != self.like)
        return any(
            self.values_with(leg, self.like, each.values[key]) == set(each.values.items()) for each in others
        )

    def _add_beside(self, edit: yaml.Editor, item: yaml.Node) -> None:
        assert item.parent
        if isinstance(yaml.followed(item), yaml.Scalar):
            position, items = _place_in_order(item, self.value), item.parent.children
            after, before = (items[position - 1], None) if position else (None, items[0])
            edit.append(
                item.parent, written_like(yaml.followed(item), self.value), after=after, before=before
            )
        else:
            edit.append(item.parent, self._copy(item), after=item)

    def _copy(self, item: yaml.Node) -> yaml.Fragment:
        if any(node.anchor or isinstance(node, yaml.Alias) for node in item.walk()):
            raise decline_at(item, "the entry to copy has an anchor or an alias")
        copy = yaml.Fragment.of(item).file
        assert copy.root
        edit, texts = yaml.Editor(), self.rewritten(item, self.like, self.value)
        for old, node in zip(item.walk(), copy.root.walk(), strict=True):
            if old in texts:
                edit.set(node, written_like(old, texts[old]))
        return yaml.Fragment(edit.result(copy).text)

    def _check(self, job: github.Job, twin: github.Job, gains: bool) -> None:
        old, new = github.legs_of(job), github.legs_of(twin)
        added = self._added(new) if gains else []
        was, now = set(value_sets(old)), set(value_sets(new))
        if was - now or now - was - set(value_sets(added)):
            raise decline_at(job.node, "other legs of this job would change too", "edit its matrix by hand")
        if any(leg.entry is None and _keys_of_every_leg(old) - _keys_of_every_leg([leg]) for leg in added):
            raise decline_at(job.node, "a new leg would lack a value that include gives to each other one")
        for written, node in zip(_working_scalars(job), _working_scalars(twin), strict=True):
            for expression in github.expressions_in(node):
                source = node.text[expression.start : expression.end]
                if all(leg.text(source) for leg in old) and not all(leg.text(source) for leg in added):
                    raise decline_at(
                        written, "this expression would be empty on a new leg", "extend it first"
                    )

    def _added(self, legs: Sequence[github.Leg]) -> list[github.Leg]:
        return [leg for leg in legs if leg.values.get(self.key.lower()) == self.value]

    def _note_legs_not_copied(self, file: File, job: github.Job) -> None:
        models = self._models(job)
        for entry in self.entries(job, "include", self.like) if self.like else ():
            if entry not in models:
                file.note(entry.line, f"this entry is particular to {self.like}, and is not copied")

    def _note_unlike_steps(self, file: File, job: github.Job, twin: github.Job) -> None:
        siblings = [leg for leg in github.legs_of(job) if leg.values.get(self.key.lower()) == self.like]
        added = self._added(github.legs_of(twin))
        for step, same in zip(job.steps, twin.steps, strict=True) if siblings else ():
            if any(leg.runs(step) for leg in siblings) != any(leg.runs(same) for leg in added):
                file.note(step.node.line, f"this step runs for only one of {self.like} and {self.value}")


def _working_scalars(job: github.Job) -> list[yaml.Scalar]:
    return [node for key in job.entries() if key != "strategy" for node in job.scalars(key)]


def _keys_of_every_leg(legs: Sequence[github.Leg]) -> set[str]:
    """Of those that the axes make."""
    keys = [{key.lower() for key in leg.sources} for leg in legs if leg.entry is None]
    return set.intersection(*keys) if keys else set()


def _place_in_order(sibling: yaml.Node, value: str) -> int:
    """The position after the sibling, unless versions are in order. Then they stay so."""
    items = [item for item in (sibling.parent.children if sibling.parent else ()) if _version(item.text)]
    if sibling not in items or not _version(value):
        return sibling.index + 1
    numbers, new = [_version(item.text) for item in items], _version(value)
    if numbers == sorted(numbers):
        earlier = sum(number <= new for number in numbers)
    elif numbers == sorted(numbers, reverse=True):
        earlier = sum(number > new for number in numbers)
    else:
        return sibling.index + 1
    return items[earlier - 1].index + 1 if earlier else items[0].index


def _version(text: str) -> list[int]:
    """The numbers that it starts with."""
    found = _VERSION.match(text)
    return [int(part) for part in found[0].split(".")] if found else []


def _refuse_clashing_uploads(before: Sequence[github.Leg], after: Sequence[github.Leg]) -> None:
    was, now = (transfers(each, UPLOAD) for each in (before, after))
    counts = Counter(upload.name for upload in now)
    for upload in was:
        is_alone = sum(other.name == upload.name for other in was) == 1 and "${{" not in upload.name
        takes_one = not is_old(upload.step) and not upload.step.get("with", "overwrite")
        if is_alone and takes_one and counts[upload.name] > 1:
            raise decline_at(upload.step.node, "a new leg would upload an artifact of the same name")
