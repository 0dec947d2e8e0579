import pytest

from codemods import CodemodsError

STEPS = "steps:\n- script: x\n"
DECLARES = "parameters:\n- name: p\n  default: ''\n"
CALL = "steps:\n- template: t.yml\n"
GIVES = "steps:\n- template: t.yml@other\n  parameters:\n    aptPackages: [git]\n"


def packages(default, name="aptPackages", kind="object"):
    return f"parameters:\n- name: {name}\n  type: {kind}\n  {default}\n{STEPS}"


@pytest.mark.parametrize(
    ("files", "declined"),
    [
        (packages("default: [«→git, »zip]", "AptPackages"), ""),
        (packages("default: [git]"), ""),
        (packages("displayName: x"), "not a list"),
        (packages("default: a b", kind="string"), "not a list"),
        (packages("default: [{name: a}]"), "more than names"),
        (packages("default: [git=2]"), "another version"),
        (packages("default: []", "aptPackagesArm"), "such a list"),
        (GIVES, "such a list"),
    ],
)
def test_add_package(check, files, declined):
    check("azure.add-package", {"name": "git"}, files, declined)


@pytest.mark.parametrize(
    ("name", "listed"),
    [
        ("git", "'a', «→'git', »'zip'"),
        ("git", '"a"«→, "git"»'),
        ("git", "'a', «→git, »zip"),
        ("git", '"a>=1", «→git, »zip'),
        ("git>=2", '"a>=1", «→"git>=2", »zip'),
        ("git; 'nt' in os_name", "'a'«→, 'git; ''nt'' in os_name'»"),
    ],
)
def test_a_new_package_is_quoted_like_the_others(check, name, listed):
    check("azure.add-package", {"name": name}, packages(f"default: [{listed}]"))


def test_add_package_names_a_file_that_it_skips(check):
    result = check(
        "azure.add-package", {"name": "git"}, {"a.yml": packages("default: [git]"), "b.yml": STEPS}
    )
    assert [note.path for note in result.notes] == ["b.yml"]


@pytest.mark.parametrize(
    ("files", "declined"),
    [
        (packages("default: [«git, →»git-lfs]") + "- script: git status\n", ""),
        (packages("default: [git]", "pipModules"), ""),
        (packages("default: [«Git, →»zip]"), ""),
        (packages("default: [Git==2]"), "still mentioned"),
        (packages("default: [git=2]"), "still mentioned"),
        (GIVES, "still mentioned"),
    ],
)
def test_remove_package(check, files, declined):
    check("azure.remove-package", {"name": "git"}, files, declined)


@pytest.mark.parametrize(
    ("files", "declined"),
    [
        ("parameters:\n- name: p\n  type: number\n" + STEPS, "declared already"),
        ("parameters: text\n" + STEPS, "neither a list"),
        ("steps:\n- script: ${{ convertToJson(parameters) }}\n", "all of `parameters`"),
    ],
)
def test_add_parameter(check, files, declined):
    check("azure.add-parameter", {"name": "p"}, files, declined)


@pytest.mark.parametrize(
    ("caller", "template", "declined"),
    [
        (DECLARES + CALL.replace("t.yml", "t.yml@other"), DECLARES, "another repository"),
        (DECLARES + CALL, "", "t.yml does not declare"),
        (CALL, DECLARES, "this file does not declare"),
        (DECLARES + CALL + "  ${{ if true }}:\n    parameters: {}\n", DECLARES, "under a directive"),
        (DECLARES + CALL + "  parameters: ${{ parameters.p }}\n", DECLARES, "one expression"),
        (DECLARES + CALL + "  parameters:\n    ${{ insert }}: ${{ parameters.p }}\n", DECLARES, "computed"),
        (DECLARES + CALL + "  parameters:\n    ${{ if true }}:\n      p: a\n", DECLARES, "only under"),
    ],
)
def test_pass_parameter(check, caller, template, declined):
    files = {"p.yml": caller, "t.yml": template + STEPS}
    check("azure.pass-parameter", {"name": "p", "to": ["t.yml"]}, files, declined)


@pytest.mark.parametrize(
    ("kind", "default"), [("boolean", "maybe"), ("number", "x"), ("string", "[a]"), ("stepList", "a")]
)
def test_a_default_fits_its_type(check, kind, default):
    with pytest.raises(CodemodsError, match="does not fit"):
        check("azure.add-parameter", {"name": "p", "type": kind, "default": default}, STEPS)


def test_a_boolean_in_the_old_form_gets_a_note(check):
    files = f"parameters:\n  a: 1\n«→  p: false\n»{STEPS}"
    result = check("azure.add-parameter", {"name": "p", "type": "boolean"}, files)
    assert ["is text" in note.message for note in result.notes] == [True]


@pytest.mark.parametrize(("value", "notes"), [("a", 0), ("b", 1)])
def test_an_argument_with_another_value_gets_a_note(check, value, notes):
    files = {"p.yml": CALL + "  parameters: {p: a}\n", "t.yml": DECLARES + STEPS}
    result = check("azure.pass-parameter", {"name": "p", "to": ["t.yml"], "value": value}, files)
    assert len(result.notes) == notes


def test_add_parameter_leaves_the_caller_of_a_template_that_has_the_name(check):
    files = {
        "azure-pipelines.yml": "steps:\n- template: t.yml\n",
        "t.yml": "parameters:\n- name: p\n  default: x\n" + STEPS,
    }
    arguments = {"name": "p", "type": "boolean", "pass-to": "t.yml"}
    check("azure.add-parameter", arguments, files, "declared already|does not declare")


def test_add_parameter_keeps_a_version_as_text(check):
    text = "parameters:\n  a: b\n«→  p: '3.10'\n»" + STEPS
    check("azure.add-parameter", {"name": "p", "default": "3.10"}, text)


def test_add_parameter_names_a_template_of_variables(check):
    files = {"a.yml": f"{DECLARES}variables:\n- template: v.yml\n{STEPS}", "v.yml": "variables:\n  a: b\n"}
    assert [note.path for note in check("azure.add-parameter", {"name": "p"}, files).notes] == ["v.yml"]


PINNED = '«a>=1→"a>=1"»'


@pytest.mark.parametrize(
    "text",
    [
        f"steps:\n- template: t.yml@other\n  parameters:\n    pipModules: [{PINNED}, b]\n    more: [c>=1]\n",
        f"extends:\n  template: t.yml@other\n  parameters:\n    pipModules:\n    - {PINNED}\n",
        "steps:\n- template: t.yml@other\n  parameters:\n    ${{ if true }}:\n      pipModules:\n"
        f"      - ${{{{ if true }}}}:\n        - {PINNED}\n",
    ],
)
def test_pip_specifiers_are_quoted_in_arguments(check, text):
    assert not check("azure.quote-pip-specifiers", {}, text).notes


@pytest.mark.parametrize(("default", "notes"), [(PINNED, 0), ("six", 1)])
@pytest.mark.parametrize("declaration", ["  pipModules:", "- name: pipModules\n  type: object\n  default:"])
def test_nothing_matches_only_where_no_list_has_a_pip_specifier(check, declaration, default, notes):
    call = "- template: t.yml@other\n  parameters:\n    pipModules: [six]\n"
    result = check(
        "azure.quote-pip-specifiers", {}, f"parameters:\n{declaration} [{default}]\nsteps:\n{call}"
    )
    assert ["nothing matches" in note.message for note in result.notes] == [True] * notes
