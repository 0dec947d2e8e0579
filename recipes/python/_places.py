"""Where a project names versions of Python. A new place is a new row."""

import re
from collections.abc import Sequence

from codemods.languages import yaml
from codemods.versions.finders import Ini, Lines, Text, Toml, Yaml
from codemods.versions.in_python import Literals
from codemods.versions.kinds import (
    a_choice,
    a_maximum,
    a_minimum,
    a_set,
    exclusions,
    only,
    option,
    whole_members,
    within,
)
from codemods.versions.language import Release, shown
from codemods.versions.moves import Move, Outcome
from codemods.versions.places import Lock, PipelinePlaces, Place, Remark, Table
from codemods.versions.shared import (
    DOCKER,
    DOCKER_RUN,
    OTHER_SETTINGS,
    PROSE,
    READ_THE_DOCS,
    UNKNOWN_PLACE,
    image_places,
    key_pattern,
)

from ._markers import markers, poetry_ranges, requirements
from ._refusal import REFUSAL, refusal
from ._spelling import Python, mentioned, retired
from ._tox import Tox, embedded_tox
from ._tox_toml import ToxKeys

PROJECT = ("pyproject.toml",)
SETUP_CFG = ("setup.cfg",)
SETUP_PY = ("setup.py",)
PRE_COMMIT = (".pre-commit-config.yaml",)
REQUIREMENTS = (
    "*requirements*.txt",
    "*requirements*.in",
    "*constraints*.txt",
    "**/requirements/*.txt",
    "**/requirements/*.in",
)

KEY = key_pattern("c?pythons?|py|pypy")
IMAGE = r"(?:[\w.:-]+/)*(?:python|pypy):[23]\.\d[\w.@:${}-]*"
TARGET_OPTION = (r"(--py3\d+-plus|--target-version[ =]py3\d+)", a_choice)
CLASSIFIER = r"Programming Language :: Python :: (?:[23]\.\d+|2(?![.\d]))"
targets = only(r"(?:--target-version=)?py3\d+|--py3\d+-plus", a_choice)


def _classifiers(move: Move, texts: Sequence[str]) -> Outcome:
    """The one for Python 2 as a whole goes with those for its versions."""
    outcome = whole_members(move, texts)
    return [
        [] if text.endswith(":: 2") and move.taken_in("2.7") else new
        for text, new in zip(texts, outcome, strict=True)
    ]


classifiers = only(CLASSIFIER, _classifiers)

_TOX_LISTS = "..['env_list', 'envlist', 'depends', 'base_python']", ".labels.*", "..product[*]"
_HATCH_LISTS = ".envs.*.python", ".envs.*.matrix[*]['python', 'py']"

