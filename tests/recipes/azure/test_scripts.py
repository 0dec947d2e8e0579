import re

import pytest

LINUX, WINDOWS, OWN = (
    f"pool: {pool}\nsteps:\n" for pool in ("{vmImage: ubuntu-22.04}", "{vmImage: windows-2022}", "own")
)
TO_TASK, TO_SCRIPT, JOIN = "azure.script-to-bash-task", "azure.bash-task-to-script", "azure.join-scripts"
TASK = "- task: Bash@3\n  inputs:\n    targetType: inline\n    script: make\n"
SHORT = """\
# build
- KEY: | # two parts
    make
      # in the script
    make check
  displayName: Build
  ${{ if true }}:
    condition: always()
  # where
  workingDirectory: src
"""
LONG = """\
# build
- task: Bash@3
  displayName: Build
  ${{ if true }}:
    condition: always()
  inputs:
    targetType: inline
    script: | # two parts
      make
        # in the script
      make check
    # where
    workingDirectory: src
"""


@pytest.mark.parametrize(("key", "pool"), [("script", LINUX), ("bash", WINDOWS)])
def test_to_the_task_and_back(check, key, pool):
    short = SHORT.replace("KEY", key)
    check(TO_TASK, {}, f"{pool}«{short}→{LONG}»")
    check(TO_SCRIPT, {"key": key}, f"{pool}«{LONG}→{short}»")


def test_bash_keeps_the_meaning(tree):
    tree.write({"azure-pipelines.yml": OWN + LONG}).commit()
    for recipe in TO_SCRIPT, TO_TASK:
        done = tree.codemods("run", recipe, "--verify", "--write")
        assert done.exit_code == 0, done.output
        assert ("Bash@3" in tree.read("azure-pipelines.yml")) == (recipe == TO_TASK)


def test_an_unknown_pool_can_be_assumed(check):
    check(TO_TASK, {"assume": "linux"}, f"{OWN}«- script: make\n→{TASK}»")


def test_a_template_runs_where_its_callers_do(check):
    files = {"t.yml": "steps:\n- script: make\n", "a.yml": LINUX + "- template: t.yml\n"}
    check(TO_TASK, {"assume": "linux"}, files | {"b.yml": WINDOWS + "- template: t.yml\n"}, "Windows")


def test_only_the_chosen_scripts(check):
    check(TO_TASK, {"containing": "^make"}, f"{LINUX}- script: ls\n«- script: make\n→{TASK}»")


@pytest.mark.parametrize(
    ("recipe", "text", "reason"),
    [
        (TO_TASK, WINDOWS + "- script: make\n", "Windows"),
        (TO_TASK, OWN + "- script: make\n", "cannot be told"),
        (
            TO_TASK,
            LINUX + "- template: t.yml@a\n  parameters:\n    steps:\n    - script: a\n",
            "cannot be told",
        ),
        (
            TO_TASK,
            LINUX + "- template: t.yml@a\n  parameters:\n    first:\n    - script: a\n",
            "still mentioned",
        ),
        (TO_TASK, LINUX + "- script: make\n  noRc: true\n", "noRc"),
        (TO_TASK, LINUX + "- bash: make\n  ${{ if true }}:\n    workingDirectory: a\n", "block"),
        (TO_SCRIPT, WINDOWS + TASK, "Windows"),
        (TO_SCRIPT, LINUX + TASK.replace("@3", "@3.201.1"), "pinned"),
        (TO_SCRIPT, LINUX + TASK + "    bashEnvValue: a\n", "bashEnvValue"),
        (TO_SCRIPT, LINUX + TASK.replace("inline", "filePath"), "may not run"),
        (TO_SCRIPT, LINUX + TASK.replace("inline", "inline # why"), "no place"),
        (TO_SCRIPT, LINUX + TASK.replace("  inputs", "  # why\n  inputs"), "no place"),
        (TO_SCRIPT, LINUX + "- ${{ if true }}:\n    task: Bash@3\n", "still mentioned"),
    ],
)
def test_conversions_that_are_declined(check, recipe, text, reason):
    check(recipe, {"key": "script"} if recipe == TO_SCRIPT else {}, text, reason)


def test_joining_keeps_comments_and_says_what_changes(check):
    joined = (
        "- bash: |\n    ./configure\n    # build\n    # quickly\n    make -j\n    make\n  displayName: All\n"
    )
    steps = f"- bash: ./configure\n# build\n- script: make -j # quickly\n{TASK}"
    result = check(JOIN, {"display-name": "All"}, f"{LINUX}«{steps}→{joined}»- task: A@1\n- bash: ls\n")
    assert "no longer stops" in result.notes[0].message


def test_additions_to_the_path_can_be_joined(check):
    first, second = (f'echo "##vso[task.prependpath]$(Agent.BuildDirectory)/{name}"' for name in "ab")
    check(JOIN, {}, f"{LINUX}- bash: |\n    {first}\n«- bash: →    »{second}\n")


