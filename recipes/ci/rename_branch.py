import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase

from codemods import CodemodsError, Decline, Edit, File, Recipe, Retired, param
from codemods.languages import yaml
from codemods.services import service_name

from ._comparisons import Comparison, comparisons
from ._patterns import github_glob, patterns_in, whole_regex
from ._places import PLACES, Places, is_at, is_own_ref, path_of
from ._repositories import is_foreign_text, is_foreign_value

_HEADS = "refs/heads/"
_LEADS_TO_BRANCH = (
    r"\b(?:origin|upstream|heads|branch(?:es)?|blob|tree|raw|edit|commits|compare|gh-readonly-queue)/\Z"
)
_WILDCARD = re.compile(r"(?!/).*[*?\[]")
_GITLAB_KEYWORDS = {
    *("api", "branches", "chat", "external", "external_pull_requests", "merge_requests"),
    *("pipelines", "pushes", "schedules", "tags", "triggers", "web"),
}
_ABOUT_BRANCHES = re.compile(
    r"(?i)branch|refs/heads/|\borigin\b|\b(?:ref|revision)\b|targetRevision|\bbase *[=~!]"
)


class RenameBranch(Recipe):
    """Rename a branch in the triggers, checkouts and conditions of Azure, GitHub and GitLab pipelines.

    Only whole names count, so renaming `amd-staging` leaves `amd-staging-next` alone. A branch of another
    repository stays. Any other mention that may be the branch, as in a script or a variable, is declined.
    """

    files = yaml.FILES
    old: str = param("The branch.")
    new: str = param("Its new name.")

    def validate(self) -> None:
        self.old, self.new = self.old.removeprefix(_HEADS), self.new.removeprefix(_HEADS)
        for name in self.old, self.new:
            if not re.fullmatch(r"[^\s'\"`$\\*?\[\]();&|<>!^~:,]+", name):
                raise CodemodsError(f"{name!r} is not a plain branch name")
        # In a regular expression, the name's dots and slashes are escaped.
        word = re.sub(r"\\\.|/", lambda found: r"\\?" + found[0], re.escape(self.old))
        pattern = rf"(?<!\w)(?<![\w-]-)(?<!\w\.){word}(?![\w(-]|\.\w)"
        unless = "" if self.new == self.old else re.escape(self.new)
        self._retired = Retired(
            pattern,
            f"the branch {self.old}",
            regex=True,
            unless=unless,
            reason="this recipe changes only triggers, checkouts and conditions",
            also_in="scripts",
        )

    def looks_for(self) -> str:
        return f"the branch {self.old}"

    def retires(self) -> list[Retired]:
        return [] if self.new == self.old else [self._retired]

    def visit(self, file: File) -> None:
        places = _places_in(file)
        if places is None:
            self._dismiss_in_other_file(file)
        elif self.new != self.old:
            for scalar in _scalars(file):
                if not scalar.is_key and _WILDCARD.match(scalar.text) and is_at(scalar, places.filters):
                    self._check_pattern(file, scalar)
                if places.variables:
                    self._check_unnamed(file, scalar, places)
                if places.variables and self.old.rpartition("/")[2].lower() in scalar.text.lower():
                    self._check_other_spellings(file, scalar, places)
                if self.old in scalar.text:
                    self._rename(file, scalar, places)
                    self._dismiss(file, scalar, places)

    def _rename(self, file: File, scalar: yaml.Node, places: Places) -> None:
        description = f"Rename the branch {self.old} to {self.new}"
        is_whole = not scalar.is_key and _branch(scalar.text) == self.old
        renamed = scalar.text.removesuffix(self.old) + self.new
        if is_whole and is_at(scalar, places.filters):
            with yaml.change(file, description, scalar) as edit:
                self._rename_in_filter(edit, scalar, renamed)
        elif is_whole and (is_at(scalar, places.refs) or is_own_ref(scalar)):
            with yaml.change(file, description, scalar) as edit:
                _set_name(edit, scalar, renamed)
        elif places.variables:
            tests = list(comparisons(scalar.text, places.variables))
            if ours := {each for each in tests if each.name.removeprefix(_HEADS) == self.old}:
                with yaml.change(file, description, scalar) as edit:
                    if any(each.name.removeprefix(_HEADS) == self.new for each in tests):
                        raise Decline(f"it tests for {self.new} already", f"take out the test for {self.old}")
                    others = (
                        each for key in _keys_beside(scalar) for each in comparisons(key, places.variables)
                    )
                    if any(each.name.removeprefix(_HEADS) == self.new for each in others):
                        raise Decline(f"a block beside it tests for {self.new}", "join the two by hand")
                    edit.edit_text(scalar, *sorted(self._edit_of(scalar, each) for each in ours))

    def _rename_in_filter(self, edit: yaml.Editor, scalar: yaml.Node, renamed: str) -> None:
        keywords = _GITLAB_KEYWORDS.intersection((scalar.text, renamed))
        if keywords and is_at(scalar, PLACES["gitlab"].filters):
            raise Decline(f"{min(keywords)} is a keyword in only and except", "test the branch in rules")
        if "+" in self.old + self.new and is_at(scalar, PLACES["github"].filters):
            raise Decline("in GitHub's filters, + repeats a character", "write the name by hand, with \\+")
        others = [each for each in _filters_beside(scalar) if each is not scalar]
        for each in (each for each in others if _excludes(each) != _excludes(scalar)):
            fits_old, fits_new = (_fits(each, name) for name in (self.old, self.new))
            if _branch(each.text) == self.new or (_excludes(each) and fits_new and not fits_old):
                raise Decline(f"the filter treats {self.new} the other way", "choose which rule stays")
        # In GitHub's lists the last match wins, so beside a `!` each entry's place counts.
        is_ordered = any(each.text.startswith("!") and "*" in each.text for each in others)
        if not is_ordered and any(_branch(each.text) == self.new for each in others):
            edit.delete(scalar)
        else:
            _set_name(edit, scalar, renamed)

    def _edit_of(self, scalar: yaml.Node, test: Comparison) -> Edit:
        end = test.start + len(test.name)
        if test.is_of_last_part and "/" in self.old + self.new:
            raise Decline("Build.SourceBranchName holds only a name's last part", "test Build.SourceBranch")
        if scalar.text[end : end + 1] in ("$", "|", ")") and not re.fullmatch(r"[\w-]+", self.new):
            raise Decline(f"{self.new} would need escapes in this regular expression", "change it by hand")
        return Edit(end - len(self.old), end, self.new)

    def _check_pattern(self, file: File, scalar: yaml.Node) -> None:
        """A wildcard never mentions the branch, and still may fit only one of its names."""
        beside = [each for each in _filters_beside(scalar) if _excludes(each) == _excludes(scalar)]
        is_lost = not any(_branch(each.text) == self.old or _fits(each, self.new) for each in beside)
        if is_lost and _fits(scalar, self.old):
            file.decline(scalar.line, f"a pattern fits {self.old} but not {self.new}", f"list {self.new} too")

    def _check_unnamed(self, file: File, scalar: yaml.Node, places: Places) -> None:
        """A regular expression or a prefix may tell the two names apart, and mention neither."""
        patterns = list(patterns_in(scalar.text, places.variables))
        if scalar.text.startswith("/") and places is PLACES["gitlab"]:
            is_used = re.search(rf"(?:{places.variables})\s*[=!]~\s*\${re.escape(scalar.name)}\b", file.text)
            if is_used or is_at(scalar, places.filters):
                patterns += whole_regex(scalar.text)
        for each in (each for each in patterns if not any(self._retired.spans_in(each.written))):
            if each.fits(self.old) and not each.fits(self.new):
                file.decline(
                    scalar.line, f"a pattern fits {self.old} but not {self.new}", "change it by hand"
                )

    def _check_other_spellings(self, file: File, scalar: yaml.Node, places: Places) -> None:
        """Expressions ignore case, and Build.SourceBranchName holds only a name's last part."""
        for test in comparisons(scalar.text, places.variables):
            name = test.name.removeprefix(_HEADS)
            old, new = (
                each.rpartition("/")[2] if test.is_of_last_part else each for each in (self.old, self.new)
            )
            if name != self.old and name.lower() == old.lower() != new.lower():
                file.decline(scalar.line, f"the test for {name} may mean {self.old}", "change it by hand")

    def _dismiss(self, file: File, scalar: yaml.Node, places: Places) -> None:
        if scalar.is_key:
            is_unrelated = "${{" not in scalar.text and path_of(scalar) in ("", "jobs", "runs")
        else:
            is_prose = not re.search(rf"['/]{re.escape(self.old)}'", scalar.text) and is_at(
                scalar, places.unrelated
            )
            is_unrelated = is_prose or ("${{" not in scalar.text and is_foreign_value(file.workspace, scalar))
        for start, end in self._retired.spans_in(scalar.source):
            before, after = scalar.source[:start].rpartition("\n")[2], scalar.source[end:].partition("\n")[0]
            if (
                is_unrelated
                or _is_other_word(before, after)
                or is_foreign_text(file.workspace, before, after)
            ):
                file.dismiss(scalar.start + start, scalar.start + end)

    def _dismiss_in_other_file(self, file: File) -> None:
        """Another tool's file is never edited, and the word counts only where it speaks of branches."""
        spans = list(self._retired.spans_in(file.text))
        about: list[yaml.Node] = []
        with suppress(CodemodsError):
            about = (
                [each for each in _scalars(file) if _ABOUT_BRANCHES.search(path_of(each))] if spans else []
            )
        for start, end in spans:
            line = file.text[file.text.rfind("\n", 0, start) + 1 : start]
            if not _ABOUT_BRANCHES.search(line) and not any(each.start <= start < each.end for each in about):
                file.dismiss(start, end)


