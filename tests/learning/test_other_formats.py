"""Examples that are not YAML, and commits that add or delete files."""

import pytest

from .test_learner import taught

PROJECT = '[project]\nname = "{}"\nrequires-python = "{}"\ndependencies = [{}]\n'

CASES = {
    "a value in TOML, under its own table only": (
        "pyproject.toml",
        ["toml.set"],
        PROJECT.format("a", ">=3.8", ""),
        PROJECT.format("a", ">=3.10", ""),
        "[tool]\nrequires-python = '>=3.8'\n[project]\nrequires-python='>=3.8'  # why\n",
        "[tool]\nrequires-python = '>=3.8'\n[project]\nrequires-python='>=3.10'  # why\n",
    ),
    "items of an array": (
        "pyproject.toml",
        ["toml.set", "toml.append"],
        PROJECT.format("a", "3", '"click", "six"'),
        PROJECT.format("a", "3", '"click>=8", "six", "rich"'),
        PROJECT.format("b", "3", '"attrs", "click"'),
        PROJECT.format("b", "3", '"attrs", "click>=8", "rich"'),
    ),
    "a key that goes, and a new table": (
        "pyproject.toml",
        ["toml.delete", "toml.set"],
        "[a]\nk = 1\nold = 2\n",
        "[a]\nk = 1\n\n[tool.ruff]\nfix = true\n",
        "[a]\nold = 2\nz = 3\n",
        "[a]\nz = 3\n\n[tool.ruff]\nfix = true\n",
    ),
    "a key of TOML gets another name": (
        "ruff.toml",
        ["toml.rename-key"],
        '[lint]\nextend-ignore = ["E1"]\n',
        '[lint]\nignore = ["E1"]\n',
        '[lint]\nextend-ignore = ["W5"]\n',
        '[lint]\nignore = ["W5"]\n',
    ),
    "a key in another's place comes only where that one goes": (
        "Cargo.toml",
        ["text.replace-lines"],
        '[deps]\nlazy = "1"\nx = "1"\n',
        '[deps]\nonce = "2"\nx = "1"\n',
        '[deps]\nx = "1"\n',
        '[deps]\nx = "1"\n',
    ),
    "a key of INI gets another name": (
        "setup.cfg",
        ["ini.rename-key"],
        "[metadata]\nlicense_file = LICENSE\n",
        "[metadata]\nlicense_files = LICENSE\n",
        "[metadata]\nlicense_file = COPYING\n",
        "[metadata]\nlicense_files = COPYING\n",
    ),
    "an if goes only with its fi": (
        "run.sh",
        ["text.replace-lines"],
        "if ci; then\n  one\n  two\nfi\nmake\n",
        "  one\n  two\nmake\n",
        "if other; then\n  two\nfi\nmake\n",
        "if other; then\n  two\nfi\nmake\n",
    ),
    "an option of INI": (
        "tox.ini",
        ["ini.set"],
        "[tox]\nenvlist = py38\n",
        "[tox]\nenvlist = py310\n",
        "[other]\nenvlist = py38\n[tox]\nenvlist=py38\n",
        "[other]\nenvlist = py38\n[tox]\nenvlist=py310\n",
    ),
    "a line of a list in INI": (
        "tox.ini",
        ["text.replace-lines"],
        "[env]\ndeps =\n  mock\n  pytest\n",
        "[env]\ndeps =\n  pytest\n",
        "[env]\ndeps =\n    attrs\n    mock\n",
        "[env]\ndeps =\n    attrs\n",
    ),
    "a template that is not YAML": (
        "chart.yaml",
        ["text.replace-lines"],
        "{{- if x }}\nkind: Old\n{{- end }}\n",
        "{{- if x }}\nkind: New\n{{- end }}\n",
        "{{- with y }}\n  kind: Old\n",
        "{{- with y }}\n  kind: New\n",
    ),
    "lines of any text": (
        "Dockerfile",
        ["text.replace-lines"],
        "FROM python:3.8\nWORKDIR /app\nCMD a\n",
        "FROM python:3.12\nWORKDIR /app\nUSER app\nCMD a\n",
        "FROM python:3.8\r\nRUN b\r\nWORKDIR /app\r\nCMD a\r\n",
        "FROM python:3.12\r\nRUN b\r\nWORKDIR /app\r\nUSER app\r\nCMD a\r\n",
    ),
}


