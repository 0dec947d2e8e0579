import pytest

import codemods
from tests.github.files import ACTION, CALLED, CI, action, job, workflow

OLD = "ubuntu-22.04"
LABEL = "«ubuntu-22.04→ubuntu-24.04»"
ARGUMENTS = {"old": OLD, "new": "ubuntu-24.04"}
LEFT = "still mentioned"


def by_matrix(*steps, matrix=f"os: [{LABEL}, macos-14]", **more):
    return job(*steps, runs_on="${{ matrix.os }}", matrix=matrix, **more)


def unchanged(*steps, **more):
    return by_matrix(*steps, matrix=f"os: [{OLD}, macos-14]", **more)


def when(condition):
    return f"if: {condition}\nrun: make"


def caller(value, **more):
    return f"  call:\n    uses: ./{CALLED}\n    with:\n      runner: {value}\n"


def called(*steps, default=LABEL):
    on = f"\n  workflow_call:\n    inputs:\n      runner: {{type: string, default: {default}}}"
    return workflow(job(*steps, runs_on="${{ inputs.runner }}"), on=on)


UPLOAD = "uses: actions/upload-artifact@v4\nwith:\n  name: dist-${{ matrix.os }}\n  path: dist"
EDITS = {
    "other case": job(runs_on="«Ubuntu-22.04→ubuntu-24.04»"),
    "group of the same name": job(runs_on=f"{{group: big, labels: [{LABEL}]}}"),
    "fallback": job(runs_on=f"${{{{ vars.RUNNER || '{LABEL}' }}}}"),
    "list as JSON": job(runs_on=f"""${{{{ fromJSON('["self-hosted", "{LABEL}"]') }}}}"""),
    "arm runner is another": by_matrix(matrix=f"os: [{LABEL}, ubuntu-22.04-arm]"),
    "mapping in an axis": job(
        when(f"matrix.on.os == '{LABEL}'"),
        runs_on="${{ matrix.on.os }}",
        matrix=f"on:\n- {{os: {LABEL}, cc: gcc}}",
    ),
    "exclude and include": by_matrix(
        matrix=f"os: [{LABEL}, macos-14]\npy: [2, 3]\nexclude: [{{os: {LABEL}, py: 2}}]\n"
        f"include: [{{os: {LABEL}, slow: true}}]"
    ),
    "key of a map": by_matrix(more=f"""name: ${{{{ fromJSON('{{"{LABEL}":"Linux"}}')[matrix.os] }}}}"""),
    "through a variable": by_matrix(when(f"env.OS != '{LABEL}'"), more="env:\n  OS: ${{ matrix.os }}"),
    "shell test": by_matrix(f"""run: if [ "${{{{ matrix.os }}}}" = "{LABEL}" ]; then make; fi"""),
    "shell test of a variable": by_matrix(
        f"""env:\n  OS: ${{{{ matrix.os }}}}\nrun: test "$OS" != {LABEL}"""
    ),
    "prefix": by_matrix(when("startsWith(matrix.os, 'ubuntu-«22→24»') || contains(github.ref, '22')")),
    "suffix": by_matrix("run: make ${{ endsWith(matrix.os, '«22→24».04') && 'a' }}"),
    "label in parts": job(runs_on="ubuntu-${{ matrix.v }}", matrix="v: ['«22→24».04', latest]"),
    "prefix that stays true": by_matrix(when("startsWith(matrix.os, 'ubuntu')")),
    "download by name": by_matrix(UPLOAD)
    + job(f"uses: actions/download-artifact@v4\nwith:\n  name: dist-{LABEL}", id="ship"),
    "anchored label": job(runs_on=f"&os {LABEL}") + job(id="other", runs_on="*os"),
    "matrix by event": by_matrix(
        matrix=f"""os: ${{{{ fromJSON(github.ref_type == 'tag' && '["{LABEL}"]' || '["macos-14"]') }}}}"""
    ),
    "new label is there": by_matrix(
        matrix="os: [«ubuntu-22.04, →»ubuntu-24.04]\npy: [2, 3]«\nexclude:\n- {os: ubuntu-22.04, py: 2}→»"
    ),
    "own leg stays when the axis value goes": by_matrix(
        matrix=f"os: [«ubuntu-22.04, →»ubuntu-24.04]\npy: [3]\ninclude:\n- {{os: {LABEL}, py: 2}}"
    ),
    "own leg is in the product": by_matrix(
        matrix="os: [ubuntu-24.04]\npy: [2, 3]«\ninclude:\n- {os: ubuntu-22.04, py: 2}→»"
    ),
    "include entry is there": by_matrix(
        matrix="include:«\n- {os: ubuntu-22.04, cc: gcc}→»\n- {cc: gcc, os: ubuntu-24.04}"
    ),
}


@pytest.mark.parametrize("name", EDITS)
def test_edit(check, name):
    check("github.replace-runner", ARGUMENTS, {CI: workflow(EDITS[name])})


