"""Lists of legs, the layout of conditions, the place of an argument, and the order of a list."""

import pytest

import codemods

FLATTEN, TO_KEY = "azure.flatten-legs", "azure.parameter-to-leg-key"
VERSION = "- name: version\n  default: 3.10\n"
LEGS = "- name: jobMatrix\n  type: object\n  default:\n    build:\n    - {os: a}\n    - os: b\n"
JOBS = """\
jobs:
- ${{ each leg in parameters.jobMatrix.build }}:
  - job: build_${{ leg.os }}
    steps:
    - script: echo ${{ parameters.version }}
"""
PIPELINE = "parameters:\n" + VERSION + LEGS + JOBS


def test_one_list_becomes_the_parameter(check):
    legs = "- name: «jobMatrix→legs»\n  type: object\n  default:\n"
    legs += "«    build:\n  →»  # first\n«  →»  - os: a # x\n"
    jobs = JOBS.replace("jobMatrix.build", "«jobMatrix.build→legs»")
    check(FLATTEN, {"name": "legs"}, "parameters:\n" + VERSION + legs + jobs)


def test_a_parameter_becomes_a_key_and_stays_text(check):
    legs = LEGS.replace("a}", "a«→, python: '3.10'»}") + "«→      python: '3.10'\n»"
    jobs = JOBS.replace("parameters.version", "«parameters.version→leg.python»")
    check(TO_KEY, {"name": "version", "key": "python"}, f"parameters:\n«{VERSION}→»{legs}{jobs}")


@pytest.mark.parametrize(("recipe", "arguments"), [(FLATTEN, {}), (TO_KEY, {"name": "version"})])
def test_the_jobs_stay_the_same(tree, recipe, arguments):
    tree.write({"t.yml": PIPELINE, "azure-pipelines.yml": "jobs:\n- template: t.yml\n"}).commit()
    done = tree.codemods("run", recipe, "--verify", "--write", **arguments)
    assert done.exit_code == 0, done.output
    assert tree.read("t.yml") != PIPELINE


@pytest.mark.parametrize(
    ("recipe", "old", "new", "reason"),
    [
        (FLATTEN, "    build:", "    test: []\n    build:", "exactly one list"),
        (FLATTEN, "parameters.version", "convertToJson(parameters.jobMatrix)", "another way"),
        (FLATTEN, "parameters.version", "convertToJson(parameters)", "at once"),
        (FLATTEN, "    build:", "    build: # why", "no place"),
        (FLATTEN, "    build:", "    # why\n    build:", "no place"),
        (FLATTEN, "name: version", "name: legs", "declared already"),
        (TO_KEY, "jobs:", "name: ${{ parameters.version }}\njobs:", "outside the loops"),
        (TO_KEY, "  default: 3.10\n", "", "no default"),
        (TO_KEY, "default: 3.10", "type: stepList\n  default: []", "cannot hold"),
        (TO_KEY, "os: b", "version: b", "already"),
        (TO_KEY, "echo", "echo ${{ convertToJson(leg) }}", "whole legs"),
        (TO_KEY, "echo", "echo ${{ leg.version }}", "whole legs"),
        (TO_KEY, "echo", "echo ${{ convertToJson(parameters.jobMatrix) }}", "other than in a loop"),
    ],
)
def test_legs_that_stay(check, recipe, old, new, reason):
    check(recipe, {"name": "legs" if recipe == FLATTEN else "version"}, PIPELINE.replace(old, new), reason)


@pytest.mark.parametrize("argument", ["version: 3", "jobMatrix: {}", "${{ insert }}: ${{ parameters.all }}"])
def test_a_caller_may_pass_it(check, argument):
    caller = f"jobs:\n- template: t.yml\n  parameters:\n    {argument}\n"
    check(TO_KEY, {"name": "version"}, {"t.yml": PIPELINE, "a.yml": caller}, "may pass")


def test_a_key_of_that_name_in_another_argument_is_no_obstacle(tree):
    caller = "jobs:\n- template: t.yml\n  parameters:\n    tools: {version: 3}\n"
    template = PIPELINE.replace("jobs:", "- {name: tools, type: object}\njobs:")
    tree.write({"t.yml": template, "a.yml": caller})
    result = codemods.run(TO_KEY, {"name": "version"}, root=tree.root)
    assert (result.changed, result.declined) == (["t.yml"], [])


