import pytest

import codemods

B = "«build→compile»"
WAITS = (
    "parameters:\n- name: after\n  type: object\njobs:\n- job: test\n  dependsOn: ${{ parameters.after }}\n"
)
LOOPS = WAITS.replace("${{ parameters.after }}", "\n  - ${{ each j in parameters.after }}:\n    - ${{ j }}")
SAYS = "  steps:\n  - script: make ${{ parameters.after }}\n"
MATRIX = "- job: build\n  strategy:\n    matrix:\n      a: {V: 1}\n      b: {V: 2}\n  steps: []\n"


def passing(job, argument, template=WAITS, called="t.yml", name="after"):
    call = f"- template: {called}\n  parameters:\n    {name}: {argument}\n"
    return {"p.yml": f"trigger: none\njobs:\n- job: {job}\n{call}", "t.yml": template}


RENAME = {
    "other case": (f"jobs:\n- job: «Build→compile»\n- job: b\n  dependsOn: {B}\n", ""),
    "a stage of that name": (
        f"stages:\n- stage: build\n  jobs:\n  - job: {B}\n- stage: b\n  dependsOn: build\n  jobs: []\n",
        "",
    ),
    "in two branches": (
        f"jobs:\n- ${{{{ if true }}}}:\n  - job: {B}\n- ${{{{ else }}}}:\n  - job: {B}\n"
        f"- job: b\n  dependsOn: {B}\n",
        "",
    ),
    "argument": (passing(B, B), ""),
    "list argument": (passing(B, f"[{B}]", LOOPS), ""),
    "default": (passing(B, "x", WAITS.replace("object", f"object\n  default: {B}"), name="#"), ""),
    "unrelated argument": (
        passing(B, "build", WAITS.replace("  dependsOn: ${{ parameters.after }}\n", SAYS)),
        "",
    ),
    "handed on": (
        passing(
            B,
            B,
            "parameters: {x: ''}\njobs:\n- template: u.yml\n  parameters:\n    after: ${{ parameters.x }}\n",
            name="x",
        )
        | {"u.yml": WAITS},
        "",
    ),
    "used twice": (passing("build", "build", WAITS + SAYS), "in other ways"),
    "unread template": (
        passing("build", "build", called="t.yml@other", name="dependsOn"),
        "other ways|still mentioned",
    ),
    "id from an argument": (
        passing("a", "build", WAITS.replace("test\n  dependsOn:", "")),
        "still mentioned",
    ),
    "outputs in upper case": (
        f"stages:\n- stage: a\n  jobs:\n  - job: {B}\n- stage: b\n"
        f"  condition: dependencies.a.Outputs['{B}.s.v']\n",
        "",
    ),
    "read from afar": ("jobs:\n- job: a\n  condition: stageDependencies.s.build.result\n", "still mentioned"),
    "taken": ("jobs:\n- job: build\n- job: Compile\n", "already"),
    "own name": (
        "jobs:\n- job: build\n  steps:\n  - script: x\n"
        "    condition: eq(variables['Agent.JobName'], 'build')\n",
        "own name|still mentioned",
    ),
}


@pytest.mark.parametrize("name", RENAME)
def test_rename_job(check, name):
    check("azure.rename-job", {"old": "build", "new": "compile"}, *RENAME[name])


@pytest.mark.parametrize(
    ("files", "declined"),
    [
        (
            passing("build", "build")
            | {"p.yml": f"trigger: none\njobs:\n{MATRIX}- template: t.yml\n  parameters: {{after: build}}\n"},
            "passes the id",
        ),
        (f"jobs:\n{MATRIX}- job: b\n  condition: eq(dependencies.build.result, 'x')\n", "whole matrix"),
        (f"jobs:\n{MATRIX}- job: b\n  condition: dependencies.build.outputs['c.s.v']\n", "names no leg"),
    ],
)
def test_readers_that_a_loop_cannot_serve(check, files, declined):
    check("azure.matrix-to-each", {}, files, declined)


