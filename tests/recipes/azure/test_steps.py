import pytest

from codemods import CodemodsError

IF, ELSE = "${{ if true }}", "${{ else }}"
A, B, C, NEW = "- task: A@1\n", "- task: B@1\n", "- task: C@1\n", "- script: new\n"
# The branches of one step, and branches that hold lists.
ONE_IF, ONE_ELSE = f"- {IF}:\n    task: A@1\n", f"- {ELSE}:\n    task: B@1\n"
EITHER = f"- {IF}:\n    task: A@1\n  {ELSE}:\n    task: B@1\n"
LIST_IF, LIST_ELSE = f"- {IF}:\n  {A}", f"- {ELSE}:\n  {B}"
GIVEN = "- template: t.yml@other\n  parameters:\n    first:\n"

INSERT = [
    ({"after": "A"}, f"{GIVEN}    {A}", "not in a job's own steps"),
    ({"after": "A"}, f"{GIVEN}    {A}    {NEW}", ""),
    ({"after": "checkout"}, f"- checkout: self\n«→{NEW}»{A}", ""),
    ({"after": "checkout"}, "- checkout: none\n", ""),
    ({"after": "A"}, f"{ONE_IF}{ONE_ELSE}«→{NEW}»", ""),
    ({"before": "B"}, f"«→{NEW}»{ONE_IF}{ONE_ELSE}", ""),
    ({"after": "A"}, f"{LIST_IF}«→  {NEW}»- {ELSE}:\n  {A}«→  {NEW}»", ""),
    ({"after": "A"}, f"{LIST_IF}  {A}«→  {NEW}»{LIST_ELSE}", ""),
    ({"after": "A"}, NEW + A, ""),
    ({"after": "A", "required": True}, B, "lack A"),
    ({"after": "A", "value": NEW + C}, A + C, "some of the new steps"),
    ({"after": "A", "value": "script: x\nname: n"}, A + "  name: n\n", "another step named"),
    ({"after": "A", "value": "script: x\nname: n"}, "- ${{ each a in parameters.b }}:\n  " + A, "a loop"),
]
MOVE = [
    ({"step": "A", "after": "C"}, f"«{A}\n→»{B}\n{C}«→\n{A}»", ""),
    ({"step": "C", "before": "A"}, f"«→{C}\n»{A}\n{B}«\n{C}→»", ""),
    ({"step": "A", "after": "B"}, f"{GIVEN}    {A}    {B}", "not in a job's own steps"),
    ({"step": "A", "before": "B"}, f"{GIVEN}    {A}    {B}", ""),
    ({"step": "C", "after": "A"}, f"«{C}→»{LIST_IF}{LIST_ELSE}«→{C}»", ""),
    ({"step": "C", "before": "B"}, f"«→{C}»{ONE_IF}{ONE_ELSE}«{C}→»", ""),
    ({"step": "A", "after": "C"}, LIST_IF + LIST_ELSE + C, "would part"),
    ({"step": "B", "before": "A"}, f"{LIST_IF}  {ELSE}:\n  {B}", "would part"),
    ({"step": "A", "after": "B"}, f"{LIST_IF}  {C}{B}", "shares"),
    ({"step": "A", "after": "C"}, EITHER + C, "different steps"),
    ({"step": "A", "after": "B"}, A + A + B, "2 such steps"),
    ({"step": "B", "before": "A"}, f"{A}  name: a\n{B}  inputs: {{x: $(a.v)}}\n", "shares a variable"),
    ({"step": "A", "after": "B"}, f"{A}  name: a\n{B}  inputs: {{x: $(a.v)}}\n", "shares a variable"),
]
SETS = "- bash: echo '##vso[task.setvariable variable=%s]1'\n  name: A\n"
REMOVE = [
    (f"«{A}\n→»{B}", ""),
    (f"{B}\n«{A}\n→»{C}", ""),
    (f"{B}«{A}  # enabled: false\n→»# about C\n{C}", ""),
    (f"- script: |\n    make\n«{A}  inputs:\n    a: b\n    # c: d\n→»{C}", ""),
    (f"«{LIST_IF}→»  # {C}{B}", ""),
    (f"{B}«{A}→»  # Now for C\n{C}", ""),
    ("- task: A@2\n  inputs: {cacheHitVar: hit}\n- script: echo $(hit)\n", "reads what"),
    ("- task: AzureKeyVault@2\n  displayName: A\n" + B, "is computed"),
    (SETS % "ver" + "- pwsh: echo ${env:ver}\n", "reads what"),
    (SETS % "ver" + "- bash: docker run -e VER image\n", "reads what"),
    (SETS % "ver" + "- bash: echo $A_VER\n", "reads what"),
    (SETS % "$name" + B, "is computed"),
    (f"«{SETS % 'VER'}→»- bash: echo '##vso[task.setvariable variable=VER]2' ver\n", ""),
    (f"«{LIST_IF}  {A}→»{B}", ""),
    (f"«{LIST_IF}- {ELSE}:\n  {A}→»{B}", ""),
    (f"- {IF}:«\n  {A}→ []\n»{LIST_ELSE}", ""),
    (f"- {IF}:«\n  {A}→ []\n»  {ELSE}:\n  {B}", ""),
    (f"- {IF}:\n  {B}«  {ELSE}:\n  {A}→»", ""),
    ("«- task: a@2\n→»- script: echo A\n", ""),
    (ONE_IF + ONE_ELSE, "needs this branch"),
    (EITHER, "different steps"),
    (f"{A}  name: s\n- script: echo $(s.version)\n", "reads what the step sets"),
    ("- bash: echo '##vso[task.setvariable variable=v]1'\n  name: A\n- bash: echo $V\n", "reads what"),
    (f"- template: t.yml@other\n  parameters:\n    before:\n    {A}", "still mentioned"),
]
EXTEND = [
    (A + "  condition: |\n    and(\n      a,\n      b«→,\n      c»\n    )\n", ""),
    (A + "  condition: >-\n    and(\n      a,\n      b«→,\n      c»\n    )\n", ""),
    (A + "  condition: |\n    and(a,\n        b«→,\n        c»)\n", ""),
    (A + "  condition: >\n    and(a,\n    b«→,\n    c»)\n", ""),
    (A + "  condition: |\n    and(a, b«→, c»)\n", ""),
    (A + "«→  condition: and(succeeded(), c)\n»", ""),
    (A + "  condition: «or(a, b)→and(or(a, b), c)»\n", ""),
    (LIST_IF, "not a stage"),
    ("- template: t.yml@other\n", "takes no condition"),
    (f"{A}  {IF}:\n    {IF}:\n      condition: a\n", "may stand under"),
    (A + "  ${{ insert }}: ${{ parameters.more }}\n", "may stand under"),
    (A + "  condition: ${{ variables['when'] }}\n", "may be empty"),
    (A + "  condition: $[ a ]\n", "stands in $[ ]"),
]


