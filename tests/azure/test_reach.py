"""A value is reached only if it ends up in something that is compared."""

import pytest

PIPELINE = """trigger: none
parameters:
- {name: dry, type: boolean, default: false}
extends:
  template: ci/base.yml
  parameters:
    unused: one
    ${{ if not(parameters.dry) }}:
      post:
      - job: ship
        pool: Old
        steps:
        - template: prepare.yml
"""
BASE = """parameters:
- {name: post, type: jobList, default: []}
- {name: unused, default: ''}
jobs:
- job: build
  steps: [script: make]
- ${{ parameters.post }}
"""
FILES = {"ci.yml": PIPELINE, "ci/base.yml": BASE}
PREPARE = "steps: [script: prepare]"
MANUAL = "${{ if eq(variables['Build.Reason'], 'Manual') }}"
DECLARED = "trigger: none\nresources: {repositories: [{repository: Tools, name: a/b}]}\n"


@pytest.mark.parametrize("folder", ["ci/", ""])
def test_a_call_in_an_argument_is_found_from_the_receiver_or_else_the_passer(edited, folder):
    files = FILES | {f"{folder}prepare.yml": PREPARE}
    assert edited.replacing(files, "Old", "New").verified().verdict == "differs"
    assert edited.replacing(files, "script: prepare", "script: wipe").verified().verdict == "differs"


def test_a_template_that_leaves_the_receivers_folder_may_not_be_found(edited):
    change = edited(FILES | {"ci/prepare.yml": PREPARE}, FILES | {"prepare.yml": PREPARE})
    assert change.verified("ci.yml").verdict == "unverified"


@pytest.mark.parametrize("new", ["pool: New", "pool: Old\n        condition: always()"])
def test_an_argument_that_is_lost_to_a_fault(edited, new):
    result = edited.replacing(FILES, "pool: Old", new).verified()
    assert result.verdict == "unverified"
    assert "ci/prepare.yml does not exist" in result.comparison.incomplete[0].topic


@pytest.mark.parametrize("fault", ["template: no.yml", "script: ${{ nonsense }}"])
def test_a_value_that_flows_into_a_branch_that_fails(edited, fault):
    files = {
        "ci.yml": "steps:\n- template: t.yml\n  parameters: {more: [script: a]}\n",
        "t.yml": f"steps:\n- script: make\n- {MANUAL}:\n  - {fault}\n  - ${{{{ parameters.more }}}}\n",
    }
    assert edited.replacing(files, "[script: a]", "[script: a, bash: b]").verified().verdict == "unverified"
    assert (
        edited.replacing(files, "script: make", "{script: make, enabled: true}").verified().verdict == "same"
    )


def test_a_changed_template_that_a_failing_branch_calls(edited):
    files = {
        "ci.yml": f"steps:\n- template: t.yml\n- {MANUAL}:\n  - template: no.yml\n"
        "  - {template: t.yml, parameters: {a: y}}\n",
        "t.yml": "parameters: {a: x}\nsteps:\n- script: ${{ parameters.a }}\n",
    }
    assert edited.replacing(files, "${{ parameters.a }}", "x").verified().verdict == "unverified"


def test_an_edited_value_that_ends_up_nowhere(edited):
    files = FILES | {"ci/prepare.yml": PREPARE}
    result = edited.replacing(files, "unused: one", "unused: two").verified()
    assert [(each.path, each.line) for each in result.unreached] == [("ci.yml", 7)]
    assert edited.replacing(files, "    unused: one\n", "").verified().verdict == "same"


def test_dependencies_that_are_read_whole(edited):
    text = "jobs:\n- job: a\n- {job: b, dependsOn: a}\n- job: c\n  dependsOn: [a, b]\n"
    assert edited.replacing(text, "[a, b]", "[b]").verified().verdict == "same"
    text += "  variables:\n    all: $[ convertToJson(dependencies) ]\n"
    assert edited.replacing(text, "[a, b]", "[b]").verified().verdict == "differs"


@pytest.mark.parametrize(
    ("text", "is_refused"),
    [
        (DECLARED + "steps: [template: a.yml@tools]", True),
        (DECLARED + "extends: {template: a.yml@tools}", True),
        (DECLARED + "extends: {template: a.yml@Tools, parameters: {steps: [template: b.yml@tools]}}", False),
        ("steps: [template: a.yml@tools]", False),
    ],
)
def test_an_alias_that_is_not_declared(edited, text, is_refused):
    objections = edited.replacing(text, "@tools", "@other").objections()
    assert ["other is not declared" in reason for _, reason in objections] == [True] * is_refused
