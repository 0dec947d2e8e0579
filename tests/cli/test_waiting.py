"""A wait shows on the terminal, and leaves nothing behind."""

import sys

import pexpect
import pyte
import pytest

# The recipe goes on only once the test has seen the line, so nothing here rests on timing.
WAITS = '''\
import os, time
from codemods import Edit, Recipe

class Waits(Recipe):
    """Wait."""
    files = ("*.txt",)

    def visit(self, file):
        while file.path == "b.txt" and not os.path.exists("go"):
            time.sleep(0.05)
        with file.change("Edit") as change:
            file.edit(change, Edit(0, 3, "new"))
'''


@pytest.mark.parametrize(
    ("command", "shown"), [("run", r"1/2 waits \(\d+ s\)"), ("review", r"working \(\d+ s\)")]
)
def test_a_wait_is_shown_and_then_cleared(tree, monkeypatch, command, shown):
    monkeypatch.setenv("TERM", "xterm")
    tree.write({"waits.py": WAITS, "a.txt": "old\n", "b.txt": "old\n"})
    terminal = pexpect.spawn(
        sys.executable, ["-m", "codemods", command, "waits.py"], encoding="utf-8", timeout=120
    )
    terminal.expect(shown)
    written = terminal.before + terminal.after
    tree.write({"go": ""})
    terminal.expect(r"would change|\[y")
    screen = pyte.Screen(80, 60)
    pyte.Stream(screen).feed(written + terminal.before)
    terminal.close(force=True)
    assert "new" in "".join(screen.display) and " s)" not in "".join(screen.display)
