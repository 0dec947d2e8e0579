import pytest
import yaml

from codemods.azure.templates import reached_templates
from codemods.model.workspace import Workspace
from codemods.pipelines.files import root_of
from codemods.storage.folder import Folder


def expanded(tree, files, *options):
    done = tree.write(files).codemods("expand", "ci.yml", *options)
    assert done.exit_code == 0, done.stderr
    return yaml.load(done.stdout, yaml.BaseLoader)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("eq('false', false)", "True"),
        ("eq(false, 'false')", "False"),
        ("EQ('Abc', 'aBC')", "True"),
        ("eq(1, '1.0')", "True"),
        ("ne(1, 'x')", "True"),
        ("eq(variables.missing, '')", "True"),
        ("gt(1.10.0, '1.9.0')", "True"),
        ("and(true, 'false', 1)", "True"),
        ("or(true, gt(1, 'x'))", "True"),
        ("in('b', 'A', 'B')", "True"),
        ("containsValue(parameters.list.*.n, 3.1)", "True"),
        ("join(';', parameters.list.*.n)", "3.1;010x;10;True"),
        ("parameters.LIST[0].N", "3.1"),
        ("coalesce('', variables.missing, 'z')", "z"),
        ("format('{{{0}}} {1}', 'a''b', 0.5)", "{a'b} 0.5"),
        ("split(replace(upper('a-b'), '-', '/'), '/')[1]", "B"),
        ("length(parameters.list)", "4"),
        ("iif(false, 1, trim(' x '))", "x"),
        ("'${{'", "${{"),
        ("and(false, variables['Build.Reason'])", "False"),
        ("eq(variables['Build.Reason'], lower('PR'))", "${{ eq(variables['Build.Reason'], 'pr') }}"),
    ],
)
def test_expressions(tree, expression, value):
    declared = "parameters:\n- name: list\n  type: object\n  default: [n: 3.10, n: 010x, n: 010, n: true]\n"
    result = expanded(tree, {"ci.yml": f"{declared}steps:\n- script: ${{{{ {expression} }}}}\n"})
    assert result["steps"] == [{"script": value}]


def test_templates_of_every_kind(tree):
    files = {
        "ci.yml": "variables:\n- template: t/vars.yml\nextends:\n  template: ${{ variables.dir }}/base.yml\n"
        "  parameters:\n    steps:\n    - template: step.yml\n",
        "step.yml": "parameters:\n  word: 3.10\nsteps:\n- script: echo ${{ parameters.word }}\n",
        "t/vars.yml": "variables:\n  dir: /t\n",
        "t/base.yml": "parameters:\n- {name: steps, type: stepList}\nstages:\n- stage: s\n  jobs:\n"
        "  - ${{ each name in split('a,b', ',') }}:\n    - job: ${{ name }}\n"
        "      ${{ if eq(name, 'a') }}:\n        pool: x\n"
        "      ${{ else }}:\n        ${{ insert }}: {dependsOn: a}\n"
        "      steps: ${{ parameters.steps }}\n",
    }
    steps = [{"task": "CmdLine@2", "inputs": {"script": "echo 3.10"}}]
    jobs = [{"job": "a", "pool": "x", "steps": steps}, {"job": "b", "dependsOn": "a", "steps": steps}]
    assert expanded(tree, files)["stages"] == [{"stage": "s", "jobs": jobs}]


def test_what_is_unknown_stays_visible_until_it_is_given(tree):
    branch = "${{ if eq(variables['Build.Reason'], 'Manual') }}"
    files = {
        "ci.yml": f"parameters:\n- {{name: n, type: number, default: 1}}\nsteps:\n- {branch}:\n"
        "  - script: a ${{ parameters.n }}\n- template: x/one.yml@tools\n",
        "tools/x/one.yml": "steps:\n- template: two.yml\n",
        "tools/x/two.yml": "steps:\n- script: b\n",
    }
    assert expanded(tree, files)["steps"] == [{branch: [{"script": "a 1"}]}, {"template": "x/one.yml@tools"}]
    given = ("--var", "Build.Reason=manual", "--repo", "tools=tools", "-p", "n=2")
    assert expanded(tree, files, *given)["steps"] == [{"script": "a 2"}, {"script": "b"}]


def test_a_repeated_call_follows_its_callers_variables(tree):
    job = "- job: {0}\n  variables: {{dir: {0}}}\n  steps:\n  - template: t.yml\n"
    files = {
        "ci.yml": "jobs:\n" + job.format("a") + job.format("b"),
        "t.yml": "steps:\n- template: ${{ variables.dir }}.yml\n",
    }
    result = expanded(tree, files | {f"{name}.yml": f"steps:\n- script: {name}\n" for name in "ab"})
    assert [job["steps"] for job in result["jobs"]] == [[{"script": "a"}], [{"script": "b"}]]


PASSING = "steps: [{template: a/t.yml, parameters: {more: [template: s.yml]}}]"
RECEIVING = "parameters: [{{name: more, type: {}}}]\nsteps: ${{{{ parameters.more }}}}"
CALL = "steps:\n- template: t.yml\n  parameters: {a: x}\n"


