"""A variable is dropped only if nothing can read it."""

import json

import pytest

JOB = """\
jobs:
- job: build
  variables:
    TARGET: gfx90a
  steps:
  - script: make
    condition: {}
"""


@pytest.mark.parametrize(
    ("condition", "reason"),
    [
        ("eq(variables.TARGET, 'a')", "reads it"),
        ("eq(variables [ 'target' ], 'a')", "reads it"),
        ("eq(variables[variables.WHICH], 'a')", "reads a variable whose name is computed"),
        ("eq(variables [variables.WHICH], 'a')", "reads a variable whose name is computed"),
    ],
)
def test_a_variable_that_may_be_read_stays(tree, condition, reason):
    tree.write({"ci.yml": JOB.format(condition)})
    report = json.loads(tree.codemods("run", "azure.drop-variable", "--format", "json", name="TARGET").stdout)
    assert report["changed"] == []
    assert [each["reason"] for each in report["declined"]] == [f"TARGET stays, since ci.yml:7 {reason}"]
