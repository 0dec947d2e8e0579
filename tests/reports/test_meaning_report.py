"""The report that a reviewer reads. In these files, «old→new» marks each edit."""

import json
import re

import pytest

from tests.github.files import ACTION, CALLED, CI, action, job, workflow

EDIT = re.compile(r"«(.*?)→(.*?)»", re.DOTALL)
SCOPES = ("actions", "checks", "contents", "issues")
OTHER = ".github/workflows/other.yml"


@pytest.fixture
def edit(tree):
    """Commits the old texts and leaves the new. An empty text is a file that does not exist."""

    def edited(files):
        files = {CI: files} if isinstance(files, str) else files
        old, new = ({path: EDIT.sub(side, text) for path, text in files.items()} for side in (r"\1", r"\2"))
        tree.write({"README": "a"} | {path: text for path, text in old.items() if text}).commit().write(new)
        for path in (path for path, text in new.items() if not text):
            (tree.root / path).unlink()
        return lambda *options: tree.codemods("diff", "--against", "HEAD", *options).stdout

    return edited


def many_changes():
    jobs = [
        job(f"name: Step {n}\nrun: |\n  «old{n} && a→new{n} || b»", id=f"j{n}", more=f"key{n}: «1→2»")
        for n in range(60)
    ]
    going = "«" + job("uses: a/sign@v1", id="sign") + "→»"
    return "permissions: {contents: «read→write»}\n" + workflow(*jobs, going, on="[push«, pull_request→»]")


def test_a_long_report_fits_two_screens_with_what_matters_first(edit):
    lines = edit(many_changes())().splitlines()
    assert len(lines) <= 48
    assert lines[1] == "- ci.yml: sign: a job no longer runs (the check 'sign')"
    assert lines[2] == "- ci.yml: the workflow's on.pull_request is no longer a trigger"
    assert lines[3].startswith("- the job's permissions changes from {contents: read} to {contents: write}")
    assert lines[-2:] == [
        "This is not all: --all gives the rest.",
        "differs: 1 pipeline compared, 1 different",
    ]


@pytest.mark.parametrize("options", [["--all"], ["--all", "--format", "markdown"], ["--format", "json"]])
def test_all_and_json_leave_nothing_out(edit, options):
    said = edit(many_changes())(*options)
    assert all(f"+ new{n} || b" in said and f"key{n} changes from 1 to 2" in said for n in range(60))
    assert "This is not all" not in said


def test_what_is_unverified_is_not_crowded_out(edit):
    said = edit({CI: many_changes(), "Jenkinsfile": "«a→b»"})()
    assert "Jenkinsfile: line 1" in said and len(said.splitlines()) <= 48


def test_a_short_report_does_not_point_to_more(edit):
    assert "--all" not in edit(workflow(job("run: «a→b»")))()


def test_findings_with_their_own_names_are_one_entry(edit):
    jobs = [job(id=f"j{n}", more=f"concurrency: «a{n}→b{n}»") for n in range(9)]
    _, entry, _ = edit(workflow(*jobs))().splitlines()
    assert entry.endswith("has b0 in place of a0 [9 jobs in ci.yml; this is one of 9 such changes]")


def test_a_job_that_may_now_write_comes_before_the_many_that_may_not(edit):
    jobs = [job(id=f"j{n}", more=f"«→permissions: {{{scope}: read}}»") for n, scope in enumerate(SCOPES * 2)]
    said = edit(workflow(*jobs, job(more="«→permissions: {contents: write}»")))()
    assert said.splitlines()[2].endswith("from the default to {contents: write}")


def test_other_files_are_a_count(edit):
    report = edit({CI: workflow(job("run: «a→b»")), "a.py": "«1→2»", "b.py": "«1→2»"})
    assert "Not compared: 2 other changed files." in report() and "a.py" not in report()
    assert "- a.py" in report("--all")


def test_a_renamed_file_is_compared_with_its_former_self(edit):
    text = workflow(job("run: a", "run: b", "run: make"))
    said = edit({CI: f"«{text}→»", OTHER: f"«→{text.replace('make', 'make all')}»"})()
    assert f"other.yml: the file is renamed (from {CI})" in said and "a step's run gains all" in said
    assert "gone" not in said and "Unverified" not in said


def test_a_renaming_alone_is_a_difference(edit):
    text = workflow(job())
    assert edit({CI: f"«{text}→»", OTHER: f"«→{text}»"})().endswith("1 different\n")


def test_a_new_or_deleted_pipeline_says_what_it_runs(edit):
    new = workflow(job("run: make", "uses: a/b@v1", matrix="n: [1, 2]", more="permissions: write-all"))
    said = edit({CI: f"«→{new}»", "azure-pipelines.yml": "«pr: none\nsteps: [script: lint]→»"})()
    assert (
        "+ triggers: push\n      + test (2 legs; permissions 'write-all'; runs-on ubuntu-24.04): make;"
        in said
    )
    assert re.search(r"the file is gone\n +- triggers: pr \(none\)\n +- .*: lint\n", said)


