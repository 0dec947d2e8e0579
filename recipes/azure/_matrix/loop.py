"""The loop that one matrix becomes: its names, and what each leg's entry in the parameter holds."""

from collections.abc import Collection
from dataclasses import dataclass, field

from codemods.azure.expressions import sole_expression
from codemods.azure.macros import FILLED_IN
from codemods.azure.structure import loop_names
from codemods.azure.templates import static_variables, substitute_variables
from codemods.languages import yaml
from codemods.model.errors import Decline
from codemods.model.workspace import Workspace

from .._names import camel, unused
from . import naming
from .legs import Matrix, MatrixLeg
from .options import MatrixOptions

# A leg with one of these keys would be taken for a job or a call by whoever reads the parameter.
_RESERVED = ("name", "id", "job", "deployment", "stage", "template", "variables", "dependsOn", "strategy")


@dataclass(eq=False)
class Loop:
    matrix: Matrix
    item: str  # the loop's variable
    parameter: str
    list_name: str = ""
    stem: str = ""
    keys: dict[str, str] = field(default_factory=dict)  # of the variables that each leg's entry holds
    expressions: dict[str, str] = field(default_factory=dict)  # of the variables that all legs have
    name_key: str = ""
    own_name: bool = False  # no variable spells the leg's name, so the entry holds it
    suffixes: dict[str, str] = field(default_factory=dict)  # each leg's part of its id
    own_id: bool = False
    cleaned: str = ""  # the one character that `replace` takes out of the name

    @property
    def source(self) -> str:
        return f"parameters.{self.parameter}.{self.list_name}"

    @property
    def header(self) -> str:
        return f"${{{{ each {self.item} in {self.source} }}}}"

    @property
    def ids(self) -> dict[str, str]:
        return {leg: f"{self.stem}_{suffix}" for leg, suffix in self.suffixes.items()}

    @property
    def ragged(self) -> list[str]:
        return [name for name in self.matrix.variables if name not in self.expressions]

    def read(self, key: str, item: str = "") -> str:
        return f"${{{{ {item or self.item}.{key} }}}}"

    def suffix(self, item: str = "") -> str:
        if self.cleaned:
            return f"${{{{ replace({item or self.item}.{self.name_key}, '{self.cleaned}', '_') }}}}"
        return self.read("id" if self.own_id else self.name_key, item)

    def entry_value(self, leg: MatrixLeg, variable: str) -> str:
        """Say what the parameter holds, which for an expression is the name of the variable that it reads."""
        text = leg.values[variable].text
        return _variable_read(text) or text


def _variable_read(text: str) -> str:
    """Give the name as it is spelled, if the text is `${{ variables.NAME }}` and no more."""
    whole = sole_expression(text)
    return whole.reads[0].member if whole and whole.member("variables") else ""


def loops_near(job: yaml.Node) -> set[str]:
    """List the names of the loops around and inside a job."""
    return loop_names((*job.ancestors(), *job.walk()))


def plan_loop(
    workspace: Workspace, matrix: Matrix, options: MatrixOptions, parameter: str, lists: Collection[str]
) -> Loop:
    job, old = matrix.job, matrix.job.text_at("job")
    taken = loops_near(job)
    loop = Loop(matrix, "job" if "job" not in taken else unused("leg", taken), parameter)
    loop.stem = options.job_names.get(old) or old or _invented_id(job)
    wanted = options.list_names.get(old) or camel(loop.stem, "matrix") + "Jobs"
    loop.list_name = unused(wanted, lists)
    _plan_keys(loop, options)
    _plan_derived(workspace, loop, options)
    _plan_expressions(loop)
    _plan_ids(loop)
    return loop


def _invented_id(job: yaml.Node) -> str:
    shown = naming.as_id(FILLED_IN.sub("", job.text_at("displayName")))
    return shown if shown[:1].isalpha() else "build"


def _plan_keys(loop: Loop, options: MatrixOptions) -> None:
    chosen = {name.lower(): key for name, key in options.keys.items()}
    for name, spelling in loop.matrix.variables.items():
        if loop.matrix.values_of(name) is not None:
            key = chosen.get(name) or camel(spelling)
            if key in _RESERVED:
                key += "Value"
            loop.keys[name] = unused(key, loop.keys.values())
            loop.expressions[name] = loop.read(loop.keys[name])


def _plan_derived(workspace: Workspace, loop: Loop, options: MatrixOptions) -> None:
    for spelling, pattern in options.derive.items():
        if (name := spelling.lower()) not in loop.keys:
            continue
        known = static_variables(workspace, loop.matrix.job)
        for leg in loop.matrix.legs:
            derived = pattern
            for variable, key in loop.keys.items():
                derived = derived.replace(loop.read(key, "job"), leg.values[variable].text)
            if derived != substitute_variables(leg.values[name].text, known):
                break
        else:
            del loop.keys[name]
            loop.expressions[name] = pattern.replace("${{ job.", f"${{{{ {loop.item}.")


def _plan_expressions(loop: Loop) -> None:
    """A parameter's default must be literal, so `${{ }}` in a leg stays in the job."""
    for name, spelling in loop.matrix.variables.items():
        values = [leg.values[name] for leg in loop.matrix.legs if name in leg.values]
        found = next((value for value in values if "${{" in value.text), None)
        if not found or (name in loop.expressions and name not in loop.keys):
            continue
        if name in loop.keys and len({value.text for value in values}) == 1:
            del loop.keys[name]
            loop.expressions[name] = found.text
        elif name in loop.keys and all(_variable_read(value.text) for value in values):
            loop.keys[name] = unused(loop.keys[name] + "Variable", loop.keys.values())
            loop.expressions[name] = f"${{{{ variables[{loop.item}.{loop.keys[name]}] }}}}"
        else:
            reason = f"{spelling} holds `${{{{ }}}}` in some legs, and a parameter's default must be literal"
            raise Decline(reason, "set it among the job's variables", line=found.line)


def _plan_ids(loop: Loop) -> None:
    names = [leg.name for leg in loop.matrix.legs]
    same = (key for variable, key in loop.keys.items() if loop.matrix.values_of(variable) == names)
    loop.name_key = next(same, "name")
    loop.own_name = loop.name_key == "name"
    bad = naming.bad_characters(names)
    loop.cleaned = bad.pop() if bad in ({" "}, {"."}, {"-"}) else ""
    loop.own_id = bool(bad)
    for position, name in enumerate(names, 1):
        clean = naming.as_id(name) or str(position) if loop.own_id else name.replace(loop.cleaned or "_", "_")
        loop.suffixes[name] = clean
    if len(loop.suffixes) < len(names):
        raise Decline("two legs have the same name", "rename one")
    naming.check_ids(loop.ids)
