"""Extracting templates and inlining them again changes no pipeline."""

import random
import textwrap

import pytest
import yaml

import codemods

HEAD = """\
parameters:
- {name: text, type: string, default: 'false'}
- {name: flag, type: boolean, default: false}
- {name: legs, type: object, default: [{os: a, slow: true}, {os: b, slow: false}]}
variables:
  OUT: out
jobs:
"""
WORDS = (
    "x64",
    "3.10",
    "true",
    "010",
    "$(Leg)",
    "${{ parameters.text }}",
    "${{ parameters.flag }}",
    "é",
    "null",
)
VALUES = (*WORDS, "''", "'a: b'", '"it\'s # here"', "${{ variables.OUT }}", "${{ leg.slow }}")
STEPS = (
    "- script: make WORD all\n  displayName: Make WORD\n",
    "# why\n- bash: |\n    # no comment\n    echo WORD ${{ leg.os }}\n\n    exit 0\n",
    "- task: T@1  # beside\n  inputs:\n    one: VALUE\n    two: >-\n      a WORD\n      b\n",
    "- pwsh: ls ${{ variables.OUT }}\n  env:\n    A: VALUE\n  continueOnError: true\n\n",
    "- ${{ if parameters.flag }}:\n  - script: echo WORD\n- ${{ else }}:\n  - script: exit 1\n",
    "- ${{ if leg.slow }}:\n  - script: sleep 1\n    timeoutInMinutes: 5\n",
    "- ${{ each other in parameters.legs }}:\n  - script: echo ${{ other.os }} WORD\n",
    "- template: shared/step.yml\n  parameters:\n    text: VALUE\n    any: VALUE\n",
    "- checkout: self\n  clean: true\n",
)
SHARED = """\
parameters:
- {name: text, type: string}
- {name: any, type: object}
steps:
- script: echo ${{ parameters.text }} ${{ parameters.any }} ${{ eq(false, parameters.any) }}
"""


def pipeline(dice):
    common = dice.choices(STEPS, k=10)
    usual = dice.choice(WORDS), dice.choice(VALUES)
    jobs = ""
    for number in range(8):
        word, value = (dice.choice(WORDS), dice.choice(VALUES)) if dice.random() < 0.5 else usual
        steps = "".join([dice.choice(STEPS), *common, dice.choice(STEPS)])
        steps = textwrap.indent(
            steps.replace("WORD", word).replace("VALUE", value), " " * dice.choice((4, 6))
        )
        jobs += "- ${{ each leg in parameters.legs }}:\n"
        jobs += f"  - job: j{number}_${{{{ leg.os }}}}\n    steps:\n{steps}"
    return (HEAD + jobs).replace("\n", dice.choice(("\n", "\r\n")))


def expansions(tree):
    runs = (tree.codemods("expand", "ci/main.yml", flag=flag) for flag in ("true", "false"))
    return [yaml.load(run.stdout, yaml.BaseLoader) for run in runs]


@pytest.mark.parametrize("seed", range(8))
def test_extracting_and_then_inlining_gives_the_same_pipeline(tree, seed):
    tree.write({"ci/main.yml": pipeline(random.Random(seed)), "ci/shared/step.yml": SHARED})
    meant = expansions(tree)
    assert all(len(each["jobs"]) == 16 for each in meant)

    extracted = codemods.run("azure.extract-template", {"max-parameters": 6}, root=tree.root, write=True)
    templates = [path for path in extracted.changed if path.startswith("templates/")]
    assert templates
    assert expansions(tree) == meant
    assert not codemods.run("azure.extract-template", {"max-parameters": 6}, root=tree.root).changed

    for path in templates:
        inlined = codemods.run(
            "azure.inline-template", {"template": path, "delete": True}, root=tree.root, write=True
        )
        assert not inlined.declined
    assert sorted(tree.files()) == ["ci/main.yml", "ci/shared/step.yml"]
    assert expansions(tree) == meant