@pytest.mark.parametrize(("arguments", "steps", "declined"), INSERT)
def test_insert(check, arguments, steps, declined):
    check("azure.insert-step", {"value": NEW} | arguments, "steps:\n" + steps, declined)


@pytest.mark.parametrize(("arguments", "steps", "declined"), MOVE)
def test_move(check, arguments, steps, declined):
    check("azure.move-step", arguments, "steps:\n" + steps, declined)


@pytest.mark.parametrize(("steps", "declined"), REMOVE)
def test_remove(check, steps, declined):
    check("azure.remove-step", {"step": "A"}, "steps:\n" + steps, declined)


@pytest.mark.parametrize(("steps", "declined"), EXTEND)
def test_extend_condition(check, steps, declined):
    check("azure.extend-condition", {"path": "$.steps[*]", "clause": "c"}, "steps:\n" + steps, declined)


@pytest.mark.parametrize(("kind", "declined"), [("boolean", ""), ("string", "may be empty")])
def test_a_boolean_parameter_is_never_an_empty_condition(check, kind, declined):
    condition = "${{ parameters.go }}" if declined else "«→and(»${{ parameters.go }}«→, c)»"
    head = f"parameters:\n- name: go\n  type: {kind}\n  default: true\n"
    text = f"{head}steps:\n{A}  condition: {condition}\n"
    check("azure.extend-condition", {"path": "$.steps[*]", "clause": "c"}, text, declined)


@pytest.mark.parametrize("clause", ["", "eq(a, b", "a, b", "eq(a, 'b)", "a), or(b"])
def test_a_clause_is_one_expression(check, clause):
    with pytest.raises(CodemodsError, match="not one expression"):
        check("azure.extend-condition", {"path": "$.steps[*]", "clause": clause}, "steps:\n" + A)


@pytest.mark.parametrize(
    ("later", "declined"), [("$(W)", "reads what"), ("$(s.v)", "reads what"), ("$(X)", "")]
)
def test_remove_a_template_that_sets_variables(check, later, declined):
    call = "- template: t.yml\n" if declined else "«- template: t.yml\n→»"
    template = "steps:\n- bash: echo '##vso[task.setvariable variable=W]1'\n  name: s\n- bash: echo $(W)\n"
    files = {"p.yml": f"steps:\n{call}- script: echo {later}\n", "t.yml": template}
    check("azure.remove-step", {"step": "t.yml"}, files, declined)


def test_removing_the_last_step_gets_a_note(check):
    result = check("azure.remove-step", {"step": "A"}, f"steps:«\n{A}→ []\n»")
    assert [note.message for note in result.notes] == ["no step is left here"]


