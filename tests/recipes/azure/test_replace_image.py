import pytest

from codemods import CodemodsError

OLD, NEW = "ubuntu-20.04", "ubuntu-24.04"
IMAGE = f"«{OLD}→{NEW}»"
STEPS = "steps:\n- script: make\n"
DECLARED = "parameters:\n- name: image\n  type: string\n"
POOL = "pool:\n  vmImage: ${{ parameters.image }}\n"
TEMPLATE = (
    DECLARED + "jobs:\n- job: a\n  pool:\n    vmImage: ${{ parameters.image }}\n  steps:\n  - script: x\n"
)
TESTED = "    condition: eq('${{{{ parameters.image }}}}', '{}')\n"


def matrix(legs, step="script: make"):
    return f"strategy:\n  matrix:\n    {legs}\npool:\n  vmImage: $(image)\nsteps:\n- {step}\n"


def when(condition, legs=f"a: {{image: {OLD}}}"):
    return matrix(legs, f"script: x\n  condition: {condition}")


def call(image):
    return f"jobs:\n- template: t.yml\n  parameters:\n    image: {image}\n"


EDITED = {
    "each level": f"pool: {{vmImage: '{IMAGE}'}}\nstages:\n- stage: s\n  pool:\n"
    f"    vmImage: {IMAGE}\n  jobs: []\n",
    "other case": f"pool:\n  vmImage: «Ubuntu-20.04→{NEW}»  # {OLD}\n{STEPS}",
    "under if": f"pool:\n  ${{{{ if true }}}}:\n    vmImage: {IMAGE}\n{STEPS}",
    "variable": f"variables:\n  i: {IMAGE}\npool:\n  vmImage: $(i)\n{STEPS}",
    "listed variable": f"variables:\n- name: i\n  value: {IMAGE}\npool:\n"
    f"  vmImage: ${{{{ variables.i }}}}\n{STEPS}",
    "template of variables": {
        "v.yml": f"variables:\n  i: {IMAGE}\n",
        "p.yml": f"variables:\n- template: v.yml\npool:\n  vmImage: $(i)\n{STEPS}",
    },
    "choices": f"{DECLARED}  default: {IMAGE}\n  values: [{IMAGE}, windows-2022]\n{POOL}{STEPS}",
    "choice there already": f"{DECLARED}  default: {IMAGE}\n  values: [«{OLD}, →»{NEW}]\n{POOL}{STEPS}",
    "leg there already": matrix(f"«a: {{image: {OLD}}}\n    →»b: {{image: {NEW}}}"),
    "leg that differs": matrix(f"a: {{image: {IMAGE}, v: a}}\n    b: {{image: {NEW}, v: A}}"),
    "condition": when(f"in(variables['image'], 'x', '{IMAGE}')", f"a: {{image: {IMAGE}}}"),
    "test in a script": matrix(f"a: {{image: {IMAGE}}}", f'bash: if [ "$(image)" = "{IMAGE}" ]; then x; fi'),
    "same answer": when("startsWith(variables.image, 'ubuntu')", f"a: {{image: {IMAGE}}}"),
    "shown": matrix(f"a: {{image: {IMAGE}}}", "script: echo on $(image)\n  displayName: On $(image)"),
    "artifact": matrix(f"a: {{image: {IMAGE}}}", "publish: out\n  artifact: out-$(image)"),
    "two callers": {"a.yml": call(IMAGE), "b.yml": call(IMAGE), "t.yml": TEMPLATE + TESTED.format(IMAGE)},
    "whole pool": {
        "p.yml": f"jobs:\n- template: t.yml@other\n  parameters:\n    pool: {{vmImage: {IMAGE}}}\n",
    },
    "loop": f"parameters:\n- name: legs\n  type: object\n  default:\n  - {{id: a, os: {IMAGE}}}\njobs:\n"
    "- ${{ each leg in parameters.legs }}:\n  - job: ${{ leg.id }}\n"
    "    pool:\n      vmImage: ${{ leg.os }}\n",
    "longer name": f"pool:\n  vmImage: {OLD}-arm\n{STEPS}",
}
DECLINED = {
    "prefix": (when("startsWith(variables.image, 'ubuntu-20')"), "answer"),
    "tests the new one": (when(f"ne(variables.image, '{NEW}')"), "answer"),
    "dropped leg's step": (
        when(f"eq(variables.image, '{OLD}')", f"a: {{image: {OLD}}}\n    b: {{image: {NEW}}}"),
        "answer|still mentioned",
    ),
    "another caller has the new one": (
        {"a.yml": call(OLD), "b.yml": call(NEW), "t.yml": TEMPLATE + TESTED.format(OLD)},
        "answer|still mentioned",
    ),
    "script": (matrix(f"a: {{image: {OLD}}}", "script: ./setup-$(image).sh"), "something else"),
    "environment": (matrix(f"a: {{image: {OLD}}}", "script: ./setup $IMAGE"), "something else"),
    "artifact asked for": (
        matrix(
            f"a: {{image: {OLD}}}",
            f"publish: o\n  artifact: o-$(image)\n- download: current\n  artifact: o-{OLD}",
        ),
        "something else|still mentioned",
    ),
    "outputs of a dropped leg": (
        when("dependencies.j.outputs['a.s.v']", f"a: {{image: {OLD}}}\n    b: {{image: {NEW}}}"),
        "needs the leg",
    ),
    "name of a dropped leg": (
        when("eq(variables['Agent.JobName'], 'Job a')", f"a: {{image: {OLD}}}\n    b: {{image: {NEW}}}"),
        "needs the leg",
    ),
    "pieces": (f"variables: {{v: '20.04'}}\npool:\n  vmImage: ubuntu-$(v)\n{STEPS}", "pieces"),
    "a pool's name": (f"variables: {{p: {OLD}}}\npool: $(p)\n{STEPS}", "still mentioned"),
    "another stage's variable": (
        f"stages:\n- stage: a\n  variables: {{i: {IMAGE}}}\n  pool: {{vmImage: $(i)}}\n"
        f"- stage: b\n  variables: {{i: {OLD}}}\n",
        "still mentioned",
    ),
    "a task's input": (f"steps:\n- task: A@1\n  inputs: {{vmImage: {OLD}}}\n", "still mentioned"),
    "container": (f"container: {OLD}\n{STEPS}", "still mentioned"),
    "unread template": (call(OLD).replace("t.yml", "t.yml@other"), "still mentioned"),
}


@pytest.mark.parametrize("name", EDITED)
def test_replaces(check, name):
    check("azure.replace-image", {"old": OLD, "new": NEW}, EDITED[name])


@pytest.mark.parametrize("name", DECLINED)
def test_declines(check, name):
    check("azure.replace-image", {"old": OLD, "new": NEW}, *DECLINED[name])


@pytest.mark.parametrize(("new", "message"), [("a'b", "cannot name"), (OLD.upper(), "the same")])
def test_bad_names(check, new, message):
    with pytest.raises(CodemodsError, match=message):
        check("azure.replace-image", {"old": OLD, "new": new}, STEPS)


def test_variables_of_a_pipeline_without_steps_are_not_passed_over(check):
    files = {
        "v.yml": f"variables:\n  i: {OLD}\n",
        "p.yml": "variables:\n- template: v.yml\npool:\n  vmImage: $(i)\nsteps: []\n",
    }
    check("azure.replace-image", {"old": OLD, "new": NEW}, files, "still mentioned")
