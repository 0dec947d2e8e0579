"""A macro is not taken for its value once a script of the repository may have set it."""

import pytest

from codemods.azure.comparison import work

PIPELINE = "trigger: [main]\nvariables: {{v: x}}\nsteps:\n- script: {}\n- script: echo $(v)\n"
SETS = "echo '##vso[task.setvariable variable={}]y'\n"
SETS_V = SETS.format("v")

MAY_SET = {
    "a script": ("ci/a.sh", {"ci/a.sh": SETS_V}),
    "a script that another calls": ("ci/a.sh", {"ci/a.sh": '. "$here/b.sh"', "ci/b.sh": SETS_V}),
    "a script with no suffix": ("./ci/setup", {"ci/setup": "#!/bin/sh\n" + SETS_V}),
    "a script that works the name out": ("ci/a.sh v", {"ci/a.sh": SETS.format("$1")}),
    "one of two namesakes": ("run $(dir)/a.py", {"x/a.py": "", "y/a.py": SETS_V}),
    "a task of make": ("make setup", {"Makefile": "setup:\n\tbash a.sh\n", "a.sh": SETS_V}),
    "a task of npm": ("npm run a", {"package.json": '{"scripts": {"a": "sh a.sh"}}', "a.sh": SETS_V}),
    "a script in UTF-16": ("a.ps1", {"a.ps1": "\0".join(SETS_V)}),
    "a step that joins the name on": ("""node -p '"##vso[task.setvariable variable="+n+"]y"'""", {}),
}
CANNOT_SET = {
    "a script that sets another": ("a.sh", {"a.sh": SETS.format("w")}),
    "a script that nothing names": ("a.sh", {"a.sh": "make", "b.sh": SETS_V}),
    "scripts that name each other": ("a.sh", {"a.sh": "b.sh", "b.sh": "a.sh"}),
    "a file that is no script": ("cat README", {"README": SETS_V}),
}


def verdict_of_inlining(edited, command, scripts):
    return edited.replacing({"ci.yml": PIPELINE.format(command), **scripts}, "$(v)", "x").verified().verdict


@pytest.mark.parametrize("case", MAY_SET)
def test_inlining_a_variable_that_may_be_set_differs(edited, case):
    assert verdict_of_inlining(edited, *MAY_SET[case]) == "differs"


@pytest.mark.parametrize("case", CANNOT_SET)
def test_inlining_another_variable_is_the_same(edited, case):
    assert verdict_of_inlining(edited, *CANNOT_SET[case]) == "same"


def test_a_variable_that_stops_following_one_that_a_script_sets_differs(edited):
    pipeline = PIPELINE.format("a.sh").replace("$(v)", "$(w)").replace("v: x", "v: x, w: $(v)")
    assert edited.replacing({"ci.yml": pipeline, "a.sh": SETS_V}, "$(v)", "x").verified().verdict == "differs"


def test_no_script_is_read_for_a_job_that_did_not_change(edited, monkeypatch):
    monkeypatch.delattr(work, "set_by_called_scripts")
    files = {"ci.yml": PIPELINE.format("a.sh"), "a.sh": SETS_V}
    assert edited.replacing(files, "[main]", "{branches: {include: [main]}}").verified().verdict == "same"
