"""Seeded scripts, run by bash before and after a recipe, with programs that log their arguments."""

import os
import random
import subprocess

import pytest

STUB = """#!/bin/sh
{ printf '%s' "${0##*/}"; for a; do printf '|%s' "$a"; done; echo; } >>"$LOG"
[ "$1" != fail ]
"""
ARGUMENTS = [
    "-DX=1",
    '"-DX=a b"',
    "-D X='1'",
    "-DY=1",
    "--old",
    "'--old'",
    '"$V"',
    "a\\ b",
    "2>/dev/null",
    "\\\n  .",
]
WRAPPERS = ["", "", "", "A=1 ", "env A=1 ", "timeout 9 ", "nice -n 1 ", "command "]
FORMS = [
    "{a}\n{b}",
    "{a}; {b}",
    "{c} && {d}",
    "{c} &&\n  {d} # old -DX=1 --old",
    "{c} || {d}",
    "{c} || true",
    "other fail && {c}\nother",
    "if {c}; then\n{a}\nelse\n{b}\nfi",
    "for i in 1 2; do {a}; done",
    "case $V in\n  v*) {a} ;;\nesac",
    "f{n}() {{\n{a}\n{b}\n}}\nf{n}",
    "( {a}; {b} )",
    'V2=$({c})\nother "$V2"',
    "{c}\nother $?",
    "other <<'E'\nold -DX=1\n  E\nE\n{a}",
    "old <<E && {c}\ntext\nE\n:",
    "bash -c 'old --old; cmake . -DX=1'",
    "echo old cmake -DX=1 --old",
]


def script(rng, depth=3):
    def call():
        words = rng.choices(ARGUMENTS, k=rng.randrange(4))
        return rng.choice(WRAPPERS) + " ".join([rng.choice(["old", "cmake .", "other"]), *words])

    if depth == 0:
        return call()
    form = rng.choice([each for each in FORMS if depth == 3 or "#" not in each])
    if form.startswith("old <<E"):
        return form.format(c="other")
    return form.format(
        a=script(rng, depth - 1), b=script(rng, depth - 1), c=call(), d=call(), n=rng.randrange(9999)
    )


@pytest.fixture
def calls(tree, tmp_path):
    (stubs := tmp_path / "stubs").mkdir()
    for name in ("old", "new", "cmake", "other"):
        (stubs / name).write_text(STUB)
        (stubs / name).chmod(0o755)
    log = tmp_path / "log"
    environment = {"PATH": f"{stubs}{os.pathsep}{os.environ['PATH']}", "LOG": str(log), "V": "v w"}

    def run(name):
        log.write_text("")
        done = subprocess.run(["bash", "-e", name], cwd=tree.root, env=environment, capture_output=True)
        lines = log.read_text().replace("|-D|X=", "|-DX=").splitlines()
        return done.returncode, done.stdout, done.stderr, [line.split("|") for line in lines]

    return run


def with_flag(call, *new):
    if call[0] != "cmake":
        return call
    return [each for word in call for each in (new if word.startswith("-DX=") else [word])]


@pytest.mark.parametrize(
    ("recipe", "parameters", "expected"),
    [
        ("cmake.set-flag", {"name": "X", "value": "a 'b;$c"}, lambda call: with_flag(call, "-DX=a 'b;$c")),
        ("cmake.remove-flag", {"name": "X"}, with_flag),
        (
            "shell.rename-command",
            {"name": "old", "to": "new"},
            lambda c: [c[0].replace("old", "new"), *c[1:]],
        ),
        (
            "shell.replace-argument",
            {"old": "--old", "new": "*"},
            lambda c: [w.replace("--old", "*") for w in c],
        ),
    ],
)
def test_only_the_intended_words_change(tree, calls, recipe, parameters, expected):
    scripts = {f"{seed}.sh": script(random.Random(f"{recipe}{seed}")) + "\n" for seed in range(25)}
    tree.write(scripts)
    before = {name: calls(name) for name in scripts}
    assert "cannot be read" not in tree.codemods("run", recipe, "--write", **parameters).stderr
    for name, (*outcome, log) in before.items():
        assert calls(name) == (*outcome, list(map(expected, log))), scripts[name]


def test_a_removal_changes_no_other_call(tree, calls):
    scripts = {f"{seed}.sh": script(random.Random(seed)) + "\n" for seed in range(50)}
    tree.write(scripts)

    def others(name):
        *outcome, log = calls(name)
        return outcome, [call for call in log if call[0] != "old"]

    before = {name: others(name) for name in scripts}
    tree.codemods("run", "shell.remove-command", "--write", name="old")
    assert sum(tree.read(name) != text for name, text in scripts.items()) > 5
    for name, text in scripts.items():
        assert others(name) == before[name], text