def test_steps_under_a_condition_stay_there(check):
    inner = "  - bash: «b\n  - bash: c→|\n      b\n      c»\n"
    check(JOIN, {}, LINUX + "- bash: a\n- ${{ if true }}:\n" + inner + "- bash: d\n")


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("mkdir a && cd a", "make", "change its shell"),
        ("A=1 source env.sh", "make", "change its shell"),
        ("if true; then exit 0; fi", "make", "change its shell"),
        ("$(setup)", "make", "change its shell"),
        ("${{ 'cd a' }}", "make", "change its shell"),
        ("time cd a", "make", "change its shell"),
        ("conda activate a", "make", "change its shell"),
        ("cat <<EOF", "ls", "open"),
        ("a=1 b=2", "echo $b", "shell variable"),
        ("printf -v a 1", "echo $a", "shell variable"),
        ("./version.sh", "echo $(VERSION)", "only later steps"),
        ("a\n# loose\n", "b", "belongs to neither"),
        ("a=1", "echo $a", "shell variable"),
        ("PATH=/a", "make", "shell variable"),
        ("f() { ls; }", "make", "function"),
        ("make \\", "ls", "open"),
        ("if true; then", "ls", "cannot be read"),
        ("echo '##vso[task.prependpath]/a'", "make", "only later steps"),
        ("echo '##vso[task.setvariable variable=a]1'", "echo $(a)", "only later steps"),
        ("a\n  name: first", "b", "own name"),
        ("a", "b\n  continueOnError: true", "own continueOnError"),
        ("a", "b\n  workingDirectory: c", "differ"),
        ("a\n  condition: always()", "b", "differ"),
        ("a\n  condition: eq(variables.a, 1)", "b\n  condition: eq(variables.a, 1)", "may set a variable"),
        ("a", "b # $(secret)", "expanded"),
        ("a", "b\n  noRc: true", "noRc"),
    ],
)
def test_scripts_that_stay_apart(check, first, second, reason):
    check(JOIN, {}, f"{LINUX}- bash: {first}\n- bash: {second}\n", reason)


def test_cmd_is_not_joined(check):
    check(JOIN, {}, WINDOWS + "- script: a\n- script: b\n", "Windows")


def deployment(environment, steps):
    strategy = "  strategy:\n    runOnce:\n      deploy:\n        steps:\n"
    job = f"- deployment: d\n  environment: {environment}\n{strategy}        - {steps}\n"
    return "pool: {vmImage: ubuntu-22.04}\njobs:\n" + job


@pytest.mark.parametrize(
    ("environment", "declined"),
    [
        ("{name: web, resourceType: VirtualMachine}", "cannot be told"),
        ("{name: web, resourceName: one}", "cannot be told"),
        ("web.one", "cannot be told"),
        ("{name: web, resourceName: one, resourceType: Kubernetes}", ""),
        ("web", ""),
        ("web-$(Build.SourceBranchName)", ""),
    ],
)
def test_a_deployment_on_machines_is_not_judged_by_its_pool(check, environment, declined):
    step = "- script: make\n" if declined else f"«- script: make\n→{TASK}»"
    files = {"p.yml": deployment(environment, "template: t.yml"), "t.yml": "steps:\n" + step}
    check(TO_TASK, {}, files, declined)


@pytest.mark.parametrize("kind", ["VirtualMachine", "Kubernetes"])
@pytest.mark.parametrize(
    ("recipe", "arguments", "script", "declined"),
    [
        ("cmake.use-ninja", {}, "cmake -B b«→ -GNinja»", "Windows"),
        ("cmake.set-flag", {"name": "X", "value": "50%"}, "cmake -DX=«1→50%» .", "cannot be quoted"),
        ("shell.rename-command", {"name": "pip", "to": "pip3"}, "A=1 «pip→pip3» list", "more than one shell"),
    ],
)
def test_command_recipes_do_not_know_the_system_of_machines(check, kind, recipe, arguments, script, declined):
    is_unknown = kind == "VirtualMachine"
    script = re.sub("«(.*?)→.*?»", r"\1", script) if is_unknown else script
    text = deployment(f"{{name: web, resourceType: {kind}}}", f"script: {script}")
    check(recipe, arguments, text, declined if is_unknown else "")


@pytest.mark.parametrize("command", ["setvariable variable=a", "prependpath"])
@pytest.mark.parametrize("call", ["ci/Set.sh", "$(Build.SourcesDirectory)/outer"])
def test_what_a_called_script_hands_on_keeps_steps_apart(check, call, command):
    files = {
        "p.yml": f"{LINUX}- bash: bash {call}\n- bash: make\n",
        "outer": "#!/bin/sh\nci/Set.sh\n",
        "ci/Set.sh": f"# outer calls this\necho '##vso[task.{command}]1'\n",
    }
    check(JOIN, {}, files, "only later steps")


@pytest.mark.parametrize("name", ["version", "app.version"])
def test_a_macro_that_nothing_defines_keeps_steps_apart(check, name):
    check(JOIN, {}, f"{LINUX}- bash: gitversion\n- bash: echo $({name})\n", "only later steps")


def test_commands_and_known_variables_can_be_joined(check):
    second = "make -j$(nproc) $(Build.BuildId) $(py.version)"
    steps = f"- bash: «./plain.sh\n- bash: →|\n    ./plain.sh\n    »{second}\n"
    files = {
        "p.yml": "strategy:\n  matrix:\n    a: {py.version: 1}\n" + LINUX + steps,
        "plain.sh": "cd src # see NOTES\n",
        "NOTES": "##vso[task.prependpath]/a\n",
    }
    check(JOIN, {}, files)
