import pytest

RECIPES = ".codemods/recipes/"
MARKS = "open('ran', 'w').close()\nfrom codemods import Recipe\nclass R(Recipe):\n    'Marks.'\n"


@pytest.mark.parametrize("flags", [(), ("--python",)])
def test_a_new_recipe_works_and_its_snapshot_guards_it(tree, flags):
    tree.write({"ci.yml": "jobs:\n- pool: small\n"}).codemods("new", "team.move-pool", *flags)
    assert tree.codemods("test", "team.move-pool").exit_code == 0
    tree.codemods("run", "team.move-pool", "--write")
    assert tree.read("ci.yml") == "jobs:\n- pool: large\n"
    tree.write({".codemods/snapshots/team.move-pool/example/input/pipeline.yml": "jobs:\n- pool: small\n"})
    assert [tree.codemods("test", "team.move-pool", *flag).exit_code for flag in ((), ("--update",), ())] == [
        1,
        0,
        0,
    ]


def test_a_recipe_without_a_snapshot_fails(tree):
    done = tree.write({RECIPES + "bare.yml": "description: x\nsteps: [rocm.ninja]\n"}).codemods("test")
    assert done.exit_code == 1 and "bare: it has no snapshot" in done.stdout


def test_python_in_the_repository_runs_only_when_named(tree):
    tree.write({RECIPES + "marks.py": MARKS, RECIPES + "calls.yml": "description: x\nsteps: [marks]\n"})
    tree.write({"plan.yml": "repositories:\n- {branches: main, recipes: [marks]}\n"}).commit()
    for command in (["list"], ["test"], ["run", "calls"], ["branches", "--plan", "plan.yml"]):
        tree.codemods(*command)
    assert not (tree.root / "ran").exists()
    tree.codemods("run", "marks")
    assert (tree.root / "ran").exists()


def test_recipes_come_from_installed_packages(tree, tmp_path, monkeypatch):
    site = type(tree)(tmp_path / "site")
    site.write(
        {
            "acme_recipes/__init__.py": "",
            "acme_recipes/acme/tidy.yml": "description: Tidy.\nsteps:\n- yaml.delete: {path: $.old}\n",
            "acme-1.dist-info/METADATA": "Name: acme\nVersion: 1\n",
            "acme-1.dist-info/entry_points.txt": "[codemods.recipes]\nacme = acme_recipes\n",
        }
    )
    monkeypatch.syspath_prepend(site.root)
    tree.write({"a.yml": "old: 1\nnew: 2\n"}).codemods("run", "acme.tidy", "--write")
    assert tree.read("a.yml") == "new: 2\n"


def test_a_libcst_transformer_is_a_recipe(tree, tmp_path):
    (tmp_path / "upper.py").write_text(
        "import libcst\nclass Upper(libcst.CSTTransformer):\n"
        "    def leave_Name(self, _, node):\n        return node.with_changes(value=node.value.upper())\n"
    )
    tree.write({"a.py": "x = 1  # x\r\n"}).codemods("run", tmp_path / "upper.py", "--write")
    assert tree.read("a.py") == "X = 1  # x\r\n"


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("- yaml.sett: {}", "r.yml:3: no recipe is named yaml.sett. Did you mean yaml.set?"),
        ("- yaml.delete:\n    pth: $.a", "r.yml:4: yaml.delete has no parameter pth"),
        ("- yaml.delete:\n    path: $.a[", "r.yml:4: parameter path:"),
        ("- yaml.delete:\n    path: $.<% nme %>", "r.yml:4: no parameter is named nme"),
        (
            "- yaml.set:\n    path: $.a\n    value: <% @.a | uper %>",
            "r.yml:5: parameter value: unknown filter uper",
        ),
        ("- yaml.delete: {path: $.a}\n  whn: {}", "r.yml:4: unknown key whn"),
        ("- ./r.yml", "calls itself"),
    ],
)
def test_a_faulty_recipe_is_refused_with_its_line(tree, steps, message):
    done = tree.write({"r.yml": f"description: x\nsteps:\n{steps}\n", "broken.yml": "["}).codemods(
        "run", "r.yml"
    )
    assert done.exit_code == 2 and message in done.stderr and "broken.yml" not in done.stderr


RECIPE = """\
description: Label jobs.
parameters:
  job: The job.
  label: {description: The label., default: x}
requires: {file: templates/base.yml}
when: {has: $.jobs}
unless: {contains: frozen}
steps:
- yaml.set:
    path: $.jobs[?@.job == <% job %>].displayName
    value: ${{ variables.A }} $(B) <% label %>
    required: true
"""


def test_parameters_stay_text_and_conditions_choose_files(tree):
    files = {
        "a.yml": "jobs:\n- job: it's\n",
        "b.yml": "# frozen\njobs:\n- job: it's\n",
        "c.yml": "jobs: []\n",
        "r.yml": RECIPE,
    }
    command = ("run", "r.yml", "--write", "-p", "job=it's", "-p", "label=a: b # c")
    assert "needs templates/base.yml" in tree.write(files).codemods(*command).stderr
    done = tree.write({"templates/base.yml": "{}"}).codemods(*command)
    assert tree.read("a.yml") == "jobs:\n- job: it's\n  displayName: '${{ variables.A }} $(B) a: b # c'\n"
    assert tree.read("b.yml") == files["b.yml"] and "c.yml:1: nothing matches" in done.stderr


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("arguments = 3", "arguments must be a table"),
        ("paths = [1]", "paths must be a list of strings"),
        ("path = []", "unknown key path. Did you mean paths?"),
        ("format = 2", "format 2 needs a newer codemods"),
    ],
)
def test_a_faulty_case_file_is_named(tree, case, message):
    tree.codemods("new", "team.move")
    done = tree.write({".codemods/snapshots/team.move/example/case.toml": case}).codemods("test")
    assert done.exit_code == 1 and f"case.toml: {message}" in done.stdout
