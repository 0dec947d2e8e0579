"""Which comments go with an entry that an Azure recipe removes or moves."""

import pytest

A, B, C = "- task: A@1\n", "- task: B@1\n", "- task: C@1\n"
IF = "${{ if true }}"


@pytest.mark.parametrize(
    "steps",
    [
        f"{B}# {C}«# about A\n{A}→»",
        f"{B}# {C}#   inputs:\n#     a: b\n«{A}→»{B}",
        f"{B}- {IF}:«→ []»\n  # {C}«  {A}→»",
        f"{B}«- {IF}:\n  # about A\n  {A}→»",
        f"{B}«- {IF}:\n  # Note: it is slow\n  {A}→»",
        f"{B}# {C}«- {IF}:\n  {A}→»",
    ],
)
def test_a_commented_out_step_stays(check, steps):
    check("azure.remove-step", {"step": "A"}, "steps:\n" + steps)


def test_a_commented_out_leg_stays(check):
    legs = "    a: {V: 1}\n    # b:\n    #   V: 2\n«    c: {V: 3}\n→»"
    check("azure.remove-leg", {"name": "c"}, f"strategy:\n  matrix:\n{legs}steps:\n{A}")


def test_a_commented_out_package_stays(check):
    text = f"parameters:\n  aptPackages:\n  - bison\n  # - cmake\n«  - git\n→»steps:\n{A}"
    check("azure.remove-package", {"name": "git"}, text)


@pytest.mark.parametrize(
    "variables",
    [
        "  variables:\n    X: 1\n    # Y: 2\n«    MODE: a\n→»",
        "  variables:«→ {}»\n    # Y: 2\n«    MODE: a\n→»",
        "  variables:«→ {}»\n«    MODE: a\n→»    # Y: 2\n",
        "  variables:«→ []»\n  # - group: g\n«  - name: MODE\n    value: a\n→»",
        f"  variables:\n    {IF}:«→ {{}}»\n      # Y: 2\n«      MODE: a\n→»",
        "  # timeoutInMinutes: 5\n«  variables:\n    MODE: a\n→»",
        "«  variables:\n    # MODE: b\n    MODE: a\n→»",
    ],
)
def test_a_commented_out_variable_stays(check, variables):
    check("azure.drop-variable", {"name": "MODE"}, f"jobs:\n- job: j\n{variables}  steps:\n  {A}")


def test_a_commented_out_parameter_stays(check):
    text = (
        "parameters:\n  jobMatrix:\n  - os: a\n«→    sdk: b\n»  # old: 1\n«  sdk: b\n→»"
        "jobs:\n- ${{ each job in parameters.jobMatrix }}:\n  - job: j\n    steps:\n"
        "    - script: echo ${{ «parameters→job».sdk }}\n"
    )
    check("azure.parameter-to-leg-key", {"name": "sdk"}, text)


TAILED = f"# about A\n{A}  inputs:\n    a: b\n    # c: d\n\n  # it is slow\n"
SCRIPT = "- script: |\n    make\n  # enabled: false\n  name: A\n  # timeoutInMinutes: 5\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("place", "steps"),
    [
        ({"after": "B"}, f"{C}«{TAILED}→»{B}«→{TAILED}»"),
        ({"before": "B"}, f"«→{TAILED}»{B}«{TAILED}→»# about C\n{C}"),
        ({"before": "B"}, f"«→{SCRIPT}»{B}- script: |\n    make\n«{SCRIPT}→»"),
        ({"after": "B"}, f"«- {IF}:\n  {A}  # {C}→»{B}«→- {IF}:\n  {A}  # {C}»"),
        ({"before": "B"}, f"«→# about A\n{A}»{B}# {C}«# about A\n{A}→»"),
        ({"after": "B"}, f"«{A}  # a: b\n→»{B}  # c: d\n«→{A}  # a: b\n»"),
    ],
)
def test_a_step_moves_with_its_own_comments(check, place, steps, newline):
    check("azure.move-step", {"step": "A"} | place, f"steps:\n{steps}".replace("\n", newline))
