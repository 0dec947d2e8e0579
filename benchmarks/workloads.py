"""One piece of work for each command and each family of recipes."""

from collections.abc import Mapping
from typing import NamedTuple

GITHUB = r"^\.github/workflows/[^/]+\.ya?ml$"
AZURE = r"(?i)(?:^|/)(?:\.?azure[^/]*|\.vsts[^/]*|pipelines?)(?:/.*)?\.ya?ml$"
GITLAB = r"(?:^|/)\.gitlab-ci\.yml$"
YAML, PYTHON, SHELL = r"\.ya?ml$", r"\.py$", r"\.sh$"


class Recipe(NamedTuple):
    """It runs on a repository with files that fit `needs`. Those are copied for the tenfold size."""

    name: str
    needs: str
    arguments: Mapping[str, str] = {}


class Command(NamedTuple):
    """`before` are the commands that set the tree up. FILE stands for the first file that fits `needs`."""

    title: str
    needs: str
    words: tuple[str, ...]
    before: tuple[tuple[str, ...], ...] = ()
    answers: str = ""


RECIPES = (
    Recipe("ci.upgrade", f"{GITHUB}|{GITLAB}|{AZURE.removeprefix('(?i)')}"),
    Recipe("ci.rename-branch", YAML, {"old": "main", "new": "trunk"}),
    Recipe("ci.rename-job", YAML, {"old": "build", "new": "compile"}),
    Recipe("github.harden", GITHUB),
    Recipe("github.add-matrix-value", GITHUB, {"key": "os", "value": "macos-26"}),
    Recipe("azure.extract-template", AZURE, {"folder": "extracted"}),
    Recipe("azure.matrix-to-each", AZURE),
    Recipe("azure.add-parameter", AZURE, {"name": "extra"}),
    Recipe("gitlab.only-to-rules", GITLAB),
    Recipe("rocm.modernize", r"^\.azuredevops/components/"),
    Recipe("cmake.use-ninja", f"{SHELL}|{YAML}"),
    Recipe("cmake.set-flag", f"{SHELL}|{YAML}", {"name": "CMAKE_BUILD_TYPE", "value": "Debug"}),
    Recipe("shell.rename-command", f"{SHELL}|{YAML}", {"name": "python", "to": "python3"}),
    Recipe("python.drop-version", YAML, {"version": "3.10"}),
    Recipe("node.drop-version", YAML, {"version": "18"}),
    Recipe("python.rename-import", PYTHON, {"old": "pytest", "new": "trial"}),
    Recipe("python.set-keyword", PYTHON, {"call": "open", "keyword": "encoding", "value": "utf-8"}),
    Recipe("jenkins.set-environment", r"Jenkinsfile$", {"name": "CI", "value": "1", "add": "true"}),
    Recipe("yaml.set", YAML, {"path": "$..timeout", "value": "5"}),
    Recipe("yaml.replace-text", YAML, {"path": "$..*", "old": "ubuntu", "new": "debian"}),
    Recipe("toml.set", r"\.toml$", {"path": "$.project.version", "value": "2.0"}),
    Recipe("ini.set", r"\.(?:ini|cfg)$", {"section": "tox", "key": "minversion", "value": "4"}),
    Recipe("xml.set-attribute", r"\.(?:xml|vcxproj)$", {"path": "/*", "name": "checked", "value": "yes"}),
    Recipe("text.replace", f"{PYTHON}|{YAML}", {"old": "http://", "new": "https://"}),
)
_EDIT = ("run", "yaml.replace-text", "-p", "path=$..*", "-p", "old=ubuntu", "-p", "new=debian")
_WRITE = (*_EDIT, "--write")
COMMANDS = (
    Command("check", YAML, ("check",)),
    Command("list", YAML, ("list",)),
    Command("expand", GITHUB, ("expand", "FILE")),
    Command("diff", YAML, ("diff", "--against", "HEAD"), before=(_WRITE,)),
    Command("learn", GITHUB, ("learn",), before=((*_WRITE, "FILE"),)),
    Command("review", YAML, ("review", *_EDIT[1:]), answers="A\n"),
    Command(
        "apply",
        YAML,
        ("apply", "PATCH"),
        before=(("review", *_EDIT[1:], "--output", "PATCH"),),
        answers="A\n",
    ),
    Command("undo", YAML, ("undo",), before=(_WRITE,)),
    Command(
        "branches", YAML, ("branches", *_EDIT[1:], "--branch", "main", "--new-branch", "next", "--write")
    ),
)