@pytest.mark.parametrize("culprit", "abc")
def test_only_the_matrix_that_would_differ_stays(tree, culprit):
    # An artifact without a name is named after the job and its leg.
    steps = {name: "[publish: out]" if name == culprit else "[script: make]" for name in "abc"}
    jobs = "".join(MATRIX.replace("build", name).replace("[]", own) for name, own in steps.items())
    tree.write({"p.yml": f"trigger: none\njobs:\n{jobs}"})
    result = codemods.run("azure.matrix-to-each", root=tree.root, write=True)
    (declined,) = result.declined
    assert f"p.yml: {culprit} (a)" in declined.reason
    assert tree.read("p.yml").count("matrix:") == 1
    assert f"- job: {culprit}\n  strategy:" in tree.read("p.yml")


def listed(legs, job="a"):
    return f"parameters:\n  jobMatrix:\n    legs:\n    {legs}\njobs:\n- job: {job}\n"


def matrix(legs, more=""):
    return f"jobs:\n- job: j\n  strategy:\n    matrix:\n      {legs}\n{more}"


REMOVE_LEG = [
    (matrix("«Linux: {V: 1}\n      →»a: {V: 2}"), ""),
    ("parameters:\n  jobMatrix: [«linux, →»arm]\nsteps:\n- script: x\n  env:\n    linux: 1\n", ""),
    ("steps:\n- script: x\nstrategy:\n  ${{ if true }}:\n    matrix: {«linux: {}, →»a: {}}\n", ""),
    (listed("«- {name: linux}\n    →»- {name: arm, host: linux}"), ""),
    (listed("«- {os: linux}\n    →»- {os: arm, host: linux}", "a_${{ job.os }}"), ""),
    (listed("«- linux\n    →»- arm"), ""),
    (matrix("a: {V: 1}«\n      ${{ if true }}:\n        linux: {V: 2}→»"), ""),
    (listed("- {os: linux}\n    - {os: arm, host: linux}"), "several keys"),
    (matrix("linux: {V: 1}"), "no leg"),
    (matrix("linux: {V: 1}\n      ${{ if true }}:\n        a: {V: 2}"), "no leg"),
    (
        matrix(
            "linux: {V: 1}\n      a: {V: 2}", "- job: b\n  condition: dependencies.j.outputs['linux.s.v']\n"
        ),
        "needs the leg",
    ),
    (matrix("""'{"linux": {}, "a": {}}'"""), "still mentioned"),
]


@pytest.mark.parametrize(("files", "declined"), REMOVE_LEG)
def test_remove_leg(check, files, declined):
    check("azure.remove-leg", {"name": "linux"}, files, declined)


@pytest.mark.parametrize(
    ("replace", "copy", "declined"), [({}, "«→\n        b: {V: b}»", ""), ({"a": "c"}, "", "not be named")]
)
def test_add_leg(check, replace, copy, declined):
    files = matrix("${{ if true }}:\n        a: {V: a}" + copy)
    check("azure.add-leg", {"name": "b", "like": "a", "replace": replace}, files, declined)


DEFINES = "jobs:\n- job: j\n  variables:\n    V: 1\n"
DROP = [
    ("resources:\n  containers:\n  - {container: c, image: a$(V)}\n" + DEFINES, "reads it"),
    (
        {
            "p.yml": "extends:\n  template: w.yml\n  parameters:\n"
            "    jobs:\n    - {job: a, variables: {V: 1}}\n",
            "w.yml": "jobs:\n- job: b\n  steps:\n  - script: echo $(V)\n",
        },
        "reads it",
    ),
    ("jobs:\n- job: j\n«  variables:\n    ${{ if true }}:\n      V: 1\n→»  steps: []\n", ""),
    (DEFINES + "  pool:\n    name: $(V)\n", "reads it"),
    (DEFINES + "  steps:\n  - template: t.yml@other\n", "cannot be read"),
    (DEFINES + "  steps:\n  - script: x\n    condition: variables[variables.n]\n", "is computed"),
    (DEFINES + "  steps:\n  - ${{ each v in variables }}:\n    - script: x\n", "all the variables"),
    (DEFINES + "  steps:\n  - script: echo ${{ convertToJson(variables) }}\n", "all the variables"),
    (DEFINES + "  steps: ${{ parameters.steps }}\n", "callers choose"),
    ("variables:\n  V: 1\nsteps:\n- script: x\n", "not one job's"),
]


@pytest.mark.parametrize(("files", "declined"), DROP)
def test_drop_variable(check, files, declined):
    check("azure.drop-variable", {"name": "V"}, files, declined)


