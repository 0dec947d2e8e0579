"""Where GitHub's files name a branch."""

import re
from collections.abc import Iterator

from codemods.github.ownership import owns
from codemods.languages import yaml
from codemods.model.errors import Decline
from codemods.model.workspace import Workspace
from codemods.pipelines.branches import PROSE, BranchPattern, BranchSyntax, branch_in, holder_of_ref

_GLOBS = {"**": ".*", "*": "[^/]*", "?": "?", "+": "+"}
_OWN_NAME = re.compile(
    r"github\.repository\s*[=!]=\s*'([\w.-]+/[\w.-]+)'|github\.com/([\w.-]+/[\w.-]+)/(?:actions|workflows)\b"
)


class GitHubBranches(BranchSyntax):
    filters = r"on/\w+/branches(?:-ignore)?"
    unrelated = (
        r"on/\w+/(?:(?:paths|tags)(?:-ignore)?|workflows)|name|jobs/[^/]+/(?:name|needs)|runs/.*main"
        rf"|.*/steps/(?:name|id)|(?:.*/)?(?:{PROSE})"
    )
    variables = (
        r"github[._](?:ref|ref_name|base_ref)|github\.event\.(?:ref|base_ref|pull_request\.base\.ref"
        r"|merge_group\.base_ref|workflow_run\.head_branch|repository\.default_branch|release\.target_commitish)"
    )
    bare_read = r"(?<![\w.$-])(?=github\.)NAME(?![\w.])"
    other_tests = (r"\bcontains\(\s*fromJSON\(\s*'(?P<names>\[[^']*\])'\s*\)\s*,\s*SUBJECT\s*\)",)

    def is_own_ref(self, node: yaml.Node) -> bool:
        inputs = holder_of_ref(node)
        if inputs is None or inputs.name != "with" or inputs.parent is None:
            return False
        repository = next((each for each in inputs.children if each.name.lower() == "repository"), None)
        is_own = repository is None or "".join(repository.text.split()) == "${{github.repository}}"
        return is_own and inputs.parent.text_at("uses").lower().startswith("actions/checkout@")

    def fits(self, item: yaml.Node, branch: str) -> bool:
        """`*` stops at a slash and `**` does not. `?`, `+` and `[]` are as in a regular expression."""
        glob = branch_in(item.text)
        parts = re.findall(r"\*\*|\[[^\]]*\]|\\.|.", glob)
        regex = "".join(_GLOBS.get(part, part if len(part) > 1 else re.escape(part)) for part in parts)
        return BranchPattern(rf"\A{regex}\Z", glob).fits(branch)

    def check_filter_name(self, name: str) -> None:
        if "+" in name:
            raise Decline("in GitHub's filters, + repeats a character", "write the name by hand, with \\+")


class DependabotBranches(BranchSyntax):
    refs = "updates/target-branch"


def syntax_of(workspace: Workspace, path: str) -> BranchSyntax | None:
    if re.search(r"(?:^|/)\.github/dependabot\.ya?ml$", path):
        return DependabotBranches()
    return GitHubBranches() if owns(workspace, path) else None


def own_names(workspace: Workspace) -> Iterator[str]:
    """Yield what the repository calls itself, in its workflows' conditions and its README's badges."""
    for path in workspace.paths():
        if path.startswith((".github/workflows/", "README")):
            found = _OWN_NAME.findall(workspace.searchable_text(path))
            yield from (tested or linked for tested, linked in found)
