import re

from codemods import Decline, File, Retired
from codemods.azure.blocks import delete_all
from codemods.azure.structure import is_directive, key_of, scalars
from codemods.languages import yaml
from codemods.model.edits import line_start

from ._legs import LegRecipe, check_leg_unread, legs_named


class RemoveLeg(LegRecipe):
    """Remove a leg from matrices, in a `strategy: matrix` and in a `jobMatrix` list.

    In a list, a leg goes by its label or `name`, or else by a value that is part of its job's id.
    A file's matrices lose the leg together or not at all; choose among them with `jobs`.
    """

    def looks_for(self) -> str:
        return f"the leg {self.name}"

    def retires(self) -> list[Retired]:
        name = re.escape(self.name)
        as_key_or_text = rf"""^[ -]*{name} *:|['"]{name}['"] *[:,)]"""
        called, system = f"the leg {self.name}", r"(?i:Agent\.OS).*"
        retired = Retired(
            as_key_or_text,
            called,
            regex=True,
            ignore_case=True,
            unless=system,
            reason="it is no leg of a matrix there",
        )
        return [] if self.jobs else [retired]

    def visit(self, file: File) -> None:
        found = [(matrix, legs) for matrix in self.matrices(file) if (legs := legs_named(matrix, self.name))]
        if found:
            # One change, since a test leg may wait for the build leg of its name.
            first = found[0][1][0]
            with yaml.change(file, f"Remove the leg {self.name}", first, spacing="neighbours") as edit:
                for matrix, legs in found:
                    if all(leg in legs or is_directive(leg) for leg in matrix.children):
                        reason = "no leg would be sure to remain"
                        if len(found) > 1:
                            reason += f", so all {len(found)} matrices of this file keep {self.name}"
                        raise Decline(reason, "remove the job instead", line=legs[0].line)
                    for leg in (leg for leg in legs if leg.key):
                        check_leg_unread(file.workspace, leg)
                    delete_all(edit, legs)
        for key in (each for each in scalars(yaml.read(file).root) if each.is_key):
            if key_of(key) in ("env", "inputs", "variables"):
                file.dismiss(line_start(file.text, key.start), key.end)
