import re
from collections.abc import Iterator
from typing import Literal

from codemods import CodemodsError, File, Recipe, Regex, azure, param
from codemods.azure.structure import UNTYPED, declaration_of, is_pipeline, type_of
from codemods.languages import yaml

from ._names import check_name
from .pass_parameter import PassParameter, files_reached

_EMPTY = {"string": "''", "boolean": "false", "number": "0", "object": "{}"}
_SCALARS = {"string": r"(?s).*", "boolean": r"(?i)true|false", "number": r"[-+]?\.?\d[\w.+-]*"}
_LOSES_ZEROS = re.compile(r"\d+\.\d*0|0\d+")  # the untyped mapping form reads 3.10 as 3.1


class AddParameter(azure.AzureRecipe):
    """Declare a parameter, and pass it down to chosen templates.

    Without `pass-to`, every selected pipeline and template declares it, but a template of variables is
    only named. With it, the chosen templates do, and the files that call them. Both the list and the old
    mapping form of `parameters:` are kept.
    """

    name: str = param("The parameter.")
    type: Literal["string", "boolean", "number", "object", "stepList", "jobList", "stageList"] = param(
        "Its type.", default="string"
    )
    default: yaml.Fragment | None = param("Its default, as YAML text. Default: an empty value.", default=None)
    comment: str = param("A comment to write above it.", default="")
    after: str = param("The parameter that it follows. Where that is missing, it goes last.", default="")
    before: str = param("The parameter that it precedes.", default="")
    pass_to: list[str] = param("Templates to pass it to, by file name or the end of their path.", default=[])
    pass_after: str = param("The argument that it follows in those calls.", default="")
    pass_before: str = param("The argument that it precedes in those calls.", default="")
    jobs: Regex | None = param("Pass it only in jobs whose id has a match of this.", default=None)
    skip_jobs: Regex | None = param("Do not pass it in jobs whose id has a match of this.", default=None)

    def validate(self) -> None:
        check_name(self.name, "a parameter")
        if self.after and self.before:
            raise CodemodsError("give after or before, not both")
        if self.pass_after and self.pass_before:
            raise CodemodsError("give pass-after or pass-before, not both")
        self.default = self.default or yaml.Fragment(_EMPTY.get(self.type, "[]"))
        if not _is_of_type(self.default.node, self.type):
            raise CodemodsError(f"the default does not fit the type {self.type}")
        if self.type == "string" and _LOSES_ZEROS.fullmatch(self.default.node.source):
            self.default = yaml.Fragment(f"'{self.default.node.text}'")

    def steps(self) -> Iterator[Recipe]:
        yield _Declare(self)
        if self.pass_to:
            yield PassParameter(
                name=self.name,
                to=self.pass_to,
                after=self.pass_after,
                before=self.pass_before,
                jobs=self.jobs,
                skip_jobs=self.skip_jobs,
            )


def _is_of_type(value: yaml.Node, kind: str) -> bool:
    if kind in _SCALARS:
        return isinstance(value, yaml.Scalar) and re.fullmatch(_SCALARS[kind], value.text) is not None
    return kind == "object" or isinstance(value, yaml.Sequence)


class _Declare(Recipe):
    def __init__(self, wanted: AddParameter) -> None:
        self._wanted = wanted

    def visit(self, file: File) -> None:
        root, wanted = yaml.read(file).root, self._wanted
        if any(map(self._is_chosen, azure.template_calls(root))) if wanted.pass_to else is_pipeline(root):
            # All or none: a caller that declared it alone would overrule the template's own parameter.
            files = files_reached(file, self._is_chosen)
            reached = [(each, document) for each in files if (document := yaml.read(each).root)]
            taken = [owner for owner, document in reached if not self._is_free(owner, document)]
            if not taken:
                for owner, document in reached:
                    self._declare(owner, document)
        elif root and not wanted.pass_to and not declaration_of(root, wanted.name):
            file.note(1, f"the file has no stages, jobs or steps, so it does not get {wanted.name}")

    def _is_chosen(self, call: yaml.Node) -> bool:
        return any(azure.is_call_of(call, name) for name in self._wanted.pass_to)

    def _is_free(self, file: File, root: yaml.Node) -> bool:
        """Decline a parameter of that name and another type. The old mapping form has no types."""
        name = self._wanted.name
        existing, kind = declaration_of(root, name), type_of(root, name)
        if existing is None or kind in (UNTYPED, self._wanted.type):
            return True
        file.decline(existing.line, f"{name} is declared already, as {kind}", "choose another name")
        return False

    def _declare(self, file: File, root: yaml.Node) -> None:
        wanted = self._wanted
        existing, after, before = (
            declaration_of(root, each) for each in (wanted.name, wanted.after, wanted.before)
        )
        with yaml.change(file, f"Declare {wanted.name}", existing or after or before or root) as edit:
            if existing is None:
                azure.declare_parameter(
                    edit,
                    file.workspace,
                    root,
                    wanted.name,
                    wanted.type,
                    wanted.default,
                    comment=wanted.comment,
                    after=after,
                    before=before,
                )
