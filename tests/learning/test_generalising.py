"""What a learned recipe makes of files that differ from its examples."""

from dataclasses import replace

from codemods.learning.example import Example, Lesson
from codemods.learning.learner import Learned, learn
from codemods.learning.notes import shortfalls
from codemods.learning.progress import Progress
from codemods.learning.step import LearnedStep

from .test_learner import steps, taught


def test_neighbouring_keys_that_are_renamed_keep_their_values():
    example = (
        "alpha.yml",
        "inputs:\n  From: out/alpha\n  Name: alpha\n",
        "inputs:\n  path: out/alpha\n  id: alpha\n",
    )
    _, results = taught([example], {"core.yml": "inputs:\n  From: lib\n  Name: drop\n"})
    assert results["core.yml"] == "inputs:\n  path: lib\n  id: drop\n"


def test_a_key_replaces_another_only_where_that_has_the_same_value():
    old, new = "job:\n  only: [main]\n  script: a\n", "job:\n  rules:\n  - if: on main\n  script: a\n"
    others = {"same.yml": old, "tags.yml": old.replace("main", "tags")}
    _, results = taught([("a.yml", old, new)], others)
    assert results == others | {"same.yml": new}


def test_a_command_gets_a_prefix_only_at_the_start_of_a_line():
    example = "a.yml", steps("run: pytest one"), steps("run: python -m pytest one")
    _, results = taught([example], {"b.yml": steps("run: pip install pytest", "run: pytest two")})
    assert results["b.yml"] == steps("run: pip install pytest", "run: python -m pytest two")


def test_a_mapping_becomes_a_list_whatever_its_entries():
    example = "a.yml", "variables:\n  A: 1\n", "variables:\n- name: A\n  value: 1\n"
    left = "c.yml", "variables:\n  C: 3\n", "variables:\n  C: 3\n"
    _, results = taught([example, left], {"b.yml": "variables:\n  B: two  # why\n"})
    assert results["b.yml"] == "variables:\n  - name: B\n    value: two  # why\n"


def test_a_value_that_moves_is_each_files_own():
    def edit(pool):
        return f"name: x\npool: {pool}\n", f"name: x\nenv:\n  POOL: {pool}\npool: $POOL\n"

    _, results = taught([("a.yml", *edit("small")), ("b.yml", *edit("large"))], {"c.yml": edit("huge")[0]})
    assert "  POOL: huge\n" in results["c.yml"]


def test_an_item_with_two_possible_places_is_added_once():
    examples = [
        ("a.yml", steps("task: A@1"), steps("task: A@1", "task: New@1")),
        ("b.yml", steps("task: B@1", "task: Z@1"), steps("task: B@1", "task: New@1", "task: Z@1")),
    ]
    others = {f"{n}.yml": steps("task: A@1", "task: M@1", "task: B@1", "task: Y@1") for n in range(3)}
    _, results = taught(examples, others)
    assert [text.count("New@1") for text in results.values()] == [1, 1, 1]


def test_an_addition_goes_with_what_the_edit_replaces():
    def pipeline(pool, *more):
        return f"job:\n  pool: {pool}\n" + steps("task: Test@1", *more)

    examples = [
        ("a.yml", pipeline("old"), pipeline("new", "task: Report@1")),
        ("b.yml", pipeline("own"), pipeline("own")),
        ("c.yml", "job:\n  pool: old\n", "job:\n  pool: new\n"),
    ]
    _, results = taught(examples, {"d.yml": pipeline("old"), "e.yml": pipeline("other")})
    assert results == {"d.yml": pipeline("new", "task: Report@1"), "e.yml": pipeline("other")}


def test_the_description_keeps_the_edits_own_dots():
    example = Example("a.yml", "dir: here\n", "dir: ..\n")
    assert learn(Lesson((example,), "0" * 12), {}).text.startswith("description: Set dir to ..\n")


