import pytest

from tests.github.files import CALLED, CI, job, workflow

SETUP = "uses: actions/setup-python@v6\nwith:\n  python-version: "
USES_V = SETUP + "${{ matrix.v }}"
TASK = "steps:\n- task: UsePythonVersion@0\n  inputs:\n    versionSpec: "


def drop(check, files, declined=""):
    return check("python.drop-version", {"version": "3.9"}, files, declined)


def add(check, files, declined=""):
    return check("python.add-version", {"version": "3.13"}, files, declined)


@pytest.mark.parametrize(
    "matrix",
    [
        "v: [«3.9, →»'3.10']",
        "v: [«'3.8', 3.9.18→'3.10'», '3.13']",
        "v: [3.10.4, «pypy-3.9, →»pypy3.11, pypy-«3.9→3.10»-nightly]",
        "v: [«3.9→'3.10'», 3.12]\nos: [a, b]\nexclude: [{v: «3.9→'3.10'», os: a}]",
        "v: [«3.9, →»'3.10']\nos: [a, b]«\nexclude: [{v: 3.9, os: a}]→»",
        "include:«\n- {v: 3.9, tox: py39, name: '3.9'}→»\n- {v: '3.10', tox: py310, name: '3.10'}",
        "include:\n"
        "- {v: '«3.9→3.10»', tox: py«39→310»-min, name: Oldest «3.9→3.10»}\n- {v: '3.10', tox: py310}",
        "v: [«3.9, →»'3.10']\ninclude: [{v: «3.9→'3.10'», coverage: true, also: lint}]",
        "v: [«3.9, →»'3.10']«\ninclude: [{v: 3.9, numpy: 1.19}]→»",
        "v: [«3.9, →»'3.10']«\ninclude: [{v: 3.9, allow-failure: true}]→»",
        "job: [«linux-py39, →»linux-py310]\n"
        "include: [«{job: linux-py39, v: 3.9}, →»{job: linux-py310, v: '3.10'}]",
        "job: [min-py«39→310», new]\n"
        "include: [{job: min-py«39→310», v: «3.9→'3.10'»}, {job: new, v: '3.10'}]",
        "job: [oldest, new]\ninclude: [{job: oldest, v: «3.9→'3.10'»}, {job: new, v: '3.10'}]",
        "v: ['3.12']\ncibw: [«cp39-*, →»cp310-*]",
        "v: ['3.12']\naiohttp-version: [3.9.1, 3.10.0]",
    ],
)
def test_a_github_matrix_loses_it(check, matrix):
    drop(check, {CI: workflow(job(USES_V, matrix=matrix))})


def test_only_the_key_that_flows_into_python_counts(check):
    steps = "run: tox -e py${{ matrix.a }} -- ${{ matrix.b }}"
    drop(check, {CI: workflow(job(steps, matrix="a: [«3.9, →»3.10]\nb: [3.9, 3.10]"))}, "still mentioned")


def test_a_value_flows_through_a_called_workflow(check):
    called = workflow(job(SETUP + "${{ inputs.x }}"), on="{workflow_call: {inputs: {x: {type: string}}}}")
    caller = f"  a:\n    uses: ./{CALLED}\n    with: {{x: '«3.9→3.10»'}}\n"
    drop(check, {CI: workflow(caller), CALLED: called})


@pytest.mark.parametrize(
    "step",
    [
        "name: Set up Python «3.9→3.10»\n" + SETUP + "«3.9→'3.10'»",
        SETUP + "|«\n    3.9→»\n    3.10",
        SETUP + "'>=«3.9→3.10»'",
        SETUP + "${{ vars.PY || '«3.9→3.10»' }}",
        "run: uv run --python «3.9→3.10» tox -e «py39,→»py310 && pip install cmake==3.9",
        "run: |\n  # python=3.9 was slow\n  conda create python=«3.9→3.10»",
        "run: cibuildwheel\nenv:\n  CIBW_BUILD: «cp39-* →»cp310-*",
    ],
)
def test_a_step(check, step):
    drop(check, {CI: workflow(job(step))})


def test_a_skip_goes_only_if_a_minimum_keeps_the_version_out(check):
    drop(check, {CI: workflow(job("run: a\nenv:\n  CIBW_SKIP: cp39-* pp*"))}, "still mentioned")
    project = {"setup.cfg": "[options]\npython_requires = >=3.10\n"}
    drop(check, {CI: workflow(job("run: a\nenv:\n  CIBW_SKIP: «cp39-* →»pp*"))} | project)


