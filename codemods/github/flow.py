"""Where a value comes from and where it goes, through matrices, `env`, inputs, secrets and local callers.

`sources_of` takes one step back from a read, and `origins_of` goes back to the end. `Flow` also goes forward.
Outputs are not followed, as only a run knows what a script writes to them.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from codemods.github.calls import called_by
from codemods.github.expressions.in_yaml import Expression, Read, expressions_in, reads_in
from codemods.github.structure import Job, Part, Step, Workflow
from codemods.languages import yaml
from codemods.model.grouping import closure
from codemods.pipelines.matrices import Wanted


class Written(NamedTuple):
    """A scalar, and the job or step in which its expressions are worked out."""

    node: yaml.Node
    user: Job | Step


class Holder(NamedTuple):
    """Something that has a value: a file's input or secret, a variable of `env`, or a key of a matrix.

    `owner` is the part that defines it, and `path` is how an expression reads it, as `("matrix", "os")`.
    """

    owner: Workflow | Job | Step
    path: tuple[str, ...]

    @property
    def jobs(self) -> list[Job]:
        """Give the jobs of its own file that can read it."""
        return self.owner.jobs if isinstance(self.owner, Workflow) else [job_of(self.owner)]

    def overlaps(self, other: "Holder") -> bool:
        """Tell whether the two are the same, or one is a part of the other."""
        is_prefix = all(a == b for a, b in zip(self.path, other.path, strict=False))
        return self.owner is other.owner and is_prefix


def job_of(user: Job | Step) -> Job:
    return user if isinstance(user, Job) else user.job


def sources_of(path: Sequence[str], user: Job | Step, through: Collection[Step] = ()) -> list[Written]:
    """Give the scalars that directly give a value to what the job or step reads at this path.

    An action's callers all count, unless one of them is among the steps that it was reached `through`.
    """
    return [each for holder in holders_of(path, user, through) for each in _values_of(holder, through)]


def origins_of(node: yaml.Node, user: Job | Step, through: Collection[Step] = ()) -> list[Written]:
    """Yield the scalar itself, and each one whose text can become a part of its value."""

    def sources(written: Written) -> Iterator[Written]:
        for read in reads_in(written.node):
            if read.is_shown:
                yield from sources_of(read.path, written.user, through)

    return closure(Written(node, user), sources)


def feeding(workflow: Workflow, wanted: Wanted) -> list[yaml.Node]:
    """List the scalars that can flow into a wanted expression, of this file or of one that it uses."""
    sources = []
    for job in (job for each in closure(workflow, called_by) for job in each.jobs):
        users: dict[yaml.Node, Job | Step] = dict.fromkeys(job.workflow.scalars("env") + job.scalars(), job)
        users |= {node: step for step in job.steps for node in step.scalars()}
        for node, user in users.items():
            expressions = expressions_in(node) if "${{" in node.text else []
            reads = [read for one in expressions if wanted(node, one.start) for read in one.reads]
            sources += [source for read in reads if read.is_shown for source in sources_of(read.path, user)]
    return [origin.node for source in sources for origin in origins_of(*source)]


def variables_of(user: Job | Step, through: Collection[Step] = ()) -> list[Written]:
    """List the definitions of `env` in force there. A step of an action has its callers' too."""
    found: list[Written] = []
    for each in _with_callers(user, through):
        own = {name.lower(): node for part in _scopes(each) for name, node in part.entries("env").items()}
        found += [Written(node, job_of(each)) for node in own.values()]
    return found


def holders_of(path: Sequence[str], user: Job | Step, through: Collection[Step] = ()) -> list[Holder]:
    """Give what a read refers to. There is none for a value that only a run knows, such as `github.ref`."""
    path = tuple(path[2:] if tuple(path[:3]) == ("github", "event", "inputs") else path)
    path = path[: path.index("*")] if "*" in path else path
    match path:
        case ("inputs" | "secrets", *_):
            return [Holder(user.workflow, path[:2])]
        case ("matrix", *_):
            jobs = dict.fromkeys(map(job_of, _with_callers(user, through)))
            return [Holder(job, path) for job in jobs if not job.workflow.is_action]
        case ("env", name, *_):
            reached = closure(user, lambda each: [] if _definer(name, each) else _using_steps(each, through))
            definers = dict.fromkeys(_definer(name, each) for each in reached)
            return [Holder(part, ("env", name)) for part in definers if part]
    return []


