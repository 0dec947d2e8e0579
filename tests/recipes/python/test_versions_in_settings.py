import pytest

import codemods

LEFT = "still mentioned"
CLASSIFIER = "Programming Language :: Python :: "


def drop(check, files, declined="", version="3.9"):
    return check("python.drop-version", {"version": version}, files, declined)


def add(check, files, declined="", **arguments):
    return check("python.add-version", {"version": "3.13"} | arguments, files, declined)


def requires(text):
    return {"pyproject.toml": f'[project]\nrequires-python = "{text}"\n'}


@pytest.mark.parametrize(
    "text",
    [
        ">=«3.9→3.10»",
        ">= «3.9.2→3.10», <4",
        ">=«3.9.0→3.10.0»",
        "~=«3.9.2→3.10.0»",
        "==«3.9.*→3.10.*»",
        "«>3.8→>=3.10»",
        ">=«3.7, !=3.9.7→3.10», !=3.11.0",
        ">=«2.7, !=3.0.*, !=3.1.*→3.10»",
        "^«3.9→3.10»",
        "«~3.9 || →»~3.11",
        ">=3.11",
    ],
)
def test_a_minimum_moves_up(check, text):
    drop(check, requires(text))


def test_an_upper_bound_that_leaves_nothing_is_declined(check):
    drop(check, requires(">=3.9,<3.10"), "shuts out 3.10")


@pytest.mark.parametrize(
    "text", [">=3.9,<«3.13→3.14»", ">=3.9, «<=3.12→<3.14»", ">=3.9,<4", "==3.12.*", ">=3.9"]
)
def test_an_upper_bound_lets_the_new_version_in(check, text):
    add(check, requires(text))


def test_a_far_upper_bound_is_named(check):
    assert "<3.11 shuts out" in add(check, requires(">=3.9,<3.11")).notes[0].message


@pytest.mark.parametrize(
    "line",
    [
        "«\n  a; python_version < '3.10'→»",
        "«\n  a; python_version == '3.9' and os_name == 'nt'→»",
        "«\n  a; python_full_version < '3.9.2'→»",
        "«\n  a; '3.9' >= python_version→»",
        "\n  a>=3.9« ; python_version > '3.9'→»",
        "\n  a; «python_version >= '3.10' and →»os_name == 'nt'",
        "\n  a; «(python_version < '3.10' or os_name == 'nt')→os_name == 'nt'» and extra == 'x'",
        "\n  a; «python_version >= '3.9' and →»(os_name == 'nt' or os_name == 'java')",
        "\n  a; python_version < '3.11'",
        "\n  a; python_full_version >= '3.10.2'",
        "\n  a; python_version < '4'",
        "\n  a; (python_version < '3.10'",
    ],
)
def test_markers(check, line):
    drop(check, {"setup.cfg": f"[options]\ninstall_requires ={line}\n  b\n"})


DROPPED = {
    "pyproject.toml": f"""\
[project]
version = "3.9"
classifiers = [
  # Versions«
  "{CLASSIFIER}3.9",→»
  "{CLASSIFIER}3.10",
]
[tool.poetry.dependencies]
python = "^«3.9→3.10»"«
old = {{ version = "1", python = "<3.10" }}→»
new = {{ version = "1"«, python = "^3.9"→» }}
open = {{ version = "1", python = "<3.12" }}
[tool.cibuildwheel]
build = "«cp39→cp310»-* cp312-*"
skip = [«"cp39-win*", →»"*-musllinux*"]«
test-skip = "cp3{{8,9}}-*"
[[tool.cibuildwheel.overrides]]
select = "cp39-*"
before-all = "x"→»
[tool.black]
target-version = [«'py39', →»'py310']
[tool.ruff]
target-version = "«py39→py310»"
[[tool.hatch.envs.test.matrix]]
python = [«"3.9", →»"3.10"]
[tool.tox]
legacy_tox_ini = \"\"\"
[tox]
envlist = «py39, →»py310
\"\"\"
""",
    "setup.py": f"""\
if sys.version_info < (3, «9→10»):
    sys.exit("Needs Python «3.9→3.10»")
setup(name="é", python_requires=">=«3.9→3.10»", classifiers=[«"{CLASSIFIER}3.9", →»"{CLASSIFIER}3.10"],
      extras_require={{"x": («"a; python_version<'3.10'", "b"→"b",»)}})
""",
    "noxfile.py": """\
WANTED = [«"3.9", →»"3.10", "«pypy3.9→pypy3.10»"]
@nox.session(python=WANTED)
def tests(session): ...
@nox.session(python="«3.9→3.10»")
@nox.parametrize("python", [«"3.9", →»"3.10"])
def lint(session): ...
""",
    "mypy.ini": "[mypy]\npython_version=«3.9→3.10»\n",
    ".pylintrc": "[MAIN]\npy-version = «3.9→3.10»  # the oldest\n",
    ".pre-commit-config.yaml": "repos:\n- rev: 3.9.2\n  hooks:\n  - args: [--py«39→310»-plus]\n",
    ".readthedocs.yaml": "build:\n  tools:\n    python: «3.9→'3.10'»\n",
    "ci/oldest.yml": "dependencies:\n- python=«3.9.18→3.10»\n- aiohttp=3.9\n",
    ".python-version": "«3.9.18→3.10»\n",
    "requirements.txt": (
        "a«\n# A backport\nb; python_version < '3.10'  # old→»\nc«; python_version >= '3.9'→»  # new\n"
    ),
    "Dockerfile": (
        "ARG PYTHON_VERSION=«3.9→3.10»\nFROM docker.io/python:«3.9.18→3.10»-slim AS a\nFROM alpine:3.9\n"
    ),
    "a.Dockerfile": "FROM python:«3.9→3.10»\nCOPY a /usr/local/lib/python«3.9→3.10»/\n",
    "compose.yml": "services:\n  a:\n    image: python:«3.9→3.10»\n",
}