DECLINES = {
    "prefix turns false": (unchanged(when("startsWith(matrix.os, 'ubuntu-22.0')")), "answer would change"),
    "suffix in a value": (unchanged("run: make ${{ endsWith(matrix.os, '2.04') && 'a' }}"), "answer would"),
    "prefix of a variable": (
        unchanged(when("contains(env.OS, '2.0')"), more="env:\n  OS: ${{ matrix.os }}"),
        "answer would change",
    ),
    "same test for another key": (
        by_matrix(
            when(f"matrix.os == '{OLD}' && matrix.image == '{OLD}'"), matrix=f"os: [{OLD}]\nimage: [{OLD}]"
        ),
        "answer would change",
    ),
    "shell pattern": (unchanged("run: case ${{ matrix.os }} in ubuntu-22*) make;; esac"), "may test for"),
    "shell test for the new label": (unchanged("run: test ${{ matrix.os }} = ubuntu-24.04"), "may test for"),
    "shell test that another leg would pass": (
        by_matrix(
            f"run: test ${{{{ matrix.os }}}} = {OLD}",
            matrix=f"include: [{{os: {OLD}, a: b}}, {{os: ubuntu-24.04}}]",
        ),
        "may test for",
    ),
    "only the old leg runs a step": (
        by_matrix(when(f"matrix.os == '{OLD}'"), matrix=f"os: [{OLD}, ubuntu-24.04]"),
        "no longer run on any leg",
    ),
    "own leg would join another": (
        by_matrix(matrix=f"os: [ubuntu-24.04]\ninclude: [{{os: {OLD}, slow: true}}]"),
        "more than their runner",
    ),
    "include would become a leg": (
        by_matrix(
            matrix=f"os: [{OLD}, ubuntu-24.04]\npy: [2, 3]\nexclude: [{{os: ubuntu-24.04, py: 2}}]\n"
            "include: [{py: 2, slow: true}]"
        ),
        "gain a leg",
    ),
    "an idle include would join": (
        by_matrix(matrix=f"os: [{OLD}]\ninclude: [{{os: ubuntu-24.04}}]"),
        "more than their runner",
    ),
    "download by another matrix": (
        unchanged(UPLOAD)
        + job(
            "uses: actions/download-artifact@v4\nwith:\n  name: dist-${{ matrix.from }}",
            id="ship",
            matrix=f"from: [{OLD}]",
        ),
        "no longer be uploaded",
    ),
    "part that has another use": (
        job("run: make ${{ matrix.v }}", runs_on="ubuntu-${{ matrix.v }}", matrix="v: ['22.04']"),
        "put together",
    ),
    "part that an anchor shares": (
        job(runs_on="ubuntu-${{ matrix.v }}", matrix="v: &v ['22.04']"),
        "put together",
    ),
    "part that would stay": (job(runs_on="${{ matrix.os }}-22.04", matrix="os: [ubuntu]"), "put together"),
    "prefix that another leg needs": (
        by_matrix(when("startsWith(matrix.os, 'ubuntu-22')"), matrix=f"os: [{OLD}, {OLD}-arm]"),
        "answer would change",
    ),
    "label of a container": (job(more=f"container: {OLD}"), LEFT),
    "label for another repository": (f"  a:\n    uses: o/r/w.yml@v1\n    with: {{os: {OLD}}}\n", LEFT),
}


@pytest.mark.parametrize("name", DECLINES)
def test_decline(check, name):
    jobs, reason = DECLINES[name]
    check("github.replace-runner", ARGUMENTS, {CI: workflow(jobs)}, f"{reason}|{LEFT}")


def test_one_job_does_not_hold_up_another(check):
    jobs = unchanged(when("contains(matrix.os, '2.0')")), by_matrix(id="other")
    check("github.replace-runner", ARGUMENTS, {CI: workflow(*jobs)}, f"answer would change|{LEFT}")


def test_a_label_that_names_no_system_is_taken_to_keep_it(check):
    jobs = job(when("runner.os == 'Linux'"), runs_on=f"«{OLD}→big-runner»")
    check("github.replace-runner", {"old": OLD, "new": "big-runner"}, {CI: workflow(jobs)})


def test_another_system_changes_answers(check):
    jobs = job(when("runner.os == 'Linux'"), runs_on=OLD)
    check("github.replace-runner", {"old": OLD, "new": "macos-15"}, {CI: workflow(jobs)}, f"answer|{LEFT}")


def test_a_new_label_that_holds_the_old(check):
    jobs = by_matrix(when("matrix.os == 'macos-15«→-intel»'"), matrix="os: [macos-15«→-intel», windows-2022]")
    check("github.replace-runner", {"old": "macos-15", "new": "macos-15-intel"}, {CI: workflow(jobs)})


