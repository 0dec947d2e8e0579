import re
from collections.abc import Iterator

from codemods import CodemodsError, Decline, Edit, File, Regex, param
from codemods.languages import groovy

from ._base import WAS_COMPUTED, JenkinsRecipe

_LINE = re.compile(
    r"(?m)^[ \t|]*(?:@\w+|(?:[\dH*][^\s%]*[ \t]+){4}[^\s%]+|[\U000f0000-\U000fffff][^%\n]*?)"
    r"(?P<tail>[ \t]*%[ \t]*(?P<values>[^\n]*?))?[ \t]*$"
)
_JOINED = re.compile(r"\s*\+")


class SetCronValue(JenkinsRecipe):
    """Set or remove a parameter's value in the lines of a `parameterizedCron` schedule."""

    name: str = param("The parameter.")
    value: str | None = param("Its new value. Without one, it is removed from the lines.", default=None)
    lines: Regex | None = param("Only lines with a match of this, such as '^0 23'.", default=None)
    add: bool = param("Add it to lines that lack it.", default=False)

    def validate(self) -> None:
        if re.search(r"[;%\n]", self.name + (self.value or "")):
            raise CodemodsError("a schedule's names and values cannot hold ; or % or a line break")

    def looks_for(self) -> str:
        return f"{self.name} in a parameterizedCron line"

    def sought(self) -> list[str]:
        return ["parameterizedCron"]

    def visit(self, file: File) -> None:
        script = groovy.read(file)
        calls = [call for call in script.calls if call.name == "parameterizedCron"]
        if not calls:
            return
        variables = {word for call in calls for word in re.findall(r"\w+", call.source)}
        schedules = {
            each for each in script.strings if each.call == "parameterizedCron" or each.variable in variables
        }
        if not any(_LINE.search(each.text) for each in schedules):
            file.decline(
                script.line(calls[0]), "the schedule is not written out in this file", "edit it by hand"
            )
        for string in script.strings:
            lines = list(_LINE.finditer(string.text)) if string in schedules else []
            if string.call not in ("sh", "bat", "echo"):
                self._decline_unread(file, string, {line.start() for line in lines})
            if edits := [edit for line in lines if self._is_chosen(line[0]) for edit in self._edits(line)]:
                self._change(file, string, edits)

    def _decline_unread(self, file: File, string: groovy.String, read: set[int]) -> None:
        mention = rf"(?m)^(?![ \t]*#).*?[%;][ \t]*{re.escape(self.name)}[ \t]*=.*"
        for each in re.finditer(mention, string.text):
            if each.start() not in read and self._is_chosen(each[0]):
                line = groovy.read(file).line(string.span(*each.span())[0])
                file.decline(
                    line, "this may be part of a schedule, in a form that is not read", "edit it by hand"
                )

    def _change(self, file: File, string: groovy.String, edits: list[Edit]) -> None:
        with groovy.change(file, f"Set {self.name} in the schedule", string) as edit:
            if edits[-1].end >= len(string.text.rstrip(" \t")) and _JOINED.match(file.text, string.end):
                raise Decline("the line goes on in text that is joined to it", "edit it by hand")
            edit.edit_text(string, *edits)
            for part in edits:
                if self.value is not None and string.placeholders.keys() & string.text[part.start : part.end]:
                    file.note(groovy.read(file).line(string.span(part.start, part.end)[0]), WAS_COMPUTED)

    def _is_chosen(self, line: str) -> bool:
        return bool(re.search(self.lines or "", line.strip(" \t|")))

    def _edits(self, line: re.Match[str]) -> Iterator[Edit]:
        values, start = line["values"] or "", line.start("values")
        found = list(re.finditer(rf"(?:^|(?<=;))\s*{re.escape(self.name)}\s*=\s*([^;]*)", values))
        if self.value is not None:
            yield from (Edit(start + each.start(1), start + each.end(1), self.value) for each in found)
            if self.add and not found and (line["tail"] or line[0].isascii()):
                end = line.start() + len(line[0].rstrip(" \t"))
                gap = "" if values[-1:] in ("", ";") else ";"
                yield Edit(end, end, f"{gap if line['tail'] else ' %'}{self.name}={self.value}")
        elif found:
            kept = ";".join(each for each in values.split(";") if each.partition("=")[0].strip() != self.name)
            yield (
                Edit(*line.span("values"), kept.lstrip())
                if kept.strip("; ")
                else Edit(*line.span("tail"), "")
            )
