"""The documents keep up with the product."""

import json
import re
import shlex

import jsonschema
import pytest
import yaml

from codemods.model.locations import BUILT_IN, HOME
from docs.generate.api import api, public_names
from docs.generate.reference import reference
from docs.generate.schema import schema

DOCS = HOME / "docs"
PAGES = [HOME / "README.md", *sorted(DOCS.glob("*.md"))]
SCHEMA = jsonschema.Draft7Validator(json.loads((DOCS / "recipe.schema.json").read_bytes()))


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    ("name", "make"), [("api.md", api), ("recipes.md", reference), ("recipe.schema.json", schema)]
)
def test_generated_files_are_current(name, make):
    assert (DOCS / name).read_text(encoding="utf-8") == make(), "run `make docs`"


def test_each_public_name_has_a_docstring():
    assert [f"{module}.{member.name}" for module, member in public_names() if not member.docstring] == []


@pytest.mark.parametrize("file", sorted(BUILT_IN.rglob("*.yml")), ids=lambda file: file.stem)
def test_schema_takes_the_built_in_recipes(file):
    assert not list(SCHEMA.iter_errors(yaml.safe_load(file.read_bytes())))


@pytest.mark.parametrize(
    "recipe",
    [
        "steps: [rocm.ninja]",
        "{description: x, steps: []}",
        "{description: x, step: [rocm.ninja]}",
        "{description: x, steps: [{yaml.set: {path: $.a}}]}",
        "{description: x, steps: [{yaml.delete: {path: $.a, prun: true}}]}",
        "{description: x, steps: [{yaml.insert: {path: $.a, value: b, where: middle}}]}",
        "{description: x, parameters: {a: {type: float}}, steps: [rocm.ninja]}",
        "{description: x, when: {exists: a}, steps: [rocm.ninja]}",
    ],
)
def test_schema_and_loader_refuse_the_same(tree, recipe):
    assert not SCHEMA.is_valid(yaml.safe_load(recipe))
    done = tree.write({"r.yml": recipe, "ci.yml": "a: 1\n"}).codemods("run", "r.yml")
    assert done.exit_code == 2 and "r.yml:1" in done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text(encoding="utf-8"))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{name}#{anchor}"


def test_recipes_in_the_docs_load(tree):
    recipes = [text for page in PAGES for text in blocks(page, "yaml") if "description:" in text]
    assert recipes
    for text in recipes:
        assert SCHEMA.is_valid(yaml.safe_load(text))
        assert tree.write({"r.yml": text}).codemods("show", "r.yml").exit_code == 0


def test_the_readme_shows_a_real_diff():
    assert (
        blocks(HOME / "README.md", "diff")[0]
        in (HOME / "snapshots/ci.upgrade/example/expected.diff").read_text()
    )


def test_tutorial(tree):
    """A YAML block that starts with a file's name is saved there, and each shell block is run."""
    tree.write({"README.md": "A repository.\n"}).commit()
    printed = ""
    for language, text in re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", (DOCS / "tutorial.md").read_text()):
        if language == "yaml":
            name, _, content = text.partition("\n")
            tree.write({name.removeprefix("# "): content})
        elif language == "diff":
            assert text in printed
        elif language == "sh":
            for line in text.splitlines():
                program, *arguments = shlex.split(line, comments=True)
                if program == "git":
                    tree.git(*arguments)
                    continue
                done = tree.codemods(*arguments)
                assert done.exit_code == 0, done.output
                printed += done.stdout
    assert "ccache" in tree.read("azure-pipelines.yml")
