"""What the INI recipes share."""

import re

from codemods import CodemodsError, param
from codemods.languages import ini
from codemods.model.seeking import SeekingRecipe


class IniRecipe(SeekingRecipe):
    files = ini.FILES
    section: str = param("The section, without its brackets.")
    key: str = param("The option. Its case does not count.")

    def looks_for(self) -> str:
        return f"{self.key} in [{self.section}]"

    def sought(self) -> list[str]:
        return [re.escape(f"[{self.section}]")]


def check_key(key: str) -> None:
    if not re.fullmatch(r"[^\s#;\[=:](?:[^\r\n=:]*[^\s=:])?", key):
        raise CodemodsError(f"{key!r} cannot name an option")
