"""The results as tox, packaging and a build backend read them."""

import subprocess
import sys
from email import message_from_string

import pytest
from hatchling.metadata.core import ProjectMetadata
from hatchling.metadata.spec import get_core_metadata_constructors
from hatchling.plugin.manager import PluginManager
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

import codemods

CLASSIFIER = "Programming Language :: Python :: "
PROJECT = f"""\
[project]
name = "demo"
version = "3.9"
requires-python = ">=3.9.2,<3.13"
classifiers = ["{CLASSIFIER}3.9", "{CLASSIFIER}3.10", "{CLASSIFIER}3.12"]
dependencies = [
  "aiohttp>=3.9",
  "never; python_version < '3.10'",
  "always; python_version >= '3.10'",
  "open; python_version < '3.11'",
  "windows; python_version > '3.9' and os_name == 'nt'",
  "either; python_version == '3.9' or (os_name == 'nt' and python_full_version < '3.10.4')",
]
"""
TOX = """\
[tox]
envlist = py{39,310,311,312}-{core,extra}, py39-oldest, lint

[testenv]
deps =
    pytest
    py39: backport
    !py39: modern
    py{39,310}-extra: early
    py39-oldest: pytest==7
"""


def metadata(tree):
    core = ProjectMetadata(str(tree.root), PluginManager())
    return message_from_string(get_core_metadata_constructors()["2.3"](core))


def installed(fields, version, os_name):
    values = {
        "python_version": version.rpartition(".")[0],
        "python_full_version": version,
        "os_name": os_name,
    }
    wanted = map(Requirement, fields.get_all("Requires-Dist"))
    return {
        f"{each.name}{each.specifier}" for each in wanted if not each.marker or each.marker.evaluate(values)
    }


def dependencies_by_environment(tree):
    command = [sys.executable, "-m", "tox", "config", "-k", "deps", "--colored", "no"]
    output = subprocess.run(command, cwd=tree.root, capture_output=True, text=True, check=True).stdout
    sections = [section.partition("]\ndeps =") for section in output.split("[testenv:")[1:]]
    return {name: deps.split() for name, _, deps in sections}


@pytest.mark.parametrize(
    ("recipe", "version", "supported"),
    [("drop", "3.9", ["3.10", "3.12"]), ("add", "3.13", ["3.9", "3.10", "3.12", "3.13"])],
)
def test_metadata(tree, recipe, version, supported):
    before = metadata(tree.write({"pyproject.toml": PROJECT}))
    codemods.run(f"python.{recipe}-version", {"version": version}, root=tree.root, write=True)
    after = metadata(tree)
    assert after["Version"] == "3.9"
    assert set(after.get_all("Classifier")) == {CLASSIFIER + each for each in supported}
    allowed = SpecifierSet(after["Requires-Python"])
    assert [
        each for each in ("3.8", "3.9", "3.10", "3.12", "3.13", "3.14") if f"{each}.5" in allowed
    ] == supported
    for python in ("3.10.0", "3.10.9", "3.11.0", "3.12.1"):
        for os_name in ("nt", "posix"):
            assert installed(after, python, os_name) == installed(before, python, os_name)


def test_tox_after_a_drop(tree):
    before = dependencies_by_environment(tree.write({"tox.ini": TOX}))
    codemods.run("python.drop-version", {"version": "3.9"}, root=tree.root, write=True)
    staying = {name: deps for name, deps in before.items() if not name.startswith("py39")}
    assert len(staying) == 7
    assert dependencies_by_environment(tree) == staying | {"py310-oldest": ["pytest", "modern", "pytest==7"]}


def test_tox_after_an_addition(tree):
    before = dependencies_by_environment(tree.write({"tox.ini": TOX}))
    codemods.run("python.add-version", {"version": "3.13"}, root=tree.root, write=True)
    new = {f"py313-{factor}": before[f"py312-{factor}"] for factor in ("core", "extra")}
    assert dependencies_by_environment(tree) == before | new
