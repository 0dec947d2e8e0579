"""Turning a step that uses an action into one that runs the action's command."""

import re
from collections.abc import Sequence

from codemods import github
from codemods.github.expressions.in_yaml import reads_in
from codemods.github.legs import system_of
from codemods.languages import yaml
from codemods.languages.holes import HOLE

from .._untrusted import is_untrusted
from .move import Move

_PLACEHOLDER = re.compile(r"\{([\w-]+)\}")
# The actions split arguments at spaces, mind quotes and expand nothing. A shell does just that to these.
_PLAIN = re.compile(r"""(?:[\w\s@%+=:,./-]|'[^'\n]*'|"[^"$`\\\n]*")*""")
# PowerShell takes quotes, a leading @ and an option with a dot in its own way.
_ODD_IN_POWERSHELL = re.compile(r"""['"]|\s@|\s-\w[^\s.]*\.""")
_SHELLS = ("", "bash", "sh", "pwsh", "powershell")


def run_command(move: Move, words: Sequence[str]) -> None:
    """`{name}` in a word stands for an input. A word whose input is not given is left out."""
    parts, texts = [], []
    for word in words:
        names = _PLACEHOLDER.findall(word)
        if all(map(move.inputs.text, names)):
            parts.append(_PLACEHOLDER.sub(lambda found: _on_one_line(move.inputs.text(found[1])), word))
            texts += [text for name in names for text in _plain_texts(move, name)]
    for name in _PLACEHOLDER.findall(" ".join(words)):
        move.inputs.drop(name)
    move.script = " ".join(parts)
    run_in_root(move)
    default = move.step.setting("shell")
    may_be_windows = any(system_of(leg) in ("windows", "unknown") for leg in github.legs_of(move.job))
    is_odd = any(_ODD_IN_POWERSHELL.search(f" {text}") for text in texts)
    if (
        move.user.workflow.is_action
        or (default and default.text not in _SHELLS)
        or (may_be_windows and is_odd)
    ):
        move.keys["shell"] = "bash"


def run_in_root(move: Move) -> None:
    """A default folder counts for a script, but did not for the action."""
    if move.step.setting("working-directory"):
        move.keys.setdefault("working-directory", ".")


def _on_one_line(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", text.strip())


def _plain_texts(move: Move, name: str) -> list[str]:
    """Give the texts that make up the input. Declines unless a shell would read them as the action did."""
    node = move.inputs.node(name)
    if node and any(read.is_shown and is_untrusted(read.path, move.step) for read in reads_in(node)):
        raise move.decline(
            f"{name} holds a value that others choose, which a shell would run", "pass it in env"
        )
    own, *given = (re.sub(HOLE, "_", text) for text in move.inputs.texts(name))
    if not all(map(_PLAIN.fullmatch, [own, *given])) or any("\n" in text for text in given):
        raise move.decline(f"a shell would read {name} in another way", "write the command by hand")
    return [own, *given]


def write_script(edit: yaml.Editor, move: Move) -> None:
    """Put `run` in the place of `uses`."""
    node = move.step.node.get("uses")
    if node is not move.use.node or move.use.node.anchor:
        raise move.decline("an anchor shares its `uses`", "write it out in each step")
    edit.rename(move.use.node, "run")
    edit.set(move.use.node, move.script)
    if any(label.comment == yaml.line_comment(move.use.node) for label in move.use.labels):
        edit.set_line_comment(move.use.node, "")
    for key, value in move.keys.items():
        edit.put(move.step.node, key, value, after=move.use.node)