def test_a_new_file_that_does_not_compile_says_so(edit):
    assert "does not compile" in edit(f"«→{workflow(job(more='needs: nothing'))}»")()


def test_a_script_is_shown_as_lines(edit):
    report = edit(workflow(job("name: A\nrun: |\n  cd x\n  if [[ a «→]] || [[ b »]]; then echo ```; fi")))
    assert "- if [[ a ]]; then echo ```; fi\n      + if [[ a ]] || [[ b ]]; then" in report()
    assert "gains" not in report() and "cd x" not in report()
    assert "  ````diff\n  - if [[ a ]];" in report("--format", "markdown")


def test_a_long_line_shows_the_part_that_changes(edit):
    said = edit(workflow(job(f"name: A\nrun: {'a ' * 200}«x | y→z && w»")))()
    assert "a x | y\n" in said and "a z && w\n" in said


def test_steps_are_paired_by_likeness(edit):
    old, new = job("name: Build\nrun: make"), job("name: Greet\nrun: echo hi", "name: Build\nrun: make all")
    said = edit(workflow(f"«{old}→{new}»"))()
    assert "the step 'Greet' now runs here" in said and "run gains all ('Build'" in said


def test_steps_that_swap_have_moved(edit):
    assert "runs at another point" in edit(workflow(job("run: «a→b»", "run: «b→a»")))()


CALLABLE = "{workflow_call: {inputs: {tool: {type: string}, idle: {type: string}}}}"
SETTINGS = "if: github.ref_name == 'main'\npermissions: {contents: read}"


def test_a_move_into_a_workflow_shows_what_changes_for_the_job(edit):
    call = f"  test:\n    uses: ./{CALLED}\n    with: {{tool: gcc}}\n    " + SETTINGS.replace("\n", "\n    ")
    called = "concurrency: ${{ inputs.tool }}\n" + workflow(
        job("run: make ${{ inputs.tool }} -j"), on=CALLABLE
    )
    report = edit({CI: workflow(f"«{job('run: make gcc', more=SETTINGS)}→{call}»"), CALLED: f"«→{called}»"})
    said = report()
    assert "from 'test' to 'test / test'" in said and "run gains -j" in said
    assert "workflow-concurrency.group is now gcc" in said
    assert not re.search(r"call's input|permissions|ref_name|call\.", said)
    assert "the call's input tool is now 'gcc'" in report("--all")
    assert "the source of the job's permissions is now the calling job" in report("--all")


def test_a_move_into_an_action_shows_what_changes_for_the_job(edit):
    old, new = "run: make gcc\nshell: sh", "uses: ./.github/actions/local\nwith: {tool: gcc}"
    local = action("run: make ${{ inputs.tool }} -j\nshell: sh", inputs="{tool: {}}")
    said = edit({CI: workflow(job(f"if: github.ref_name\n«{old}→{new}»")), ACTION: f"«→{local}»"})()
    assert "run gains -j" in said and "ref_name" not in said and "no longer" not in said
    assert "now calls the local action ./.github/actions/local" in said and "+ steps: make" in said


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("with: {idle: «a→b»}", "the call's input idle has 'b' in place of 'a'"),
        ("permissions: {contents: «read→write»}", "{contents: write}"),
        ("secrets: {a: «1→'1'»}", "secrets.a"),
    ],
)
def test_what_only_a_call_changes_is_still_said(edit, line, words):
    on = CALLABLE.replace("{inputs", "{secrets: {a: {}}, inputs")
    called = workflow(job(more="permissions: {}"), on=on)
    said = edit({CI: workflow(f"  test:\n    uses: ./{CALLED}\n    {line}\n"), CALLED: called})()
    assert words in said and said.endswith("1 different\n")


def test_permissions_that_become_a_string_differ(edit):
    report = edit(workflow(job(more="permissions: «{contents: read}→'{contents: read}'»")))
    assert json.loads(report("--format", "json"))["verdict"] != "same"


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("run: a«→\nif: \"!('x' == github.HEAD_REF)\"»", "if is now !('x' == github.HEAD_REF) "),
        ("run: a«→\nenv: {A: '${{secrets.My_Key}}'}»", "env.A is now ${{secrets.My_Key}} "),
        ("uses: a/b@v1«→\nwith:\n  A: ${{ matrix.n }}-${{ vars.B || matrix.n }}»", "1-${{ vars.B || 1 }} "),
        ("run: a«→\nif: contains(vars.Legs, matrix.n)»", "if is now contains(vars.Legs, matrix.n) "),
    ],
)
def test_expressions_print_as_written(edit, step, words):
    assert words in edit(workflow(job(step, matrix="n: [1]")))()


def test_azures_conditions_print_as_written(edit):
    condition = "startsWith(variables['Build.Reason'], 'Pull')"
    said = edit({"azure-pipelines.yml": f"steps:\n- script: a«→\n  condition: {condition}»\n"})()
    assert f"condition is now {condition} " in said


