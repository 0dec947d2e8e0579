import re

from codemods import CodemodsError, File, Retired, github, param
from codemods.github.actions.uses import uses_in
from codemods.languages import yaml

from ._versions import set_version


class SetActionVersion(github.GitHubRecipe):
    """Change the version of a GitHub action or reusable workflow, wherever it is used.

    A comment that names the old version, as after a pinned commit, must be given its new text. It may read
    `# v4`, `# tag=v4` or `# ratchet:owner/repo@v4`, beside the line or above it.
    """

    action: str = param("Its name, such as actions/checkout. Actions in its folders count too.")
    version: str = param("The new tag, branch or commit.")
    comment: str = param(
        "The version as a comment names it, such as v4.2.2. It is added if missing.", default=""
    )

    def validate(self) -> None:
        if "@" in self.action:
            raise CodemodsError(f"give the action without a version, as {self.action.partition('@')[0]}")
        if not re.fullmatch(r"[^\s@]\S*", self.version):
            raise CodemodsError(f"{self.version!r} is no tag, branch or commit")

    def looks_for(self) -> str:
        return f"a use of {self.action}"

    def retires(self) -> list[Retired]:
        other = (
            rf"(?<![\w./-]){re.escape(self.action)}(?:/[\w./-]*)?@(?!{re.escape(self.version)}(?![\w./-]))"
        )
        return [Retired(other, f"another version of {self.action}", regex=True, ignore_case=True)]

    def visit(self, file: File) -> None:
        label = " ".join(self.comment.removeprefix("#").split())
        for use in uses_in(yaml.read(file)):
            if f"{use.name}/".lower().startswith(f"{self.action}/".lower()):
                with yaml.change(file, f"Use {self.action}@{self.version}", use.node) as edit:
                    set_version(edit, use, self.version, label)
