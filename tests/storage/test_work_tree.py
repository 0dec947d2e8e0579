"""The work tree is what git tracks, and a new file goes only where git will see it."""

import pytest

from codemods import Edit, Recipe, run

PIPELINE = "trigger: none\npool: a\nsteps:\n- template: ../t/x.yml\n"
FILES = {"ci/p.yml": PIPELINE, "ci/a.txt": "a\n", "t/x.yml": "steps:\n- script: keep\n"}
NEW_FILE = "--- /dev/null\n+++ b/{}\n@@ -0,0 +1 @@\n+new\n"


@pytest.fixture(params=["--no-sparse-index", "--sparse-index"])
def sparse(tree, request):
    tree.write(FILES).commit().git("sparse-checkout", "set", request.param, "ci")
    assert not (tree.root / "t").exists()
    return tree


def test_a_file_outside_the_cone_is_read(sparse):
    assert "keep" in sparse.codemods("expand", "ci/p.yml").stdout
    assert sparse.codemods("diff", "--against", "HEAD").exit_code == 0


def test_an_edit_outside_the_cone_is_declined(sparse):
    done = sparse.codemods("run", "yaml.append", "--write", "-j", 2, path="$.steps", value="script: b")
    assert done.exit_code == 0 and "t/x.yml: it is outside the sparse checkout" in done.stderr
    assert sparse.git("status", "--porcelain") == " M ci/p.yml\n"


@pytest.mark.parametrize("to", ["t/x.yml", "t", "t/x.yml/below"])
def test_nothing_is_put_in_the_place_of_a_file_outside_the_cone(sparse, to):
    assert "declined" in sparse.codemods("run", "text.move-file", "--write", file="ci/a.txt", to=to).stderr
    assert sparse.codemods("apply", "-", stdin=NEW_FILE.format(to)).exit_code == 2
    assert sparse.git("status", "--porcelain") == ""


def create(tree, how, to):
    class Creating(Recipe):
        files = ("a.txt",)

        def visit(self, file):
            with file.change("Create") as change:
                file.open(to).edit(change, Edit(0, 0, "new\n"))

    if how == "own":
        return " ".join(each.reason for each in run(Creating(), write=True).declined)
    given = {
        "text.move-file": {"file": "a.txt", "to": to},
        "text.copy-file": {"source": "a.txt", "to": to},
        "yaml.create-file": {"file": to, "value": "a: 1"},
    }
    return tree.codemods("run", how, "--write", **given[how]).stderr


@pytest.mark.parametrize("how", ["text.move-file", "text.copy-file", "yaml.create-file", "own"])
@pytest.mark.parametrize(
    ("to", "reason"),
    [("build/b.yml", "git would ignore"), ("dangling.yml", "is a link"), ("linked/b.yml", "through one")],
)
def test_a_file_is_not_created_where_it_would_be_lost(tree, how, to, reason):
    tree.write({"a.txt": "a\n", ".gitignore": "build/\n", "real/c": ""})
    (tree.root / "dangling.yml").symlink_to("elsewhere")
    (tree.root / "linked").symlink_to("real")
    assert reason in create(tree.commit(), how, to)
    assert tree.git("status", "--porcelain", "--ignored") == ""


def test_a_root_that_git_ignores_was_chosen_on_purpose(tree):
    tree.write({".gitignore": "build/\n", "build/a.txt": "a\n"}).commit()
    tree.codemods("run", "text.copy-file", "--write", "--root", "build", source="a.txt", to="b.txt")
    assert tree.read("build/b.txt") == "a\n"


@pytest.mark.parametrize("command", [("run", "--write"), ("review",)])
@pytest.mark.parametrize("bits", [0o600, 0o755])
def test_a_copy_has_the_mode_of_its_source(tree, command, bits):
    (tree.write({"a.txt": "a\n"}).root / "a.txt").chmod(bits)
    tree.codemods(command[0], "text.copy-file", *command[1:], stdin="y\n", source="a.txt", to="b.txt")
    assert (tree.root / "b.txt").stat().st_mode & 0o777 == bits
