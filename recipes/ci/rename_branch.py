import re
from contextlib import suppress

from codemods import CodemodsError, Decline, Edit, File, Recipe, Retired, param
from codemods.languages import yaml
from codemods.languages.yaml.nodes import scalars_in
from codemods.model.edits import line_start
from codemods.pipelines.branches import HEADS, BranchSyntax, BranchTest, branch_in, is_at, path_of
from codemods.services import SERVICES

from ._repositories import is_foreign_text, is_foreign_value

_LEADS_TO_BRANCH = (
    r"\b(?:origin|upstream|heads|branch(?:es)?|blob|tree|raw|edit|commits|compare|gh-readonly-queue)/\Z"
)
_WILDCARD = re.compile(r"(?!/).*[*?\[]")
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
        self.old, self.new = self.old.removeprefix(HEADS), self.new.removeprefix(HEADS)
        for name in self.old, self.new:
            if not re.fullmatch(r"[^\s'\"`$\\*?\[\]();&|<>!^~:,]+", name):
                raise CodemodsError(f"{name!r} is not a plain branch name")
        # In a regular expression, the name's dots and slashes are escaped.
        word = re.sub(r"\\\.|/", lambda found: r"\\?" + found[0], re.escape(self.old))
        # The look-behinds follow the name's first letters, which lets the search skip ahead to those.
        head = re.split(r"\W", self.old)[0]
        before = rf"(?<!\w{head})(?<![\w-]-{head})(?<!\w\.{head})"
        pattern = rf"{head}{before}{word.removeprefix(head)}(?![\w(-]|\.\w)"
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
        syntaxes = (service.branch_syntax(file.workspace, file.path) for service in SERVICES)
        syntax = next(filter(None, syntaxes), None)
        if syntax is None:
            self._dismiss_in_other_file(file)
        elif self.new != self.old:
            for scalar in scalars_in(yaml.read(file)):
                if not scalar.is_key and _WILDCARD.match(scalar.text) and is_at(scalar, syntax.filters):
                    self._check_pattern(file, scalar, syntax)
                self._check_unnamed(file, scalar, syntax)
                if self.old.rpartition("/")[2].lower() in scalar.text.lower():
                    self._check_other_spellings(file, scalar, syntax)
                if self.old in scalar.text:
                    self._rename(file, scalar, syntax)
                    self._dismiss(file, scalar, syntax)

    def _rename(self, file: File, scalar: yaml.Node, syntax: BranchSyntax) -> None:
        description = f"Rename the branch {self.old} to {self.new}"
        is_whole = not scalar.is_key and branch_in(scalar.text) == self.old
        renamed = scalar.text.removesuffix(self.old) + self.new
        pattern = syntax.renamed_pattern(scalar.text, self.old, self.new)
        if (is_whole or pattern) and is_at(scalar, syntax.filters):
            with yaml.change(file, description, scalar) as edit:
                self._rename_in_filter(edit, scalar, pattern or renamed, syntax)
        elif is_whole and syntax.is_own_ref(scalar):
            with yaml.change(file, description, scalar) as edit:
                _set_name(edit, scalar, renamed)
        elif ours := _tests_for(self.old, scalar.text, syntax):
            with yaml.change(file, description, scalar) as edit:
                if _tests_for(self.new, scalar.text, syntax):
                    raise Decline(f"it tests for {self.new} already", f"take out the test for {self.old}")
                if any(_tests_for(self.new, key, syntax) for key in _keys_beside(scalar)):
                    raise Decline(f"a block beside it tests for {self.new}", "join the two by hand")
                edit.edit_text(scalar, *sorted(self._edit_of(scalar, each, syntax) for each in ours))

    def _rename_in_filter(
        self, edit: yaml.Editor, scalar: yaml.Node, renamed: str, syntax: BranchSyntax
    ) -> None:
        for name in scalar.text, renamed:
            syntax.check_filter_name(name)
        others = [each for each in _filters_beside(scalar, syntax) if each is not scalar]
        for each in (each for each in others if syntax.excludes(each) != syntax.excludes(scalar)):
            fits_old, fits_new = (syntax.fits(each, name) for name in (self.old, self.new))
            if branch_in(each.text) == self.new or (syntax.excludes(each) and fits_new and not fits_old):
                raise Decline(f"the filter treats {self.new} the other way", "choose which rule stays")
        # The last match may win, so beside a `!` each entry's place counts.
        is_ordered = any(each.text.startswith("!") and "*" in each.text for each in others)
        if not is_ordered and any(branch_in(each.text) == self.new for each in others):
            edit.delete(scalar)
        else:
            _set_name(edit, scalar, renamed)

    def _edit_of(self, scalar: yaml.Node, test: BranchTest, syntax: BranchSyntax) -> Edit:
        end = test.start + len(test.name)
        for name in self.old, self.new:
            syntax.check_tested_name(test, name)
        if scalar.text[end : end + 1] in ("$", "|", ")") and not re.fullmatch(r"[\w-]+", self.new):
            raise Decline(f"{self.new} would need escapes in this regular expression", "change it by hand")
        return Edit(end - len(self.old), end, self.new)

    def _check_pattern(self, file: File, scalar: yaml.Node, syntax: BranchSyntax) -> None:
        """A wildcard never mentions the branch, and still may fit only one of its names."""
        beside = [
            each
            for each in _filters_beside(scalar, syntax)
            if syntax.excludes(each) == syntax.excludes(scalar)
        ]
        is_lost = not any(branch_in(each.text) == self.old or syntax.fits(each, self.new) for each in beside)
        if is_lost and syntax.fits(scalar, self.old):
            file.decline(scalar.line, f"a pattern fits {self.old} but not {self.new}", f"list {self.new} too")

    def _check_unnamed(self, file: File, scalar: yaml.Node, syntax: BranchSyntax) -> None:
        """A regular expression or a prefix may tell the two names apart, and mention neither."""
        patterns = syntax.patterns_in(scalar)
        for each in (each for each in patterns if not any(self._retired.spans_in(each.written))):
            if each.fits(self.old) and not each.fits(self.new):
                file.decline(
                    scalar.line, f"a pattern fits {self.old} but not {self.new}", "change it by hand"
                )

    def _check_other_spellings(self, file: File, scalar: yaml.Node, syntax: BranchSyntax) -> None:
        """Expressions ignore case, and some variables hold only a name's last part."""
        for test in syntax.tests_in(scalar.text):
            name = test.name.removeprefix(HEADS)
            old, new = (
                each.rpartition("/")[2] if syntax.holds_last_part(test.variable) else each
                for each in (self.old, self.new)
            )
            if name != self.old and name.lower() == old.lower() != new.lower():
                file.decline(scalar.line, f"the test for {name} may mean {self.old}", "change it by hand")

    def _dismiss(self, file: File, scalar: yaml.Node, syntax: BranchSyntax) -> None:
        if scalar.is_key:
            is_unrelated = "${{" not in scalar.text and path_of(scalar) in ("", "jobs", "runs")
        else:
            is_prose = not re.search(rf"['/]{re.escape(self.old)}'", scalar.text) and is_at(
                scalar, syntax.unrelated
            )
            is_unrelated = is_prose or (
                "${{" not in scalar.text and is_foreign_value(file.workspace, syntax, scalar)
            )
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
        if not spans:
            return
        about: list[yaml.Node] = []
        with suppress(CodemodsError):
            about = [each for each in scalars_in(yaml.read(file)) if _ABOUT_BRANCHES.search(path_of(each))]
        for start, end in spans:
            line = file.text[line_start(file.text, start) : start]
            if not _ABOUT_BRANCHES.search(line) and not any(each.start <= start < each.end for each in about):
                file.dismiss(start, end)


