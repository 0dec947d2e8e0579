"""The review screen as an image, from the real command's output."""

import io
import os
import re
import shutil
import subprocess
import sys
import tempfile

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from codemods.model.locations import HOME

_RECIPE = "azure.matrix-to-each"
_COLUMNS = 80


def review_screen() -> str:
    with tempfile.TemporaryDirectory() as scratch:
        tree = shutil.copytree(HOME / "snapshots" / _RECIPE / "example" / "input", f"{scratch}/tree")
        terminal = {"FORCE_COLOR": "1", "NO_COLOR": "", "TERM": "xterm", "COLUMNS": str(_COLUMNS)}
        shown = subprocess.run(
            [sys.executable, "-m", "codemods", "review", _RECIPE],
            cwd=tree,
            env={**os.environ, **terminal, "XDG_STATE_HOME": scratch},
            input=b"",
            capture_output=True,
            check=True,
        ).stdout.decode()
    console = Console(file=io.StringIO(), record=True, width=_COLUMNS)
    console.print(Text.from_ansi(shown.strip("\n")))
    image = console.export_svg(title=f"codemods review {_RECIPE}", theme=MONOKAI, unique_id="review")
    return re.sub(r"@font-face \{.*?\}", "", image, flags=re.DOTALL)  # an image cannot load fonts
