"""Reading a matrix, and refusing the kinds that have no loop to match."""

from dataclasses import dataclass

from codemods.azure.structure import argument_of, entries, is_directive, jobs
from codemods.languages import yaml
from codemods.model.errors import Decline

_KEEP = "keep the matrix"


@dataclass
class MatrixLeg:
    node: yaml.Node
    values: dict[str, yaml.Node]  # by lower-case name

    @property
    def name(self) -> str:
        return self.node.name


@dataclass
class Matrix:
    job: yaml.Node
    strategy: yaml.Node
    legs: list[MatrixLeg]
    variables: dict[str, str]  # each one's spelling, by lower-case name

    def values_of(self, variable: str) -> list[str] | None:
        """List the text in each leg, or None if some leg lacks the variable."""
        found = [leg.values[variable].text for leg in self.legs if variable in leg.values]
        return found if len(found) == len(self.legs) else None


def strategy_of(job: yaml.Node) -> yaml.Node | None:
    return next((entry for entry in entries(job) if entry.name == "strategy"), None)


def holders(root: yaml.Node) -> list[yaml.Node]:
    """List all that has a strategy or passes one on: jobs, template calls, and a pipeline of steps alone."""
    found = [job for job in jobs(root) if strategy_of(job)]
    for node in root.walk():
        if node.name == "matrix" and node.parent and node.parent.name == "strategy":
            passed = argument_of(node)
            if passed and not any(job in found for job in node.ancestors()):
                found.append(passed[0])
    return [root, *found] if root.get("steps") and strategy_of(root) else found


def read_matrix(job: yaml.Node) -> Matrix | None:
    """Give None for a strategy that has nothing to do with legs."""
    strategy = strategy_of(job)
    if strategy is None:
        raise Decline("the matrix is an argument of a template", _KEEP)
    names = {entry.name for entry in entries(strategy)}
    if job.get("deployment"):
        raise Decline("a deployment's strategy has no legs to loop over", "keep the strategy")
    if "parallel" in names:
        raise Decline("`parallel` slices one job, which a loop cannot do", "keep the strategy")
    matrix = strategy.get("matrix")
    if "matrix" not in names and "${{" not in strategy.source:
        return None
    if strategy.parent is not job or matrix is None or any(map(is_directive, strategy.children)):
        raise Decline("the strategy is built by `${{ }}`, so its legs are not fixed", _KEEP)
    _check_written_out(matrix)
    if job.in_flow or any(isinstance(node, yaml.Alias) or node.anchor for node in job.walk()):
        raise Decline("the job is written in flow style or with anchors", "write it out in block style")
    _check_limit(strategy, len(matrix.children))
    legs = [_leg(node) for node in matrix.children]
    variables = {name: value.name for leg in reversed(legs) for name, value in leg.values.items()}
    order = dict.fromkeys(name for leg in legs for name in leg.values)
    return Matrix(job, strategy, legs, {name: variables[name] for name in order})


def _check_written_out(matrix: yaml.Node) -> None:
    if matrix.text.lstrip().startswith("$["):
        raise Decline("the matrix is made at run time, by `$[ ]`", _KEEP)
    if "${{" in matrix.text or any("${{" in leg.name or "${{" in leg.text for leg in matrix.children):
        raise Decline("the matrix is built by `${{ }}`, so its legs are not fixed", _KEEP)
    if not isinstance(matrix, yaml.Mapping) or not matrix.children:
        raise Decline(
            "the matrix has no legs: it runs one job, and an empty loop runs none", "delete the strategy"
        )


def _check_limit(strategy: yaml.Node, legs: int) -> None:
    for entry in strategy.children:
        if entry.name == "maxParallel" and (not entry.text.isdecimal() or 0 < int(entry.text) < legs):
            reason = f"maxParallel runs only {entry.text} of {legs} legs at once, and a loop has no such cap"
            raise Decline(reason, "remove maxParallel, or keep the matrix", line=entry.line)
        if entry.name not in ("matrix", "maxParallel"):
            raise Decline(f"the strategy has the key {entry.name}, which a loop cannot keep", line=entry.line)


def _leg(node: yaml.Node) -> MatrixLeg:
    if not isinstance(node, yaml.Mapping) and node.source:
        raise Decline(f"the leg {node.name} is not a mapping of variables", line=node.line)
    values: dict[str, yaml.Node] = {}
    for value in node.children:
        if "${{" in value.name:
            reason = f"the leg {node.name} is built by `${{{{ }}}}`"
        elif not isinstance(value, yaml.Scalar):
            reason = f"{value.name} is not text in the leg {node.name}"
        elif value.text.lstrip().startswith("$["):
            reason = f"{value.name} holds `$[ ]`, which would begin to be evaluated as a job's variable"
        elif value.name.lower().startswith("system."):
            reason = f"a matrix ignores {value.name}, and a job's variables would not"
        elif values.setdefault(value.name.lower(), value) is not value:
            reason = f"the leg {node.name} sets {value.name} twice"
        else:
            continue
        raise Decline(reason, _KEEP, line=value.line)
    return MatrixLeg(node, values)
