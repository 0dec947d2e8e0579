import re

from codemods import Decline, File, azure
from codemods.azure.structure import default_of
from codemods.languages import yaml
from codemods.languages.yaml.quoting import quote

from ._packages import PackageRecipe, check_not_indexed


class AddPackage(PackageRecipe):
    """Add a package, in order, to the default of a list parameter.

    A pipeline or template that has no such parameter is named, and left as it is.
    """

    def visit(self, file: File) -> None:
        root = yaml.read(file).root
        declarations = self.declarations(root)
        for declaration in declarations:
            with yaml.change(file, f"Add {self.name} to {self.list_}", declaration) as edit:
                self._add(edit, declaration)
        if root is None or declarations:
            return
        similar = [
            node for name, node in azure.declared_parameters(root).items() if self.list_.lower() in name
        ]
        if others := [*similar, *self.arguments(root)]:
            reason = f"the file has such a list, but not as its parameter {self.list_}"
            file.decline(others[0].line, reason, f"add {self.name} by hand")
        else:
            file.note(1, f"the file has no parameter {self.list_}")

    def _add(self, edit: yaml.Editor, declaration: yaml.Node) -> None:
        packages = default_of(declaration)
        is_object = declaration.key or declaration.text_at("type") in ("object", "stringList")
        if packages is None or not is_object or packages.text or isinstance(packages, yaml.Mapping):
            raise Decline(f"the default of {self.list_} is not a list", f"add {self.name} by hand")
        if not all(isinstance(item, yaml.Scalar) for item in packages.children):
            raise Decline(f"{self.list_} holds more than names", f"add {self.name} by hand")
        listed = [item.text for item in packages.children]
        if self.name not in listed:
            if _unversioned(self.name) in map(_unversioned, listed):
                raise Decline(f"{self.list_} has that package in another version", "choose one by hand")
            check_not_indexed(declaration)
            edit.append(packages, _quoted_like(self.name, packages.children), ordered=True)


def _quoted_like(package: str, others: list[yaml.Node]) -> yaml.Fragment | str:
    """Many lists quote only the packages that have a version, so those of the same kind decide."""
    alike = [each for each in others if _has_version(each.text) == _has_version(package)]
    marks = {each.source[:1] for each in alike or others}
    return yaml.Fragment(quote(package, marks.pop())) if marks in ({"'"}, {'"'}) else package


def _has_version(package: str) -> bool:
    return _unversioned(package) != package.lower()


def _unversioned(package: str) -> str:
    return re.split(r"\s*[<>=~!]", package)[0].lower()
