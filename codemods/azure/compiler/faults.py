"""What the service would reject in a pipeline, under any values of its parameters."""

from collections.abc import Iterator, Mapping
from itertools import islice

from codemods.azure.compiler.choices import MAX_TRIES, Choices, described
from codemods.azure.compiler.compiling import Compiler
from codemods.azure.compiler.expansion import Compilation
from codemods.azure.compiler.graph import graph_doubts, graph_faults, jobs_of, stages_of, unwrapped
from codemods.azure.compiler.items import order_faults
from codemods.azure.compiler.undecided import flattened
from codemods.azure.compiler.values import Map, Value
from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace
from codemods.pipelines.guard import Checked, Fault


def faults_of(compiled: Compilation) -> list[Fault]:
    errors = (*graph_faults(compiled.document), *_passed_faults(compiled.document))
    return [*compiled.journal.faults, *map(Fault, errors)]


def _passed_faults(document: Map) -> Iterator[CodemodsError]:
    """Check the work that is passed to a template out of reach, which was taken for any argument."""
    own = unwrapped(document)
    if own is document:
        return
    for stage in stages_of(own):
        yield from order_faults(stage.body, "stages")
        for job in jobs_of(stage):
            yield from order_faults(job.body, "jobs")
            for step, _ in flattened(job.body.get("steps")):
                yield from order_faults(step, "steps")


def open_questions(compiled: Compilation) -> Iterator[str]:
    """Yield the expressions on which it depends whether the service accepts the pipeline."""
    yield from compiled.journal.doubts
    yield from graph_doubts(compiled.document)
    yield from (" ".join((written, *under)) for written, under in compiled.journal.computed)
    yield from (fault.when for fault in compiled.journal.faults)


def check(workspace: Workspace, path: str) -> Checked:
    """One compilation with every parameter unknown shows which values, if any, need their own."""
    compiler = workspace.cached(Compiler)
    try:
        parameters = compiler.parameters(path).values()
    except CodemodsError as error:
        return Checked([Fault(error)], ())
    choices = Choices(parameters)
    required = {each.name: each.unknown() for each in parameters if not each.default and not each.choices}
    try:
        general = compiler.compile(path, {each.name: each.unknown() for each in parameters})
    except CodemodsError:
        return _checked(compiler, path, required | choices.defaults)
    questions = list(open_questions(general))
    if not parameters or (not questions and all(each.is_scalar for each in parameters)):
        return Checked(faults_of(general), general.files)
    faults = list(_checked(compiler, path, required | choices.defaults).faults)
    for values in islice(choices.worth_trying(questions), MAX_TRIES):
        when = described(choices.unusual(values))
        faults += (
            Fault(each.error, when) for each in _checked(compiler, path, required | dict(values)).faults
        )
    faults += (each for each in general.journal.faults if not choices.named_in(each.when))
    return Checked(faults, general.files)


def _checked(compiler: Compiler, path: str, values: Mapping[str, Value]) -> Checked:
    try:
        compiled = compiler.compile(path, values)
    except CodemodsError as error:
        return Checked([Fault(error)], ())
    return Checked(faults_of(compiled), compiled.files)