def test_caller_and_called_workflow_change_together(check):
    files = {CI: workflow(caller(LABEL)), CALLED: called(when(f"inputs.runner == '{LABEL}'"))}
    check("github.replace-runner", ARGUMENTS, files)


@pytest.mark.parametrize(("passed", "default"), [(OLD, "macos-14"), ("macos-14", OLD)])
def test_a_called_workflow_holds_up_its_caller(check, passed, default):
    files = {
        CI: workflow(caller(passed)),
        CALLED: called(when("contains(inputs.runner, '2.0')"), default=default),
    }
    check("github.replace-runner", ARGUMENTS, files, f"answer would change|{LEFT}")


@pytest.mark.parametrize("reader", ["inputs.os", "matrix.os"])
def test_a_local_action_reads_the_label(check, reader):
    step = "uses: ./.github/actions/local\nwith:\n  os: ${{ matrix.os }}"
    files = {
        CI: workflow(by_matrix(step, matrix=f"os: [{LABEL}, macos-14]")),
        ACTION: action(when(f"{reader} == '{LABEL}'") + "\nshell: bash", inputs="{os: {}}"),
    }
    check("github.replace-runner", ARGUMENTS, files)


def test_choice_input(check):
    declared = f"{{type: choice, default: {LABEL}, options: [{LABEL}, a]}}"
    on = f"\n  workflow_dispatch:\n    inputs:\n      os: {declared}"
    jobs = job(when(f"github.event.inputs.os == '{LABEL}'"), runs_on="${{ github.event.inputs.os }}")
    check("github.replace-runner", ARGUMENTS, {CI: workflow(jobs, on=on)})


def test_a_change_of_processor_is_noted(check):
    files = {CI: workflow(job(runs_on="macos-«13→14»"))}
    result = check("github.replace-runner", {"old": "macos-13", "new": "macos-14"}, files)
    assert [note.message for note in result.notes] == ["macos-13 is x64, and macos-14 is arm64"]


@pytest.mark.parametrize(("passed", "default"), [("'«22→24».04'", "latest"), ("latest", "'«22→24».04'")])
def test_a_label_in_parts_from_an_input(check, passed, default):
    files = {
        CI: workflow(caller(passed)),
        CALLED: called(default=default).replace("runs-on: ", "runs-on: ubuntu-"),
    }
    check("github.replace-runner", ARGUMENTS, files)


def test_a_label_in_parts_on_one_leg(check):
    runs_on = "${{ matrix.os || format('ubuntu-{0}', matrix.v) }}"
    jobs = job(runs_on=runs_on, matrix=f"include: [{{os: {LABEL}}}, {{v: '22.04'}}]")
    check("github.replace-runner", ARGUMENTS, {CI: workflow(jobs)}, "put together")


def test_a_matrix_in_a_file_is_reported(check):
    check("github.replace-runner", ARGUMENTS, {".github/matrix.json": f'{{"os": ["{OLD}"]}}'}, LEFT)


def test_an_empty_label(tmp_path):
    with pytest.raises(codemods.CodemodsError, match="cannot be empty"):
        codemods.run("github.replace-runner", {"old": OLD, "new": ""}, root=tmp_path)


@pytest.mark.parametrize(
    ("jobs", "reason"),
    [
        (unchanged(more="container: acme/ci:${{ matrix.os }}"), "container image"),
        (unchanged(more="services:\n  db:\n    image: db:${{ matrix.os }}"), "container image"),
        (unchanged("run: ./ci/${{ matrix.os }}.sh"), f"names ci/{OLD}.sh"),
        (unchanged("run: make\nworking-directory: images/${{ matrix.os }}"), f"names images/{OLD}"),
        (unchanged("run: sh $GITHUB_WORKSPACE/ci/${{ matrix.os }}.sh"), f"names ci/{OLD}.sh"),
        (unchanged("run: sh ${{ matrix.os }}.sh\nworking-directory: ci"), f"names ci/{OLD}.sh"),
    ],
)
def test_a_label_that_names_something_else_too(check, jobs, reason):
    files = {CI: workflow(jobs), f"ci/{OLD}.sh": "", f"images/{OLD}/Makefile": ""}
    check("github.replace-runner", ARGUMENTS, files, f"{reason}|{LEFT}")


def test_a_file_for_each_label(check):
    files = {
        CI: workflow(by_matrix("run: ci/${{ matrix.os }}.sh")),
        f"ci/{OLD}.sh": "",
        "ci/ubuntu-24.04.sh": "",
    }
    check("github.replace-runner", ARGUMENTS, files)


def test_a_value_that_only_the_old_runner_serves(check):
    matrix = f"os: [{OLD}, ubuntu-24.04]\npy: [3.7, 3.12]\nexclude: [{{os: ubuntu-24.04, py: 3.7}}]"
    files = {CI: workflow(by_matrix(matrix=matrix))}
    check("github.replace-runner", ARGUMENTS, files, f"left with py 3.7|{LEFT}")
