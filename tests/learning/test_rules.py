"""One rule for one step, nothing lost that no example shows, and corrections that stay local."""

import json

import pytest

from codemods.learning.example import Example, Lesson
from codemods.learning.learner import learn
from codemods.learning.trying import applied

from .test_learner import steps, taught

TOKEN = "\n  env:\n    TOKEN: ${{ secrets.TOKEN }}"


def cargo(name):
    return steps(f"uses: o/cargo@v1\n  with:\n    command: {name}"), steps(f"run: cargo {name}")


def test_a_deletion_stays_with_its_step():
    example = "a.yml", steps("uses: o/old@v1" + TOKEN), steps("uses: o/new@v2")
    others = {f"{n}.yml": steps("run: gh pr list" + TOKEN) for n in range(40)}
    learned, results = taught(
        [example], others | {"b.yml": steps("run: gh" + TOKEN, "uses: o/old@v1" + TOKEN)}
    )
    assert results == others | {"b.yml": steps("run: gh" + TOKEN, "uses: o/new@v2")}
    assert len(learned.steps) == 1


@pytest.mark.parametrize("sides", [(TOKEN, ""), ("", TOKEN)], ids=["goes", "comes"])
def test_a_setting_stays_with_its_kind_of_step_however_many_others_there_are(sides):
    example = "a.yml", *(steps("uses: o/a@v1" + side) for side in sides)
    others = {f"{n}.yml": steps("uses: o/b@v1" + sides[0]) for n in range(70)}
    assert taught([example], others)[1] == others


def test_a_value_on_both_sides_is_carried():
    assert taught([("a.yml", *cargo("fmt"))], {"b.yml": cargo("test")[0]})[1] == {"b.yml": cargo("test")[1]}


def test_edits_that_an_example_shows_apart_are_two_rules():
    examples = [
        ("a.yml", steps("run: get cu121 from stable"), steps("run: get cu124 from nightly")),
        ("b.yml", steps("run: use cu121"), steps("run: use cu124")),
    ]
    assert taught(examples, {"c.yml": steps("run: cu121 -v")})[1] == {"c.yml": steps("run: cu124 -v")}


NODE, CACHE = "uses: o/node@v4\n  with:\n    version: 20", "uses: o/cache@v4"
TOOLCHAIN = "uses: o/old@v1\n  with:\n    toolchain: "

DECLINED = {
    "an expression in uses": (
        steps(TOOLCHAIN + "stable"),
        steps("uses: o/new@stable"),
        steps(TOOLCHAIN + "${{ matrix.rust }}"),
        "cannot hold an expression",
    ),
    "several lines in a command": (*cargo("fmt"), cargo("|\n      a\n      b")[0], "several lines"),
    "a comment in what goes": (*cargo("fmt"), cargo("test # keep")[0], "`keep` would be lost"),
    "a part of a list": (
        steps("run: test --features a,std"),
        steps("run: test --all-features"),
        steps("run: test --features a,std,more"),
        "part of a longer list",
    ),
    "a step that goes, without the one that takes over": (
        steps(NODE, CACHE),
        steps(NODE + "\n    cache: npm"),
        steps("run: make", CACHE),
        "o/node@",
    ),
    "another version": (steps("uses: o/a@v3"), steps("uses: o/a@v4"), steps("uses: o/a@v2"), "`o/a@v2`"),
    "a deleted item that holds more": (
        steps("run: a", "name: Install\n  run: get one"),
        steps("run: a"),
        steps("run: a", "name: Install\n  run: |\n    get one\n    get two"),
        "`run` is `get one get two`, and not `get one`",
    ),
    "a comment": (steps("uses: o/a@v1"), steps("uses: o/a@abc # v1"), steps("uses: o/a@v1 # keep"), "`keep`"),
    "a replaced key with another value": (
        "a:\n  only: [main]\n  script: a\n",
        "a:\n  rules:\n  - if: on main\n  script: a\n",
        "c:\n  only: [tags]\n",
        "is `tags`, and not `main`",
    ),
    "a removal without its addition": (
        "node: [16, 18, 20]\n",
        "node: [18, 20, 22]\n",
        "node: [16, 18]\n",
        "`20`",
    ),
    "a setting that has no place in the script": (
        *cargo("fmt"),
        cargo("test")[0] + "    args: --all\n",
        "`args`",
    ),
    "settings of an action that goes": (
        steps("uses: o/cargo@v1"),
        steps("run: cargo"),
        cargo("x")[0],
        "`with`",
    ),
}


@pytest.mark.parametrize(("before", "after", "other", "reason"), DECLINED.values(), ids=DECLINED)
def test_the_recipe_itself_declines_what_no_example_shows(tree, before, after, other, reason):
    tree.write({"a.yml": before, "b.yml": other, "c.yml": before}).commit()
    tree.write({"a.yml": after}).codemods("learn", "--name", "x")
    report = json.loads(tree.codemods("run", "x", "--format", "json").stdout)
    assert report["changed"] == ["c.yml"]
    (declined,) = report["declined"]
    assert declined["path"] == "b.yml" and reason in declined["reason"]


def workflow(name, version):
    return steps(f"uses: o/a@{version}", f"name: {name}\n  run: make {name}")


@pytest.mark.parametrize("left", [["b-scan"], ["b-scan", "c-scan"]])
def test_files_that_are_left_for_no_visible_reason_are_exceptions(left):
    examples = [("a.yml", workflow("a", "v1"), workflow("a", "v2"))]
    examples += [(f"{name}.yml", workflow(name, "v1"), workflow(name, "v1")) for name in left]
    names = ["d", "e", "f-scan", "g"]
    _, results = taught(examples, {f"{name}.yml": workflow(name, "v1") for name in names})
    assert results == {f"{name}.yml": workflow(name, "v2") for name in names}