@pytest.mark.parametrize(
    ("outer", "inner", "is_lost"),
    [
        ("{}", "inherit", True),
        ("inherit", "{}", True),
        ("{}", "{key: '${{ secrets.KEY }}'}", True),
        ("inherit", "inherit", False),
        ("{key: '${{ secrets.OTHER }}'}", "{KEY: '${{ secrets.key }}'}", False),
    ],
)
def test_a_secret_that_a_call_does_not_pass_is_named(edit, outer, inner, is_lost):
    work = job("run: a ${{ secrets.Key }} ${{ secrets.GITHUB_TOKEN }} ${{ false && secrets.IDLE }}")
    on = "{workflow_call: {secrets: {key: {}}}}"
    files = {
        CI: workflow(f"«{work}→  test:\n    uses: ./{OTHER}\n    secrets: {outer}\n»"),
        OTHER: "«→" + workflow(f"  test:\n    uses: ./{CALLED}\n    secrets: {inner}\n", on=on) + "»",
        CALLED: f"«→{workflow(work, on=on)}»",
    }
    lost = re.findall(r"the secret (\w+) is not passed.*called.yml line (\d+)", edit(files)())
    assert lost == [("KEY", "6")] * is_lost


def test_a_new_job_says_what_it_may_do_and_who_waits_for_it(edit):
    new = job("run: push ${{ secrets.KEY }}", id="pub", runs_on="own", more="permissions: write-all")
    said = edit(workflow(job(more="«→needs: pub»"), f"«→{new}»"))()
    assert "+ permissions 'write-all'; secret KEY; runs-on own\n      + steps: push" in said
    assert "test: the job waits for more jobs (now also for pub)" in said


def test_a_new_leg_is_not_a_new_job_to_wait_for(edit):
    assert "waits" not in edit(workflow(job(id="a", matrix="n: [1«→, 2»]"), job(more="needs: a")))()


@pytest.mark.parametrize(("work", "is_renamed"), [("ruff check", False), ("cibuildwheel -v", True)])
@pytest.mark.parametrize("matrix", ["", "os: [ubuntu]"])
def test_only_a_job_that_does_like_work_is_renamed(edit, work, is_renamed, matrix):
    steps = "uses: actions/checkout@v4", "uses: actions/setup-python@v5", f"run: «cibuildwheel→{work}»"
    said = edit(workflow(job(*steps, id="«wheels→lint»", matrix=matrix)))()
    assert ("changes its name" in said) == is_renamed != ("a job no longer runs" in said)


def test_findings_that_are_cut_keep_their_lines(edit):
    step = f"name: {'Long name ' * 7}\nuses: a/b@v1\nwith:\n  KEY: «{'a' * 60}→{'b' * 60}»"
    jobs = [job(step.replace("KEY", f"k{n}"), id=f"j{n}") for n in range(30)]
    lines = edit(workflow(*jobs))().splitlines()
    cut = [line for line in lines if "a step's with" in line]
    assert cut and all(re.fullmatch(r" +ci.yml: .*\.\.\..*line \d+\)", line) for line in cut)


def test_wrapped_rows_count_towards_the_two_screens(edit):
    jobs = [job(id=f"j{n}", more=f"key{n}: «{'a' * 60}→{'b' * 60}»") for n in range(40)]
    assert sum(-(-len(line) // 100) for line in edit(workflow(*jobs))().splitlines()) <= 48


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("name: «Set name→Set up»\nrun: a", "name changes from 'Set name' to 'Set up'"),
        ("run: a\nenv: {«Dir: a→dir: b»}", "env.Dir is now spelled env.dir, and has b in place of a"),
        ("run: a\nif: vars.A == '«a→b»'", "- vars.A == 'a'\n      + vars.A == 'b'"),
    ],
)
def test_a_small_change_is_said_with_enough_around_it(edit, step, words):
    assert words in edit(workflow(job(step)))()


def test_an_expression_keeps_its_case_through_a_call(edit):
    call = f"  test:\n    uses: ./{CALLED}\n    with:\n      tool: «gcc→${{{{ vars.My_Tool }}}}»\n"
    called = workflow(job("run: make ${{ inputs.tool }}"), on=CALLABLE)
    assert "+ make ${{ vars.My_Tool }}" in edit({CI: workflow(call), CALLED: called})()


def test_azures_template_expressions_print_as_written(edit):
    condition = "and(always(), eq(${{ parameters.fast }}, False))"
    test = "containsValue(parameters.all, variables['Build.Reason'])"
    text = f"""trigger: none
parameters:
- {{name: fast, type: boolean, default: false}}
- {{name: all, type: object, default: {[f"name{n}" for n in range(40)]}}}
steps:
- script: a«→
  condition: {condition}»
«- script: b→- ${{{{ if {test} }}}}:
  - script: b»
"""
    said = edit({"azure-pipelines.yml": text})("--all")
    assert f"condition is now {condition}" in said and f"condition is now {test}" in said


def test_the_templates_of_a_new_azure_pipeline_are_read(edit):
    files = {"azure-pipelines.yml": "«→pr: none\nsteps: [template: t.yml]»", "t.yml": "«→steps: [script: a]»"}
    said = edit(files)()
    assert "the file is new" in said and "Unverified" not in said
