from codemods import Decline, Edit, File, Recipe, param
from codemods.languages import ini


class RenameKey(Recipe):
    """Rename an option of an INI file. A section that has the new key already is declined."""

    files = ini.FILES
    section: str = param("The section, without its brackets.")
    key: str = param("The option. Its case does not count.")
    to: str = param("The new key.")

    def looks_for(self) -> str:
        return f"{self.key} in [{self.section}]"

    def may_concern(self, path: str, data: bytes) -> bool:
        return f"[{self.section}]".encode() in data

    def visit(self, file: File) -> None:
        document = ini.read(file)
        section = document.sections.get(self.section)
        option = section.get(self.key) if section else None
        if section and option:
            with file.change(f"Rename {self.key} to {self.to}", document.line_at(option.start)) as change:
                if section.get(self.to) not in (None, option):
                    raise Decline(f"the section has the key {self.to} already", "merge the two by hand")
                edit = Edit(option.start, option.start + len(option.name), self.to)
                file.edit(change, edit, check=ini.check)
