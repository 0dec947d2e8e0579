import re

from codemods import Decline, Edit, File, param
from codemods.azure.compiler.expressions import BRACES
from codemods.azure.macros import MACRO
from codemods.azure.structure import nodes_in
from codemods.languages import yaml
from codemods.languages.yaml.captures import with_text_replaced
from codemods.pipelines.swap import respelled

from ._legs import LegRecipe, legs_named

_SETTLE = "say what it becomes, with replace=OLD=NEW"


class AddLeg(LegRecipe):
    """Add a leg to matrices as a copy of its sibling, in a `strategy: matrix` and in a `jobMatrix` list.

    The sibling's name is replaced, in upper and lower case too, where it is a whole value or a part of a
    variable's name. A key or a longer value that holds it, as `x86_64` holds `x86`, is declined unless
    `replace` says what becomes of it.
    """

    like: str = param("The leg to copy.")
    replace: dict[str, str] = param("OLD=NEW: other text to change in the copy.", default={})

    def looks_for(self) -> str:
        return f"the leg {self.like}"

    def visit(self, file: File) -> None:
        for matrix in self.matrices(file):
            if siblings := legs_named(matrix, self.like):
                with yaml.change(file, f"Add the leg {self.name}", siblings[0]) as edit:
                    if not legs_named(matrix, self.name):
                        for sibling in siblings:
                            self._add(edit, sibling)
        if not self.jobs:
            self._decline_other_matrices(file)

    def _add(self, edit: yaml.Editor, sibling: yaml.Node) -> None:
        copy = with_text_replaced(yaml.Fragment.entry_of(sibling, comments_above=False), self._edits)
        if not any(self.name in (each.name, each.text) for each in copy.node.walk()):
            raise Decline(f"the copy would not be named {self.name}")
        keys = (each.name for each in sibling.walk() if each.key and not _is_label(each, sibling))
        if key := next(filter(self._guesses, keys), None):
            raise Decline(f"the copy would rename the key {key}, which the job may read", _SETTLE)
        values = [each.text for each in sibling.walk() if each.text]
        for text in (text for text in values if text.lower() != self.like.lower() and self._guesses(text)):
            reason = f"{self.like} is only a part of {text.splitlines()[0]}"
            if self._guesses(MACRO.sub(" ", BRACES.sub(" ", text))):
                raise Decline(reason, _SETTLE)
            edit.note(f"{reason}, so check that value's copy")
        if values and not any(map(self._edits, values)):
            edit.note(f"the new leg has the same values as {self.like}; change them with replace")
        edit.insert(sibling.parent or sibling, copy)

    def _guesses(self, text: str) -> list[Edit]:
        """List the edits that `replace` did not ask for."""
        asked = self._asked(text)
        return [each for each in self._edits(text) if text[each.start : each.end] not in asked]

    def _asked(self, text: str) -> dict[str, str]:
        """`replace`, with the text's other spellings of its versions: 3.11=3.12 makes py311 py312."""
        words = re.findall(r"[A-Za-z]+\d+", text)
        versions = [(old, new) for old, new in self.replace.items() if "." in old]
        spellings = [(word, respelled(word, old, new)) for word in words for old, new in versions]
        return {word: new for word, new in spellings if new != word} | self.replace

    def _decline_other_matrices(self, file: File) -> None:
        """What a template does with an argument is not known, though it may look like a matrix."""
        root, known = yaml.read(file).root, set(self.matrices(file))
        for node in nodes_in(root):
            name = node.parent.text_at("name") if node.parent and node.name == "default" else node.name
            if "matrix" in name.lower() and isinstance(node, yaml.Mapping) and node not in known:
                legs = legs_named(node, self.like)
                if legs and not legs_named(node, self.name):
                    file.decline(
                        legs[0].line, "this matrix is not in a job's strategy", "add the leg by hand"
                    )

    def _edits(self, text: str) -> list[Edit]:
        names = {case(self.like): case(self.name) for case in (str.capitalize, str.lower, str.upper, str)}
        names |= self._asked(text)
        pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        found = re.finditer(rf"(?<![A-Za-z0-9])(?:{pattern})(?![A-Za-z0-9])", text)
        return [Edit(*each.span(), names[each[0]]) for each in found]


def _is_label(entry: yaml.Node, leg: yaml.Node) -> bool:
    """Tell whether its key names the leg. In a list, that is a first key with no text of its own."""
    return entry is leg or (not leg.key and entry is leg.children[0] and not entry.text)
