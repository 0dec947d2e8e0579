import pytest

PIPELINE = """\
pool: small
jobs:
- job: unit
  strategy:
    matrix:
      a: {TOOL: gcc}
      b: {TOOL: clang}
  steps:
  - script: make CC=$(TOOL)
  - template: lint.yml
- job: pack
  dependsOn: unit
  condition: succeeded('unit')
  steps:
  - script: make dist
"""
LINT = "steps:\n- script: lint\n  condition: eq(variables.TOOL, 'clang')\n"


@pytest.fixture
def repository(tree):
    return tree.write({"ci.yml": PIPELINE, "lint.yml": LINT}).commit()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("b: {TOOL: clang}", "b: {}", "unit (b): ci.yml line 9 reads TOOL, which is no longer set"),
        ("      a: {TOOL: gcc}\n", "", "unit: a leg goes (a)"),
        ("  dependsOn: unit\n", "", "pack: the job waits for fewer jobs (no longer for unit (a), unit (b))"),
        ("dependsOn: unit", "dependsOn: units", "ci.yml: it no longer compiles: line 12"),
        ("make dist", "make -j dist", "pack: a step's script gains -j"),
        (
            "pool: small",
            "pool: large",
            "the job's pool.name has large in place of small [3 jobs in ci.yml: unit, pack]",
        ),
        ("    matrix:", "    maxParallel: 1\n    matrix:", "strategy.maxParallel is now 1"),
        ("pool: small", "pool: small\ntrigger: none", "the pipeline's trigger is now none"),
    ],
)
def test_differences(repository, old, new, message):
    text = PIPELINE.replace(old, new)
    done = repository.write({"ci.yml": text}).codemods("diff", "--against", "HEAD")
    assert done.exit_code == 1 and message in done.stdout


def test_a_new_id_with_all_its_references_is_a_note(repository):
    text = PIPELINE.replace("unit", "tests").replace("job: tests", "job: tests\n  displayName: unit")
    done = repository.write({"ci.yml": text}).codemods("diff", "--against", "HEAD")
    assert done.exit_code == 0 and "the job's id changes" in done.stdout


def test_a_template_is_compared_through_every_pipeline_that_reaches_it(repository):
    repository.write({"other.yml": PIPELINE}).commit().write(
        {"lint.yml": LINT.replace("lint", "lint --fix"), "x.yml": "a: 1"}
    )
    shown = repository.codemods("diff", "--against", "HEAD").stdout
    assert "a step's script gains --fix ('lint --fix', lint.yml line 2) [4 jobs in 2 pipelines]" in shown
    assert "Not compared: 1 other changed file." in shown


def test_verify_writes_only_what_keeps_the_meaning(repository):
    convert = ("run", "azure.matrix-to-each", "--verify", "--write")
    assert repository.codemods(*convert, "-p", "keep-shown-names=false").exit_code == 1
    assert repository.read("ci.yml") == PIPELINE
    assert repository.codemods(*convert).exit_code == 0 and "strategy" not in repository.read("ci.yml")


def test_markdown_draws_a_graph_that_changed(repository):
    shown = repository.codemods("run", "azure.remove-leg", "--format", "markdown", name="a").stdout
    assert "a leg goes" in shown
    assert '    after0["unit (b)"]\n    after1["pack"]\n    after0 --> after1\n' in shown


def test_files_that_depend_on_each_other_convert_in_one_run(tree):
    job = "jobs:\n- job: {}\n  {}\n  strategy:\n    matrix:\n      a: {{N: x}}\n      b: {{N: y}}\n"
    job += "  steps:\n  - script: make\n"
    files = {"ci.yml": "jobs:\n- template: 1.yml\n- template: 2.yml\n"}
    tree.write(files | {"1.yml": job.format("one", "pool: p"), "2.yml": job.format("two", "dependsOn: one")})
    assert tree.codemods("run", "azure.matrix-to-each", "--verify", "--write", "--strict").exit_code == 0
    assert "strategy" not in tree.read("1.yml") + tree.read("2.yml") and "- one_b\n" in tree.read("2.yml")