def test_steps_that_one_example_shows_are_kept_from_the_same_files():
    def workflow(key, reader, checkout="v1"):
        return f"matrix:\n  {key}: [a]\nuse: {reader}\n" + steps(f"uses: actions/checkout@{checkout}")

    examples = [
        ("a.yml", workflow("kit", "matrix.kit"), workflow("tool", "matrix.tool", "v2")),
        ("b.yml", workflow("kit", "none"), workflow("kit", "none", "v2")),
        ("c.yml", workflow("kit", "none"), workflow("kit", "none", "v2")),
    ]
    _, results = taught(examples, {"d.yml": workflow("kit", "matrix.kit")})
    assert results["d.yml"] in (workflow("kit", "matrix.kit", "v2"), workflow("tool", "matrix.tool", "v2"))


def test_a_condition_of_one_step_holds_for_the_rest_of_its_edit():
    def pipeline(packages, container, *more):
        return f"packages:\n{packages}{container}" + steps("task: Build@1", *more)

    edited = pipeline("- cmake\n", "container: old\n"), pipeline("- cmake\n- pip\n", "", "task: Get@1")
    left = [(f"{n}.yml", *[pipeline("", "")] * 2) for n in "bc"]
    others = {"d.yml": edited[0], "e.yml": pipeline("- cmake\n", "")}
    _, results = taught([("a.yml", *edited), *left], others)
    assert results == others | {"d.yml": edited[1]}


def test_a_step_that_takes_another_action_keeps_each_files_settings():
    def edit(version):
        old = (
            f"uses: old/rust@v1\n  with:\n    profile: minimal\n    toolchain: {version}\n    override: true"
        )
        return steps(old), steps(f"uses: someone/setup@main\n  with:\n    toolchain: {version}")

    _, results = taught([("a.yml", *edit("stable"))], {"b.yml": edit("nightly")[0]})
    assert results["b.yml"] == edit("nightly")[1]


def test_a_list_whose_items_have_no_names_is_replaced_whole():
    old, new = "branches:\n- [main]\n", "branches: [main]\n"
    others = {"b.yml": old, "c.yml": old.replace("main", "next")}
    assert taught([("a.yml", old, new)], others)[1] == others | {"b.yml": new}


def test_the_files_name_is_not_captured_in_a_name_that_all_files_have():
    def edit(name):
        first = "run: test\n  if: github.ref"
        return steps(first), steps(first, f"run: send report-{name}\n  if: github.ref")

    others = {f"{name}.yml": edit(name)[0] for name in ("alpha", "beta")}
    _, results = taught([("github.yml", *edit("github")), ("gamma.yml", *edit("gamma"))], others)
    assert results["alpha.yml"] == edit("alpha")[1]


def test_a_rule_that_finds_the_files_name_writes_each_files_own():
    def edit(name):
        start = "on: [alpha]\n" + steps("name: Test")
        return f"{start}  args: check {name}\n", f"{start}  tasks: run {name}\n"

    others = {f"{name}.yml": edit(name)[0] for name in ("beta", "gamma", "delta", "omega")}
    _, results = taught([("alpha.yml", *edit("alpha"))], others)
    assert results["beta.yml"] == edit("beta")[1]


def test_the_files_name_is_not_captured_in_the_name_of_an_action():
    old, new = (steps(f"uses: github/codeql-action/init@{version}") for version in ("v3", "v4"))
    others = {f"{n}.yml": steps("run: make") for n in range(4)} | {"scan.yml": old}
    learned, results = taught([("codeql.yml", old, new)], others)
    assert "<%" not in learned.text
    assert results["scan.yml"] == new


def test_a_null_is_not_taken_for_the_name_of_its_mapping():
    old = "parameters:\n  name: null\n  size: 1\n"
    other = old.replace("null", "build")
    _, results = taught([("a.yml", old, old + "  project: null\n")], {"b.yml": other})
    assert results["b.yml"] == other + "  project: null\n"


def test_a_word_that_leaves_a_list_is_not_captured_by_its_position():
    def edit(*systems):
        return f"os: [{', '.join(systems)}]\nsize: 1\n"

    example = "a.yml", edit("arch", "suse"), edit("arch") + "special: suse\n"
    _, results = taught([example], {"b.yml": edit("arch", "debian", "suse")})
    assert results["b.yml"] == edit("arch", "debian") + "special: suse\n"