@pytest.mark.parametrize(
    ("name", "recipes", "before", "after", "other", "expected"), CASES.values(), ids=CASES
)
def test_an_edit_is_carried_to_the_files_of_its_kind(name, recipes, before, after, other, expected):
    learned, results = taught([(f"a/{name}", before, after)], {f"b/{name}": other, "b/notes.md": before})
    assert [step.recipe for step in learned.steps] == recipes
    assert results == {f"b/{name}": expected, "b/notes.md": before}


@pytest.mark.parametrize(
    ("name", "text"), [("pyproject.toml", "[a]\nv = '{}'\n"), ("setup.cfg", "[a]\nv = {}\n")]
)
def test_a_value_of_its_own_is_declined(tree, name, text):
    tree.write({f"a/{name}": text.format("old"), f"b/{name}": text.format("own")}).commit()
    tree.write({f"a/{name}": text.format("new")}).codemods("learn", "--name", "v")
    done = tree.codemods("run", "v", "--write")
    assert tree.read(f"b/{name}") == text.format("own")
    assert f"b/{name}:2" in done.stderr and "own" in done.stderr


@pytest.fixture
def released(tree):
    files = {"ci.yml": "pool: old\n", "build.sh": "cd src\nmake all\n", "other.sh": "make all\n"}
    tree.write(files | {"gone.txt": "x\n", "moved.txt": "y\n"}).commit().git("branch", "release")
    tree.git("rm", "-q", "gone.txt")
    tree.git("mv", "moved.txt", "there.txt")
    tree.write(
        {"ci.yml": "pool: new\n---\nmore: 1\n", "build.sh": "cd src\nninja\n", "bin/new.sh": "<% a %>\r\n"}
    )
    (tree.root / "bin/new.sh").chmod(0o755)
    return tree.commit()


def test_a_whole_commit_is_carried_to_a_branch(released):
    assert released.codemods("learn", "--from", "HEAD", "--output", "../r.yml").exit_code == 0
    assert released.codemods("branches", "../r.yml", "--branch", "release", "--write").exit_code == 0
    assert released.git("ls-tree", "-r", "release") == released.git("ls-tree", "-r", "main")


def test_what_differs_on_the_branch_is_declined_and_kept(released):
    released.codemods("learn", "--from", "HEAD", "--output", "../r.yml")
    released.git("checkout", "-q", "release")
    own = {"gone.txt": "own\n", "build.sh": "make own\n", "bin/new.sh": "own\n"}
    done = released.write(own).codemods("run", "../r.yml", "--write", "--strict")
    assert done.exit_code == 1 and all(f"declined: {path}" in done.stderr for path in own)
    assert {path: released.read(path) for path in own} == own


def test_a_review_creates_and_deletes_files_too(released):
    released.codemods("learn", "--from", "HEAD", "--output", "../r.yml")
    wanted = released.files()
    released.git("checkout", "-q", "release")
    released.codemods("review", "../r.yml", stdin="A\n")
    assert released.files() == wanted


def test_a_binary_file_of_a_commit_is_named(tree):
    tree.write({"a.txt": "a\n"}).commit().write({"new.txt": "b\n", "logo.png": b"\0\1"}).commit()
    done = tree.codemods("learn", "--from", "HEAD")
    assert done.exit_code == 1 and "logo.png: it is not UTF-8 text" in done.stderr
    assert "text.create-file" in done.stdout


def test_a_file_that_a_commit_left_alone_stays_so_unless_the_examples_are_named(tree):
    tree.write({f"{name}.yml": "pool: old\n" for name in "abc"}).commit()
    tree.write({"a.yml": "pool: new\n"}).commit()
    done = tree.codemods("learn", "--from", "HEAD")
    assert "exclude: [/b.yml, /c.yml]" in done.stdout and "leaves b.yml, c.yml alone" in done.stderr
    assert "2 files would change" in tree.codemods("learn", "--from", "HEAD", "a.yml").stderr


@pytest.mark.parametrize("name", ["x.toml", "x.ini"])
def test_a_renamed_key_is_declined_where_the_new_one_is_taken(tree, name):
    own = "[a]\nold = 1\nnew = 2\n"
    tree.write({f"a/{name}": "[a]\nold = 1\n", f"b/{name}": own}).commit()
    tree.write({f"a/{name}": "[a]\nnew = 1\n"}).codemods("learn", "--name", "v")
    assert "already" in tree.codemods("run", "v", "--write").stderr
    assert tree.read(f"b/{name}") == own