CONDITION = "and(succeeded(), or(a('x,  y'), b), ${{ eq(1, 1) }})"


@pytest.mark.parametrize(("place", "gap"), [("below", "\n      "), ("beside", "")])
def test_a_condition_gets_a_line_for_each_clause(check, place, gap):
    lines = f"\n    and({gap}succeeded(),\n      or(a('x,  y'), b),\n      ${{{{ eq(1, 1) }}}}\n    )"
    text = f"steps:\n- script: a\n  condition:« {CONDITION}→{lines}»\n- script: b\n  condition: and(a, b)\n"
    check("azure.format-condition", {"longer-than": 20, "first-clause": place}, text)


def test_a_comment_after_a_condition_stays_after_it(check):
    text = "steps:\n- script: a\n  condition:« or(a, b)→\n    or(\n      a,\n      b\n    )» # why\n"
    check("azure.format-condition", {"longer-than": 0}, text)


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        ("script: a\n  condition: # why\n    and(a, b)", "a comment stands"),
        ("{script: a, condition: 'and(a, b)'}", "between braces"),
        ("script: a\n  condition: \"and(a, eq(b, 'c: d'))\"", "needs its quotes"),
        ("template: t.yml@a\n  parameters:\n    condition: and(a, b)", ""),
        ("script: a\n  condition: |\n    and(a, b)", "stands under"),
        ("script: a\n  condition: >-\n    and(a, b)", "stands under"),
        ("script: a\n  condition: >-\n    and(a,\n    b)", ""),
    ],
)
def test_conditions_that_stay(check, step, reason):
    check("azure.format-condition", {"longer-than": 0}, f"steps:\n- {step}\n", reason)


@pytest.mark.parametrize(
    ("place", "position"),
    [
        ({"before": "a"}, 0),
        ({"after": "A"}, 1),
        ({"before": "b"}, 1),
        ({"after": "b"}, 2),
        ({"before": "z"}, 3),
    ],
)
def test_an_argument_goes_where_it_is_asked_to(check, place, position):
    given = ["    a: 1\n", "    ${{ if true }}:\n      b: 1\n    ${{ else }}:\n      d: 2\n", "    c: 1\n"]
    given.insert(position, "«→    new: ${{ parameters.new }}\n»")
    declared = "parameters:\n  a: 0\n«→  new: ''\n»steps:\n"
    files = {
        "t.yml": declared + "- script: a\n",
        "a.yml": declared + "- template: t.yml\n  parameters:\n" + "".join(given),
    }
    check(
        "azure.add-parameter",
        {"name": "new", "pass-to": ["t.yml"]} | {f"pass-{k}": v for k, v in place.items()},
        files,
    )


def test_an_argument_has_one_place(tree):
    with pytest.raises(codemods.CodemodsError, match="not both"):
        codemods.run(
            "azure.pass-parameter", {"name": "a", "to": ["t"], "after": "b", "before": "c"}, root=tree.root
        )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (
            "l:\n«  - c # see\n  # about B\n  - 'B'\n  - a→  - a\n  # about B\n  - 'B'\n  - c # see»\nm: 1\n",
            "",
        ),
        ("l:\n«- b\n- a→- a\n- b»\n\n# tools\n\n«- d\n- c→- c\n- d»", ""),
        ("l:\r\n«- b\r\n- a→- a\r\n- b»\r\n", ""),
        ("l: [«b, 'a'→'a', b»]\n", ""),
        ("l:\n«- name: b\n  x: |\n    1\n- name: a→- name: a\n- name: b\n  x: |\n    1»\n", ""),
        ("l: []\n", ""),
        ("l: {b: 1, a: 2}\n", "not a list"),
        ("l:\n- b\n- ${{ if true }}:\n  - a\n", "neither text"),
        ("l:\n- &b b\n- *b\n", "is an alias"),
        ("l:\n- {name: b, v: &x 1}\n- {name: a, v: *x}\n", "anchor"),
        ("l: [\n  b, # x\n  a]\n", "between its brackets"),
        ("l:\n«  - b\n# about a\n  - a→# about a\n  - a\n  - b»\n", ""),
        ("l:\n- - b\n  - a\n", "parent's line"),
    ],
)
def test_sorting(check, text, reason):
    check("yaml.sort", {"path": "$.l[0]" if "- -" in text else "$.l"}, text, reason)