def test_a_value_moves_out_of_an_entry_that_goes():
    def edit(name):
        return (
            f"out:\n  id: x\n  old:\n    deep: true\n    file: {name}\n",
            f"out:\n  id: x\n  file: {name}\n",
        )

    _, results = taught(
        [("a.yml", *edit("one.md")), ("b.yml", *edit("two.md"))], {"c.yml": edit("six.md")[0]}
    )
    assert results["c.yml"] == edit("six.md")[1]


def test_of_two_neighbours_that_change_places_the_other_examples_say_which_moved():
    def moved(*between):
        names = [f"name: {each}" for each in between]
        return steps("name: List", *names, "name: Install", "name: Test"), steps(
            *names, "name: Install", "name: List", "name: Test"
        )

    learned, results = taught([("a.yml", *moved()), ("b.yml", *moved("A", "B"))], {"c.yml": moved("C")[0]})
    assert results["c.yml"] == moved("C")[1]
    assert len(learned.steps) == 1


def test_an_option_that_goes_goes_wherever_it_stands():
    example = "a.yml", steps("run: cargo build --release --locked"), steps("run: cargo build --locked")
    others = {"b.yml": steps("run: cargo test --release", "run: notes --release-name x")}
    _, results = taught([example], others)
    assert results["b.yml"] == steps("run: cargo test", "run: notes --release-name x")


def test_a_step_leaves_out_the_one_example_that_it_would_set_back():
    texts = {f"{n}.yml": "pool: old\n" for n in "abcd"}
    start = Progress(texts, dict.fromkeys(texts, "pool: new\n") | {"d.yml": "pool: old\n"})
    step = LearnedStep("yaml.set", {"path": "$.pool", "value": "new"}, "Set pool")
    assert start.after(step) is None
    assert start.after_most(step, "a.yml").texts == start.goals


def test_a_new_setting_leaves_a_files_own_value():
    example = "a.yml", steps("uses: o/a@v1"), steps("uses: o/a@v1\n  with:\n    cache: pip")
    others = {"b.yml": steps("uses: o/a@v1\n  with:\n    cache: pipenv")}
    assert taught([example], others)[1] == others


def test_a_key_that_goes_with_its_last_setting_stays_where_it_has_others():
    old, new = "uses: o/a@v1\n  with:\n    token: t", "uses: o/a@v1\n  env:\n    TOKEN: t"
    _, results = taught([("a.yml", steps(old), steps(new))], {"b.yml": steps(old + "\n    flags: x")})
    assert results["b.yml"] == steps("uses: o/a@v1\n  with:\n    flags: x\n  env:\n    TOKEN: t")


def test_a_step_that_takes_another_action_keeps_its_settings_beside_another_edit():
    def edit(version):
        settings = f"\n  with:\n    version: {version}"
        return (
            steps(f"name: Old\n  uses: old/python@v1{settings}", "name: Get\n  run: pip install"),
            steps(f"name: New\n  uses: someone/uv@main{settings}", "name: Get\n  run: uv sync"),
        )

    _, results = taught([("a.yml", *edit("stable"))], {"b.yml": edit("nightly")[0]})
    assert results["b.yml"] == edit("nightly")[1]


def test_each_guess_is_told_once():
    step = LearnedStep("yaml.set", {"path": "$.a"}, "Set a", shown_by=["a.yml"], lacking_in=["b.yml"])
    twin = replace(step, arguments={"path": "$.b"}, exclude=["/b.yml"])
    learned = Learned(Lesson((), ""), (step, twin, replace(twin, arguments={"path": "$.c"})))
    assert len(shortfalls.guesses(learned)) == 2


