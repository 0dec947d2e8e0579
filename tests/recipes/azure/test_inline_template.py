import textwrap

import pytest

import codemods

CALLER = """\
parameters:
- {name: text, type: string, default: 'false'}
- {name: flag, type: boolean, default: false}
- {name: things, type: object, default: [a]}
steps:
"""
OTHER = "steps:\n- script: other\n"


def template(kind, body, default=""):
    declaration = f"parameters:\n- name: p\n  type: {kind}\n" + (default and f"  default: {default}\n")
    return f"{declaration}steps:\n{body}\n"


def call(argument=None):
    return "- template: t/t.yml\n" + ("" if argument is None else f"  parameters:\n    p: {argument}\n")


@pytest.fixture
def inline(tree):
    """Runs the recipe, and checks that the meaning stays and that a second run changes nothing."""

    def inline(caller, called, others=None, **arguments):
        tree.write({"ci.yml": caller, "t/t.yml": called, **(others or {})})
        arguments = {"template": "t.yml", **arguments}
        result = codemods.run("azure.inline-template", arguments, root=tree.root, verify=True)
        codemods.run("azure.inline-template", arguments, root=tree.root, write=True)
        assert not result.failed
        assert not result.changed or result.verdict == "same", result.diff().decode()
        assert not codemods.run("azure.inline-template", arguments, root=tree.root).changed
        return result

    return inline


ECHO = "- script: echo ${{ parameters.p }}"
INPUT = "- task: T@1\n  inputs:\n    a: ${{ parameters.p }}"
IF = "- ${{ if eq(parameters.p, 'a') }}:\n  - script: a\n"
CHAIN = (
    IF + "- ${{ elseif eq(variables['Build.Reason'], 'x') }}:\n  - script: b\n- ${{ else }}:\n  - script: c"
)
TRUTH = "- ${{ if parameters.p }}:\n  - script: a"
EACH = "- ${{ each x in parameters.p }}:\n  - script: echo ${{ x }}"