@pytest.mark.parametrize("name", DROPPED)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_place(check, name, newline):
    drop(check, {name: DROPPED[name].replace("\n", newline)})


@pytest.mark.parametrize(
    "text",
    [
        "[tox]\nenvlist = py{«39,→»310,311}-{a,b}, lint",
        "[tox]\nenvlist = py3{«9→10»-13}",
        "[tox]\nenvlist = «py3{9,10}→py310»",
        "[tox]\nenv_list =«\n  py39→»\n  py310\n  py«39→310»-oldest",
        "[tox]\nenvlist =«\n  {py39}-{a}→»\n  {py310}-{a,b}",
        "[tox]\nenvlist = py310, py«39→310»-min\n[testenv]\ndeps =\n"
        "  py«39→310»-min: a==1«\n  py39: b→»\n  «!py39: →»c",
        "[tox]\nenvlist = py{«39,→»310,311}-x\n[testenv]\ndeps =«\n  py39-x: a→»\n"
        "  «py39,→»py310: b\n  «!py39-→»x: c",
        "[tox]\nenvlist = py«39→310»\n[testenv]\nsetenv = py{py3,«39→310»}: A=1",
        "[testenv]\ncommands =«\n  py39: b \\\n    --old→»\n  b \\\n    c",
        "[tox]\nenvlist =\n  # Tests«\n  py39→»\n  py310",
        "[testenv]\nbasepython =«\n  py39: python3.9→»\n  py310: python3.10\n  docs: python«3.9→3.10»",
        "[tox]\nenvlist = «py39, →»py310«\n\n[testenv:py39]\nbasepython = python3.9→»\n\n[testenv:lint]",
        "[testenv:py«39→310»-min]\nbasepython = python«3.9→3.10»",
        "[gh-actions]\npython =«\n  3.9: py39→»\n  3.10: py310\n  pypy-«3.9→3.10»: pypy3",
    ],
)
def test_tox_loses_it(check, text):
    drop(check, {"tox.ini": text + "\n"})


@pytest.mark.parametrize(
    "text",
    [
        "[tox]\nenvlist = py{311,312«→,313»}-{a,b}, py312-docs, pypy3{10,11}",
        "[tox]\nenvlist = py3{9-«12→13»}",
        "[tox]\nenvlist =\n  py311,py311-pure\n  py312,py312-pure«→\n  py313,py313-pure»",
        "[tox]\nenvlist = «→py313, »py312, py311",
        "[tox]\nenvlist =\n  {py311}-{a,b}\n  {py312}-{b,c}«→\n  {py313}-{b,c}»",
        "[testenv]\nbasepython =\n  py311: python3.11\n  py312: python3.12«→\n  py313: python3.13»",
        "[gh-actions]\npython =\n  3.11: py311\n  3.12: py312, lint«→\n  3.13: py313»",
    ],
)
def test_tox_gains_it(check, text):
    add(check, {"tox.ini": text + "\n"})


@pytest.mark.parametrize(
    "text",
    [
        "[gh-actions]\npython =«\n  3.9: py39, py39-min, lint→»\n  3.10: py310«→, lint»\n  3.11: py311",
        "[gh-actions]\npython =«\n  3.8: py38, lint\n  3.9: py39, lint→»\n  3.10: py310«→, lint»",
        "[gh-actions]\npython =«\n  3.9: py39, lint→»\n  3.10: py310\n  3.11: py311, lint",
        "[gh]\npython =«\n  3.9 = py39, py39-min→»\n  3.10 = py310«→, py310-min»",
    ],
)
def test_what_ran_only_in_a_row_that_goes_moves_up(check, text):
    drop(check, {"tox.ini": text + "\n"})


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("[testenv]\ncommands =\n  pytest\n  py39: python -m flake8", "flake8 runs only on"),
        ("[tox]\nenvlist = py310\n[testenv:py39]\ncommands = flake8", "commands of its own"),
    ],
)
def test_commands_that_would_no_longer_run_are_declined(check, text, reason):
    drop(check, {"tox.ini": text + "\n"}, reason)


