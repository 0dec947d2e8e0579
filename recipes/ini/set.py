import re

from codemods import CodemodsError, Decline, File, param
from codemods.languages import ini
from codemods.languages.ini.document import value_lines
from codemods.model.seeking import SeekingRecipe


class Set(SeekingRecipe):
    """Set an option of an INI file, such as tox.ini or setup.cfg, creating the key if it is missing.

    In a value of several lines, those that stay keep their comments.
    """

    files = ini.FILES
    section: str = param("The section, without its brackets.")
    key: str = param("The option. Its case does not count.")
    value: str = param("The new value. Begin with a line break to start it below the key.")
    create: bool = param("Create a missing key.", default=True)
    parents: bool = param("Also create a missing section.", default=False)
    was: str | None = param(
        "Decline an option whose value is not this. Empty text stands for none.", default=None
    )

    def validate(self) -> None:
        if not re.fullmatch(r"[^\s#;\[=:](?:[^\r\n=:]*[^\s=:])?", self.key):
            raise CodemodsError(f"{self.key!r} cannot name an option")
        if not re.fullmatch(r"[^\r\n\[][^\r\n]*", self.section):
            raise CodemodsError(f"{self.section!r} cannot name a section; leave out the brackets")

    def looks_for(self) -> str:
        return f"the section [{self.section}]" if self.create else f"{self.key} in [{self.section}]"

    def sought(self) -> list[str]:
        return [] if self.parents else [re.escape(f"[{self.section}]")]

    def visit(self, file: File) -> None:
        document = ini.read(file)
        section = document.sections.get(self.section)
        option = section.get(self.key) if section else None
        if option or (self.create and (section or self.parents)):
            place = option or section
            line = document.line_at(place.start) if place else 1
            with ini.change(file, f"Set {self.key} in [{self.section}]", line) as edit:
                if option and self.was is not None:
                    self._require_old_value(document.value(option), self.was)
                edit.set(self.section, self.key, self.value)

    def _require_old_value(self, own: list[str], was: str) -> None:
        if own not in (value_lines(was), value_lines(self.value)):
            raise Decline(
                f"{self.key} is {' '.join(own).strip()}, and not {was or 'missing'}", "edit it by hand"
            )
