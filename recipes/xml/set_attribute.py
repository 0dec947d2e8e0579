import re
from collections.abc import Sequence

from codemods import CodemodsError, Decline, Edit, File, param
from codemods.languages import xml
from codemods.model.edits import splice

from ._base import XmlRecipe


class SetAttribute(XmlRecipe):
    """Set an attribute of XML elements. Quotes, attribute order and comments stay."""

    path: xml.Path = param("The elements, such as /manifest/default.")
    name: str = param("The attribute.")
    value: str = param("Its new value.")
    create: bool = param("Add the attribute where it is missing.", default=True)

    def validate(self) -> None:
        if not re.fullmatch(r"[^\W\d][\w.:-]*", self.name):
            raise CodemodsError(f"{self.name!r} cannot name an attribute")

    def visit(self, file: File) -> None:
        elements = self.path.find(file)
        moves_on = self._moves_on(file, elements)
        for element in elements:
            with file.change(f"Set {self.name} of {element.name}", element.line) as change:
                if self.name not in element.attributes and self._is_set_another_way(element, file):
                    raise Decline(
                        f"MSBuild takes {self.name} from a child, or from an attribute in another case",
                        "edit it by hand",
                    )
                if moves_on:
                    raise Decline(
                        "the path selects other elements once this is set, so each run would set more",
                        "give a path=XPATH that selects by an attribute that does not change",
                    )
                file.edit(change, *self._edits(element), check=xml.check)
                if self.create and self.name not in element.attributes:
                    for other in filter(self._resembles, element.attributes):
                        file.note(element.line, f"{self.name} is added beside {other}, which stays as it is")

    def _resembles(self, name: str) -> bool:
        """Say whether only a prefix or the case tells it from the attribute."""
        return name.rpartition(":")[2].lower() == self.name.rpartition(":")[2].lower()

    def _edits(self, element: xml.Element) -> list[Edit]:
        is_wanted = self.create or self.name in element.attributes
        return element.with_attribute(self.name, self.value) if is_wanted else []

    def _moves_on(self, file: File, elements: Sequence[xml.Element]) -> bool:
        """Say whether another run would find more to do, as with `p[not(@v)][1]`."""
        if not re.search(rf"(?:@|attribute::)\s*(?:{re.escape(self.name)}|\*)", str(self.path)):
            return False
        try:
            result = splice(file.text, (edit for element in elements for edit in self._edits(element)))
            return any(map(self._edits, self.path.select(result, file.path)))
        except Decline:  # which is reported at its element
            return False

    def _is_set_another_way(self, element: xml.Element, file: File) -> bool:
        """An example is `<PackageReference><Version>1</Version></PackageReference>`."""
        names = (*element.attributes, *(child.name for child in element.children))
        is_msbuild = xml.parse(file.text, file.path).children[0].name == "Project"
        return is_msbuild and self.name.lower() in map(str.lower, names)
