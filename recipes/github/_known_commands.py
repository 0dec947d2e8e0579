"""What commands and scripts need of the job's token, when they are given it."""

import re
from collections.abc import Iterable, Iterator, Mapping

from codemods import Decline
from codemods.languages.holes import HOLE

BY_HAND = "write the job's permissions by hand"
_CLIENT = re.compile(r"(?:github|octokit|getOctokit)\b(?:\.(?:rest\.)?(\w+\.\w+))?")
_RUNS_OTHER_CODE = re.compile(
    r"""require\((?!['"](?:node:)?(?:fs|path|os)['"])|\bimport\(|\bexec\.|\bfetch\(|getIDToken"""
)


def scopes_of_commands(lines: Iterable[str], table: Mapping[str, str]) -> Iterator[str]:
    """The keys of the table are patterns for a command's first words."""
    unknown: dict[str, None] = {}
    for written in lines:
        line = re.sub(rf"^gh( \w+)? (?:-R |--repo[ =])(?:{HOLE}|\S)+", r"gh\1", written)
        scopes = next((table[key] for key in table if re.match(rf"(?:{key})(?![\w-])", line)), "unknown")
        if scopes == "unknown":
            unknown[re.findall(rf"gh api|gh \w+ \w+|{HOLE}|\S+", line)[0]] = None
        else:
            yield from scopes.split()
    if unknown:
        # Any of them may be the one that the token is meant for.
        names = ", ".join(f"`{name}`" for name in unknown)
        verb, owner = ("are", "their") if len(unknown) > 1 else ("is", "its")
        reason = f"{names} {verb} given the token, and {owner} needs are not known"
        raise Decline(reason, "add them to commands" if len(unknown) > 1 else "add it to commands")


def scopes_of_script(code: str, methods: Mapping[str, str]) -> Iterator[str]:
    """The code is the JavaScript of actions/github-script, without its expressions."""
    from codemods.languages import javascript

    root = javascript.parse(code)
    if root.has_error or _RUNS_OTHER_CODE.search(code):
        raise Decline("the script of actions/github-script runs other code", BY_HAND)
    for node in javascript.walk(root):
        client = _CLIENT.match(code, node.start_byte)
        is_name = node.type in ("identifier", "shorthand_property_identifier")
        if client and is_name and not code.startswith(".paginate", node.end_byte):
            scopes = next((methods[name] for name in methods if re.fullmatch(name, client[1] or "")), None)
            if scopes is None:
                raise Decline(f"the needs of {client[0]} are not known", BY_HAND)
            yield from scopes.split()
