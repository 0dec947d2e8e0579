"""Reading a unified diff: ours, git's, that of `diff -ruN`, or a mailbox of them.

The unidiff package is not used, because it splits names with spaces wrongly and passes over lines in silence.
"""

import codecs
import email
import re
from collections.abc import Iterator
from typing import NamedTuple

from codemods.model.edits import split_lines
from codemods.model.errors import CodemodsError
from codemods.model.workspace import Workspace
from codemods.patches import names
from codemods.patches.model import Commit, FilePatch, Hunk, as_text

_MAIL = re.compile(rb"(?m)^(?=From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001)")
_NEXT_COMMIT = re.compile(r"(From|commit) [0-9a-f]{40,64}\b")
_FIRST_HEADER = re.compile(r"(?m)^(?:diff --git |--- .*\n\+\+\+ ).*")
_GIT_FIELD = re.compile(
    r"(index|(?:old|new|deleted file|new file) mode|(?:rename|copy) (?:from|to)|\w*similarity index) (.*)"
)
_HUNK = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@")
_LEFT_OUT = re.compile(
    r"Only in .*: |Submodule \S+ \w+\.\.|File .* is a .* while file |Symbolic links .* differ"
)
_REFUSED = {
    r"Binary files .* differ$|GIT binary patch$": "a binary patch cannot be applied",
    r"diff --(cc|combined) ": "the diff of a merge cannot be applied",
    r"@@ -\d": "a hunk has no header, or the one before it is longer than it says",
}


class Patch(NamedTuple):
    commits: list[Commit]
    left_out: list[str]  # the lines in which diff says that it did not compare something


