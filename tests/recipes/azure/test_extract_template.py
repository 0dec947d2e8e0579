import textwrap

import pytest

import codemods
from codemods import CodemodsError

MARK = "# Steps that several jobs had in common.\n\n"
BUILD = """\
- script: ./configure
  displayName: Configure
  workingDirectory: src
- script: make
  displayName: Build
  workingDirectory: src
- script: make check
  displayName: Test
  workingDirectory: src
"""
LINT = "- script: make lint\n  displayName: Lint\n"
CALL = "- template: templates/configure-build-and-test.yml\n"
TEMPLATE = "templates/configure-build-and-test.yml"


def pipeline(*lists, head=""):
    jobs = (f"- job: j{at}\n  steps:\n{textwrap.indent(steps, '  ')}" for at, steps in enumerate(lists))
    return f"{head}jobs:\n{''.join(jobs)}"


def thrice(steps, head=""):
    return pipeline(steps, steps, steps, head=head)


def with_each(step, *values):
    return pipeline(*(BUILD + step.replace("VALUE", value) for value in values))


@pytest.fixture
def extract(tree):
    """Runs the recipe, and checks that the meaning stays and that a second run changes nothing."""

    def extract(files, verdict="same", **arguments):
        tree.write({"ci.yml": files} if isinstance(files, str) else files)
        result = codemods.run("azure.extract-template", arguments, root=tree.root, verify=True)
        assert not result.failed
        assert not result.changed or result.verdict == verdict, result.verification
        codemods.run("azure.extract-template", arguments, root=tree.root, write=True)
        assert not codemods.run("azure.extract-template", arguments, root=tree.root).changed
        return result

    return extract


def new_text(tree):
    return "".join(text for text in tree.files().values() if MARK.strip() in text)


def test_a_recurring_run_becomes_a_template(tree, extract):
    extract(pipeline(BUILD + LINT, "- script: x\n" + BUILD))
    assert tree.files() == {
        "ci.yml": pipeline(CALL + LINT, "- script: x\n" + CALL),
        TEMPLATE: f"{MARK}steps:\n{BUILD}",
    }


@pytest.mark.parametrize(
    ("step", "values", "declared", "written", "argument"),
    [
        (
            "- script: make --jobs VALUE",
            ("2", "4", "8"),
            "jobs string",
            "--jobs ${{ parameters.jobs }}",
            "'2'",
        ),
        (
            "- task: T@1\n  inputs:\n    version: VALUE",
            ("3.10", "3.9", "'3'"),
            "version string",
            "",
            "'3.10'",
        ),
        ("- task: T@1\n  inputs:\n    zip: VALUE", ("true", "false", "true"), "zip string", "", "'true'"),
        ("- task: T@1\n  inputs:\n    args: VALUE", ("''", "'a: b'", "-v"), "args string", "", "''"),
        ("- script: x\n  enabled: VALUE", ("true", "false", "true"), "enabled boolean", "", "true"),
        ("- script: x\n  timeoutInMinutes: VALUE", ("5", "9", "7"), "timeoutInMinutes number", "", "5"),
        (
            "- script: zip out/VALUE.zip\n  displayName: Pack VALUE",
            ("x64", "arm64", "x86"),
            "architecture string",
            "zip out/${{ parameters.architecture }}.zip",
            "x64",
        ),
        ("- {task: T@1, inputs: {to: VALUE}}", ("a", "b", "c"), "to string", "'${{ parameters.to }}'", "a"),
    ],
)
def test_what_differs_becomes_one_typed_parameter(tree, extract, step, values, declared, written, argument):
    extract(with_each(f"{step}\n{LINT}", *values), first="Configure", last="Lint")
    name, kind = declared.split()
    assert f"parameters:\n- name: {name}\n  type: {kind}\n\nsteps:" in new_text(tree)
    assert written in new_text(tree)
    assert f"      {name}: {argument}\n" in tree.read("ci.yml")


@pytest.mark.parametrize(
    ("step", "values"),
    [
        ("- task: VALUE", ("A@1", "B@1", "C@1")),
        ("- script: VALUE all", ("make", "ninja", "nmake")),
        ("- task: T@1\n  inputs:\n    a: VALUE", ("", "null", "x")),
        ("- ${{ if eq(1, VALUE) }}:\n  - script: x", ("1", "2", "3")),
    ],
)
def test_other_differences_stay_in_the_caller(tree, extract, step, values):
    extract(with_each(step + "\n", *values))
    assert new_text(tree) == f"{MARK}steps:\n{BUILD}"


