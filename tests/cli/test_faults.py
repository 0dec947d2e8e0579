"""Each file is wholly old or wholly new, undo restores the tree, and the next run completes."""

import os
import subprocess
import sys

import pytest

SET = ["run", "yaml.set", "-p", "path=$.pool", "-p", "value=new", "--write"]
BEFORE = {f"{name}.yml": "pool: old\n" for name in "abcd"}
AFTER = dict.fromkeys(BEFORE, "pool: new\n")
# Runs the command line, with a fault at the third call of one function of `os` on the tree's files.
FAULTY = """
import errno, os, signal, sys
from codemods.cli import main

name, fault = sys.argv.pop(1), sys.argv.pop(1)
real, calls = getattr(os, name), []

def faulty(path, *arguments, **options):
    if ".codemods-" in str(path):
        calls.append(path)
        if len(calls) == 3 and fault == "full":
            raise OSError(errno.ENOSPC, "No space left on device")
        if len(calls) == 3:
            os.kill(os.getpid(), getattr(signal, fault))
    return real(path, *arguments, **options)

setattr(os, name, faulty)
main()
"""


def run_with_fault(tree, function, fault):
    return subprocess.run(
        [sys.executable, "-c", FAULTY, function, fault, *SET], cwd=tree.root, capture_output=True, text=True
    )


@pytest.mark.parametrize("in_git", [False, True])
@pytest.mark.parametrize("function", ["open", "replace"])
def test_undo_restores_the_tree_after_kill_9(tree, function, in_git):
    tree.write(BEFORE)
    if in_git:
        tree.commit()
    assert run_with_fault(tree, function, "SIGKILL").returncode == -9
    assert {tree.read(name) for name in BEFORE} <= {"pool: old\n", "pool: new\n"}
    assert tree.codemods("undo").exit_code == 0
    assert tree.files() == BEFORE


@pytest.mark.parametrize("function", ["open", "replace"])
def test_the_next_run_completes_after_kill_9(tree, function):
    run_with_fault(tree.write(BEFORE), function, "SIGKILL")
    assert tree.codemods(*SET).exit_code == 0
    assert tree.files() == AFTER


@pytest.mark.parametrize(
    ("function", "fault", "status", "files"),
    [
        ("open", "SIGINT", 130, BEFORE),
        ("replace", "SIGINT", 0, AFTER),
        ("open", "full", 2, BEFORE),
        ("replace", "full", 2, BEFORE),
    ],
)
def test_ctrl_c_and_a_full_disk_write_all_or_nothing(tree, function, fault, status, files):
    done = run_with_fault(tree.write(BEFORE), function, fault)
    assert (done.returncode, tree.files()) == (status, files)
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("os._exit(1)", "a worker process died"),
        ("1 / 0", "raised ZeroDivisionError: division by zero (bad.py line 5)"),
    ],
)
def test_a_faulty_recipe_is_an_error(tree, tmp_path, body, message):
    recipe = tmp_path / "bad.py"
    recipe.write_text(
        f"import os\nfrom codemods import Recipe\nclass Bad(Recipe):\n  def visit(self, file):\n    {body}\n"
    )
    done = tree.write(BEFORE).process("run", recipe, "--write", "-j", "2", text=True)
    assert (done.returncode, tree.files()) == (2, BEFORE)
    assert message in done.stderr


def test_two_runs_at_once_do_not_mix(tree):
    tree.write({f"{n}.yml": "pool: old\n" for n in range(50)})
    commands = ([sys.executable, "-m", "codemods", *SET[:5], f"value={value}", "--write"] for value in "xy")
    runs = [subprocess.Popen(command, cwd=tree.root, stderr=subprocess.DEVNULL) for command in commands]
    assert 0 in [run.wait() for run in runs]
    assert set(tree.files().values()) in ({"pool: x\n"}, {"pool: y\n"})


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["list"], 0, b""),
        (SET[:-1], 0, b"4 files would change, 0 unchanged, 0 declined, 0 failed\n"),
        ([*SET[:-1], "--check"], 1, b"4 files would change, 0 unchanged, 0 declined, 0 failed\n"),
        (["review", *SET[1:-1]], 0, b"0 accepted, 0 rejected; 0 files changed\n"),
    ],
)
def test_a_closed_pipe_is_no_error_and_leaves_the_status(tree, words, status, said):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "codemods", *words]
    done = subprocess.run(
        command, cwd=tree.write(BEFORE).root, input=b"", stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (status, said)


def test_undo_removes_created_files_and_keeps_later_edits(tree):
    tree.write(BEFORE).codemods("run", "yaml.create-file", "--write", file="new/x.yml", value="a: 1")
    tree.codemods("undo")
    assert tree.files() == BEFORE and not (tree.root / "new").exists()
    tree.codemods(*SET)
    done = tree.write({"a.yml": "pool: mine\n"}).codemods("undo")
    assert tree.files() == BEFORE | {"a.yml": "pool: mine\n"}
    assert "a.yml: it has been edited since" in done.stderr
