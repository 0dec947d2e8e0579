import re

from codemods import CodemodsError, Decline, File, Retired, github, param
from codemods.github.actions.releases import obstacle_to_pin
from codemods.github.actions.uses import ActionRef, uses_in
from codemods.github.actions.versions import COMMIT
from codemods.languages import yaml
from codemods.model.facts import Facts

from ._actions.refs import set_version


class PinActions(github.GitHubRecipe):
    """Pin actions and reusable workflows to commits, with the tag as a comment.

    `codemods pins` prints the table. An action that the table lacks is declined.
    """

    pins: dict[str, str] = param("The commit of each version, as owner/repo@tag=COMMIT.")

    def validate(self) -> None:
        for name, commit in self.pins.items():
            if not re.fullmatch(r"[\w.-]+/[^@\s]+@\S+", name):
                raise CodemodsError(f"the pin {name} is not of the form owner/repo@tag")
            if not COMMIT.fullmatch(commit):
                raise CodemodsError(f"the pin of {name} is not a full commit id: {commit}")

    def retires(self) -> list[Retired]:
        pinned = (name.partition("@") for name in self.pins)
        return [
            Retired(
                rf"(?<![\w./-])(?i:{re.escape(name)})(?:/[\w./-]*)?@{re.escape(tag)}(?![\w./-])",
                f"{name}@{tag}",
                regex=True,
                reason="this recipe pins only a `uses`",
            )
            for name, _, tag in pinned
            if not COMMIT.fullmatch(tag)
        ]

    def visit(self, file: File) -> None:
        for use in uses_in(yaml.read(file)):
            if not COMMIT.fullmatch(use.ref):
                with yaml.change(file, f"Pin {use.name}@{use.ref}", use.node) as edit:
                    set_version(edit, use, self._commit_of(use, file.workspace.facts), use.ref)

    def _commit_of(self, use: ActionRef, facts: Facts) -> str:
        if obstacle := obstacle_to_pin(facts, use):
            raise obstacle
        if (comment := yaml.line_comment(use.node)) and "ratchet:exclude" in comment.text:
            raise Decline("its comment asks not to pin it")
        for key, commit in self.pins.items():
            name, _, tag = key.partition("@")
            if tag == use.ref and name.lower() in (use.repository.lower(), use.name.lower()):
                return commit
        raise Decline(f"pins has no {use.repository}@{use.ref}", "`codemods pins` prints the table")
