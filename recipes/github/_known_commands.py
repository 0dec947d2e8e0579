"""What commands and scripts need of the job's token, when they are given it."""

import re
from collections.abc import Iterator, Mapping

from codemods import Decline
from codemods.languages.holes import HOLE

BY_HAND = "write the job's permissions by hand"
_CLIENT = re.compile(r"(?:github|octokit|getOctokit)\b(?:\.(?:rest\.)?(\w+\.\w+))?")
_RUNS_OTHER_CODE = re.compile(
    r"""require\((?!['"](?:node:)?(?:fs|path|os)['"])|\bimport\(|\bexec\.|\bfetch\(|getIDToken"""
)


def scopes_of_command(line: str, table: Mapping[str, str]) -> list[str]:
    """The keys of the table are patterns for a command's first words."""
    line = re.sub(rf"^gh( \w+)? (?:-R |--repo[ =])(?:{HOLE}|\S)+", r"gh\1", line)
    scopes = next((table[start] for start in table if re.match(rf"(?:{start})(?![\w-])", line)), "unknown")
    if scopes == "unknown":
        name = re.findall(rf"gh api|gh \w+ \w+|{HOLE}|\S+", line)[0]
        raise Decline(f"`{name}` is given the token, and its needs are not known", "add it to commands")
    return scopes.split()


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