MATRIX = "jobs:\n- job: build\n  strategy:\n    matrix:\n      a: {N: x}\n      b: {N: y}\n  steps:\n"


def test_a_conversion_keeps_the_name_of_the_phase(tree):
    tree.write({"ci.yml": MATRIX + "  - script: echo $(System.PhaseDisplayName)\n"})
    assert tree.codemods("run", "azure.matrix-to-each", "--verify", "--write").exit_code == 0
    assert "echo build\n" in tree.read("ci.yml")


def test_a_conversion_follows_a_caller_that_says_self(tree):
    caller = "jobs:\n- template: build.yml@self\n- job: after\n  dependsOn: build\n"
    tree.write({"ci/main.yml": caller, "ci/build.yml": MATRIX + "  - script: make\n"})
    assert tree.codemods("run", "azure.matrix-to-each", "--verify", "--write").exit_code == 0
    assert "- build_b\n" in tree.read("ci/main.yml")


def test_the_report_names_the_values_that_were_given(tree):
    text = "parameters: [{name: os, default: a}]\nsteps:\n- script: ${{ parameters.os }}\n"
    tree.write({"ci.yml": text}).commit().write({"ci.yml": text.replace("${{ parameters.os }}", "b")})
    done = tree.codemods("diff", "--against", "HEAD", "-p", "os=b", "-p", "typo=1")
    assert done.exit_code == 0 and "os was compared only as 'b'" in done.stdout
    assert "typo was given, but is no parameter" in done.stdout


def test_a_file_that_comes_or_goes_is_a_difference_and_no_more(edited):
    result = edited({"a.yml": LINT}, {"b.yml": "steps: [bash: b]"}).verified()
    assert [each.topic for each in result.comparison.differences] == ["the file is gone", "the file is new"]
    assert result.unreached == []


def test_a_boolean_that_was_given_is_not_varied(tree):
    text = "parameters: [{name: on, type: boolean, default: false}]\nsteps:\n- script: ${{ parameters.on }}\n"
    tree.write({"ci.yml": text}).commit().write({"ci.yml": text.replace("${{ parameters.on }}", "'True'")})
    assert tree.codemods("diff", "--against", "HEAD", "-p", "on=true").exit_code == 0
    assert tree.codemods("diff", "--against", "HEAD").exit_code == 1


def test_a_matrix_whose_unnamed_artifact_would_be_renamed_converts_only_on_request(tree):
    text = "jobs:\n- job: a\n  strategy:\n    matrix:\n      x: {N: one}\n  steps:\n  - publish: out\n"
    convert = ("run", "azure.matrix-to-each", "--write")
    assert "unnamed artifact" in tree.write({"ci.yml": text}).codemods(*convert).stderr
    assert tree.read("ci.yml") == text
    tree.codemods(*convert, "-p", "accept-differences=true")
    assert "each job" in tree.read("ci.yml")


@pytest.mark.parametrize("accepts", ["false", "true"])
def test_a_matrix_whose_loop_would_not_compile_stays_whatever_is_accepted(tree, accepts):
    job = "    - job: %s\n      strategy:\n        matrix:\n          x: {N: one}\n      steps: []\n"
    wrapper = (
        "parameters:\n- name: jobs\n  type: jobList\njobs:\n- ${{ parameters.jobs }}\n"
        "- job: last\n  steps:\n  - template: after-${{ parameters.jobs[0].job }}.yml\n"
    )
    head = "extends:\n  template: wrapper.yml\n  parameters:\n    jobs:\n"
    tree.write({"ci.yml": head + job % "a" + job % "b", "wrapper.yml": wrapper, "after-a.yml": "steps: []\n"})
    said = tree.codemods(
        "run", "azure.matrix-to-each", "--write", "-p", f"accept-differences={accepts}"
    ).stderr
    assert "ci.yml would no longer compile" in said and "accept-differences" not in said
    assert job % "a" in tree.read("ci.yml") and job % "b" not in tree.read("ci.yml")