def test_what_the_steps_read_is_passed_on(tree, extract):
    head = "parameters:\n- name: fast\n  type: boolean\n  default: true\nvariables:\n  OUT_DIR: out\n"
    reads = "- ${{ if eq(parameters.fast, true) }}:\n  - script: ls ${{ variables.OUT_DIR }}\n"
    reads += "- script: echo ${{ variables['Build.Reason'] }} ${{ 'parameters.x' }}\n"
    extract(thrice(BUILD + reads + LINT, head), first="Configure", last="Lint")
    assert "- name: fast\n  type: boolean\n- name: outDir\n  type: string\n\n" in new_text(tree)
    assert reads.replace("variables.OUT_DIR", "parameters.outDir") in new_text(tree)
    assert "      outDir: ${{ variables.OUT_DIR }}\n" in tree.read("ci.yml")


def test_loop_variables_are_passed_on_with_their_type(tree, extract):
    steps = BUILD + "- script: echo ${{ leg.os }}\n- ${{ if leg.slow }}:\n  - script: x\n" + LINT
    job = "- ${{ each leg in parameters.legs }}:\n  - job: NAME_${{ leg.os }}\n    steps:\n"
    job += textwrap.indent(steps, "    ")
    head = "parameters:\n- name: legs\n  type: object\n  default: [{os: a, slow: false}]\njobs:\n"
    extract(head + "".join(job.replace("NAME", name) for name in "abc"), first="Configure", last="Lint")
    assert "- name: os\n  type: string\n- name: slow\n  type: object\n" in new_text(tree)


def test_a_parameter_of_another_type_is_not_merged(tree, extract):
    head = "parameters:\n- name: p\n  type: TYPE\n  default: false\n"
    steps = BUILD + "- ${{ if parameters.p }}:\n  - script: x\n"
    extract(
        {f"{kind}.yml": pipeline(steps, head=head.replace("TYPE", kind)) for kind in ("boolean", "string")}
    )
    assert "parameters" not in new_text(tree)


def test_an_else_stays_with_its_if(tree, extract):
    branch = "- ${{ if eq(variables['Build.Reason'], 'Manual') }}:\n  - script: x\n"
    extract(with_each(branch + "- ${{ else }}:\n  - task: VALUE\n", "A@1", "B@1"))
    assert new_text(tree) == f"{MARK}steps:\n{BUILD}"


def test_overlapping_runs_are_each_taken_once(tree, extract):
    extract(pipeline(BUILD * 3))
    assert tree.read("ci.yml") == pipeline(CALL * 3)


@pytest.mark.parametrize(
    ("written", "moved", "call"),
    [
        ("shared/x.yml", "../ci/shared/x.yml", "../templates/"),
        ("'/ci/shared/x.yml'", "'/ci/shared/x.yml'", "'/templates/"),
        ("shared/x.yml@self", "/ci/shared/x.yml@self", "../templates/"),
        ("${{ variables.ROOT }}/shared/x.yml", "../ci/shared/x.yml", "/templates/"),
    ],
)
def test_paths_lead_where_they_did_and_follow_the_file(tree, extract, written, moved, call):
    text = thrice(f"{BUILD}- template: {written}\n", "variables:\n  ROOT: /ci\n")
    extract({"ci/main.yml": text, "ci/shared/x.yml": "steps:\n- script: x\n"})
    assert f"- template: {moved}\n" in new_text(tree)
    assert f"- template: {call}configure-build" in tree.read("ci/main.yml")


def test_comments_move_only_if_they_fit_every_place(tree, extract):
    shared = "# why\n" + BUILD.replace("make\n", "make  # all\n")
    extract(
        pipeline(shared.replace("- script: make check", "# flaky here\n- script: make check"), shared, shared)
    )
    assert new_text(tree) == f"{MARK}steps:\n{shared}"
    assert tree.read("ci.yml") == pipeline("# flaky here\n" + CALL, CALL, CALL)