def test_insert_notes_a_step_under_another_condition(check):
    steps = f"steps:\n{LIST_IF}{LIST_IF}«→  {NEW}»"
    result = check("azure.insert-step", {"after": "A", "value": NEW}, steps)
    assert ["may run without the new one" in note.message for note in result.notes] == [True]


@pytest.mark.parametrize("value", ["npm ci", "run: npm ci", "- script: a\n- displayName: b"])
def test_insert_refuses_what_is_no_step(check, value):
    with pytest.raises(CodemodsError, match="not a step"):
        check("azure.insert-step", {"after": "A", "value": value}, "steps:\n" + A)


@pytest.mark.parametrize(
    ("recipe", "arguments", "name", "declined"),
    [
        ("azure.remove-step", {}, "v", "reads what"),
        ("azure.remove-step", {}, "$1", "is computed"),
        ("azure.move-step", {"after": "B"}, "v", "shares a variable"),
    ],
)
def test_a_variable_that_a_called_script_sets_counts(check, recipe, arguments, name, declined):
    files = {
        "p.yml": f"steps:\n{A}  inputs: {{filePath: ci/v.ps1}}\n{B}  inputs: {{x: $(v)}}\n",
        "ci/v.ps1": f'Write-Host "##vso[task.setvariable variable={name}]1"\n',
    }
    check(recipe, {"step": "A"} | arguments, files, declined)


@pytest.mark.parametrize(
    ("download", "notes"),
    [
        ("- download: current\n  artifact: wheels\n", 1),
        ("- task: DownloadBuildArtifacts@1\n  inputs: {artifactName: Wheels}\n", 1),
        ("- download: current\n  artifact: docs\n", 0),
    ],
)
def test_removing_the_publisher_of_a_downloaded_artifact_gets_a_note(check, download, notes):
    files = f"steps:\n«- publish: dist\n  artifact: wheels\n  name: A\n→»{download}"
    assert len(check("azure.remove-step", {"step": "A"}, files).notes) == notes


@pytest.mark.parametrize(
    ("value", "step", "is_there"),
    [
        ("template: /ci/t.yml", "template: t.yml", True),
        ("template: t.yml", "template: ../ci/t.yml@self", True),
        ("template: /t.yml", "template: t.yml", False),
        ("template: t.yml@other", "template: t.yml", False),
        ("{template: /ci/t.yml, parameters: {a: 1}}", "{template: t.yml, parameters: {a: 2}}", False),
        ("{task: B@1, inputs: {a: x, b: y}}", "{task: b@1, inputs: {b: y, a: x}}", True),
        ("task: B@2", "task: B@1", False),
        ("script: new", "{script: new, displayName: New}", True),
        ("script: new", "{script: new, workingDirectory: docs}", False),
    ],
)
def test_insert_knows_the_step_in_another_spelling(check, value, step, is_there):
    pipeline = f"steps:\n- {step}\n{A}" + ("" if is_there else f"«→- {value}\n»")
    files = {"ci/p.yml": pipeline, "ci/t.yml": "steps:\n" + C, "t.yml": "steps:\n" + C}
    check("azure.insert-step", {"after": "A", "value": value}, files)


@pytest.mark.parametrize("step", ["- template: t.yml\n", NEW, NEW + "  displayName: Before\n"])
def test_insert_notes_a_step_that_may_run_twice(check, step):
    value = NEW + "  displayName: After\n"
    files = {"p.yml": f"steps:\n{step}{A}«→{value}»", "t.yml": "steps:\n" + NEW}
    result = check("azure.insert-step", {"after": "A", "value": value}, files)
    assert ["may run twice" in note.message for note in result.notes] == [True]


@pytest.mark.parametrize(
    ("recipe", "arguments", "is_declined"),
    [
        ("azure.remove-step", {"step": "A"}, True),
        ("azure.remove-step", {"step": "C"}, False),
        ("azure.remove-step", {"step": "A", "jobs": "other"}, False),
        ("azure.move-step", {"step": "A", "after": "B"}, True),
        ("azure.move-step", {"step": "A", "before": "B"}, False),
        ("azure.insert-step", {"after": "A", "value": NEW}, True),
        ("azure.insert-step", {"after": "A", "value": B}, False),
    ],
)
def test_a_step_in_the_template_of_a_chosen_job_is_declined(check, recipe, arguments, is_declined):
    files = {
        "p.yml": "jobs:\n- job: unit\n  steps:\n  - template: outer.yml\n",
        "outer.yml": "steps:\n- template: t.yml\n",
        "t.yml": f"steps:\n{A}{B}",
    }
    check(recipe, {"jobs": "unit"} | arguments, files, "A is in t.yml" if is_declined else "")