def test_an_anchor_outside_the_matrix_moves_up(check):
    more = "env: {MIN_PYTHON: &min '«3.9→3.10»'}"
    drop(check, {CI: workflow(job(USES_V, matrix="v: [«*min, →»'3.10']", more=more))})


def test_a_heading_stays(check):
    drop(check, {".travis.yml": "python:\n# Supported«\n- 3.9→»\n- 3.11\n- 3.10\n"})


def test_json_in_an_expression(check):
    drop(check, {CI: workflow(job(USES_V, matrix="""v: ${{ fromJSON('[«"3.9", →»"3.10"]') }}"""))})


@pytest.mark.parametrize("style", [">-", "|", ""])
def test_json_in_an_expression_of_several_lines(check, style):
    def files(versions):
        matrix = f"v: {style}\n  ${{{{\n    fromJSON(\n      inputs.v ||\n      '[{versions}]'\n    )\n  }}}}"
        return {CI: workflow(job(USES_V, matrix=matrix))}

    drop(check, files('«"3.9", →»"3.10"'))
    add(check, files('"3.11", "3.12"«→, "3.13"»'))


def test_a_folded_set_keeps_its_lines(check):
    more = "env:\n  CIBW_BUILD: >-«\n    cp39-*→»\n    cp310-*\n    cp311-*"
    drop(check, {CI: workflow(job(more=more))})


def test_what_an_expression_of_several_lines_compares_with_is_no_member(check):
    value = "|\n    ${{\n      inputs.v == '3.12' && '3.11' || '3.12'\n    }}"
    add(check, {CI: workflow(job(SETUP + value))})


def test_a_bracket_is_no_separator(check):
    def files(versions):
        return {CI: workflow(job(more=f"env:\n  PYTHON_VERSIONS: all [{versions}] now"))}

    drop(check, files('«"3.9", →»"3.10"'))
    add(check, files('«→"3.13", »"3.12", "3.11"'))


def test_a_json_list_must_read_as_well_as_it_did(check):
    drop(check, {CI: workflow(job(USES_V, matrix="v: ${{ fromJSON('[3.9, 3.11]') }}"))}, "JSON list")
    add(check, {CI: workflow(job(more="""env:\n  PYTHON_VERSIONS: 3.11 ["3.12"]"""))}, "JSON list")


def test_nested_json_is_no_list_of_versions(check):
    matrix = """python: '[{"v": "3.9", "a": 1}, {"v": "3.10", "a": 2}]'"""
    drop(check, {CI: workflow(job(more="env:\n  " + matrix))}, "still mentioned")


@pytest.mark.parametrize(
    "step",
    [
        "if: matrix.v == '«3.9→3.10»'\nrun: pip install ruff && ruff check",
        "if: ${{ «3.9→'3.10'» == matrix.v && github.ref == 'main' }}\nuses: codecov/codecov-action@v5",
        "if: startsWith(matrix.v, '«3.9→3.10»')\nrun: lint",
    ],
)
def test_a_step_that_ran_only_on_it_moves_up(check, step):
    drop(check, {CI: workflow(job(USES_V, step, matrix="v: [«3.9, →»'3.10']"))})


@pytest.mark.parametrize(
    ("steps", "successor"),
    [
        (["run: pip install tomli"], "'3.10'"),
        (["name: Work around a bug\nrun: sed -i d a"], "'3.10'"),
        (["run: lint", "if: matrix.v == '3.10'\nrun: lint --all"], "'3.10'"),
        (["run: lint"], "3.10.4"),
        (["run: &shared lint"], "'3.10'"),
    ],
)
def test_a_step_that_may_not_suit_the_successor_is_reported_once(check, steps, successor):
    first, *others = steps
    jobs = job(USES_V, f"if: matrix.v == '3.9'\n{first}", *others, matrix=f"v: [«3.9, →»{successor}]")
    assert len(drop(check, {CI: workflow(jobs)}, "now runs on no leg").declined) == 1


def test_a_leg_that_would_merge_into_another_is_declined_once(check):
    jobs = job(USES_V, matrix="v: ['3.10']\ninclude: [{v: 3.9, deps: oldest}]")
    assert len(drop(check, {CI: workflow(jobs)}, "other legs").declined) == 1