@pytest.mark.parametrize(
    ("pipeline", "template", "message"),
    [
        (CALL, "parameters: []\nsteps: []", "ci.yml:3: t.yml has no parameter a"),
        (
            CALL,
            "parameters: [{name: a, type: boolean}]\nsteps: []",
            "a is of type boolean, and cannot take 'x'",
        ),
        (CALL, "parameters: [{name: a, values: [y]}]\nsteps: []", "'x' is not a value of a"),
        (CALL, "parameters: [name: a, name: b]\nsteps: []", "the parameter b needs a value"),
        (
            CALL,
            "steps:\n- script: ${{ 1 + 1 }}",
            "t.yml:2: unexpected '+' in the expression '1 + 1'\n  included from ci.yml:2",
        ),
        (CALL, "steps:\n- template: t.yml", "do they form a cycle?"),
        (CALL, "jobs: []", "cannot hold jobs"),
        (CALL, "steps:\n- script: ${{ substring('a', 1e999) }}", "t.yml:2: a number is too large"),
        ("steps:\n- template: u.yml", "", "ci.yml:2: the template u.yml does not exist"),
        ("steps:\n- ${{ else }}: []", "", "must follow an if"),
        ("steps: [{template: t.yml, condition: false}]", "steps: []", "takes only parameters, not condition"),
        ("steps:\n- script: a\n  condition: eq(parameters.a, 1)", "", "cannot read parameters at run time"),
        ("steps:\n- script: a\n  condition: and(succeeded()", "", "something is missing"),
        ("parameters: []\nsteps:\n- script: ${{ parameters.a }}", "", "the parameter a is not declared"),
        ("steps:\n- &a {script: x}", "", "anchors"),
        ("jobs:\n- job: a\n- job: A", "", "two jobs are named A"),
        ("jobs:\n- {job: a, dependsOn: b}", "", "the job b, which this one depends on, does not exist"),
        ("jobs:\n- {job: a, dependsOn: b}\n- {job: b, dependsOn: a}", "", "depend on each other"),
        (
            "steps:\n"
            + "".join(f"{'  ' * n}- ${{{{ each v{n} in split('{',' * 99}', ',') }}}}:\n" for n in range(5))
            + f"{'  ' * 5}- script: make\n",
            "",
            "expands past the limit",
        ),
    ],
)
def test_errors(tree, pipeline, template, message):
    done = tree.write({"ci.yml": pipeline, "t.yml": template}).codemods("expand", "ci.yml")
    assert done.exit_code == 2 and message in done.stderr


def test_the_limit_on_files(tree):
    files = {f"{n}.yml": "steps: []" for n in range(101)}
    tree.write(files | {"ci.yml": "steps:\n" + "".join(f"- template: {name}\n" for name in files)})
    assert "limit of 100 files" in tree.codemods("expand", "ci.yml").stderr


@pytest.mark.parametrize(
    ("files", "steps"),
    [
        ({"ci.yml": "steps: [template: a/t.yml]", "a/t.yml": "steps: [template: s.yml@Self]"}, "a"),
        ({"ci.yml": "steps: [template: b/t.yml]", "b/t.yml": "steps: [template: a/s.yml@self]"}, "a"),
        ({"ci.yml": PASSING, "a/t.yml": RECEIVING.format("object")}, "a"),
        ({"ci.yml": PASSING, "a/t.yml": RECEIVING.format("stepList")}, "a"),
    ],
)
def test_where_a_path_starts(tree, files, steps):
    files = files | {"s.yml": "steps: [task: root]", "a/s.yml": "steps: [task: a]"}
    assert expanded(tree, files)["steps"] == [{"task": steps}]
    workspace = Workspace(Folder(tree.root))
    reached = [file.path for _, file in reached_templates(workspace, root_of(workspace, "ci.yml"))]
    assert ("a/s.yml" in reached, "s.yml" in reached) == (steps == "a", steps == "root")


def test_an_extended_template_extends_another(tree):
    files = {
        "ci.yml": "variables: {v: x}\nextends: {template: wrap.yml}",
        "wrap.yml": "extends:\n  template: base.yml@org\n  parameters: {before: [template: s.yml@self]}",
        "s.yml": "steps: [script: a]",
    }
    extends = {"template": "base.yml@org", "parameters": {"before": [{"script": "a"}]}}
    assert expanded(tree, files) == {"variables": {"v": "x"}, "extends": extends}


def test_a_template_that_a_run_chooses(tree):
    chosen = (
        "  ${{ if variables['Build.Reason'] }}:\n    template: a.yml\n  ${{ else }}:\n    template: b.yml\n"
    )
    files = {"ci.yml": f"extends:\n{chosen}", "a.yml": "steps: [script: a]", "b.yml": "steps: [script: b]"}
    assert list(expanded(tree, files).values()) == [{"steps": [{"script": name}]} for name in "ab"]


def test_templates_nest_up_to_the_limit(tree):
    template = "parameters: [name: n]\nsteps:\n- ${{ if lt(length(parameters.n), 100) }}:\n"
    template += "  - template: t.yml\n    parameters:\n      n: ${{ parameters.n }}x\n"
    template += "- ${{ else }}:\n  - script: deep"
    files = {"ci.yml": "steps: [{template: t.yml, parameters: {n: x}}]", "t.yml": template}
    assert expanded(tree, files)["steps"] == [{"script": "deep"}]


def test_a_template_may_read_what_it_does_not_declare(tree):
    files = {
        "ci.yml": "steps: [template: t.yml]",
        "t.yml": "parameters: []\nsteps:\n- script: a${{ parameters.b }}",
    }
    done = tree.write(files).codemods("expand", "ci.yml")
    assert "script: a\n" in done.stdout and "t.yml:3: the parameter b is not declared" in done.stderr