def _places_in(file: File) -> Places | None:
    if re.search(r"(?:^|/)\.github/dependabot\.ya?ml$", file.path):
        return PLACES["dependabot"]
    return PLACES.get(service_name(file.workspace, file.path) or "")


def _scalars(file: File) -> Iterator[yaml.Node]:
    nodes = (node for document in yaml.read(file).documents for node in document.walk())
    return (part for node in nodes for part in (node.key, node) if isinstance(part, yaml.Scalar))


def _set_name(edit: yaml.Editor, scalar: yaml.Node, name: str) -> None:
    if isinstance(scalar, yaml.Scalar) and scalar.is_string:
        edit.set_text(scalar, name)
    else:
        edit.set(scalar, name)  # in quotes, or 3.10 would be read as 3.1


def _branch(text: str) -> str:
    return text.removeprefix("!").removeprefix(_HEADS)


def _fits(item: yaml.Node, branch: str) -> bool:
    """Whether an item of a filter fits the branch, in the syntax of its service."""
    if is_at(item, PLACES["github"].filters):
        return github_glob(_branch(item.text)).fits(branch)
    if item.text.startswith("/"):
        return any(each.fits(branch) for each in whole_regex(item.text))
    return fnmatchcase(branch, _branch(item.text))


def _filters_beside(scalar: yaml.Node) -> list[yaml.Node]:
    """All the names and patterns of the filter that holds this one."""
    holder = scalar if scalar.key else scalar.parent or scalar
    if holder.name in ("include", "exclude") and holder.parent:
        holder = holder.parent
    sides = [holder]
    if holder.name in ("only", "except") and holder.parent:
        sides = [each for each in holder.parent.children if each.name in ("only", "except")]
    return [each for side in sides for each in side.walk() if each.text]


def _keys_beside(key: yaml.Node) -> list[str]:
    """The keys of its mapping and, in a list, of the other items: each may be a `${{ if }}`."""
    mapping = key.parent if key.is_key else None
    if mapping is None:
        return []
    holders = mapping.parent.children if isinstance(mapping.parent, yaml.Sequence) else [mapping]
    return [entry.name for holder in holders for entry in holder.children]


def _excludes(item: yaml.Node) -> bool:
    return item.text.startswith("!") or path_of(item).endswith(("/exclude", "/except"))


def _is_other_word(before: str, after: str) -> bool:
    """As in `src/main/java`, `const { main }`, an apt source, or another branch's name: `feature/main`."""
    if re.search(r"\b(?:const|let|var|import)\s+(?:\{\s*)?\Z|\bdeb(?:-src)? [^;&|]*\Z", before):
        return True
    if re.search(_LEADS_TO_BRANCH, before) or re.search(r"(?:@|[$})]/)\Z", before):
        return False
    if re.search(r"\bgit\s[^;&|]*\Z", before) and not after.startswith("/"):
        return False  # it may follow a remote's name
    return bool(re.search(r"[\w.*][/\\]\Z", before) or re.match(r"[/\\][\w.*]{2}", after))
