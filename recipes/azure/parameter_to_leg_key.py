import re

from codemods import CodemodsError, Decline, Edit, File, Retired, azure, param
from codemods.languages import yaml

from ._leg_lists import own_value, reads_of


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
        if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", self.key):
            raise CodemodsError(f"{self.key!r} cannot name a key: use letters, digits and _")

    def looks_for(self) -> str:
        return f"the parameters {self.name} and {self.parameter}"

    def retires(self) -> list[Retired]:
        return [Retired(f"parameters.{self.name}", ignore_case=True, together=True)]

    def visit(self, file: File) -> None:
        root = yaml.read(file).root
        declared = azure.declared_parameters(root)
        going, holder = declared.get(self.name.lower()), declared.get(self.parameter.lower())
        if root is None or going is None or holder is None:
            file.dismiss(0, len(file.text))
            return
        with yaml.change(file, f"Make {self.name} a key of each leg", going) as edit:
            value, lists = _value(file, going, self.name), own_value(file, holder, self.parameter)
            read_in: dict[yaml.Node, None] = {}
            for scalar, read in reads_of(root, self.name):
                variable, legs = self._loop_around(scalar, lists)
                edit.edit_text(scalar, Edit(*read.span("parameter"), f"{variable}.{self.key}"))
                read_in[legs] = None
            self._check_legs_are_private(root)
            for leg in (leg for legs in read_in for leg in legs.children):
                if not isinstance(leg, yaml.Mapping) or any(
                    e.name.lower() == self.key.lower() for e in leg.children
                ):
                    raise Decline(f"a leg is no mapping, or has {self.key} already", line=leg.line)
                edit.put(leg, self.key, value)
            edit.delete(going, keep_shared=True)
            return
        file.dismiss(0, len(file.text))  # it is declined already

    def _loop_around(self, scalar: yaml.Node, lists: yaml.Node) -> tuple[str, yaml.Node]:
        """The variable of the loop over legs that the scalar stands in, and those legs."""
        loop = rf"\$\{{\{{\s*each\s+(\w+)\s+in\s+parameters\.{re.escape(self.parameter)}(?:\.(\w+))?\s*\}}\}}"
        for node in scalar.ancestors():
            if found := re.fullmatch(loop, node.name, re.IGNORECASE):
                legs = lists.get(found[2]) if found[2] else lists
                if isinstance(legs, yaml.Sequence):
                    return found[1], legs
        raise Decline(f"{self.name} is read outside the loops over {self.parameter}", line=scalar.line)

    def _check_legs_are_private(self, root: yaml.Node) -> None:
        """What takes a whole leg, or looks for the key already, would see the new key."""
        for scalar, _ in reads_of(root, self.parameter):
            loop = re.match(r"\$\{\{\s*each\s+(\w+)\s+in\s+[\w.]+\s*\}\}", scalar.text)
            if not loop or not scalar.is_key or scalar.parent is None:
                raise Decline(f"{self.parameter} is used other than in a loop", line=scalar.line)
            sees_key = rf"\$\{{\{{[^}}]*(?<![\w.']){loop[1]}\b(?!\.(?!{self.key}\b)\w)"
            if re.search(sees_key, scalar.parent.children[scalar.index].source, re.IGNORECASE):
                raise Decline(f"the loop uses whole legs, or reads their {self.key}", line=scalar.line)


def _value(file: File, declaration: yaml.Node, name: str) -> object:
    """The default, written so that it has its type with no declaration: 3.10 may be text, 'true' a flag."""
    default, kind = own_value(file, declaration, name), declaration.text_at("type")
    if declaration.key or kind in ("", "string"):
        return default.text if isinstance(default, yaml.Scalar) and not default.is_string else default
    if kind in ("boolean", "number"):
        return yaml.Fragment(default.text)
    if kind != "object":
        raise Decline(f"a leg cannot hold a {kind}")
    return default
