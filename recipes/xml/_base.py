"""What the XML recipes share."""

import re

from codemods.languages import xml
from codemods.model.seeking import SeekingRecipe


class XmlRecipe(SeekingRecipe):
    files = xml.FILES
    path: xml.Path

    def looks_for(self) -> str:
        return str(self.path)

    def sought(self) -> list[str]:
        """Return the elements that the path names before its first condition. A union needs none of them."""
        if "|" in str(self.path):
            return []
        steps = str(self.path).partition("[")[0].split("/")
        return [re.escape(f"<{step}") for step in steps if re.fullmatch(r"\w[\w.-]*", step)]