@pytest.mark.parametrize("value", ["x86_64", "x86-linux", "win.x86", "-DA=X86_64", "Program Files (x86)"])
def test_add_leg_declines_a_longer_value(check, value):
    check("azure.add-leg", {"name": "arm", "like": "x86"}, matrix(f"x86: {{A: {value}}}"), "only a part")


@pytest.mark.parametrize(
    ("value", "replace", "copy", "note"),
    [
        ("x86_64", {"x86_64": "aarch64"}, "aarch64", ""),
        ("out-x86", {"x86": "arm"}, "out-arm", ""),
        ("py311-a", {"3.11": "3.12"}, "py312-a", ""),
        ("make A=x86 out/x86", {"x86": "arm"}, "make A=arm out/arm", ""),
        ("$(X86_POOL)", {}, "$(ARM_POOL)", "only a part"),
        ("X86", {}, "ARM", ""),
        ("i686", {}, "i686", "the same values"),
    ],
)
def test_add_leg_copies_a_value(check, value, replace, copy, note):
    files = matrix(f"x86: {{A: {value}}}«→\n      arm: {{A: {copy}}}»")
    result = check("azure.add-leg", {"name": "arm", "like": "x86", "replace": replace}, files)
    assert [note in each.message for each in result.notes] == ([True] if note else [])


@pytest.mark.parametrize("name", ["system.debug", "Agent.Source.Git.ShallowFetchDepth", "Build.Clean"])
def test_drop_variable_leaves_a_setting_of_the_agent(check, name):
    check("azure.drop-variable", {"name": name}, DEFINES.replace("V:", f"{name}:"), "Azure itself")


@pytest.mark.parametrize(("legs", "declined"), [("a: {}", "not in a job's strategy"), ("a: {}, b: {}", "")])
def test_add_leg_reports_a_matrix_that_is_an_argument(check, legs, declined):
    files = f"jobs:\n- template: t.yml@other\n  parameters:\n    testMatrix: {{{legs}}}\n"
    check("azure.add-leg", {"name": "b", "like": "a"}, files, declined)


def test_rename_notes_a_job_that_reads_its_own_name(check):
    files = f"jobs:\n- job: {B}\n  steps:\n  - publish: x\n    artifact: $(Agent.JobName)\n"
    result = check("azure.rename-job", {"old": "build", "new": "compile"}, files)
    assert ["its own name" in note.message for note in result.notes] == [True]


@pytest.mark.parametrize(
    ("legs", "declined"),
    [("debug: {debug: 1}", "rename the key"), ("debug: {C: Debug}«→\n      fast: {C: Fast}»", "")],
)
def test_add_leg_changes_values_and_not_keys(check, legs, declined):
    check("azure.add-leg", {"name": "fast", "like": "debug"}, matrix(legs), declined)


@pytest.mark.parametrize(("recipe", "name"), [("azure.add-package", "a"), ("azure.remove-package", "b")])
def test_a_list_that_is_read_by_position_stays(check, recipe, name):
    text = "parameters:\n  aptPackages: [b, c]\nsteps:\n- script: echo ${{ parameters.aptPackages[1] }}\n"
    check(recipe, {"name": name}, text, "by its position|still mentioned")


def test_add_leg_finds_a_label_that_holds_its_values(check):
    legs = "parameters:\n  jobMatrix:\n  - a: {V: a}\n«→  - b: {V: b}\n»jobs:\n- job: j\n"
    check("azure.add-leg", {"name": "b", "like": "a"}, legs)


def test_remove_leg_reports_a_mention_in_another_case(check):
    files = "jobs:\n- template: t.yml@other\n  parameters:\n    matrix:\n      Linux: {V: 1}\n"
    check("azure.remove-leg", {"name": "linux"}, files, "still mentioned")


def test_remove_leg_says_that_the_other_matrices_stay(check):
    other = "- job: k\n  strategy:\n    matrix: {linux: {V: 1}, a: {V: 2}}\n"
    check("azure.remove-leg", {"name": "linux"}, matrix("linux: {V: 1}", other), "all 2 matrices")


def test_a_removed_leg_leaves_no_gap(check):
    legs = "«    a:\n      X: 1\n\n→»    b:\n      X: 2\n"
    check("azure.remove-leg", {"name": "a"}, f"strategy:\n  matrix:\n{legs}steps:\n- script: x\n")