class Flow:
    """All that holds the value under these keys of a job or step, such as "runs-on", and all that gives it.

    `holders` are those that the value is taken from, and those to which one of them is handed on unchanged.
    `values` are the scalars that can give any of them a value, and `jobs` those that can read one.
    """

    def __init__(self, user: Job | Step, *keys: str) -> None:
        own = [Written(node, user) for node in user.scalars(*keys) if node.name != "group"]
        first = [holder for written in own for holder in _holders_read(written)]
        start = Holder(user, keys)
        self.holders = closure(start, lambda holder: first if holder is start else _neighbours(holder))[1:]
        given = [each for holder in self.holders for each in _values_of(holder, ())]
        self.values = list(dict.fromkeys(each.node for each in [*own, *given]))
        self.jobs = list(dict.fromkeys(job for holder in [start, *self.holders] for job in holder.jobs))

    def holds(self, job: Job, read: Read) -> bool:
        """Tell whether a read somewhere in the job may be of one of the holders."""
        if read.path[0] == "env":
            return any(read.path[1:2] in ((), ("*",), (name,)) for name in self.variables(job))
        return any(own.overlaps(other) for other in holders_of(read.path, job) for own in self.holders)

    def is_read_by(self, job: Job, expression: Expression) -> bool:
        return any(self.holds(job, read) for read in expression.reads)

    def variables(self, job: Job) -> list[str]:
        """Give the names, in lower case, of the job's variables that hold the value."""
        return [each.path[1] for each in self.holders if each.path[0] == "env" and job in each.jobs]


def _scopes(user: Job | Step) -> list[Workflow | Job | Step]:
    """Give the parts whose `env` is in force there, the nearest last."""
    return list(dict.fromkeys([user.workflow, job_of(user), user]))


def _definer(name: str, user: Job | Step) -> Workflow | Job | Step | None:
    definers = [part for part in _scopes(user) if name in map(str.lower, part.entries("env"))]
    return definers[-1] if definers else None


def _callers(workflow: Workflow, through: Collection[Step]) -> list[Job | Step]:
    return [caller for caller in workflow.callers if caller in through] or workflow.callers


def _using_steps(user: Job | Step, through: Collection[Step]) -> list[Job | Step]:
    """An action sees the variables and the matrix of the step that uses it. A called workflow does not."""
    return _callers(user.workflow, through) if user.workflow.is_action else []


def _with_callers(user: Job | Step, through: Collection[Step]) -> list[Job | Step]:
    return closure(user, lambda each: _using_steps(each, through))


def _values_of(holder: Holder, through: Collection[Step]) -> list[Written]:
    owner, (context, *keys) = holder
    if context == "matrix":
        tops = [owner.get("strategy", "matrix", *below) for below in ([], ["include"], ["exclude"])]
        nodes = [node for top in tops for node in _scalars_at(top, keys)]
    elif context == "env":
        nodes = _scalars_at(owner.get("env"), keys)
    else:
        assert isinstance(owner, Workflow)
        return list(_passed(owner, context, keys, through))
    return [Written(node, job) for job in holder.jobs[:1] for node in nodes]


def _passed(called: Workflow, context: str, keys: list[str], through: Collection[Step]) -> Iterator[Written]:
    """Yield the defaults and options of an input, and what callers pass for it or for a secret."""
    if context == "inputs" and keys:
        for declared in called.declarations(keys[0]):
            for node in (*declared.scalars("default"), *declared.scalars("options")):
                yield from (Written(node, job) for job in called.jobs[:1])
    receivers = closure(called, _bequeathing) if context == "secrets" else [called]
    for workflow in receivers:
        for caller in _callers(workflow, through):
            given = caller.get("with" if context == "inputs" else "secrets")
            yield from (Written(node, caller) for node in _scalars_at(given, keys))


def _bequeathing(called: Workflow) -> list[Workflow]:
    """Give the workflows whose secrets it inherits."""
    return [caller.workflow for caller in called.callers if caller.text("secrets") == "inherit"]


def _scalars_at(node: yaml.Node | None, keys: Sequence[str]) -> list[yaml.Node]:
    """Lists on the way are searched, and an expression there stands for all that is below it."""
    if node is None or isinstance(node, yaml.Scalar):
        return [node] if node and (not keys or "${{" in node.text) else []
    part = Part(node)
    if isinstance(node, yaml.Sequence):
        return [each for item in part.items() for each in _scalars_at(item, keys)]
    inner = [value for name, value in part.entries().items() if not keys or name.lower() == keys[0]]
    return [each for value in inner for each in _scalars_at(value, keys[1:])]


def _holders_read(written: Written) -> list[Holder]:
    holders = [each for read in reads_in(written.node) for each in holders_of(read.path, written.user)]
    return [each for each in holders if each.path[1:] and each.path[0] != "secrets"]


def _neighbours(holder: Holder) -> Iterator[Holder]:
    for written in _values_of(holder, ()):
        yield from _holders_read(written)
    for job in holder.jobs:
        parts: list[Workflow | Job | Step] = [job.workflow, job, *job.steps]
        for part in parts:
            user = job if isinstance(part, Workflow) else part
            for name, node in part.entries("env").items():
                if _hands_on(Written(node, job), holder):
                    yield Holder(part, ("env", name.lower()))
            for name, node in part.entries("with").items():
                if user.called and _hands_on(Written(node, user), holder):
                    yield Holder(user.called, ("inputs", name.lower()))


def _hands_on(written: Written, holder: Holder) -> bool:
    """Tell whether the scalar is the holder's value and nothing else."""
    text, reads = written.node.text, reads_in(written.node)
    is_whole = len(reads) == 1 and text.strip("${} \n") == text[reads[0].start : reads[0].end]
    return is_whole and any(map(holder.overlaps, holders_of(reads[0].path, written.user)))
