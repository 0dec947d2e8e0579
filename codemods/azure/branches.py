"""Where Azure's files name a branch."""

from codemods.azure.structure import template_calls
from codemods.languages import yaml
from codemods.model.errors import Decline
from codemods.pipelines.branches import PROSE, BranchSyntax, BranchTest, holder_of_ref, path_of

_RESOURCE = "resources/repositories"


class AzureBranches(BranchSyntax):
    filters = r"(?:trigger|pr)(?:/branches)?|(?:trigger|pr|schedules)/branches/(?:include|exclude)"
    unrelated = (
        r"(?:.*/)?(?:(?:paths|tags)/(?:include|exclude)|job|deployment|stage|dependsOn|steps/name"
        rf"|template|{PROSE})"
    )
    variables = r"Build[._]SourceBranch(?:Name)?|System[._]PullRequest[._]TargetBranch(?:Name)?"
    bare_read = r"variables(?:\.NAME(?![\w.])|\[\s*'NAME'\s*\])"
    other_reads = (r"\$\(NAME\)",)
    other_tests = (
        r"\b(?:eq|ne|in|notIn)\(\s*SUBJECT(?P<names>(?:\s*,\s*'[^']*')+)\s*\)",
        r"\b(?:eq|ne)\(\s*(?P<names>'[^']*')\s*,\s*SUBJECT\s*\)",
    )

    def is_own_ref(self, node: yaml.Node) -> bool:
        resource = holder_of_ref(node)
        if resource is None or path_of(resource) != _RESOURCE:
            return False
        return resource.text_at("repository") == "self" and not resource.get("name")

    def repository_of(self, entry: yaml.Node) -> tuple[str, str] | None:
        """The path is that of a template which the file takes from the resource, past any variable in it."""
        resource = entry.parent
        if resource is None or path_of(resource) != _RESOURCE or not resource.text_at("name"):
            return None
        written = (call.text_at("template").rpartition("@") for call in template_calls(resource.file.root))
        paths = (path for path, _, alias in written if alias == resource.text_at("repository"))
        return resource.text_at("name"), next(paths, "").rpartition("}}")[2].strip("/")

    def filter_of(self, entry: yaml.Node) -> list[yaml.Node]:
        return [entry.parent if entry.name in ("include", "exclude") and entry.parent else entry]

    def excludes(self, item: yaml.Node) -> bool:
        return super().excludes(item) or path_of(item).endswith("/exclude")

    def holds_last_part(self, variable: str) -> bool:
        return "sourcebranchname" in variable.lower()

    def check_tested_name(self, test: BranchTest, name: str) -> None:
        if "/" in name and self.holds_last_part(test.variable):
            raise Decline("Build.SourceBranchName holds only a name's last part", "test Build.SourceBranch")