def test_one_new_example_does_not_overturn_an_earlier_one():
    first = Example("a.yml", "pool: old\nmode: slow\n", "pool: new\nmode: fast\n")
    second = Example("b.yml", first.before, "pool: new\nmode: slow\n")
    others = {"c.yml": first.before}
    learned = learn(Lesson((first, second), "0" * 12, first=("a.yml",)), others)
    assert applied(learned.plan, others) == {"c.yml": first.after}


def test_the_rule_does_not_depend_on_the_size_of_the_file():
    def recipe(size):
        before = steps(*(f"name: s{n}\n  run: make all" for n in range(size)))
        example = Example("a.yml", before, before.replace("s7\n  run: make all", "s7\n  run: make one"))
        return learn(Lesson((example,), "0" * 12), {}).text

    assert recipe(1000) == recipe(10) != ""


def test_review_asks_first_where_the_rules_disagree_and_titles_in_words(tree):
    files = {f"{name}.yml": "pool: old\nkind: one\n" for name in "abc"}
    tree.write(
        files
        | {"y.yml": "pool: old\n", "z.yml": "pool: old\n"}
        | {"m.yml": "x: 1\ny: 2\npool: old\nkind: one\n"}
    )
    tree.commit().write({"a.yml": "pool: new\nkind: one\n"}).codemods(
        "learn", "--name", "x", "--leave", "y.yml"
    )
    said = tree.codemods("review", "x", stdin="y\nq\n").stdout
    assert tree.read("z.yml") == "pool: new\n"
    assert "Set pool to new" in said and "$." not in said


CARRIED = {
    "an action becomes a script, beside the step's own entries": (
        steps("name: Format\n  uses: o/cargo@v1\n  with:\n    command: fmt"),
        steps("name: Format\n  run: cargo fmt"),
        steps("name: Test\n  uses: o/cargo@v1\n  with:\n    command: test\n  if: x"),
        steps("name: Test\n  run: cargo test\n  if: x"),
    ),
    "the same, where the example has nothing else": (
        *cargo("fmt"),
        cargo("test")[0] + "  if: x\n",
        cargo("test")[1] + "  if: x\n",
    ),
    "a short form becomes the long one": (
        "container: node:16\n",
        "container:\n  image: node:16\n  options: --init\n",
        "container: node:18\n",
        "container:\n  image: node:18\n  options: --init\n",
    ),
    "a key changes, and another comes after it": (
        steps("uses: o/a@v1\n  with:\n    file: x.xml"),
        steps("uses: o/a@v2\n  with:\n    files: x.xml\n    token: t"),
        steps("uses: o/a@v1\n  with:\n    file: y.info"),
        steps("uses: o/a@v2\n  with:\n    files: y.info\n    token: t"),
    ),
    "a whole script is not replaced inside a longer one": (
        steps("run: |\n    one\n    two"),
        steps("run: three"),
        *[steps("run: |\n    one\n    two\n    more")] * 2,
    ),
}


@pytest.mark.parametrize(("before", "after", "other", "expected"), CARRIED.values(), ids=CARRIED)
def test_one_rule_makes_the_whole_edit(before, after, other, expected):
    learned, results = taught([("a.yml", before, after)], {"b.yml": other})
    assert (results["b.yml"], len(learned.steps)) == (expected, 1)


def test_different_values_that_go_from_different_steps_do_not_stand_for_all():
    before = steps("name: One\n  id: one\n  run: a", "name: Two\n  id: two\n  run: b")
    after = steps("name: One\n  run: a", "name: Two\n  run: b")
    others = {"b.yml": steps("name: Own\n  id: own\n  run: c"), "c.yml": before}
    assert taught([("a.yml", before, after)], others)[1] == others | {"c.yml": after}


def test_a_saved_recipe_keeps_its_result_through_later_examples(tree):
    both, one = "pool: new\nmode: fast\n", "pool: new\nmode: slow\n"
    tree.write({f"{name}.yml": "pool: old\nmode: slow\n" for name in "bcde"})
    tree.write({"f.yml": "pool: old\n"}).commit()
    for edit in {"d.yml": both}, {"b.yml": one}, {}, {"f.yml": "pool: new\n"}:
        tree.write(edit).codemods("learn", "--name", "x")
        assert tree.codemods("run", "x").stdout.count("+mode: fast") >= 2


def test_a_title_that_one_example_changes_too_does_not_end_the_shared_edit():
    old, new = steps("name: Get UV\n  run: curl x"), steps("name: Get UV\n  uses: o/uv@v3")
    examples = [("a.yml", old, new), ("b.yml", old, new.replace("UV", "uv"))]
    assert taught(examples, {"c.yml": old})[1] == {"c.yml": new}


def test_an_example_with_one_more_setting_does_not_end_the_rule_for_the_others():
    old, new = steps(TOOLCHAIN + "stable"), steps("uses: o/new@stable")
    examples = [
        ("a.yml", old, new),
        ("b.yml", old + "    target: arm\n", new + "  with:\n    targets: arm\n"),
    ]
    others = {"c.yml": old, "d.yml": old + "    target: x86\n"}
    assert taught(examples, others)[1] == {"c.yml": new, "d.yml": new + "  with:\n    targets: x86\n"}


def test_an_item_that_no_example_adds_twice_comes_once_in_a_list():
    upload = "task: Upload@1"
    others = {"b.yml": steps(upload, upload + "\n  name: b")}
    _, results = taught([("a.yml", steps(upload), steps(upload, "run: links"))], others)
    assert results["b.yml"] == others["b.yml"] + "- run: links\n"