def test_the_template_looks_like_its_callers(tree, extract):
    def deep(steps):
        return f"    - job: NAME\n      steps:\n{textwrap.indent(steps, ' ' * 10)}"

    notice = "# Copyright Example.\n"
    text = notice + "jobs:\n" + deep(BUILD).replace("NAME", "a") + deep(BUILD).replace("NAME", "b")
    extract({"ci.yaml": "\ufeff" + text.replace("\n", "\r\n").rstrip()})
    expected = f"{notice}\n{MARK}steps:\n{textwrap.indent(BUILD, '    ')}"
    assert tree.read("templates/configure-build-and-test.yaml") == expected.replace("\n", "\r\n")


def test_a_name_that_is_taken_is_avoided(tree, extract):
    extract({"ci.yml": thrice(BUILD), "templates/Configure-Build-And-Test.yml": "steps:\n- script: x\n"})
    assert "templates/configure-and-build.yml" in tree.files()


def test_options_choose_one_run_and_name_it(tree, extract):
    extract(pipeline(BUILD + LINT, BUILD), first="Build", last="make check", name="make", folder="./ci/")
    assert tree.read("ci/make.yml") == f"{MARK}steps:\n{BUILD[BUILD.index('- script: make') :]}"


def test_a_run_that_is_chosen_and_named_need_not_recur(tree, extract):
    extract(pipeline(BUILD + LINT), first="Configure", last="Test", name="configure-build-and-test.yml")
    assert tree.read("ci.yml") == pipeline(CALL + LINT)


@pytest.mark.parametrize(
    "arguments", [{"name": "x"}, {"first": "a", "name": "a/b"}, {"folder": "../x"}, {"folder": "a@b"}]
)
def test_options_that_cannot_work_are_errors(tree, arguments):
    with pytest.raises(CodemodsError):
        codemods.run("azure.extract-template", arguments, root=tree.root)


def test_a_run_that_saves_little_is_left(extract):
    assert not extract(thrice(LINT + LINT.replace("Lint", "Again"))).changed


def test_only_the_selected_files_give_steps(tree):
    tree.write({name: pipeline(BUILD) for name in ("a/1.yml", "a/2.yml", "a/3.yml", "b/4.yml")})
    result = codemods.run("azure.extract-template", root=tree.root, paths=["a"], exclude=["3.yml"])
    assert result.changed == ["a/1.yml", "a/2.yml", TEMPLATE]


def test_each_template_is_one_change_in_review(tree):
    other = BUILD.replace("script", "bash").replace("Configure", "Prepare")
    tree.write({"a.yml": pipeline(BUILD, other), "b.yml": pipeline(other, BUILD)})
    tree.codemods("review", "azure.extract-template", stdin="y\nn\n")
    assert tree.read("b.yml") == pipeline(other, CALL)
    assert sorted(tree.files()) == ["a.yml", "b.yml", TEMPLATE]


def passed(template):
    return pipeline(
        *[f"- template: {template}\n  parameters:\n    body:\n{textwrap.indent(BUILD, '    ')}"] * 2
    )


def receiver(kind, use):
    return f"parameters:\n- name: body\n  type: {kind}\nsteps:\n{use}\n"


SPLICE = "- ${{ parameters.body }}"
LOOP = "- ${{ each step in parameters.body }}:\n  - ${{ step }}"


def test_steps_in_a_step_list_that_is_only_spliced_are_taken(tree, extract):
    files = {"ci.yml": passed("a/wrap.yml"), "a/wrap.yml": receiver("stepList", SPLICE)}
    extract(files)
    assert tree.read("ci.yml").count(CALL.replace("templates/", "/templates/")) == 2


def around(step, head=""):
    """Runs that are only worth taking with this step in them."""
    return pipeline(*[f"{LINT}{step}\n{LINT}"] * 9, head=head)


OBJECT = "parameters:\n- name: body\n  type: object\n  default: []\n"
IF_OR_PASSED = "- ${{ if true }}:\n  - script: a\n  ${{ else }}: ${{ parameters.body }}"
MANY = {f"t/{number}.yml": "steps: []\n" for number in range(99)}


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"ci.yml": passed("wrap.yml@other")}, "cannot be read"),
        ({"ci.yml": passed("wrap.yml"), "wrap.yml": receiver("object", SPLICE)}, "plain object"),
        ({"ci.yml": passed("wrap.yml"), "wrap.yml": receiver("stepList", LOOP)}, "item by item"),
        (around("- script: echo ${{ convertToJson(parameters) }}"), "as a whole"),
        (around("- script: echo ${{ parameters.other }}", OBJECT), "does not declare"),
        (around(LOOP, OBJECT), "come from an expression"),
        (around(IF_OR_PASSED, OBJECT), "come from an expression"),
        (around("- template: ${{ variables.WHERE }}/x.yml"), "cannot be worked out"),
        (around("- template: /x.yml\n  parameters:\n    body:\n    - template: y.yml"), "relative path"),
        (around("- script: !!str x"), "anchor, alias or tag"),
        (around("- script: |+\n    x"), "keeps the blank lines"),
        (MANY | {"ci.yml": pipeline(BUILD, BUILD, "".join(f"- template: {t}\n" for t in MANY))}, "100 files"),
    ],
)
def test_declines(extract, files, reason):
    result = extract(files)
    assert not result.changed
    assert result.declined
    assert all(reason in each.reason for each in result.declined), result.declined


