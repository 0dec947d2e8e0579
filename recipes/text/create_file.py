from codemods import Decline, File, Recipe, param
from codemods.model.change import WholeDraft


class CreateFile(Recipe):
    """Create a text file. One that is there already with other text is declined."""

    file: str = param("Its path from the root.")
    text: str = param("Its content.")
    executable: bool = param("Make it executable.", default=False)

    def creates(self) -> list[str]:
        return [self.file]

    def visit(self, file: File) -> None:
        if not file.exists:
            with file.change(f"Create {file.path}") as change:
                file.workspace.check_plain(self.file)
                mode = 0o755 if self.executable else None
                change.drafts.append(WholeDraft(file.path, None, self.text, mode=mode))
        elif file.text.splitlines() != self.text.removeprefix("\ufeff").splitlines():
            raise Decline("it is there already, with other text", "merge the two by hand")