@pytest.mark.parametrize(
    ("kind", "body", "argument", "expected"),
    [
        ("string", ECHO, "'a: b'", "- script: 'echo a: b'"),
        ("string", ECHO, "3.10", "- script: echo 3.10"),
        ("number", ECHO, "3.10", "- script: echo 3.1"),
        ("boolean", ECHO, "true", "- script: echo True"),
        ("string", ECHO, "x-${{ parameters.text }}", "- script: echo x-${{ parameters.text }}"),
        ("string", ECHO, "${{ parameters.flag }}", "- script: echo ${{ parameters.flag }}"),
        ("string", INPUT, "3.10", INPUT.replace("${{ parameters.p }}", "'3.10'")),
        ("string", INPUT, "", INPUT.replace("${{ parameters.p }}", "''")),
        ("boolean", INPUT, "true", INPUT.replace("${{ parameters.p }}", "True")),
        ("boolean", "- script: x\n  enabled: ${{ parameters.p }}", "false", "- script: x\n  enabled: false"),
        ("string", "- script: ${{ parameters.p }}", "|\n      a\n      b", "- script: |\n    a\n    b"),
        ("string", CHAIN, "A", "- script: a"),
        ("string", CHAIN, "b", CHAIN.removeprefix(IF).replace("elseif", "if")),
        ("string", IF.strip(), "${{ parameters.text }}", IF.strip().replace(".p,", ".text,")),
        ("string", TRUTH, "false", "- script: a"),
        (
            "string",
            TRUTH,
            "${{ parameters.flag }}",
            TRUTH.replace("parameters.p", "format('{0}', parameters.flag)"),
        ),
        (
            "string",
            "- ${{ if and(eq(parameters.p, 'it''s'), eq(variables['Build.Reason'], parameters.p)) }}:"
            "\n  - script: a",
            "it's",
            "- ${{ if eq(variables['Build.Reason'], 'it''s') }}:\n  - script: a",
        ),
        ("object", EACH, "[a, 3.10]", "- script: echo a\n- script: echo 3.1"),
        ("object", EACH, "${{ parameters.things }}", EACH.replace("parameters.p", "parameters.things")),
        ("object", EACH.replace("x }}", "x.key }}=${{ x.value }}"), "{a: b}", "- script: echo a=b"),
        ("object", "- script: echo ${{ join('+', parameters.p) }}", "[a, b]", "- script: echo a+b"),
        (
            "object",
            "- script: echo ${{ parameters.p.a }}${{ parameters.p.no }}",
            "{A: b}",
            "- script: echo b",
        ),
        (
            "object",
            "- script: x\n  env: ${{ parameters.p }}",
            "{A: true}",
            "- script: x\n  env:\n    A: True",
        ),
        (
            "object",
            "- script: x\n  env:\n    ${{ insert }}: ${{ parameters.p }}\n    B: c",
            "{A: b}",
            "- script: x\n  env:\n    A: b\n    B: c",
        ),
        ("string", "- script: x\n  env:\n    ${{ parameters.p }}: a", "K", "- script: x\n  env:\n    K: a"),
        ("string", "- script: x\n  ${{ if parameters.p }}:\n    name: n", "''", "- script: x"),
        ("stepList", "- ${{ parameters.p }}", "\n    - template: other.yml", "- template: other.yml"),
        ("object", "- ${{ parameters.p }}", "\n    - template: near.yml", "- template: t/near.yml"),
        (
            "string",
            "- template: ../other.yml\n- template: /other.yml",
            "x",
            "- template: other.yml\n- template: /other.yml",
        ),
    ],
)
def test_arguments_are_filled_in(tree, inline, kind, body, argument, expected):
    inline(CALLER + call(argument), template(kind, body), {"other.yml": OTHER, "t/near.yml": OTHER})
    assert tree.read("ci.yml") == f"{CALLER}{expected}\n"


@pytest.mark.parametrize("called", [template("string", ECHO, "d"), f"parameters:\n  p: d\nsteps:\n{ECHO}\n"])
def test_defaults_are_filled_in(tree, inline, called):
    inline("steps:\n" + call(), called)
    assert tree.read("ci.yml") == "steps:\n- script: echo d\n"


def test_text_with_an_expression_is_formatted_inside_another(tree):
    tree.write({"ci.yml": CALLER + call("a{${{ parameters.text }}"), "t/t.yml": template("string", IF)})
    codemods.run("azure.inline-template", {"template": "t.yml"}, root=tree.root, write=True)
    assert tree.read("ci.yml") == CALLER + IF.replace("parameters.p", "format('a{{{0}', parameters.text)")


def test_a_path_from_an_argument_starts_at_the_template(tree):
    called = template("string", "- template: ${{ parameters.p }}.yml")
    tree.write({"ci.yml": "steps:\n" + call("near"), "t/t.yml": called, "t/near.yml": OTHER})
    codemods.run("azure.inline-template", {"template": "t/t.yml"}, root=tree.root, write=True)
    assert tree.read("ci.yml") == "steps:\n- template: t/near.yml\n"


def test_comments_and_the_callers_style_are_kept(tree, inline):
    caller = "steps:\n    # above\n    - template: t/t.yml  # beside\n      parameters:\n          p: a\n"
    body = "# first\n- task: T@1  # task\n  inputs:\n    # input\n    a: ${{ parameters.p }}  # value\n"
    body += "\n- script: b"
    inline(caller.replace("\n", "\r\n"), "# header\n" + template("string", body))
    expected = "# above\n# beside\n# first\n- task: T@1  # task\n"
    expected += "  inputs:\n      # input\n      a: a  # value\n\n- script: b\n"
    assert tree.read("ci.yml") == ("steps:\n" + textwrap.indent(expected, "    ")).replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("caller_end", "called_end", "expected"), [("", "\n", "|\n    a\n"), ("\n", "", "|-\n    a\n")]
)
def test_a_script_at_the_end_of_a_file_keeps_its_text(tree, inline, caller_end, called_end, expected):
    inline("steps:\n- template: t/t.yml" + caller_end, "steps:\n- script: |\n    a" + called_end)
    assert tree.read("ci.yml") == "steps:\n- script: " + expected


