import sys

import pexpect


def on_a_terminal(*arguments):
    shown = pexpect.spawn(
        sys.executable, ["-m", "codemods", "list", *arguments], dimensions=(24, 80), timeout=120
    )
    return shown.read().decode().splitlines()


def test_a_terminal_gets_one_screen_of_families(tree, monkeypatch):
    monkeypatch.delenv("COLUMNS", raising=False)
    lines = on_a_terminal()
    assert len(lines) < 24 and max(map(len, lines)) <= 80 and any(line.startswith("yaml ") for line in lines)


def test_a_pipe_and_a_family_get_each_recipe(tree):
    assert "\nyaml.set " in tree.codemods("list").stdout
    assert any(line.startswith("yaml.set ") for line in on_a_terminal("yaml"))
