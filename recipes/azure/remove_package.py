import re

from codemods import File, Retired
from codemods.azure.structure import default_of
from codemods.languages import yaml

from ._packages import PackageRecipe, check_not_indexed


class RemovePackage(PackageRecipe):
    """Remove a package from the default of a list parameter.

    It is declined where it has a version, or stands in a list of that name that is given to a template.
    """

    def retires(self) -> list[Retired]:
        word = rf"(?<![\w.+-]){re.escape(self.name)}(?![\w.+-])"
        called, reason = f"the package {self.name}", "only its plain name goes, and only from a default"
        return [
            Retired(word, called, regex=True, ignore_case=True, reason=reason, advice="remove it by hand")
        ]

    def visit(self, file: File) -> None:
        root = yaml.read(file).root
        defaults = {each: packages for each in self.declarations(root) if (packages := default_of(each))}
        for declaration, packages in defaults.items():
            with yaml.change(file, f"Remove {self.name} from {self.list_}", packages) as edit:
                for item in packages.children:
                    if item.text.lower() == self.name.lower() and not item.key:
                        check_not_indexed(declaration)
                        edit.delete(item)
        file.dismiss_all_but((each.start, each.end) for each in (*defaults.values(), *self.arguments(root)))