def test_comments_after_an_entry_and_beside_a_branch_are_kept(tree, inline):
    body = "- ${{ if parameters.p }}:  # why\n  - script: ${{ parameters.p }}\n    # name: off\n# the end"
    inline("steps:\n" + call("a"), template("string", body))
    assert tree.read("ci.yml") == "steps:\n# why\n- script: a\n  # name: off\n# the end\n"


@pytest.mark.parametrize(("kind", "written"), [("boolean", "true"), ("string", "True")])
def test_a_boolean_that_is_passed_on_reads_as_before(tree, inline, kind, written):
    inner = "- template: /inner.yml\n  parameters:\n    p: "
    called = template("boolean", inner + "${{ parameters.p }}")
    inline("steps:\n" + call("true"), called, {"inner.yml": template(kind, ECHO)})
    assert tree.read("ci.yml") == f"steps:\n{inner}{written}\n"


def test_a_parameter_of_the_old_form_makes_text_of_what_it_is_given(tree):
    caller = CALLER + call("${{ parameters.things[0] }}")
    tree.write({"ci.yml": caller, "t/t.yml": f"parameters:\n  p: ''\nsteps:\n{TRUTH}\n"})
    codemods.run("azure.inline-template", {"template": "t.yml"}, root=tree.root, write=True)
    assert "if format('{0}', parameters.things[0]) }}" in tree.read("ci.yml")


def test_a_call_that_comes_to_nothing_goes(tree, inline):
    inline(f"steps:\n{call('b')}- script: x\n", template("string", IF))
    assert tree.read("ci.yml") == "steps:\n- script: x\n"


def test_jobs_may_read_their_own_variables(tree, inline):
    jobs = "jobs:\n- job: a\n  variables:\n    V: x\n  steps:\n  - script: echo ${{ variables.V }}\n"
    inline("jobs:\n" + call(), jobs)
    assert tree.read("ci.yml") == jobs


def test_a_mapping_of_variables_becomes_list_items(tree, inline):
    inline(f"variables:\n{call()}{OTHER}", "variables:\n  # why\n  A: 3.10\n")
    assert tree.read("ci.yml") == f"variables:\n# why\n- name: A\n  value: 3.10\n{OTHER}"


def test_the_template_stays_unless_it_is_to_be_deleted(tree, inline):
    result = inline("steps:\n" + call(), OTHER)
    assert "nothing here calls it" in result.notes[0].message
    inline("steps:\n" + call(), OTHER, delete=True)
    assert tree.files() == {"ci.yml": OTHER}


def test_a_template_that_may_still_be_used_is_not_deleted(tree, inline):
    computed = "steps:\n- template: t/${{ lower('OTHER') }}.yml\n"
    result = inline("steps:\n" + call(), OTHER, {"b.yml": computed, "t/other.yml": OTHER}, delete=True)
    assert "t/t.yml" in tree.files()
    assert "b.yml may still use it" in [each.reason for each in result.declined][-1]


def test_a_mistyped_name_is_pointed_out(inline):
    result = inline("steps:\n" + call(), OTHER, template="tt.yml")
    assert "nothing matches a call of tt.yml" in result.notes[0].message


def test_a_name_that_fits_two_files_is_refused(inline):
    result = inline("steps:\n" + call(), OTHER, {"u/t.yml": OTHER})
    assert not result.changed
    assert "may be t/t.yml or u/t.yml" in result.unmet[0].reason


