import re
from contextlib import suppress
from itertools import groupby

from codemods import Decline, File, Regex, param
from codemods.languages import yaml

from ._base import EntryRecipe
from ._script_lines import BY_HAND, ScriptLines

_SCRIPT_KEYS = ("script", "bash", "pwsh", "powershell", "run", "command", "inlineScript", "inline")
_JOINT = re.compile(r"(?:&&|\|\||;)[ \t]*[\\`^]?\n|[\\`^]\n\s*(?:&&|\|\||;)")


class RemoveLines(EntryRecipe):
    """Remove lines from a script, or from a list of commands. The step goes too once its script is empty."""

    matching: Regex = param(
        "Lines with a match of this go. A command that is continued over several lines goes whole."
    )
    prune: bool = param("Delete the list item that holds an emptied script.", default=True)

    def edit_all(self, file: File, matches: list[yaml.Match]) -> None:
        steps = {match.node: step for match in matches if (step := self._emptied_step(match.node))}
        going = set(steps.values())
        for match in matches:
            self._note_indented_lines(file, match.node)
            with self.change(file, self.describe_edit(match.node), match) as edit:
                holder = steps[match.node].parent if match.node in steps else None
                if holder and holder.name == "steps" and going.issuperset(holder.children):
                    raise Decline("no step would be left", "remove the job, or set prune=false")
                self.edit(edit, match.node)

    def _emptied_step(self, script: yaml.Node) -> yaml.Node | None:
        with suppress(Decline):  # the edit reports it
            if self.prune and self._has_match(script.text) and not self._kept(script).strip():
                return _step_of(script)
        return None

    def edit(self, edit: yaml.Editor, node: yaml.Node) -> None:
        source = yaml.followed(node)
        if source is not node or isinstance(node, yaml.Mapping):
            if any(self._has_match(yaml.followed(each).text) for each in source.walk()):
                what = "an alias" if source is not node else "a mapping"
                raise Decline(f"it is {what}, not a script", "name the script in the path", line=node.line)
        elif isinstance(node, yaml.Sequence):
            if node.children and all(item.text and not self._kept(item).strip() for item in node.children):
                raise Decline("no command would be left in the list", "delete the list with yaml.delete")
            for item in node.children:
                self.edit(edit, item)
        else:
            self._check_folded_lines(node)
            if self._has_match(node.text):
                self._remove(edit, node)

    def _check_folded_lines(self, script: yaml.Node) -> None:
        """YAML may fold several lines of the file into one. Only a command then goes whole."""
        if script.source.startswith("|"):
            return
        written = [line.strip() for line in script.source.strip("'\"").splitlines()]
        is_command = not script.key or script.name in _SCRIPT_KEYS
        for line in script.text.splitlines():
            parts = (part for part in written if part and part != line.strip() and f" {part} " in f" {line} ")
            matches = [self._has_match(part) for part in parts]
            goes_whole = self._has_match(line) and (is_command or all(matches))
            if any(matches) and not goes_whole:
                raise Decline(
                    "the line is folded into one with its neighbours", "take it out with yaml.replace-text"
                )

    def _note_indented_lines(self, file: File, script: yaml.Node) -> None:
        lines = script.text.splitlines()
        if any(self._has_match(line.strip()) and not self._has_match(line) for line in lines):
            file.note(script.line, "a line stays only for the spaces around it; allow them with \\s*")

    def _has_match(self, text: str) -> bool:
        return any(re.search(self.matching, each) for each in (*text.splitlines(), text.rstrip("\n")) if text)

    def _remove(self, edit: yaml.Editor, script: yaml.Node) -> None:
        kept = self._kept(script)
        if kept.strip() or not self.prune:
            edit.set_text(script, kept if script.text.endswith("\n") else kept.removesuffix("\n"))
        else:
            edit.delete(_step_of(script))

    def _kept(self, script: yaml.Node) -> str:
        lines = ScriptLines(script, script.text)
        going = {span for span in lines.spans if self._goes(script.text[slice(*span)])}
        if any(map(lines.is_doubtful, going)):
            raise Decline(
                "where the command ends depends on the shell, which the step does not name", BY_HAND
            )
        runs = (list(run) for goes, run in groupby(lines.spans, going.__contains__) if goes)
        lines.check_removal([(run[0][0], run[-1][1]) for run in runs])
        return "".join(script.text[slice(*span)] for span in lines.spans if span not in going)

    def _goes(self, lines: str) -> bool:
        """A command goes with its strings and heredocs only for a match in its first line."""
        if not self._has_match(lines):
            return False
        has_long_text = re.search(r"[^\\`^&|, \t][ \t]*\n(?s:.)", lines)
        commands = [lines.partition("\n")[0]] if has_long_text else _JOINT.split(lines)
        if not all(self._has_match(command) for command in commands if command.strip()):
            raise Decline("the line is a part of a chain of commands, a string or a heredoc", BY_HAND)
        return True


def _step_of(script: yaml.Node) -> yaml.Node:
    """The list item that does nothing but run the script."""
    if isinstance(script.parent, yaml.Sequence):
        return script
    step = script.parent
    if step and step.name in ("inputs", "with", "run"):
        step = step.parent
    if script.name not in _SCRIPT_KEYS or step is None or not _is_step(step):
        raise Decline("the script would be empty, and it is not in a list of steps", "set prune=false")
    name = step.text_at("id") or step.text_at("name")
    if name and re.search(rf"[.('\[]{re.escape(name)}(?:'\])?\.\w", step.file.text):
        raise Decline("the script would be empty, and the file refers to its step", "set prune=false")
    return step


def _is_step(item: yaml.Node) -> bool:
    keys = (each.name.lower() for each in item.ancestors() if each.key and not each.name.startswith("${{"))
    return isinstance(item.parent, yaml.Sequence) and next(keys, "steps").endswith(("steps", "default"))
