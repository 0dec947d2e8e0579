"""Flags that are stored under a name, and the places that expand them."""

import re
from collections.abc import Sequence

from codemods import Decline
from codemods.commands import Command

from ._flags import is_cmake, surely_configures

_HANDLE_VARIABLES = ("export", "local", "declare", "readonly", "[", "test")


def users_of_flags(flags: Command, every: Sequence[Command]) -> list[Command]:
    """The commands that expand a stored value of flags."""
    name = re.compile(rf"\b{re.escape(flags.holder)}\b")
    reading = (each for each in every if each is not flags) if flags.holder else ()
    return [
        each for each in reading if any(not word.is_literal and name.search(word.text) for word in each.words)
    ]


def assignments_of(flags: Command, every: Sequence[Command]) -> list[Command]:
    """All that the job stores under the same name, with these flags."""
    return [each for each in every if each.holder == flags.holder and each.job == flags.job]


def extends(flags: Command, lines: Sequence[str]) -> bool:
    """Whether they are added to what their variable holds, by the `lines` of their file."""
    name = re.escape(flags.holder)
    adding = rf"\b{name}\s*(?:\+|<<|\.(?:append|extend)\b|=[^;]*\b{name}\b(?!=))"
    return bool(flags.holder and re.search(adding, lines[flags.line - 1]))


def is_conditional(flags: Command) -> bool:
    """Whether a script may pass over this assignment."""
    if not (statement := flags.statement):
        return False
    is_in_branch = any(block.kind in ("branch", "case") for block in statement.block.outward())
    return is_in_branch or statement.pipeline is not statement.pipeline.chain.pipelines[0]


def check_holder(flags: Command, every: Sequence[Command], named: Sequence[str]) -> None:
    """Raise Decline if stored flags that do not speak of CMake are seen to go to something else."""
    if flags.holder in named or surely_configures(flags):
        return
    in_value = re.compile(rf"-D.*\b{re.escape(flags.holder)}\b")
    for user in users_of_flags(flags, every):
        is_passed_on = is_cmake(user) and not any(in_value.match(word.text) for word in user.words)
        if not (is_passed_on or user.is_message or user.name in _HANDLE_VARIABLES):
            raise Decline(f"{flags.holder} may hold the flags of another program", "name it in `holders`")


def check_emptying(flags: Command, every: Sequence[Command], text: str) -> None:
    """Raise Decline if the file's `text` treats an empty value as more than no flags."""
    name = re.escape(flags.holder)
    if re.search(rf"\$\{{{name}:(?:[=?+]|-(?!\}}))", text):
        raise Decline(f"{flags.holder} would be empty, and the script tests for that", "edit it by hand")
    quoted = re.compile(rf'"\$[{{( ]*(?:\w+\.)*{name}(?:\[\*\])?[ )}}]*"')
    for user in users_of_flags(flags, every):
        if not user.is_message and any(quoted.fullmatch(word.source) for word in user.arguments):
            raise Decline(f"{flags.holder} would be empty, and is used in quotes", "edit it by hand")


def check_quoting(flags: Command, every: Sequence[Command], text: str) -> None:
    """Raise Decline unless one way to quote a value is right wherever the file's `text` expands these flags.

    What a shell expands is not read again. What a service fills in, or `bash -c` is given, is.
    """
    if flags.path.endswith(".py"):
        return  # the items of a list need no quotes
    is_groovy = not flags.statement and not flags.path.endswith((".yml", ".yaml"))
    if not (_is_read_once_in_groovy if is_groovy else _is_expanded_alike)(flags, every, text):
        why = f"the value needs quotes, and {flags.holder} is expanded where they may be read differently"
        raise Decline(why, "edit it by hand")


def _is_read_once_in_groovy(flags: Command, every: Sequence[Command], text: str) -> bool:
    """Whether Groovy puts the value, and each that takes it in, only outside quotes in a call of cmake."""
    names = [flags.holder]
    for name in names:
        use = rf"(?:\$\{{?|(?<!\s)\s*\+\s*)(?:env\.)?{re.escape(name)}\b"
        places = [found.start() for found in re.finditer(use, text)]
        for user in (each for each in every if not each.is_message):
            for word in user.words:
                start, end = user.host.span_of(word, word)
                inside = [place for place in places if start <= place < end]
                if not inside:
                    continue
                # One character stands for what Groovy fills in. As a word's last, it is outside quotes.
                if inside != [end - 1] or user.outer or _is_other_program(user):
                    return False
                if user.holder and user.holder not in names:
                    names.append(user.holder)
    return True


def _is_other_program(command: Command) -> bool:
    """Such as ssh, which has another shell read its arguments."""
    return command.program is not None and command.program.is_literal and not is_cmake(command)


def _is_expanded_alike(flags: Command, every: Sequence[Command], text: str) -> bool:
    name = re.escape(flags.holder)
    by_shell = rf"\$\{{?{name}(?![\w-])(?:\[[@*]\]|:?-)?\}}?"
    by_service = rf"\$\{{\{{ *(?:\w+\.)+{name} *\}}\}}|\$\({name}\)"
    counts = [len(re.findall(form, text)) for form in (by_shell, by_service)]
    plain = re.compile(f'"?{by_shell}"?' if counts[0] else by_service)
    understood = 0
    for user in (flags, *users_of_flags(flags, every)):
        if user.is_message or user.name in ("[", "test"):
            understood += len(re.findall(f"{by_shell}|{by_service}", user.text))
        elif not user.outer and (counts[0] or user.holder in ("", "cmakeArgs")):
            understood += sum(bool(plain.fullmatch(word.source)) for word in user.words)
    return not all(counts) and understood >= sum(counts)
