import pytest


def pipeline(name, pool="small"):
    return f"trigger: none\njobs:\n- job: {name}\n  pool: {pool}\n  steps:\n  - checkout: self\n"


@pytest.fixture
def edited(tree):
    tree.write({f"ci/{name}.yml": pipeline(name) for name in "abcd"})
    tree.write({"ci/e.yml": pipeline("e", "tiny"), "notes.txt": "x\n"}).commit()
    return tree.write({"ci/a.yml": pipeline("a", "large")})


def pools(tree):
    return "".join(tree.read(f"ci/{name}.yml").split("pool: ")[1][0] for name in "abcde")


def test_prints_the_recipe_and_what_comes_next(edited):
    before = edited.files()
    done = edited.codemods("learn")
    assert (done.exit_code, edited.files()) == (0, before)
    assert done.stdout.startswith(
        "description: Set pool to large.\nsteps:\n"
        "- yaml.set:\n    path: $..pool\n    equals: small\n    value: large\nlearned-from:\n"
    )
    assert "3 files would change" in done.stderr
    assert "ci/e.yml: looks like the examples, but would not change: $..pool is not small" in done.stderr
    assert done.stderr.endswith("Next: codemods review NAME\n")


def test_output_writes_only_the_recipe(edited):
    before = edited.files()
    edited.codemods("learn", "--output", "r.yml")
    assert edited.files() == before | {"r.yml": edited.read("r.yml")}
    edited.codemods("run", "r.yml", "--write")
    assert pools(edited) == "llllt"
    assert edited.codemods("run", "r.yml", "--check").exit_code == 0


def test_name_saves_a_snapshot_that_passes(edited):
    assert "Next: codemods review team.pool" in edited.codemods("learn", "--name", "team.pool").stderr
    snapshot = ".codemods/snapshots/team.pool/example"
    assert edited.read(f"{snapshot}/input/ci/a.yml") == pipeline("a")
    assert "+  pool: large" in edited.read(f"{snapshot}/expected.diff")
    assert edited.codemods("test").exit_code == 0


def test_a_new_example_says_what_it_changes(edited):
    edited.codemods("learn", "--name", "pool")
    edited.write(
        {
            "ci/b.yml": pipeline("b", "large") + "  - script: make\n",
            "ci/a.yml": pipeline("a", "large") + "  - script: make\n",
        }
    )
    said = edited.codemods("learn", "--name", "pool").stderr
    assert "Learning from ci/b.yml too changes the result for" in said and "\n    ci/c.yml\n" in said


def test_leave_and_folders_narrow_it(edited):
    edited.write({"other/f.yml": pipeline("f")})
    done = edited.codemods("learn", "ci", "--leave", "ci/b.yml", "--output", "r.yml")
    assert done.exit_code == 0 and "but not in ci/b.yml" in done.stderr
    edited.codemods("run", "r.yml", "--write")
    assert (pools(edited), edited.read("other/f.yml")) == ("lsllt", pipeline("f"))


def test_a_commit_is_carried_to_a_branch_on_which_it_would_conflict(edited):
    edited.git("stash")
    edited.git("checkout", "-qb", "release")
    edited.write({"ci/a.yml": pipeline("old", "small  # cheap")}).commit().git("checkout", "-q", "main")
    edited.git("stash", "pop")
    edited.commit("Use the large pool")
    assert edited.codemods("learn", "--from", "HEAD", "--output", "../r.yml").exit_code == 0
    assert edited.read("../r.yml").startswith("description: Use the large pool\n")
    assert edited.codemods("branches", "../r.yml", "--branch", "release", "--write").exit_code == 0
    assert edited.git("show", "release:ci/a.yml") == pipeline("old", "large  # cheap")


