import re

from codemods import CodemodsError, Decline, Edit, File, param
from codemods.languages import xml
from codemods.languages.ordering import place_in_order
from codemods.model.edits import splice

from ._base import XmlRecipe


class InsertElement(XmlRecipe):
    """Add an element to another, after the last of its kind or in order, unless it is there.

    A place between the directives of a preprocessor or template, such as `<?if?>` or `{% if %}`, is declined.
    """

    path: xml.Path = param("The parent, such as /manifest.")
    value: str = param("The new element, as XML text.")
    order_by: str = param("An attribute that names such elements and keeps them in order.", default="")

    def validate(self) -> None:
        try:
            self._new = xml.parse(self.value.strip()).children[0]
        except CodemodsError as error:
            raise CodemodsError(f"parameter value: {error.reason}") from error
        if self.order_by and self.order_by not in self._new.attributes:
            raise CodemodsError(f"the new element has no attribute {self.order_by}")

    def visit(self, file: File) -> None:
        selects_new = None  # tried once in a file, since that reads all of it again
        for parent in self.path.find(file):
            alike = [child for child in parent.children if child.name == self._new.name]
            with file.change(f"Add {self._new.name} to {parent.name}", parent.line) as change:
                if any(map(self._is_it, alike)):
                    continue
                edit = self._insertion(parent, alike)
                if selects_new is None:
                    selects_new = self._selects_new(file, edit)
                if selects_new:
                    raise Decline(
                        "the path selects what is added too, so each run would add more",
                        "give a narrower path=XPATH",
                    )
                file.edit(change, edit, check=xml.check)

    def _selects_new(self, file: File, edit: Edit) -> bool:
        selected = self.path.select(splice(file.text, [edit]), file.path)
        return any(0 <= each.start - edit.start < len(edit.text) for each in selected)

    def _is_it(self, element: xml.Element) -> bool:
        new, key = self._new, self.order_by
        if not key:
            return element.attributes == new.attributes and _content(element) == _content(new)
        if element.attributes.get(key) != new.attributes[key]:
            return False
        lacks_content = _content(new) not in (_content(element), [""])
        if lacks_content or not new.attributes.items() <= element.attributes.items():
            raise Decline(f"a different element has this {key}", "use xml.set-attribute", line=element.line)
        return True

    def _insertion(self, parent: xml.Element, alike: list[xml.Element]) -> Edit:
        if parent.name == "dict" and [child.name for child in parent.children[:1]] == ["key"]:
            raise Decline("a property list holds keys and values in turn", "add the pair by hand")
        position = len(alike)
        if self.order_by:
            *names, new = (_sortable(each.attributes.get(self.order_by, "")) for each in (*alike, self._new))
            position = place_in_order(names, new)
        if position:
            return parent.with_child(self._new.text, after=alike[position - 1])
        return parent.with_child(self._new.text, before=alike[0] if alike else None)


def _sortable(name: str) -> str:
    """Numbers and versions go by value, so that 3.10 follows 3.9."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name) if re.match(r"v?\d", name) else name


def _content(element: xml.Element) -> list[object]:
    """Return what it holds, without layout, quotes and escapes."""
    children = [(each.name, each.attributes, _content(each)) for each in element.children]
    return [*map(str.strip, element.texts), *children]
