"""`parameters['x']` works wherever `parameters.x` does, since one parser reads every expression."""

import ast
import re
import shutil
import tomllib
from pathlib import Path

import pytest

import codemods
from codemods import Edit
from codemods.azure.compiler.expressions import Lookup
from codemods.azure.expressions import reads_in
from codemods.azure.structure import scalars
from codemods.languages import yaml

HOME = Path(__file__).parents[3]
CASES = [
    case
    for case in sorted([*HOME.glob("snapshots/azure.*/*"), *HOME.glob("snapshots/rocm.*/*")])
    if any("${{ parameters." in path.read_text() for path in case.glob("input/**/*.yml"))
]


def with_brackets(text):
    file, edit = yaml.parse(text), yaml.Editor()
    for scalar in scalars(file.root):
        for read in reads_in(scalar):
            if read.path[0] == "parameters":
                for tree in (each for each in read.trees if isinstance(each, Lookup) and each.key):
                    edit.edit_text(scalar, Edit(tree.target.end, tree.end, f"['{tree.index.value}']"))
    return edit.result(file).text


def dotted(text):
    """Also without quotes, which brackets may need."""
    return re.sub(r"""['"]""", "", re.sub(r"\['+(\w+)'+\]", r".\1", text))


@pytest.mark.parametrize("case", CASES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_both_spellings_give_one_result(tree, case):
    settings = case / "case.toml"
    arguments = tomllib.loads(settings.read_text()).get("arguments", {}) if settings.exists() else {}
    shutil.copytree(case / "input", tree.root, dirs_exist_ok=True)
    written = tree.files()
    respelled = {path: with_brackets(text) for path, text in written.items() if path.endswith(".yml")}
    assert any("parameters['" in text for text in respelled.values())
    outcomes = []
    for files in written, written | respelled:
        for path in tree.files():
            (tree.root / path).unlink()
        tree.write(files)
        result = codemods.run(case.parent.name, arguments, root=tree.root, write=True)
        messages = [dotted(str(each)) for each in (*result.declined, *result.failed, *result.notes)]
        outcomes.append(({path: dotted(text) for path, text in tree.files().items()}, messages))
    assert outcomes[0] == outcomes[1]


@pytest.mark.parametrize("read", ["parameters.go", "parameters['go']"])
def test_a_boolean_condition_is_extended(check, read):
    head = "parameters:\n- {name: go, type: boolean, default: true}\nsteps:\n- script: a\n"
    arguments = {"path": "$.steps[0]", "clause": "always()"}
    check("azure.extend-condition", arguments, f"{head}  condition: «→and(»${{{{ {read} }}}}«→, always())»\n")


def test_no_pattern_but_the_parsers_looks_for_an_expression():
    folders = ("codemods/azure", "recipes/azure", "recipes/rocm", "recipes/yaml")
    found = {
        path.relative_to(HOME).as_posix()
        for folder in folders
        for path in (HOME / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)
        if re.search(r"\\\{\\*\{(?!\|)", str(node.value))  # but not the escaped brace of `format`
    }
    assert found == {"codemods/azure/compiler/expressions.py"}