PLACES = [
    # Metadata
    Place(
        PROJECT,
        Toml(
            "$.project['requires-python']",
            "$.tool.flit.metadata['requires-python']",
            "$.tool['poetry', 'pixi'].dependencies.python",
        ),
        a_minimum,
    ),
    Place(
        PROJECT,
        Toml("$.project.classifiers", "$.tool.poetry.classifiers", "$.tool.flit.metadata.classifiers"),
        classifiers,
    ),
    Place(SETUP_CFG, Ini("options|metadata", "python[-_]requires|requires[-_]python"), a_minimum),
    Place(SETUP_CFG, Ini("metadata", "classifiers?"), classifiers),
    Place(SETUP_PY, Literals("(?i)python_requires|requires_python"), a_minimum),
    Place(SETUP_PY, Literals("(?i).*classifiers"), classifiers),
    Place(SETUP_PY, Lines(CLASSIFIER), classifiers),
    Place(("pixi.toml",), Toml("$.dependencies.python"), a_minimum),
    # Test runners and wheels
    Place(("tox.ini", "setup.cfg"), Tox(), a_set),
    Place(PROJECT, ToxKeys("tool", "tox"), a_set),
    Place(("tox.toml",), ToxKeys(), a_set),
    Place(PROJECT, Toml(*_TOX_LISTS, below="$.tool.tox"), a_set),
    Place(("tox.toml",), Toml(*_TOX_LISTS, below="$"), a_set),
    Place(PROJECT, Toml(*_HATCH_LISTS, below="$.tool.hatch"), a_set),
    Place(("hatch.toml",), Toml(*_HATCH_LISTS, below="$"), a_set),
    Place(("noxfile.py",), Literals(KEY), a_set),
    Place(PROJECT, Toml("$.tool.cibuildwheel..build"), a_set),
    # The targets of linters and type checkers
    Place(PROJECT, Toml("$.tool['ruff', 'black']['target-version', 'target_version']"), a_set),
    Place(
        PROJECT,
        Toml(
            "$.tool.mypy.python_version",
            "$.tool['pyright', 'basedpyright'].pythonVersion",
            "$.tool.pylint..['py-version', 'py_version']",
            "$.tool['ty', 'pyrefly', 'uv']..['python-version']",
        ),
        a_choice,
    ),
    Place(("ruff.toml", ".ruff.toml"), Toml("$['target-version']"), a_choice),
    Place(("mypy.ini", ".mypy.ini", "setup.cfg"), Ini("mypy", "python_version"), a_choice),
    Place(
        ("pylintrc", ".pylintrc", "setup.cfg"), Ini("(?i)(pylint[.])?(main|master)", "py-version"), a_choice
    ),
    Place(("setup.cfg", "tox.ini", ".flake8"), Ini("flake8", "min[-_]python[-_]version"), a_choice),
    Place(("pyrightconfig.json",), Text(r'^\s*"pythonVersion"\s*:\s*"([\d.]+)"'), a_choice),
    # Hooks
    Place(PRE_COMMIT, Yaml("$..args"), targets),
    Place(PRE_COMMIT, Yaml("$.default_language_version.python"), a_choice),
    Place(PRE_COMMIT, Yaml("$..[?search(@.language_version, 'python')].language_version"), a_choice),
    # Environments
    Place(READ_THE_DOCS, Yaml("$.build.tools.python", "$.python.version"), a_choice),
    Place(
        yaml.FILES,
        Text(r"""^[ \t]*-[ \t]*['"]?(?:[\w-]+::)?python[ \t]*([=>][^#'"\r\n]*[^#'"\s])"""),
        a_minimum,
        having="^dependencies:",
    ),
    Place((".python-version", ".python-versions", "runtime.txt"), Text(r"^([^#\s][^#]*?)\s*(?:#|\Z)"), a_set),
    Place(("mise.toml", ".mise.toml"), Toml("$.tools.python"), a_set),
    Place(("Pipfile",), Toml("$.requires.python_version"), a_choice),
    *image_places(IMAGE, KEY),
]

FOLLOWERS = [
    Place(SETUP_PY, Text(REFUSAL), refusal),
    # Dependencies
    Place(
        PROJECT,
        Toml(
            "$.project.dependencies",
            "$.project['optional-dependencies'].*",
            "$['build-system'].requires",
            "$['dependency-groups'].*",
            "$.tool.hatch.envs.*['dependencies', 'extra-dependencies']",
            "$.tool.uv['dev-dependencies']",
            "$.tool.pdm['dev-dependencies'].*",
        ),
        requirements,
    ),
    Place(PROJECT, Toml("$.tool.poetry..[?@.version].python", guards=True), poetry_ranges),
    Place(PROJECT, Toml("$.tool.poetry..[?@.version && !@.python].markers", guards=True), markers),
    Place(SETUP_CFG, Ini(r"options(\.extras_require)?", "(?!python).*"), requirements),
    Place(SETUP_PY, Literals("(?i)(?!python_requires|requires_python|.*classifiers).*"), requirements),
    Place(REQUIREMENTS, Text(r"^[ \t]*(\w[^#;\r\n]*;[^#\\\r\n]*[^#\\\s])[ \t]*(?:#.*)?\r?$"), requirements),
    # Test runners and wheels
    Place(PROJECT, Toml("$.tool.tox.legacy_tox_ini"), embedded_tox),
    Place(PROJECT, Toml("$.tool.cibuildwheel..['skip', 'test-skip']"), exclusions),
    Place(PROJECT, Toml("$.tool.cibuildwheel.overrides[*].select", guards=True), exclusions),
    # Formatters that write the classifiers, and would take a new one out again
    Place(PROJECT, Toml("$.tool['pyproject-fmt'].max_supported_python"), a_maximum),
    Place(PRE_COMMIT, Yaml("$..args"), option("--max-(?:py-version|supported-python)", a_maximum)),
    # Hooks and images
    Place(PRE_COMMIT, Yaml("$..args"), option("--(?:min-)?py(?:thon)?-version", a_choice)),
    Place(PRE_COMMIT, Yaml("$..entry"), within(TARGET_OPTION)),
    Place(
        DOCKER, Text(r"/usr/local/lib/(python3\.\d+)"), a_choice, having=r"^FROM [^@\n]*\bpython:3[^@\n]*$"
    ),
]