@pytest.mark.parametrize(
    "matrix",
    [
        "v: [3.11, 3.12«→, 3.13», pypy-3.11]",
        "v: [«→3.13, »3.12, 3.11]",
        "v: [3.11, 3.12«→, 3.13»]\nos: [a, b]\nexclude: [{v: 3.12, os: a}«→, {v: 3.13, os: a}»]",
        "include:\n- {v: 3.11, tox: py311}\n- {v: 3.12, tox: py312}«→\n"
        "- {v: 3.13, tox: py313}»\n- {v: 3.12, tox: docs}",
        "v: [3.12]",
    ],
)
def test_a_github_matrix_gains_it(check, matrix):
    add(check, {CI: workflow(job(USES_V, matrix=matrix))})


def test_a_variant_of_the_version_follows_its_leg(check):
    def leg(version):
        return f"\n- name: python{version}-free-threaded\n  PYTHON_VERSION: free-threaded-{version}"

    add(check, {CI: workflow(job(matrix=f"include:{leg('3.11')}{leg('3.12')}«→{leg('3.13')}»"))})
    drop(check, {CI: workflow(job(matrix=f"include:{leg('«3.9→3.10»')}{leg('3.12')}"))})


@pytest.mark.parametrize("value", ["ours-3.%d", "locks/py3%d.txt", "'3.%d'", "[a, b_3_%d]"])
def test_no_copy_keeps_the_old_version(check, value):
    first, second = (f"{{v: '3.{minor}', with: {value % minor}}}" for minor in (11, 12))
    add(check, {CI: workflow(job(USES_V, matrix=f"include: [{first}, {second}]"))}, "would keep 3.12")
    azure = f"strategy:\n  matrix:\n    Py311: {first}\n    Py312: {second}\n{TASK}$(v)\n"
    add(check, {CI: workflow(job()), "azure-pipelines.yml": azure}, "would keep 3.12")


def test_a_number_that_other_versions_have_too_is_copied(check):
    legs = "{v: 3.11, aiohttp: 3.12}, {v: 3.12, aiohttp: 3.12}«→, {v: 3.13, aiohttp: 3.12}»"
    add(check, {CI: workflow(job(USES_V, matrix=f"include: [{legs}]"))})


@pytest.mark.parametrize(
    "versions",
    [
        '["3.11", "3.12", "3.12t"«→, "3.13"»]',
        '["3.11", "3.11t", "3.12", "3.12t"«→, "3.13", "3.13t"»]',
    ],
)
def test_nothing_comes_between_a_version_and_its_variant(check, versions):
    files = {
        CI: workflow(job(USES_V, matrix=f"v: ${{{{ fromJSON('{versions}') }}}}")),
        CALLED: workflow(job(USES_V, matrix=f"v: {versions}")),
        ".travis.yml": f"python: {versions}\n",
        "noxfile.py": f"import nox\n\n@nox.session(python={versions})\ndef tests(session): ...\n",
    }
    add(check, files)


def test_a_prerelease_is_named(check):
    result = add(check, {CI: workflow(job(USES_V, matrix="v: [3.11, 3.12, 3.13-dev]"))})
    assert "prerelease" in result.notes[0].message


@pytest.mark.parametrize(
    "text",
    [
        TASK + "«3.9→'3.10'»",
        "variables:\n- name: a\n  value: '«3.9→3.10»'\n" + TASK + "$(a)",
        "parameters:\n- name: all\n  type: object\n  default: [«'3.9', →»'3.10']\nsteps:\n"
        "- ${{ each v in parameters.all }}:\n  - task: UsePythonVersion@0\n"
        "    inputs:\n      versionSpec: ${{ v }}",
        "strategy:\n  matrix:«\n    Py39: {v: '3.9'}→»\n    Py310: {v: '3.10'}\n"
        "    min_«39→310»: {v: '«3.9→3.10»', env: py«39→310»-min}\n" + TASK + "$(v)",
    ],
)
def test_azure_loses_it(check, text):
    drop(check, text + "\n")


def test_a_leg_goes_unless_it_has_settings_that_its_namesake_lacks(check):
    text = "strategy:\n  matrix:%s\n    Py310: {v: '3.10', numpy: 2}\n" + TASK + "$(v)\n"
    drop(check, text % "«\n    Py39: {v: '3.9', numpy: 1}→»")
    drop(check, text % "\n    Py39: {v: '3.9', coverage: true}", "Py39 has settings that Py310 lacks")


def test_azure_gains_a_leg(check):
    legs = "    Py311: {v: '3.11'}\n    Py312: {v: '3.12'}«→\n    Py313: {v: '3.13'}»\n"
    add(check, f"strategy:\n  matrix:\n{legs}{TASK}$(v)\n")