STRING = template("string", ECHO)
JOB = "parameters:\n  p: ''\njobs:\n- job: a\n  variables:\n    V: x\n  steps:\n  " + ECHO


@pytest.mark.parametrize(
    ("caller", "called", "reason"),
    [
        ("extends:\n  template: t/t.yml\n", OTHER, "extends"),
        ("steps: [{template: t/t.yml}]\n", OTHER, "between brackets"),
        (CALLER + call() + "  condition: x\n", OTHER, "other keys"),
        (f"parameters:\n- name: s\n  type: stepList\n  default:\n  {call()}{OTHER}", OTHER, "default"),
        (f"steps:\n- template: x.yml@other\n  parameters:\n    s:\n    {call()}", OTHER, "cannot be read"),
        (CALLER + "- template: ${{ parameters.text }}/t.yml\n", OTHER, "may name another file"),
        (CALLER + call(), "", "empty"),
        (CALLER + call(), "pool: x\n" + OTHER, "not one list"),
        (CALLER + call(), "steps:\n- &a {script: x}\n", "anchor"),
        (CALLER + call(), "steps:\n- template: t.yml\n", "calls itself"),
        (CALLER + call(), "variables:\n  ${{ insert }}: x\n", "as a list"),
        (CALLER + call(), STRING, "no default"),
        (CALLER + call("a") + "    q: b\n", STRING, "does not declare"),
        (CALLER + call("a") + "    ${{ if true }}:\n      q: b\n", STRING, "which arguments"),
        (CALLER + call("maybe"), template("boolean", ECHO), "not of the type"),
        (CALLER + call("${{ parameters.text }}"), template("number", ECHO), "may be text"),
        (CALLER + call(), "steps:\n- script: echo ${{ variables.V }}\n", "may not see"),
        ("jobs:\n" + call("${{ variables.V }}"), JOB, "sets too"),
        (
            CALLER + "- ${{ each x in parameters.things }}:\n  " + call(),
            template("object", EACH, "[]"),
            "same variable",
        ),
        (CALLER + call("a"), template("string", "- script: ${{ convertToJson(parameters) }}"), "as a whole"),
        (
            CALLER + call("[a]"),
            template("object", "- script: ${{ parameters.p[variables['Build.Id']] }}"),
            "uses p, and a list or mapping cannot be written",
        ),
        (
            CALLER + call("{}"),
            template("object", "- script: ${{ eq(parameters.p.a, variables['Build.Id']) }}"),
            "null",
        ),
        (CALLER + call("\n    - ${{ if true }}:\n      - a"), template("object", EACH), "entries depend"),
        (CALLER + call("[{script: a}]"), template("stepList", EACH.replace("x }}", "x.task }}")), "inspects"),
        (
            CALLER + call("${{ parameters.things }}"),
            template("object", "- ${{ parameters.p }}"),
            "from an object",
        ),
        (
            CALLER + call("a"),
            template("string", "- script: ${{ format('{0}{{{{', '$', parameters.p) }}"),
            "as an expression",
        ),
        (CALLER + call("b"), template("string", IF), "comes to nothing"),
        (CALLER + call("~"), STRING, "null or as text"),
        (CALLER + call("a"), template("string", IF + "  name: n"), "both list items and keys"),
        (
            CALLER + call("a"),
            template("string", "- ${{ if parameters.p }}: ${{ parameters.p }}"),
            "one expression",
        ),
        (CALLER + call("{script: a}"), template("step", EACH), "inspects"),
        (
            CALLER + call("['${{ parameters.text }}']"),
            template("object", "- script: ${{ join('+', parameters.p) }}"),
            "cannot be written",
        ),
        (CALLER + call() + " " * 12 + "\n", "steps:\n- script: |\n    a\n", "read differently"),
    ],
)
def test_declines(inline, caller, called, reason):
    result = inline(caller, called)
    assert not result.changed
    assert result.declined
    assert all(reason in each.reason for each in result.declined), result.declined