@pytest.mark.parametrize(
    ("files", "arguments", "said"),
    [
        ({"ci/a.yml": pipeline("a")}, [], "there is no example: no text file differs from HEAD"),
        ({"ci/a.yml": pipeline("a"), "notes.txt": b"\0"}, [], "not text, new or deleted: notes.txt"),
        ({"notes.txt": b"\0"}, ["notes.txt"], "notes.txt: not UTF-8 text"),
        ({"ci/b.yml": "a: b\nc: [\n"}, [], "ci/b.yml:2: not valid YAML"),
        ({"ci/b.yml": b"a: \xff\n"}, [], "ci/b.yml:1: not UTF-8"),
        ({"new.yml": "a: 1\n"}, ["new.yml"], "new.yml: is not in commit"),
        ({}, ["ci/b.yml"], "ci/b.yml: it is the same as in HEAD"),
        ({}, ["ci/a.yml", "--leave", "ci/a.yml"], "ci/a.yml: is named as an example of the edit"),
        ({}, ["../a.yml"], "../a.yml: is outside the root"),
        ({}, ["--from", "nowhere"], "nowhere is not a commit"),
        ({}, ["--output", "ci/b.yml"], "ci/b.yml: exists, and is not a learned recipe"),
        ({}, ["--name", "yaml.set"], "a recipe is named yaml.set already"),
        ({"ci/a.yml": pipeline("a").replace("\n", "\r\n")}, [], "ci/a.yml:1: only a line ending"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(edited, files, arguments, said):
    before = edited.write(files).files()
    done = edited.codemods("learn", *arguments)
    assert (done.exit_code, done.stdout, edited.files()) == (2, "", before)
    assert said in done.stderr


def test_outside_git(tree):
    assert "is not in a git repository" in tree.write({"a.yml": "a: 1\n"}).codemods("learn").stderr


def test_contradicting_examples_are_named_and_neither_spreads(edited):
    done = edited.write({"ci/b.yml": pipeline("b", "huge")}).codemods("learn", "--output", "r.yml")
    assert done.exit_code == 1 and done.stderr.count("contradict each other") == 1
    assert "ci/a.yml" in done.stderr and "ci/b.yml" in done.stderr
    edited.codemods("run", "r.yml", "--write")
    assert pools(edited) == "lhsst"


def test_a_contradiction_in_a_commit_is_only_noted(edited):
    edited.write({"ci/b.yml": pipeline("b", "huge")}).commit()
    done = edited.codemods("learn", "--from", "HEAD", "--output", "r.yml")
    assert done.exit_code == 0 and "note: examples contradict each other" in done.stderr


def test_a_hunk_that_no_step_makes_is_shown(edited):
    done = edited.write({"ci/a.yml": pipeline("a", "large") + "---\nmore: 1\n"}).codemods("learn")
    assert done.exit_code == 1 and "yaml.set" in done.stdout
    assert "ci/a.yml:7: no step makes this part of the edit; add one by hand\n    +---\n" in done.stderr


def test_review_asks_about_the_least_certain_file_first(edited):
    edited.write({"ci/d.yml": pipeline("d", "small  # odd")}).codemods("learn", "ci/a.yml", "--name", "pool")
    edited.codemods("review", "pool", stdin="y\nq\n")
    assert pools(edited) == "lsslt"


def test_review_learns_from_a_rejection(tree):
    tree.write({f"{folder}/{name}.yml": "x: old\n" for folder in ("a", "b") for name in "123"}).commit()
    tree.write({"b/1.yml": "x: new\n"}).codemods("learn", "--name", "x")
    done = tree.codemods("review", "x", stdin="n\nl\nA\n")
    assert "l learns from your answers" in done.stdout and "the result for 2 files" in done.stdout
    assert [path for path, text in sorted(tree.files().items()) if text == "x: new\n"] == [
        "b/1.yml",
        "b/2.yml",
        "b/3.yml",
    ]
    assert "To keep what it learned: codemods learn --name x --leave a/1.yml" in done.stderr


def test_review_says_when_it_can_learn(edited):
    edited.codemods("learn", "--name", "pool")
    assert "once you have edited or rejected" in edited.codemods("review", "pool", stdin="l\nq\n").stdout


def test_review_learns_from_an_edit(tree, monkeypatch, tmp_path):
    (tmp_path / "editor.sh").write_text('sed s/slow/fast/ "$1" > "$1.new" && mv "$1.new" "$1"\n')
    monkeypatch.setenv("VISUAL", f"bash {tmp_path / 'editor.sh'}")
    tree.write({"a.yml": "x: old\n"} | {f"{name}.yml": "x: old\nmode: slow\n" for name in "bcd"}).commit()
    tree.write({"a.yml": "x: new\n"}).codemods("learn", "--name", "x")
    tree.codemods("review", "x", stdin="e\nl\nA\n")
    assert {tree.read(f"{name}.yml") for name in "bcd"} == {"x: new\nmode: fast\n"}


def test_review_goes_on_without_the_examples(edited):
    recipe = edited.codemods("learn").stdout.replace("examples: [ci/a.yml]", "examples: [gone.yml]")
    done = edited.write({"r.yml": recipe}).codemods("review", "r.yml", stdin="A\n")
    assert "this review cannot learn" in done.stderr and pools(edited) == "llllt"


def test_before_the_first_commit(tree):
    tree.write({"a.yml": "a: 1\n"}).git("init", "-q")
    assert "has no commit yet" in tree.codemods("learn").stderr


def test_no_review_is_suggested_if_nothing_would_change(tree):
    tree.write({"a.yml": "a: 1\n"}).commit()
    said = tree.write({"a.yml": "a: 2\n"}).codemods("learn").stderr
    assert "0 files would change" in said and "Next:" not in said