def test_a_leg_needs_a_name_with_its_version_to_be_copied(check):
    add(
        check,
        f"strategy:\n  matrix:\n    old: {{v: '3.11'}}\n    new: {{v: '3.12'}}\n{TASK}$(v)\n",
        "no version",
    )


def gitlab_job(version, more=""):
    return f"test-{version}:\n  image: python:{version}\n  script: [tox{more}]\n"


def test_jobs_that_are_written_out_for_each_version_are_legs(check):
    drop(check, {".gitlab-ci.yml": f"«{gitlab_job('3.9')}→»{gitlab_job('3.10')}"})
    add(check, {".gitlab-ci.yml": f"{gitlab_job('3.11')}{gitlab_job('3.12')}«→{gitlab_job('3.13')}»"})


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        (gitlab_job("3.10", ", lint"), "differs from it"),
        (
            gitlab_job("3.10") + "ship:\n  needs: [test-3.9]\n  script: [a]\n",
            "refers to test-3.9|still mentioned",
        ),
    ],
)
def test_such_a_job_stays_if_it_may_be_needed(check, rest, reason):
    drop(check, {".gitlab-ci.yml": gitlab_job("3.9") + rest}, reason)


def test_other_services(check):
    parallel = "a:\n  script: [tox]\n  parallel:\n    matrix:\n    - PYTHON: [«'3.9', →»'3.10']\n"
    drop(check, {".gitlab-ci.yml": parallel, ".travis.yml": "python:«\n- 3.9→»\n- '3.10'\n"})


def test_a_leg_stays_if_its_namesake_does_less(check):
    text = (
        "strategy:\n  matrix:\n    Py39: {v: '3.9', do: %s}\n    Py310: {v: '3.10', do: %s}\n"
        + TASK
        + "$(v)\n"
    )
    drop(check, text % ("'py39,lint'", "py310"), "Py39 has settings that Py310 lacks")
    drop(check, text % ("true", "false"), "Py39 has settings that Py310 lacks")


def transfer(direction, name="w-${{ matrix.v }}"):
    return f"uses: actions/{direction}-artifact@v4\nwith:\n  name: {name}"


def test_jobs_that_pass_artifacts_from_leg_to_leg_change_together(check):
    def files(first, second):
        jobs = job(USES_V, transfer("upload"), id="t", matrix=first)
        return {CI: workflow(jobs + job(USES_V, transfer("download"), id="u", matrix=second))}

    drop(check, files("v: [«3.9, →»'3.10']", "v: [«3.9, →»'3.10']"))
    add(check, files("v: [3.11, 3.12«→, 3.13»]", "v: [3.12]"))
    merging = "v: ['3.10']\ninclude: [{v: 3.9, deps: oldest}]"
    assert len(drop(check, files("v: [3.9, '3.10']", merging), "other legs|only change with").declined) == 2


def test_a_matrix_that_stays_is_reported_where_it_stands(check):
    jobs = job(USES_V, transfer("upload"), id="t", matrix="v: [3.9, '3.10']")
    text = workflow(jobs + job(transfer("download", "w-3.9"), id="u"))
    result = drop(check, {CI: text}, "this matrix stays because of line|still mentioned")
    assert any("v: [3.9" in text.splitlines()[each.line - 1] for each in result.declined)


def test_one_matrix_that_is_declined_leaves_the_others_free(check):
    jobs = job(USES_V, id="a", matrix="v: ['3.10']\ninclude: [{v: 3.9, deps: oldest}]")
    drop(check, {CI: workflow(jobs + job(USES_V, id="b", matrix="v: [«3.9, →»'3.10']"))}, "other legs")


@pytest.mark.parametrize(
    "step",
    [
        SETUP + "3.${{ matrix.m }}",
        "run: tox -e py3${{ matrix.m }}",
        SETUP + "${{ format('3.{0}', matrix.m) }}",
    ],
)
def test_a_version_that_is_put_together_is_named(check, step):
    files = {CI: workflow(job(step, matrix="m: [9, 12]\nshard: [8, 9]"))}
    assert len(drop(check, files, "last number of a version").declined) == 1
    assert "add 13 by hand" in add(check, files).notes[0].message


def test_a_set_that_cannot_gain_it_is_named(check):
    matrix = "include: [{deps: oldest, v: '3.9'}, {deps: latest, v: '3.12'}]"
    assert "add it by hand" in add(check, {CI: workflow(job(USES_V, matrix=matrix))}).notes[0].message
    assert not add(check, {CI: workflow(job(USES_V, matrix="v: [3.11, 3.12«→, 3.13»]"))}).notes
