"""What the jobs that some values give their image do there. A branch is kept unless it is seen to fail."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from codemods.azure.callers import calls_of
from codemods.azure.compiler.evaluation import Context, evaluate, name_faults
from codemods.azure.compiler.values import Map, Pair
from codemods.azure.compiler.variables import TemplateVariables
from codemods.azure.expressions import expressions_in, with_values
from codemods.azure.flow import feeding
from codemods.azure.macros import FILLED_IN, with_macros_filled
from codemods.azure.scripts import CONVENTIONS, jobs_in
from codemods.azure.structure import argument_of, entries, inputs_of, items, task_of, variables_by_leg
from codemods.azure.templates import called_template, known_arguments, static_variables, substitute_variables
from codemods.languages.yaml import Node
from codemods.model.grouping import grouped
from codemods.model.workspace import Workspace, remembered
from codemods.pipelines.images.needs import Input, Workload, trace_of_code
from codemods.pipelines.scripts import Script, System, system_named
from codemods.scripts.code import Code

_DEEPEST_CALL = 20
# Each variable reaches the environment, where build tools read these.
_CHOOSE_TOOLS = ("cc", "cxx", "fc", "cmake_generator", "developer_dir")
_UNITS = ("job", "deployment", "stage")


class _Scope(NamedTuple):
    """What is known where a step stands. It has one set of variables for each leg of `job`."""

    job: Node
    is_on_image: bool = False
    parameters: dict[str, str] = {}
    legs: tuple[dict[str, str], ...] = ({},)
    depth: int = 0

    def filled(self, text: str) -> str:
        return with_values(text, "parameters", self.parameters)

    def texts(self, text: str) -> list[str]:
        """Say what the text comes to on each leg."""
        texts = (with_macros_filled(substitute_variables(self.filled(text), leg), leg) for leg in self.legs)
        return list(dict.fromkeys(texts))

    def keeps(self, node: Node) -> bool:
        return not any(_fails(each, self.parameters) for each in node.ancestors())


_Placed = tuple[Node, _Scope]


def workloads_of(workspace: Workspace, pools: Mapping[Node, Collection[Node]]) -> list[Workload]:
    """For each value, `pools` has the scalars at which it chooses an image: itself, or its readers."""
    by_job: dict[Node, list[_Placed]] = {}
    for value, own in pools.items():
        for step, scope in _Walk(workspace, value, own).steps():
            by_job.setdefault(scope.job, []).append((step, scope))
    holders = {each.name for value in pools for each in value.ancestors()}
    is_variable = bool(holders & {"variables", "matrix"})
    system = system_named(next(iter(pools)).text)
    return [_workload(workspace, steps, system, is_variable) for steps in by_job.values()]


class _Walk:
    def __init__(self, workspace: Workspace, value: Node, pools: Collection[Node]) -> None:
        self._workspace, self._value, self._pools = workspace, value, pools

    def steps(self) -> list[_Placed]:
        """List the steps on the image. A call tells most, and a file of variables leaves only the pools."""
        passed = argument_of(self._value)
        calls = [passed[0]] if passed else calls_of(self._workspace, self._value.file.path)
        for starts in calls, [_unit_of(self._value)], dict.fromkeys(map(_unit_of, self._pools)):
            if found := [each for start in starts for each in self._from(start)]:
                return found
        return []

    def _from(self, node: Node) -> Iterator[_Placed]:
        # Whoever starts or calls this file may pass any value, so its parameters stay unknown.
        return self._steps(node, _Scope(node, legs=(static_variables(self._workspace, node),)))

    def _steps(self, node: Node, outer: _Scope) -> Iterator[_Placed]:
        if node.get("template"):
            yield from self._called(node, outer)
            return
        scope = self._scope_in(node, outer)
        for entry in entries(node):
            if entry.name in ("stages", "jobs", "extends"):
                for each in filter(scope.keeps, [entry] if entry.name == "extends" else items(entry)):
                    yield from self._steps(each, scope)
            elif scope.is_on_image and entry.name in ("steps", "strategy"):
                lists = [entry] if entry.name == "steps" else [n for n in entry.walk() if n.name == "steps"]
                for step in filter(scope.keeps, (step for each in lists for step in items(each))):
                    yield from self._called(step, scope) if step.get("template") else [(step, scope)]

    def _called(self, call: Node, scope: _Scope) -> Iterator[_Placed]:
        template = called_template(self._workspace, call)
        if template is None or scope.depth > _DEEPEST_CALL:
            return
        known = known_arguments(call, template, scope.parameters)
        found = list(self._steps(template, scope._replace(parameters=known, depth=scope.depth + 1)))
        yield from found
        if found:  # Steps that are passed to the template run in its job.
            inside = found[0][1]._replace(parameters=scope.parameters)
            passed = (step for each in entries(call.get("parameters")) for step in items(each))
            yield from ((step, inside) for step in passed if step.children)

    def _scope_in(self, node: Node, scope: _Scope) -> _Scope:
        if pools := [each for each in entries(node) if each.name == "pool"]:
            scope = scope._replace(is_on_image=any(each.holds(own) for each in pools for own in self._pools))
        if node.get("container"):
            scope = scope._replace(is_on_image=False)  # Its steps see nothing of the image.
        if node.get("job") or node.get("deployment"):
            scope = scope._replace(job=node)
        legs = variables_by_leg(node)
        own = [values for leg, values in legs.items() if leg.holds(self._value)] or legs.values() or [{}]
        variables = static_variables(self._workspace, node) if node.get("variables") else {}
        filled = [{name: scope.filled(text) for name, text in (variables | leg).items()} for leg in own]
        return scope._replace(legs=tuple({**outer, **leg} for outer in scope.legs for leg in filled))


def _unit_of(node: Node) -> Node:
    """Give the job, stage or document that it stands in."""
    return next(each for each in node.ancestors() if each.parent is None or any(map(each.get, _UNITS)))


def _fails(entry: Node, parameters: Mapping[str, str]) -> bool:
    """Tell whether it is an `${{ if }}` that only compares known parameters, and comes out false."""
    test = next(iter(expressions_in(entry.name)), None)
    if not test or test.keyword not in ("if", "elseif") or not test.tree or any(name_faults(test.tree, ())):
        return False
    for read in test.reads:
        is_known = read.path[0] == "parameters" and len(read.path) == 2 and read.path[1] in parameters
        if not is_known or not read.call or read.call.name.lower() not in ("eq", "ne", "in", "notin"):
            return False
    values = Map([Pair(name, text, entry) for name, text in parameters.items()], entry)
    is_open = any(expressions_in(parameters[read.path[1]]) for read in test.reads)
    return not is_open and evaluate(test.tree, Context(values, TemplateVariables())) is False


def _workload(workspace: Workspace, steps: list[_Placed], system: System, is_variable: bool) -> Workload:
    code: list[Code] = []
    inputs = []
    for step, scope in steps:
        scripts = _scripts_by_step(workspace, step.file.path).get(step, [])
        if step.get("condition") and any(not each.systems & {system, "unknown"} for each in scripts):
            continue
        for script in scripts:
            filled = script._replace(texts=scope.texts(script.node.text))
            code += filled.code(CONVENTIONS.filled, CONVENTIONS.places)
        for node in (*inputs_of(step), *entries(step.get("env"))):
            texts = [text for each in scope.texts(node.text) for text in _sources(workspace, node, each)]
            inputs += [Input(task_of(step), node.name.lower(), text, node) for text in texts]
            if all(node is not script.node for script in scripts):
                code += [Code(text, node.file.path, node.line) for text in texts]
    job = steps[0][1].job
    code += _tools_chosen_by_legs(steps[0][1])
    parts = [job, *(step for step, _ in steps)]
    names = list(filter(None, (each.get("displayName") for each in parts)))
    tasks = [task_of(step) for step, _ in steps]
    own_steps = [step for step, _ in steps if step.file is job.file and job.holds(step)]
    return Workload(trace_of_code(workspace, code), tasks, inputs, names, is_variable, own_steps)


def _tools_chosen_by_legs(scope: _Scope) -> list[Code]:
    chosen = (leg[name] for leg in scope.legs for name in _CHOOSE_TOOLS if name in leg)
    return [Code(text, scope.job.file.path, scope.job.line) for text in chosen]


def _sources(workspace: Workspace, node: Node, text: str) -> list[str]:
    """A version that the walk could not fill in, as from a loop, may be any that flows there."""
    if "version" not in node.name.lower() or not FILLED_IN.search(text):
        return [text]
    return _feeding(workspace, node)


@remembered
def _feeding(workspace: Workspace, node: Node) -> list[str]:
    return [each.text for each in feeding(workspace, node.file.path, lambda reader, _: reader is node)]


@remembered
def _scripts_by_step(workspace: Workspace, path: str) -> dict[Node, list[Script]]:
    scripts = (script for job in jobs_in(workspace, path) for script in job.scripts)
    return grouped(scripts, lambda script: script.step)
