from codemods import Decline, Edit, File, param
from codemods.languages import ini
from codemods.model.edits import line_number

from ._base import IniRecipe, check_key


class RenameKey(IniRecipe):
    """Rename an option of an INI file. A section that has the new key already is declined."""

    to: str = param("The new key.")

    def validate(self) -> None:
        check_key(self.to)

    def visit(self, file: File) -> None:
        section = ini.read(file).sections.get(self.section)
        option = section.get(self.key) if section else None
        if section and option:
            line = line_number(file.text, option.start)
            with file.change(f"Rename {self.key} to {self.to}", line) as change:
                if section.get(self.to) not in (None, option):
                    raise Decline(f"the section has the key {self.to} already", "merge the two by hand")
                edit = Edit(option.start, option.start + len(option.name), self.to)
                file.edit(change, edit, check=ini.check)
