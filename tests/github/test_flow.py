import pytest

from codemods.github.expressions.in_yaml import reads_in
from codemods.github.flow import Flow, origins_of
from codemods.github.structure import workflow_at
from codemods.model.workspace import Workspace
from codemods.storage.folder import Folder
from tests.github.files import ACTION, CALLED, CI, action, job, workflow

SETUP = "uses: actions/setup-python@v5\nwith:\n  python-version: "


def last_step(tree, files, path=CI):
    return workflow_at(Workspace(Folder(tree.write(files).root)), path).steps[-1]


def literals(step, through=()):
    origins = origins_of(step.get("with", "python-version"), step, through)
    return [each.node.text for each in origins if "${{" not in each.node.text]


def test_a_value_comes_through_env_and_the_matrix(tree):
    matrix = "py: ['3.9']\nother: ['1']\ninclude: [{py: '3.10'}]"
    jobs = job(SETUP + "${{ env.py }}", matrix=matrix, more="env:\n  PY: ${{ matrix.py }}")
    assert literals(last_step(tree, {CI: workflow(jobs)})) == ["3.9", "3.10"]


def test_the_nearest_variable_counts(tree):
    jobs = job(SETUP + "${{ env.PY }}\nenv: {PY: '3.9'}", more="env: {PY: '3.8'}")
    assert literals(last_step(tree, {CI: workflow(jobs)})) == ["3.9"]


def test_an_input_has_its_default_and_what_callers_pass(tree):
    on = "{workflow_call: {inputs: {py: {type: string, default: '3.8'}}}}"
    files = {
        CI: workflow(f"  a:\n    uses: ./{CALLED}\n    with: {{py: '3.9'}}\n"),
        CALLED: workflow(job(SETUP + "${{ inputs.py }}"), on=on),
    }
    assert literals(last_step(tree, files, CALLED)) == ["3.8", "3.9"]


def test_an_action_sees_the_variables_of_the_steps_that_use_it(tree):
    uses = [f"uses: ./.github/actions/local\nenv: {{PY: '{version}'}}" for version in ("3.8", "3.9")]
    step = last_step(tree, {CI: workflow(job(*uses)), ACTION: action(SETUP + "${{ env.PY }}")}, ACTION)
    assert literals(step) == ["3.8", "3.9"]
    assert literals(step, through=step.workflow.callers[1:]) == ["3.9"]


@pytest.mark.parametrize(
    ("source", "shown"),
    [("env.a == env.b", ""), ("env.a && env.b || env.c", "bc"), ("format('{0}', env.a, !env.b)", "a")],
)
def test_a_read_that_is_only_tested_is_not_shown(tree, source, shown):
    step = last_step(tree, {CI: workflow(job(f"run: ${{{{ {source} }}}}"))})
    assert "".join(read.path[1] for read in reads_in(step.get("run")) if read.is_shown) == shown


def test_a_flow_also_goes_where_the_value_is_handed_on(tree):
    uses = "uses: ./.github/actions/local\nwith:\n  py: ${{ matrix.py }}"
    files = {
        CI: workflow(job(uses, SETUP + "${{ matrix.py }}", matrix="py: ['3.9']")),
        ACTION: action("run: make", inputs="{py: {default: '3.8'}}"),
    }
    flow = Flow(last_step(tree, files), "with", "python-version")
    assert [holder.path for holder in flow.holders] == [("matrix", "py"), ("inputs", "py")]
    assert {node.text for node in flow.values} == {"${{ matrix.py }}", "3.9", "3.8"}