def test_a_row_without_an_heir_is_declined(check):
    text = "[gh-actions]\npython =\n  3.12: py312\n  pypy-3.11: pypy3, lint\n"
    drop(check, {"tox.ini": text}, "runs only on pypy-3.11", version="3.11")


@pytest.mark.parametrize(
    "text",
    [
        'env_list = [«"3.9", →»"3.10"]\n«env."3.9".deps = ["a"]\n→»',
        'env_list = ["«3.9→3.10»"]\nenv."«3.9→3.10»".deps = ["a"]\nenv."«3.9→3.10»".extras = ["b"]\n',
        '[env.py«39→310»-min]\nbase_python = ["python«3.9→3.10»"]\n[env.py«39→310»-min.set_env]\nA = "1"\n',
        '[gh.python]\n«"3.9" = ["3.9", "lint"]\n→»"3.10" = ["3.10"«→, "lint"»]\n',
        '[gh.python]\n"«3.9→3.10»" = ["«3.9→3.10»", "lint"]\n"3.11" = ["3.11"]\n',
    ],
)
def test_the_keys_of_tox_in_toml(check, text):
    drop(check, {"tox.toml": text})


def test_a_table_of_tox_stays_if_another_refers_to_it(check):
    text = '[env.py39]\ndeps = ["a"]\n[env.b]\ndeps = {replace = "ref", env = "py39", key = "deps"}\n'
    drop(check, {"tox.toml": text}, f"refers to py39|{LEFT}")


def test_the_rows_of_tox_in_toml_gain_it(check):
    rows = '"3.11" = ["3.11"]\n"3.12" = ["3.12", "lint"]\n«→"3.13" = ["3.13"]\n»'
    add(check, {"pyproject.toml": f"[tool.tox.gh.python]\n{rows}"})


def test_classifiers_in_a_string(check):
    def setup(lines):
        return {"setup.py": f'classes = """\n    Topic :: A{lines}\n"""\n'.replace("@", CLASSIFIER)}

    drop(check, setup("«\n    @3.9→»\n    @3.10"))
    add(check, setup("\n    @3.11\n    @3.12«→\n    @3.13»"))


def test_the_maxima_of_formatters_move_up(check):
    files = {
        "pyproject.toml": '[tool.pyproject-fmt]\nmax_supported_python = "«3.12→3.13»"\n',
        ".pre-commit-config.yaml": "repos:\n- hooks:\n  - args: [--max-py-version=«3.12→3.13», --a=3.12]\n"
        "  - args: [--max-supported-python, '«3.12→3.13»', --min-py-version, '3.12']\n",
    }
    add(check, files)


@pytest.mark.parametrize(("written", "is_stale"), [("^3.8", True), ("^3.9", True), ("^3.10", False)])
def test_a_lock_is_stale_if_its_range_moves(check, written, is_stale):
    lock = f'[[package]]\npython-versions = ">=3.7"\n\n[metadata]\npython-versions = "{written}"\n'
    assert bool(drop(check, {"poetry.lock": lock} | requires(">=«3.9→3.10»")).notes) == is_stale


def test_a_lock_is_stale_if_its_upper_bound_moves(check):
    result = add(check, {"uv.lock": 'requires-python = ">=3.9, <3.13"\n'} | requires(">=3.9,<«3.13→3.14»"))
    assert [note.path for note in result.notes] == ["uv.lock"]


def test_a_version_beside_the_name_is_never_passed_over(check):
    named = {
        "tasks.py": 'CFG = {"python_ver": "3.9"}\n',
        "release.py": 'run("python3.9")\n',
        ".meta.toml": 'depends = "py39,py310"\n',
        ".devcontainer/devcontainer.json": '{"image": "devcontainers/python:3.9"}\n',
        ".mergify.yml": "checks: [test-py3.9]\n",
    }
    others = {"Cargo.toml": 'a = "3.9"\n', "a.py": "# Python 3.9 has it.\n", "tests/b.py": 'a = "py39"\n'}
    assert {note.path for note in drop(check, named | others).notes} == set(named)


def test_a_script_without_a_suffix_is_searched(check):
    script = "#!/bin/sh\npython3.9 -m pytest\n"
    result = drop(check, {"ci/run": script, "vendor/run": script}, LEFT)
    assert [each.path for each in result.declined] == ["ci/run"]


