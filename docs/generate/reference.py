"""The recipe reference."""

import re
from collections.abc import Iterator
from itertools import groupby

from codemods.loading.catalogue import Catalogue
from codemods.model.locations import BUILT_IN
from codemods.model.parameters import Parameter, default_in_words
from codemods.testing.snapshots import example_for

_LONGEST_DIFF = 30
_SHARED = (
    "within",
    "outside",
    "follows",
    "precedes",
    "having",
    "lacking",
    "key_matches",
    "equals",
    "required",
)
_OPENING = """\
# Recipes

Look up what a built-in recipe does, its parameters and an example. `codemods show RECIPE` prints the same.
`make docs` writes this page from the recipes and their snapshots.
"""


def built_in_names() -> list[str]:
    return [entry.name for entry in Catalogue().entries if entry.folder == BUILT_IN]


def reference() -> str:
    catalogue = Catalogue()
    families = {key: list(names) for key, names in groupby(built_in_names(), lambda n: n.partition(".")[0])}
    shared = [catalogue.load("yaml.set").parameters[name] for name in _SHARED]
    blocks = [_OPENING.strip(), " · ".join(f"[{family}](#{family})" for family in families)]
    for family, names in families.items():
        blocks.append(f"## {family}")
        if family == "yaml":
            blocks += "Each of these that has a `path` also takes:", _table(shared)
        for name in names:
            blocks += _section(name, catalogue, shared if family == "yaml" else [])
    return "\n\n".join(blocks) + "\n"


def _section(name: str, catalogue: Catalogue, shared: list[Parameter]) -> Iterator[str]:
    recipe = catalogue.load(name)
    yield f"### {name}"
    yield _prose(recipe.describe())
    if own := [each for each in recipe.parameters.values() if each not in shared]:
        yield _table(own)
    if example := example_for(name, catalogue):
        diff = example.expected_diff().decode().splitlines()
        lines = [line for line in diff if not line.startswith(("diff --git", "--- ", "new file"))]
        lines = lines or example.expected_messages().splitlines()
        yield "\n".join(["````diff", f"$ {example.command_line()}", *lines[:_LONGEST_DIFF], "````"])
        if len(lines) > _LONGEST_DIFF:
            yield f"[The whole diff](../snapshots/{example.name}/expected.diff)"


def _table(parameters: list[Parameter]) -> str:
    rows = [
        (f"`{each.name}`", f"{each.type_name}, {default_in_words(each)}", each.help) for each in parameters
    ]
    lines = ["| " + " | ".join(_prose(cell).replace("|", "\\|") for cell in row) + " |" for row in rows]
    return "\n".join(["| parameter | type | meaning |", "|---|---|---|", *lines])


def _prose(text: str) -> str:
    """Descriptions are plain text but for their code spans."""
    return re.sub(r"(`[^`]*`)|[*<$\[]", lambda found: found[1] or "\\" + found[0], text)
