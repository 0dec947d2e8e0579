import re

from codemods import CodemodsError, Decline, File, param
from codemods.languages import ini
from codemods.languages.ini.document import value_lines
from codemods.model.edits import line_number

from ._base import IniRecipe, check_key


class Set(IniRecipe):
    """Set an option of an INI file, such as tox.ini or setup.cfg, creating the key if it is missing.

    In a value of several lines, those that stay keep their comments.
    """

    value: str = param("The new value. Begin with a line break to start it below the key.")
    create: bool = param("Create a missing key.", default=True)
    parents: bool = param("Also create a missing section.", default=False)
    was: str | None = param(
        "Decline an option whose value is not this. Empty text stands for none.", default=None
    )

    def validate(self) -> None:
        check_key(self.key)
        if not re.fullmatch(r"[^\r\n\[][^\r\n]*", self.section):
            raise CodemodsError(f"{self.section!r} cannot name a section; leave out the brackets")

    def looks_for(self) -> str:
        return f"the section [{self.section}]" if self.create else super().looks_for()

    def sought(self) -> list[str]:
        return [] if self.parents else super().sought()

    def visit(self, file: File) -> None:
        document = ini.read(file)
        section = document.sections.get(self.section)
        option = section.get(self.key) if section else None
        if not (option or (self.create and (section or self.parents))):
            return
        place, own = option or section, document.value(option) if option else None
        line = line_number(file.text, place.start) if place else 1
        with file.change(f"Set {self.key} in [{self.section}]", line) as change:
            if own == value_lines(self.value):
                return
            if own and self.was is not None and own != value_lines(self.was):
                reason = f"{self.key} is {' '.join(own).strip()}, and not {self.was or 'missing'}"
                raise Decline(reason, "edit it by hand")
            change.drafts.append(ini.IniDraft(document, values={(self.section, self.key): self.value}))
