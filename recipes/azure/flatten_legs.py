from codemods import Decline, Edit, File, Retired, azure, param
from codemods.azure.parameters import declares
from codemods.azure.structure import declaration_of
from codemods.languages import yaml

from ._leg_lists import own_value, reads_of, retired_read
from ._names import check_name


class FlattenLegs(azure.AzureRecipe):
    """Make a parameter that holds one named list of legs hold that list itself.

    `parameters.jobMatrix.build` becomes `parameters.jobMatrix`, and the jobs stay the same. Whoever passes
    the parameter, from another repository or in the Run dialog, must pass the new shape.
    """

    parameter: str = param("The parameter that holds the legs.", default="jobMatrix")
    name: str = param("A new name for it.", default="")

    def validate(self) -> None:
        if self.name:
            check_name(self.name, "a parameter")

    def looks_for(self) -> str:
        return f"the parameter {self.parameter}"

    def retires(self) -> list[Retired]:
        return [retired_read(f"{self.parameter}.")]

    def visit(self, file: File) -> None:
        root = yaml.read(file).root
        declaration = declaration_of(root, self.parameter)
        if root is None or declaration is None:
            file.dismiss(0, len(file.text))
            return
        with yaml.change(file, f"Make {self.parameter} a list", declaration) as edit:
            lists = own_value(file, declaration, self.parameter)
            if not isinstance(lists, yaml.Sequence):
                self._flatten(edit, root, lists)
                self._rename(edit, root, declaration)
                return
        file.dismiss(0, len(file.text))  # it is flat, or declined already

    def _flatten(self, edit: yaml.Editor, root: yaml.Node, lists: yaml.Node) -> None:
        if len(lists.children) != 1 or not isinstance(legs := lists.children[0], yaml.Sequence):
            raise Decline(f"{self.parameter} does not hold exactly one list")
        for scalar, read in reads_of(root, self.parameter):
            if read.path[2:3] != (legs.name.lower(),):
                raise Decline(
                    f"this reads {self.parameter} in another way than for its list", line=scalar.line
                )
            text = f"parameters.{self.name}" if self.name else scalar.text[read.start : read.trees[1].end]
            edit.edit_text(scalar, Edit(read.start, read.trees[2].end, text))
        kept = yaml.Fragment.of(legs)
        if any(each.text not in kept.text for each in yaml.comments_in(lists)):
            raise Decline("a comment on the list's name would have no place", "move it above the parameter")
        edit.set(lists, kept)

    def _rename(self, edit: yaml.Editor, root: yaml.Node, declaration: yaml.Node) -> None:
        if self.name.lower() not in ("", self.parameter.lower()):
            if declares(root, self.name):
                raise Decline(f"{self.name} is declared already", "choose another name")
            edit.set_text(declaration.key or declaration.get("name") or declaration, self.name)