PIPELINES = PipelinePlaces(
    keys=[
        (KEY, a_set),
        ("(?i)cibw_(?:build|only)(?:_[a-z]+(?<!frontend)(?<!verbosity))?|tox[-_]?envs?", a_set),
        ("CIBW_(?:TEST_)?SKIP", exclusions),
        ("CIBW_PROJECT_REQUIRES_PYTHON", a_minimum),
    ],
    inputs=[("(?i)UsePythonVersion@", "versionspec")],
    image=IMAGE,
    names=r"(?i)(?:pypy|python|py|cp|pp)-?[23]\.?\d+t?(?:[-_][\w*-]+)?",
    lead=r"(?i:(?<![a-z])(?:pypy|python|py|cp|pp)(?:[-:@]|==?)?|--python[ =]['\"]?|python install )",
    phrases=within(
        (r"""(?:--python[ =]|\buv python (?:install|pin) )['"]?(3\.\d[\w.]*(?: 3\.\d[\w.]*)*)""", a_set),
        (r"(?<![\w-])python(==?3\.\d[\d.*]*)", a_minimum),
        (r"""\btox\b[^\n;|&]*? -e ?['"]?((?:[\w.,-]|\{[\w.,-]*\})+)""", a_set),
        (r"""\bCIBW_BUILD=['"]([^'"\n]*)""", a_set),
        TARGET_OPTION,
        (rf"{DOCKER_RUN}({IMAGE})", a_choice),
        (r'"python(?:[-_]version)?":\s*(\[[^\]\n]*\])', a_set),
    ),
)


def _in_prose(release: Release) -> str:
    named = mentioned(str(release[1]), bare=False)
    return rf"{named}|ython[^\n]{{0,40}}?(?<![\d.]){re.escape(shown(release))}(?!\d)"


def _version_tests(release: Release) -> str:
    """A comparison with the successor is settled too."""
    minors = "|".join(map(str, range(release[1] + 2)))
    return rf"version_info(?:\[:\d\])?\s*(?:[<>]=?|[=!]=)\s*\(3,\s*(?:{minors})\s*(?:,\s*0\s*)?\)"


def _beside_the_name(release: Release) -> str:
    """Match it as settings and code write it, unlike the "Python 3.9" of a comment or a message."""
    number = re.escape(shown(release))
    named = rf"{mentioned(str(release[1]), bare=False)}(?<!ython {number})"
    given = r"""(?i:(?<![a-z]p)(?:ython|y(?:_?ver|\b))[\w.-]*)['"]?\s*[:=,(][^\n#a-zA-Z]{0,60}?"""
    # Each choice starts with a plain letter, which lets the search skip ahead.
    return "|".join([named, *(rf"{letter}{given}(?<![\d.]){number}(?!\d)" for letter in "pP")])


TABLE = Table(
    name="python",
    hint=r"(?i)py|cp3",
    language=Python,
    places=PLACES,
    followers=FOLLOWERS,
    pipelines=PIPELINES,
    retired=retired,
    remarks=[
        Remark(PROSE, _in_prose, "the text names Python {version}"),
        Remark(
            ("*.py", "*.pyi"),
            _version_tests,
            "a test of sys.version_info is settled; ruff (UP036) or pyupgrade removes it",
        ),
        Remark(OTHER_SETTINGS, _beside_the_name, f"Python {UNKNOWN_PLACE}"),
    ],
    lock=Lock(
        ("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "pylock.toml"),
        r'(?m)(?:^requires[-_]python|"python_version"|^\[metadata\]\s+(?:.+\s+)?python-versions)'
        r'\s*[:=]\s*"([^"]*)"',
    ),
)
