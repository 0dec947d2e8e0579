"""What becomes of a matrix's variables: kept as the job's, written in place, or dropped."""

import re
from collections.abc import Callable, Iterable

from codemods.azure.expressions import reads_below
from codemods.azure.macros import SETS_VARIABLE, lookup_of, macro_of, readers_of
from codemods.azure.reads import first_reader, search, surroundings
from codemods.azure.structure import argument_of, entries, scalars, variables_in
from codemods.languages import yaml
from codemods.languages.holes import masked
from codemods.model.edits import Edit
from codemods.model.errors import Decline, place
from codemods.model.workspace import Workspace

from .._names import unused
from .arguments import passes_through
from .loop import Loop, loops_near
from .options import MatrixOptions

_AGENT_KEYS = ("pool", "container", "services")
_MACRO_IN_COMMENT = re.compile(r"#[^#\n]*\$\(")
_AUTHORISATION = (
    "the pool or container is now known at compile time, "
    "so Azure may ask to authorise it even for a job that is skipped"
)


def _at(node: yaml.Node) -> str:
    return place(node.file.path, node.line)


class VariableEdits:
    """Making one raises Decline if a variable cannot keep its meaning. `notes` are for the user."""

    def __init__(self, edit: yaml.Editor, workspace: Workspace, loop: Loop, options: MatrixOptions) -> None:
        self._edit, self._workspace, self._loop = edit, workspace, loop
        self._job = loop.matrix.job
        self._parts = surroundings(workspace, self._job)
        self._own = [
            node
            for child in self._job.children
            if child is not loop.matrix.strategy
            for node in scalars(child)
        ]
        self.notes: list[tuple[int, str]] = []
        self._replace_identity()
        dropping = {name.lower() for name in options.drop_variables}
        kept = []
        for name in loop.matrix.variables:
            if not (name in dropping and self._dropped(name)):
                self._check_kept(name)
                kept.append(name)
                if name not in dropping:
                    self._inline(name, self._agent_scalars())
        self._keep(kept)

    def _agent_scalars(self) -> list[yaml.Node]:
        return [node for entry in entries(self._job) if entry.name in _AGENT_KEYS for node in scalars(entry)]

    def _inline(self, name: str, places: Iterable[yaml.Node]) -> set[yaml.Node]:
        """Write the leg's value where the macro stands. Gives the scalars that no longer read it."""
        values, expression = self._loop.matrix.values_of(name), self._loop.expressions.get(name)
        if values is None or expression is None or any("$(" in value for value in values):
            return set()
        macro = re.compile(macro_of(name), re.IGNORECASE)
        lookup = re.compile(rf"\s*\$\[\s*{lookup_of(name)}\s*\]\s*", re.IGNORECASE)
        agent = self._agent_scalars()
        cleared = set()
        for scalar in (each for each in places if "$" in each.text):
            text = scalar.text
            found = list(macro.finditer(masked(text)))
            if scalar in agent and (whole := lookup.fullmatch(text)):
                found = [whole]
            elif not found or not passes_through(
                self._workspace, scalar, [text, *(v.join(macro.split(text)) for v in values)]
            ):
                continue
            self._edit.edit_text(scalar, *(Edit(*each.span(), expression) for each in found))
            if scalar in agent and scalar.name not in ("vmImage", "demands") and name in self._loop.keys:
                self.notes.append((scalar.line, _AUTHORISATION))
            if len(readers_of(name).findall(text)) <= len(found):
                cleared.add(scalar)
        return cleared

    def _dropped(self, name: str) -> bool:
        spelling = self._loop.matrix.variables[name]
        for node in search(self._parts, SETS_VARIABLE, "setvariable"):
            if name in map(str.lower, SETS_VARIABLE.findall(node.text)):
                self.notes.append((self._job.line, f"{spelling} stays a variable: {_at(node)} sets it"))
                return False
        cleared = self._inline(name, self._own)
        if name in self._loop.expressions and _MACRO_IN_COMMENT.search(self._job.file.text):
            macro = re.compile(macro_of(name), re.IGNORECASE)
            strategy = self._loop.matrix.strategy
            for comment in yaml.comments_in(self._job):
                if not strategy.start <= comment.start <= strategy.end:
                    text = macro.sub(lambda _: self._loop.expressions[name], comment.text)
                    self._edit.set_comment(self._job, comment, text)
        # Without the leg's value, one that the job sets itself would come into force.
        if any(defined == name for defined, *_ in variables_in(self._job.get("variables"))):
            return False
        return first_reader(self._workspace, self._job, spelling, cleared) is None

    def _replace_identity(self) -> None:
        loop, legs = self._loop, self._loop.matrix.legs
        known = {
            "System.JobName": loop.read(loop.name_key),
            "System.PhaseName": self._job.text_at("job"),
            "System.PhaseDisplayName": self._job.text_at("displayName").strip() or self._job.text_at("job"),
            "System.PhaseId": "",
            "System.TotalJobsInPhase": f"${{{{ length({loop.source}) }}}}",
            "System.JobPositionInPhase": "1" if len(legs) == 1 else "",
            "System.ParallelExecutionType": "MultiConfiguration",
            "System.JobIdentifier": "",
            "System.JobId": "",
        }
        for name in known:
            for node in search(self._parts, readers_of(name), name.partition(".")[2]):
                found = list(re.finditer(macro_of(name), node.text, re.IGNORECASE))
                only_macros = len(found) == len(readers_of(name).findall(node.text))
                if not (known[name] and only_macros and node in self._own):
                    reason = f"{_at(node)} reads {name}, which a job in a loop does not keep"
                    raise Decline(reason, "keep the matrix, or pass the value as a variable")
                self._edit.edit_text(node, *(Edit(*each.span(), known[name]) for each in found))

    def _check_kept(self, name: str) -> None:
        spelling = self._loop.matrix.variables[name]
        parts = [self._job, *(part for part in self._parts if part.parent is None)]
        if early := next((node for part in parts for node, _ in reads_below(part, "variables", name)), None):
            reason = f"{_at(early)} reads {spelling} at compile time, and would begin to see the leg's value"
            raise Decline(reason, "rename one of the two")
        for condition in (entry for entry in entries(self._job) if entry.name == "condition"):
            if re.search(lookup_of(name), condition.text, re.IGNORECASE):
                reason = f"the job's condition reads {spelling}, and would begin to see the leg's value"
                raise Decline(reason, "rewrite the condition first", line=condition.line)
        blocks = (self._job.get("variables"), *(part for part in self._parts if part.name == "variables"))
        for defined, _, item in (each for block in blocks for each in variables_in(block)):
            if defined == name and item.text_at("readonly").lower() == "true":
                raise Decline(f"{spelling} is readonly at {_at(item)}", "rename one of the two")

    def _keep(self, kept: list[str]) -> None:
        """A leg's values beat all other variables, so they go last."""
        loop, edit = self._loop, self._edit
        values = {
            loop.matrix.variables[name]: loop.expressions[name] for name in kept if name in loop.expressions
        }
        block = self._job.get("variables")
        if not values and not loop.ragged:
            return
        if any(entry.name == "variables" for entry in entries(self._job)) and (not block or block.text):
            reason = "the job's variables come from an expression, so the legs' cannot be added"
            raise Decline(reason, "list them in the job")
        clashes = [node for defined, _, node in variables_in(block) if defined in kept]
        if not block or not block.children:
            # A template that inspects the job may understand only the list form.
            new = self._written(values, _as_items if argument_of(self._job) else dict)
            edit.put(self._job, "variables", new, after=loop.matrix.strategy)
        elif isinstance(block, yaml.Sequence):
            edit.insert(block, self._written(values, _as_items))
        else:
            self._add_to_mapping(block, values, clashes)

    def _add_to_mapping(self, block: yaml.Node, values: dict[str, str], clashes: list[yaml.Node]) -> None:
        """A mapping cannot hold a name twice, so one that may have to becomes a list."""
        if not clashes or (not self._loop.ragged and all(node.parent is block for node in clashes)):
            for node in clashes:
                self._edit.delete(node)
            self._edit.insert(block, self._written(values, dict))
            return
        if any(child.name.startswith("${{") for child in block.children) or any(yaml.comments_in(block)):
            raise Decline(
                f"{clashes[0].name} is also one of the job's variables", "write those as a list first"
            )
        present = yaml.Fragment.of([{"name": child.name, "value": child} for child in block.children])
        self._edit.set(block, yaml.Fragment(present.text + self._written(values, _as_items).text))

    def _written(self, values: dict[str, str], form: Callable[[dict[str, str]], object]) -> yaml.Fragment:
        """Write the values as a list or a mapping, and then a loop over those that only some legs have."""
        loop, text = self._loop, yaml.Fragment.of(form(values)).text if values else ""
        if loop.ragged:
            pair = unused("variable", {*loops_near(self._job), loop.item})
            body = form({loop.read("key", pair): loop.read("value", pair)})
            each = {f"${{{{ each {pair} in {loop.item}.variables }}}}": body}
            text += yaml.Fragment.of([each] if isinstance(body, list) else each).text
        return yaml.Fragment(text)


def _as_items(values: dict[str, str]) -> list[object]:
    return [{"name": name, "value": value} for name, value in values.items()]
