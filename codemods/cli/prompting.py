"""Asking about each proposal of a review."""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import click
from rich.console import Console
from rich.text import Text

from codemods.cli import output, waiting
from codemods.languages.checking import check_for
from codemods.model.change import Rewrite
from codemods.model.errors import CodemodsError
from codemods.reports.terminal import count, some, visible
from codemods.review import screen
from codemods.review.proposal import Proposal
from codemods.review.session import Session
from codemods.storage.replacing import on_stop_signals

_HELP = """\
y  accept this change                 n  reject it
a  accept the rest of this file       d  reject the rest of this file
A  accept all that remain             s  accept all that make the same edit
e  edit the result, and accept that   k  take back the last answer
w  hide or show changes of indent     q  quit, and keep what is accepted
space  the next page of a long change"""
_LEARN_HELP = "l  once you have edited or rejected a change: learn from that, and work out the others again"

Learn = Callable[[Sequence[Proposal], Sequence[Proposal]], list[str]]  # see `LearnedRounds.learn_from`


def ask(session: Session, learn: Learn | None = None) -> None:
    """Ask until the last proposal, a `q`, the end of input, Ctrl-C, or the terminal's closing."""
    console = _Console(highlight=False, markup=False, emoji=False)
    with suppress(KeyboardInterrupt, EOFError, OSError), on_stop_signals(_stop):
        while proposal := session.current():
            with waiting.hidden():
                _Question(console, session, proposal, learn).settle()


def _stop(*_: object) -> None:
    raise KeyboardInterrupt


class _Console(Console):
    def on_broken_pipe(self) -> None:
        output.discard(sys.stdout)
        raise BrokenPipeError  # rich would end the program


class _Question:
    def __init__(self, console: Console, session: Session, proposal: Proposal, learn: Learn | None) -> None:
        self._console, self._session, self._proposal = console, session, proposal
        self._is_learned = learn is not None
        self._learn = learn if learn and session.is_corrected else None
        self._moved = screen.moved_right(proposal)
        self._hides_indent = bool(self._moved)
        self._unshown: list[Text] = []
        self._typed: dict[str, str] = {}  # what the user left in the editor, by path

    def settle(self) -> None:
        session, proposal = self._session, self._proposal
        self._show()
        while True:
            alike = session.alike(proposal)
            key = self._key(len(alike))
            if key in ("y", "n", "s"):
                return session.answer(alike if key == "s" else [proposal], key != "n")
            if key in ("a", "d"):
                return session.answer_file(proposal.path, key == "a")
            if key == "A":
                return session.accept_all()
            if key == "q":
                raise EOFError
            if (key == "k" and session.back()) or (key == "e" and self._edit()):
                return None
            if key == "l" and self._learn:
                return self._learn_again(self._learn)
            if key == "w":
                self._hides_indent = not self._hides_indent
                self._show()
            elif key in ("", " "):
                self._page()
            elif key != "e":
                keys = f"{_HELP}\n{_LEARN_HELP}" if self._is_learned else _HELP
                self._console.print("This is the first change." if key == "k" else keys)

    def _learn_again(self, learn: Learn) -> None:
        try:
            with waiting.shown("learning"):
                paths = learn(self._session.answered(True)[0], self._session.answered(False)[0])
        except CodemodsError as error:
            output.tell("error", str(error))
            return
        self._session.reopen()
        heading = f"Learned again. That changes the result for {count(len(paths), 'file')}."
        self._console.print(Text(visible("\n    ".join([heading, *some(paths)]))))

    def _show(self) -> None:
        change = self._proposal.change
        title = Text(visible(change.recipe) + self._session.position, "bold")
        self._console.print()
        self._console.rule(title, align="left", style="dim")
        place = visible(f"{change.path}:{change.line}")
        self._console.print(Text.assemble(visible(change.description), "\n", (place, "bold")))
        if self._hides_indent:
            moved = f"{count(self._moved, 'line')} only moved right"
            hidden = moved if self._moved else "Changes of indent are hidden"
            self._console.print(Text(f"{hidden}; w shows that.", "dim"))
        self._unshown = list(screen.diff_lines(self._proposal, self._console, hide_indent=self._hides_indent))
        self._page()

    def _page(self) -> None:
        is_paged = self._console.is_terminal and sys.stdin.isatty()
        size = max(self._console.height - 7, 5) if is_paged else len(self._unshown)
        page, self._unshown = self._unshown[:size], self._unshown[size:]
        if page:
            self._console.print(Text("\n").join(page), soft_wrap=True)

    def _key(self, alike: int) -> str:
        more = f"{count(len(self._unshown), 'more line')} (space). " if self._unshown else ""
        same = f"s takes {alike} alike. " if alike > 1 else ""
        learn = "l learns from your answers. " if self._learn else ""
        question = Text.assemble(more, same, learn, ("Accept? [y,n,a,d,A,s,e,k,w,q,?] ", "bold"))
        self._console.print(question, end="", soft_wrap=True)
        try:
            if sys.stdin.isatty():
                typed = click.getchar()
            else:
                typed = sys.stdin.buffer.readline().decode(errors="replace")
            if not typed:
                raise EOFError
        except (KeyboardInterrupt, EOFError):
            self._console.print()
            raise
        key = typed.strip()
        self._console.print(visible(key))
        return key

    def _edit(self) -> bool:
        """Return False if the proposal must be asked about again. The user's text is kept for another try."""
        try:
            self._proposal.edited = [self._edited(each) for each in self._proposal.rewrites]
        except CodemodsError as error:
            line = f"line {error.line}: " if error.line else ""
            output.tell("error", f"{line}{error.reason}; e opens your text again")
            return False
        self._session.answer([self._proposal], True)
        return True

    def _edited(self, rewrite: Rewrite) -> Rewrite:
        if rewrite.after is None:
            return rewrite
        text = _in_editor(rewrite.path, self._typed.get(rewrite.path, rewrite.after))
        self._typed[rewrite.path] = text
        if (check := check_for(rewrite.path)) and _passes(check, rewrite.before or ""):
            check(text)
        return rewrite._replace(after=text)


def _passes(check: Callable[[str], object], text: str) -> bool:
    """A patch may change a file that did not parse before it either."""
    try:
        check(text)
    except CodemodsError:
        return False
    return True


def _in_editor(path: str, text: str) -> str:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    with tempfile.TemporaryDirectory(prefix="codemods-") as folder:
        file = Path(folder, Path(path).name)
        file.write_bytes(text.encode(errors="surrogateescape"))
        try:
            status = subprocess.call([*shlex.split(editor, posix=os.name != "nt"), str(file)])
            edited = file.read_bytes().decode(errors="surrogateescape")
        except (OSError, ValueError) as error:
            raise CodemodsError(f"the editor {editor} cannot be run: {error}") from error
    if status:
        raise CodemodsError(f"the editor exited with {status}")
    return edited