def _tests_for(branch: str, text: str, syntax: BranchSyntax) -> set[BranchTest]:
    return {test for test in syntax.tests_in(text) if test.name.removeprefix(HEADS) == branch}


def _set_name(edit: yaml.Editor, scalar: yaml.Node, name: str) -> None:
    if isinstance(scalar, yaml.Scalar) and scalar.is_string:
        edit.set_text(scalar, name)
    else:
        edit.set(scalar, name)  # in quotes, or 3.10 would be read as 3.1


def _filters_beside(scalar: yaml.Node, syntax: BranchSyntax) -> list[yaml.Node]:
    """List all the names and patterns of the filter that holds this one."""
    entry = scalar if scalar.key else scalar.parent or scalar
    return [each for side in syntax.filter_of(entry) for each in side.walk() if each.text]


def _keys_beside(key: yaml.Node) -> list[str]:
    """List the keys of its mapping and, in a list, of the other items: each may be a `${{ if }}`."""
    mapping = key.parent if key.is_key else None
    if mapping is None:
        return []
    holders = mapping.parent.children if isinstance(mapping.parent, yaml.Sequence) else [mapping]
    return [entry.name for holder in holders for entry in holder.children]


def _is_other_word(before: str, after: str) -> bool:
    """Examples are `src/main/java`, `const { main }`, an apt source, and the branch `feature/main`."""
    if re.search(r"\b(?:const|let|var|import)\s+(?:\{\s*)?\Z|\bdeb(?:-src)? [^;&|]*\Z", before):
        return True
    if re.search(_LEADS_TO_BRANCH, before) or re.search(r"(?:@|[$})]/)\Z", before):
        return False
    if re.search(r"\bgit\s[^;&|]*\Z", before) and not after.startswith("/"):
        return False  # it may follow a remote's name
    return bool(re.search(r"[\w.*][/\\]\Z", before) or re.match(r"[/\\][\w.*]{2}", after))