def read_patch(data: bytes, name: str, workspace: Workspace, folder: str) -> Patch:
    """`folder` is the current one, from the root."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise CodemodsError("the patch is UTF-16; save it as UTF-8", name)
    text = as_text(b"".join(map(_decoded, _MAIL.split(data.removeprefix(codecs.BOM_UTF8)))))
    if (header := _FIRST_HEADER.search(text)) and header[0].endswith("\r"):
        text = text.replace("\r\n", "\n")  # the patch itself was saved with CRLF
    reader = _Reader(text, workspace, folder)
    try:
        patch = reader.read()
    except CodemodsError as error:
        raise CodemodsError(error.reason, name, reader.line_number) from error
    if not patch.commits and text.strip():
        raise CodemodsError("not a unified diff", name)
    hunks = [hunk for commit in patch.commits for each in commit for hunk in each.hunks]
    if any(hunk.start for hunk in hunks) and all(sign != " " for hunk in hunks for sign, _ in hunk.lines):
        for hunk in hunks:
            hunk.is_bare = True
    return patch


def _decoded(mail: bytes) -> bytes:
    """`branches --patches` encodes a mail that holds CRLF, and mail programs encode others."""
    header = re.split(rb"\r?\n\r?\n", mail, maxsplit=1)[0]
    if not re.search(rb"(?mi)^Content-Transfer-Encoding: (base64|quoted-printable)", header):
        return mail
    body = email.message_from_bytes(mail).get_payload(decode=True)
    return header + b"\n\n" + body if isinstance(body, bytes) else mail


class _Reader:
    def __init__(self, text: str, workspace: Workspace, folder: str) -> None:
        self._lines = split_lines(text)
        self._workspace, self._folder = workspace, folder
        self.line_number = 0  # of the line that was taken last
        self._is_in_message = False  # of a commit, before its first file

    def read(self) -> Patch:
        commits: list[Commit] = [[]]
        left_out: list[str] = []
        written: set[str | None] = set()
        while self._peek():
            line = self._take()
            patch = self._file_patch(line)
            # Diffs that were simply joined show their seam where a file comes up again.
            if (patch and patch.path in written) or _NEXT_COMMIT.match(line):
                commits.append([])
                written.clear()
            self._is_in_message = not patch and (self._is_in_message or bool(_NEXT_COMMIT.match(line)))
            if patch:
                commits[-1].append(patch)
                written.add(patch.target)
            elif _LEFT_OUT.match(line):
                left_out.append(line)
        return Patch([commit for commit in commits if commit], left_out)

    def _peek(self, ahead: int = 0) -> str:
        index = self.line_number + ahead
        return self._lines[index] if index < len(self._lines) else ""

    def _take(self) -> str:
        line = self._peek()
        self.line_number += 1
        return line.removesuffix("\n")

    def _file_patch(self, line: str) -> FilePatch | None:
        """Return None for a line of other text, such as a commit message."""
        if line.startswith("diff --git "):
            patch = self._git_header(line.removeprefix("diff --git "))
        elif line.startswith("--- ") and self._peek().startswith("+++ ") and not self._is_prose():
            patch = FilePatch(
                *names.in_plain_header(line[4:], self._take()[4:], self._workspace, self._folder)
            )
        else:
            for pattern, reason in _REFUSED.items():
                if re.match(pattern, line):
                    raise CodemodsError(reason)
            return None
        patch.source, patch.target = (
            None if path is None else names.checked(path, self._workspace)
            for path in (patch.source, patch.target)
        )
        patch.hunks = list(self._hunks())
        if patch.source == patch.target and not (patch.hunks or patch.is_executable is not None):
            self._file_patch(self._take())  # it may say why
            raise CodemodsError("the header has no hunk")
        return patch

    def _is_prose(self) -> bool:
        """Say whether what looks like a header is part of a commit message."""
        return self._is_in_message and not self._peek(1).startswith("@@")

    def _git_header(self, both_names: str) -> FilePatch:
        fields = {}
        while found := _GIT_FIELD.match(self._peek()):
            fields[found[1]] = found[2]
            self._take()
        if any(value[-6:] in ("120000", "160000") for key, value in fields.items() if _has_mode(key, value)):
            raise CodemodsError("a patch to a link or a submodule cannot be applied; use git apply")
        verb = "copy" if "copy from" in fields else "rename"
        source: str | None
        target: str | None
        if f"{verb} from" in fields and f"{verb} to" in fields:
            source, target = names.unquoted(fields[f"{verb} from"]), names.unquoted(fields[f"{verb} to"])
        else:
            source = target = names.in_git_header(both_names)
        labels = ["", ""]
        if self._peek().startswith("--- ") and self._peek(1).startswith("+++ "):
            labels = [self._take()[4:], self._take()[4:]]
        mode = fields.get("new mode") or fields.get("new file mode")
        return FilePatch(
            None if "new file mode" in fields or labels[0] == names.NO_FILE else source,
            None if "deleted file mode" in fields or labels[1] == names.NO_FILE else target,
            is_executable=mode.strip().endswith("755") if mode else None,
            is_copy=verb == "copy",
        )

    def _hunks(self) -> Iterator[Hunk]:
        while header := _HUNK.match(self._peek()):
            self._take()
            old_count, new_count = int(header[2] or 1), int(header[3] or 1)
            # A hunk with no old lines names the line that it follows.
            start = max(int(header[1]) - 1, 0) if old_count else int(header[1])
            yield Hunk(start, list(self._hunk_lines(old_count, new_count)))
            if self._peek()[:1] in ("+", "-") and not self._peek().startswith(("--", "+++ ")):
                self._take()
                raise CodemodsError("the hunk is longer than its header says")

    def _hunk_lines(self, old_count: int, new_count: int) -> Iterator[tuple[str, str]]:
        while old_count or new_count:
            is_over = not self._peek()
            line = self._take()
            if line in ("", "\r"):
                line = f" {line}"  # an editor took the space off an empty line of context
            sign = line[0]
            old_count -= sign in " -"
            new_count -= sign in " +"
            if is_over or sign not in " +-" or min(old_count, new_count) < 0:
                raise CodemodsError("the hunk does not have the lines that its header counts")
            if self._peek().startswith("\\ "):  # "No newline at end of file", in any language
                self._take()
                yield sign, line[1:]
            else:
                yield sign, f"{line[1:]}\n"


def _has_mode(key: str, value: str) -> bool:
    return key.endswith(" mode") or (key == "index" and " " in value)