def test_a_chosen_name_never_replaces_a_file(extract):
    result = extract({"ci.yml": thrice(BUILD), "templates/x.yml": "steps: []\n"}, first="Configure", name="x")
    assert not result.changed
    assert "is taken" in result.declined[0].reason


def test_a_file_is_no_folder(extract):
    result = extract(thrice(BUILD), folder="ci.yml/steps")
    assert not result.changed
    assert "is a file" in result.unmet[0].reason


def test_a_path_is_not_fixed_from_a_variable_that_a_caller_sets(extract):
    jobs = around("- template: ${{ variables.ROOT }}/x.yml")
    caller = "variables:\n  ROOT: /ci\njobs:\n- template: jobs.yml\n"
    result = extract({"ci.yml": caller, "jobs.yml": jobs, "ci/x.yml": "steps: []\n"})
    assert not result.changed
    assert "cannot be worked out" in result.declined[0].reason


def test_names_follow_the_folder_and_the_templates_that_held_the_steps(tree, extract):
    others = {f"templates/steps-{name}.yml": f"steps:\n- task: {name}@1\n" for name in "abc"}
    copies = {f"{folder}/make.yml": f"steps:\n{BUILD}" for folder in ("x", "y")}
    extract(others | copies)
    assert tree.read("x/make.yml") == "steps:\n- template: ../templates/steps-make.yml\n"


def test_a_comment_never_becomes_part_of_a_script(extract):
    result = extract(with_each("- script: |\n    a\n  # VALUE\n    # shared\n" + LINT, "x", "y"))
    assert not result.changed
    assert "read differently" in result.declined[0].reason


@pytest.mark.parametrize(("lines", "is_taken"), [(8, False), (9, True)])
def test_one_step_is_taken_only_if_it_is_long(extract, lines, is_taken):
    step = "- script: |\n" + "    make\n" * lines
    assert bool(extract(pipeline(*[step] * 9)).changed) == is_taken


@pytest.mark.parametrize(
    ("callers", "name"),
    [
        (["Lib-MinGW.yml"], "mingw-cmake-build"),
        (["azure-pipelines.yml"], "cmake-build"),
        (["mingw.yml", "clang.yml"], "cmake-build"),
    ],
)
def test_a_short_name_says_which_file_it_serves(tree, extract, callers, name):
    steps = "".join(
        f"- script: cmake {flag} out\n  displayName: {shown}\n  workingDirectory: src\n"
        for flag, shown in (("-B", "CMake"), ("--build", "CMake Build"))
    )
    extract(dict.fromkeys(callers, thrice(steps)))
    assert f"templates/{name}.yml" in tree.files()


def test_a_parameter_that_holds_paths_says_so(tree, extract):
    extract(with_each(f"- script: call VALUE\n{LINT}", "a/b", "c/d"), first="Configure", last="Lint")
    assert "call ${{ parameters.path }}" in new_text(tree)


def test_a_shared_licence_ends_with_its_last_words(tree, extract):
    extract({f"{name}.yml": pipeline(BUILD, head=f"# Copyright Example.\n#\n# {name}\n") for name in "ab"})
    assert new_text(tree).startswith(f"# Copyright Example.\n\n{MARK}")


def test_a_chosen_run_that_fits_no_template_is_reported(tree, extract):
    odd = BUILD.replace("- script: make\n", "- bash: make\n")
    result = extract(pipeline(odd, BUILD, BUILD), first="Configure", last="Test")
    assert tree.read("ci.yml") == pipeline(odd, CALL, CALL)
    assert [(each.line, "fits no template" in each.reason) for each in result.declined] == [(4, True)]