def test_both_sides_of_a_contradiction_tell_their_scope():
    def side(own, other, **scope):
        return LearnedStep(
            "yaml.set", {"path": "$.a"}, own, shown_by=[own], lacking_in=[other], disputed_by=[other], **scope
        )

    learned = Learned(Lesson((), ""), (side("a.yml", "b.yml"), side("b.yml", "a.yml", files=["/b.yml"])))
    (guess,) = shortfalls.guesses(learned)
    assert guess.startswith('"a.yml" is in') and "which is a guess" in guess


def test_the_path_to_a_deleted_item_takes_no_mapping_that_has_its_key():
    old = steps("run: a", "${{ if x }}:\n  - run: b")
    others = {"b.yml": steps("template: t\n  parameters:\n    own: 1\n    ${{ if x }}:\n      more: 2")}
    others["c.yml"] = old.replace("steps", "preSteps")
    others["d.yml"] = old.replace("steps", "postSteps")
    assert taught([("a.yml", old, steps("run: a"))], others)[1]["b.yml"] == others["b.yml"]


def test_an_edit_that_only_one_of_many_examples_has_stays_in_its_file():
    examples = [(f"{n}.yml", "pool: old\n", "pool: new\n") for n in range(6)]
    examples.append(("globals.yml", "variables:\n  A: 1\n", "variables:\n  B: 2\n  A: 1\n"))
    others = {f"other{n}.yml": "pool: old\nvariables:\n  A: 1\n" for n in range(5)}
    assert set(taught(examples, others)[1].values()) == {"pool: new\nvariables:\n  A: 1\n"}


def test_an_empty_key_is_filled_but_not_created():
    example = "a.yml", "on:\n  pull_request:\n", "on:\n  pull_request:\n    paths: [src]\n"
    others = {"same.yml": example[1], "release.yml": "on:\n  release:\n"}
    _, results = taught([example], others)
    assert results == others | {"same.yml": example[2]}


def test_a_subcommand_changes_only_after_its_command():
    example = "a.yml", steps("run: npm install"), steps("run: npm ci")
    _, results = taught([example], {"b.yml": steps("run: npm install"), "c.yml": steps("run: pip install x")})
    assert (results["b.yml"], results["c.yml"]) == (steps("run: npm ci"), steps("run: pip install x"))


def test_an_option_is_added_only_to_its_command():
    old = steps("script: dotnet build -c $(config)")
    others = {"b.yml": old, "c.yml": steps("script: ./sign.sh $(config)")}
    new = old.replace("$(config)", "$(config) --no-restore")
    _, results = taught([("a.yml", old, new)], others)
    assert results == others | {"b.yml": new}


def test_a_name_that_the_edit_defines_is_read_only_where_it_is_defined():
    old = "test:\n  runs-on: linux\n  matrix:\n    node: [18]\n"
    new = "test:\n  runs-on: ${{ matrix.os }}\n  matrix:\n    os: [linux, mac]\n    node: [18]\n"
    lint = "lint:\n  runs-on: linux\n"
    others = {"b.yml": old + lint, "c.yml": lint, "d.yml": lint}
    _, results = taught([("a.yml", old, new)], others)
    assert results == others | {"b.yml": new + lint}


def test_a_new_job_comes_only_where_the_job_that_it_needs_is():
    def jobs(name):
        return f"jobs:\n  {name}:\n    run: a\n"

    gate = "  done:\n    needs: [test]\n"
    others = {f"{name}.yml": jobs(name) for name in ("test", *"abcdefghijkl")}
    _, results = taught([("a.yml", jobs("test"), jobs("test") + gate)], others)
    assert results == others | {"test.yml": jobs("test") + gate}


def test_a_parameter_is_read_only_where_it_is_declared():
    first, header = steps("task: A@1\n  inputs:\n    a: 1"), "parameters:\n- name: one\n"
    old, new = header + first, header + "- name: two\n" + first + "    b: ${{ parameters.two }}\n"
    others = {"b.yml": old} | {f"{n}.yml": first + f"pool: {n}\n" for n in range(12)}
    learned, results = taught([("a.yml", old, new)], others)
    assert results == others | {"b.yml": new}
    assert "'two'" in learned.steps[-1].arguments["having"]