def test_sets_gain_it_and_choices_stay(check):
    project = (
        f'[project]\nclassifiers = ["{CLASSIFIER}3.11"«→, "{CLASSIFIER}3.13"»]\n'
        f'[tool.mypy]\npython_version = "3.12"\n'
    )
    nox = 'PYTHONS = [\n    "3.10",\n    "3.11"«→,\n    "3.13"»\n]\n'
    result = add(
        check, {"pyproject.toml": project, "noxfile.py": nox, "tox.ini": "[tox]\nenvlist = py3{8-10}\n"}
    )
    assert [note.message.partition(";")[0] for note in result.notes] == ["these versions stop at 3.10"]


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("Dockerfile", "FROM python:3.9@sha256:abc\n", "pinned by its digest"),
        ("Dockerfile.py39", "FROM python:3.9\n", "named for Python 3.9"),
        ("Dockerfile", "RUN python3.9 -V\n", LEFT),
        ("build.sh", "python3.7 -V\n", "an older Python"),
        ("build.sh", "tox -e py{39,310}\n", LEFT),
        ("setup.py", 'setup(python_requires=">=" "3.9")\n', "in parts"),
        ("noxfile.py", 'PYTHONS = "3.9", "3.10"\n', "between brackets"),
        ("noxfile.py", 'PYTHONS = [("3.9"), ("3.10"), "x"][:]\n', LEFT),
        ("noxfile.py", 'PYTHONS = ["3.10", ("3.9")]\n', "intended strings"),
        ("tox.ini", "[testenv:py39]\n[testenv:a]\ndeps = {[testenv:py39]deps}\n", f"refers to|{LEFT}"),
    ],
)
def test_declines(check, name, text, reason):
    drop(check, {name: text}, reason)


def test_pypy_has_no_successor_yet(check):
    drop(check, {"noxfile.py": 'PYTHONS = ["3.12"«, "pypy3.11"→»]\n'}, version="3.11")
    drop(check, {"noxfile.py": 'PYTHON = "pypy3.11"\n'}, "no 3.12 is known", version="3.11")


def test_a_version_without_a_successor_changes_nothing(check):
    drop(check, requires(">=3.9"), "no version is known after", version="3.99")


def test_what_is_left_is_named_once_a_file(check):
    files = {
        "README.md": "Needs Python 3.9.\nAlpine 3.9\nOn Python >= 3.9\n",
        "CHANGELOG.md": "Python 3.9\n",
        "a.py": "if sys.version_info >= (3, 10): ...\nif sys.version_info >= (3, 11): ...\n",
        "uv.lock": 'requires-python = ">=3.9"\n',
        "requirements.txt": "# This file is autogenerated\na; python_version < '3.9'\n",
        "Dockerfile": "FROM python:«3.9→3.10»-buster\n",
        "tests/fixtures/pyproject.toml": '[project]\nrequires-python = ">=3.9"\n',
        "chart.yml": "a: {{ python }} 3.9 {{\n",
    }
    assert {note.path: note.message for note in drop(check, files).notes} == {
        "README.md": "the text names Python 3.9 (also on line 3)",
        "a.py": "a test of sys.version_info is settled; ruff (UP036) or pyupgrade removes it",
        "uv.lock": "lock the dependencies again",
        "requirements.txt": "this file is generated; generate it again",
        "Dockerfile": "see that there is an image of 3.10 for buster",
    }


@pytest.mark.parametrize(
    "arguments", [{"version": "39"}, {"version": "2.7"}, {"version": "3.13", "like": "3.13"}]
)
def test_bad_arguments(tmp_path, arguments):
    with pytest.raises(codemods.CodemodsError):
        codemods.run("python.add-version", arguments, root=tmp_path)


def test_python_2_goes_with_the_minimum_that_let_it_in(check):
    files = {
        "setup.cfg": f"[metadata]\nclassifiers =\n«  {CLASSIFIER}2\n  {CLASSIFIER}2.7\n→»  {CLASSIFIER}3\n"
        f"  {CLASSIFIER}3.7\n[options]\npython_requires = >=«2.7,!=3.0.*→3.7»\n",
        "tox.ini": "[tox]\nenvlist = «py27,py36,→»py37,py37-ansible-2.7,py«{27,37}→37»-a\n"
        "[testenv]\ndeps =\n«  py27: mock\n→»  pytest\n",
        ".gitlab-ci.yml": "t: {script: ['tox -e «py27,py36,→»py37']}\n",
        ".travis.yml": "python: [«'2.7', '3.6', →»'3.7']\n",
    }
    drop(check, files, version="3.6")


def test_python_2_is_only_named_where_the_minimum_shut_it_out(check):
    files = {"tox.ini": "[tox]\nenvlist = py27-tool,«py39,→»py310\n"}
    drop(check, files | requires(">=«3.9→3.10»"), "Python 2")
