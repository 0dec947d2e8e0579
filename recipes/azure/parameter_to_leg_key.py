from codemods import Decline, Edit, File, Retired, azure, param
from codemods.azure.expressions import reads_below, sole_expression
from codemods.azure.structure import declaration_of
from codemods.languages import yaml

from ._leg_lists import own_value, reads_of, retired_read
from ._names import check_name


class ParameterToLegKey(azure.AzureRecipe):
    """Turn a parameter into a key of each leg, so that legs can differ in it.

    Each leg gets the parameter's default, and the loops read it from there. With that default, the jobs stay
    the same. The parameter goes: it leaves the Run dialog, and a caller in another repository cannot pass it.
    """

    name: str = param("The parameter that goes.")
    key: str = param("What it is called in a leg. Default: the same.", default="")
    parameter: str = param("The parameter that holds the legs, in one list or several.", default="jobMatrix")

    def validate(self) -> None:
        self.key = self.key or self.name
        check_name(self.key, "a key")

    def looks_for(self) -> str:
        return f"the parameters {self.name} and {self.parameter}"

    def retires(self) -> list[Retired]:
        return [retired_read(self.name)]

    def visit(self, file: File) -> None:
        root = yaml.read(file).root
        going, holder = declaration_of(root, self.name), declaration_of(root, self.parameter)
        if root is None or going is None or holder is None:
            file.dismiss(0, len(file.text))
            return
        with yaml.change(file, f"Make {self.name} a key of each leg", going) as edit:
            value, lists = _value(file, going, self.name), own_value(file, holder, self.parameter)
            read_in: dict[yaml.Node, None] = {}
            for scalar, read in reads_of(root, self.name):
                variable, legs = self._loop_around(scalar, lists)
                edit.edit_text(scalar, Edit(read.start, read.trees[1].end, f"{variable}.{self.key}"))
                read_in[legs] = None
            self._check_legs_are_private(root)
            for leg in (leg for legs in read_in for leg in legs.children):
                if not isinstance(leg, yaml.Mapping) or any(
                    e.name.lower() == self.key.lower() for e in leg.children
                ):
                    raise Decline(f"a leg is no mapping, or has {self.key} already", line=leg.line)
                edit.put(leg, self.key, value)
            edit.delete(going)
            return
        file.dismiss(0, len(file.text))  # it is declined already

    def _loop_around(self, scalar: yaml.Node, lists: yaml.Node) -> tuple[str, yaml.Node]:
        """Give the variable of the loop over legs that the scalar stands in, and those legs."""
        for node in scalar.ancestors():
            loop = sole_expression(node.name)
            if loop and loop.loop and loop.path[:2] == ("parameters", self.parameter.lower()):
                named = (each for each in lists.children if (each.name.lower(),) == loop.path[2:])
                legs = next(named, None) if loop.path[2:] else lists
                if isinstance(legs, yaml.Sequence):
                    return loop.loop, legs
        raise Decline(f"{self.name} is read outside the loops over {self.parameter}", line=scalar.line)

    def _check_legs_are_private(self, root: yaml.Node) -> None:
        """What takes a whole leg, or looks for the key already, would see the new key."""
        for scalar, _ in reads_of(root, self.parameter):
            loop = sole_expression(scalar)
            if not loop or not loop.loop or not loop.path or scalar.parent is None:
                raise Decline(f"{self.parameter} is used other than in a loop", line=scalar.line)
            reads = reads_below(scalar.parent.children[scalar.index], loop.loop)
            if any(read.member.lower() in ("", self.key.lower()) for _, read in reads):
                raise Decline(f"the loop uses whole legs, or reads their {self.key}", line=scalar.line)


def _value(file: File, declaration: yaml.Node, name: str) -> object:
    """Write the default so that it has its type with no declaration: 3.10 may be text, 'true' a flag."""
    default, kind = own_value(file, declaration, name), declaration.text_at("type")
    if declaration.key or kind in ("", "string"):
        return default.text if isinstance(default, yaml.Scalar) and not default.is_string else default
    if kind in ("boolean", "number"):
        return yaml.Fragment(default.text)
    if kind != "object":
        raise Decline(f"a leg cannot hold a {kind}")
    return default
