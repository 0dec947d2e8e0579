import pytest

from tests.recipes.one_file import check_decline, check_edit, check_note, check_refusal, run


def pipeline(stage="", top="", more=""):
    stages = f"    stage('A') {{\n{stage}      steps {{ sh 'a' }}\n    }}\n{more}"
    return f"pipeline {{\n{top}  stages {{\n{stages}  }}\n}}\n"


def when(*conditions):
    return pipeline(
        "      when {\n" + "".join(f"        expression {{ {each} }}\n" for each in conditions) + "      }\n"
    )


def parameters(*lines):
    return pipeline(top="  parameters {\n" + "".join(f"    {each}\n" for each in lines) + "  }\n")


def cron(text):
    return f"parameterizedCron('''\n{text}\n''')\n"


WHEN, DEFAULT = "jenkins.add-when stage=A expression=", "jenkins.set-parameter-default name=P value="
ARGUMENT, RENAME = "jenkins.set-argument call=f name=k value=", "jenkins.rename-helper old=f new=g"
ENVIRONMENT, CRON = "jenkins.set-environment name=E value=v", "jenkins.set-cron-value name=V"
EDITS = [
    (f"{ARGUMENT}5", "f(k: 2 * 60)\nf(k: (1 + 2) * 1.5)\n", "f(k: 5)\nf(k: 5)\n"),
    (f"{ARGUMENT}5", "f(k: '2' * 60)\n", "f(k: '5')\n"),
    (f"{ARGUMENT}a", "f(k: 2 * 60)\n", "f(k: 'a')\n"),
    (f"{ARGUMENT}2", "f(k: n)\nf(k: 1)\n", "f(k: 2)\nf(k: 2)\n"),
    ("jenkins.remove-stage name=A", "def f() {\n  stage('A') { }\n}\nf()", "def f() {\n}\nf()"),
    (
        "jenkins.remove-stage name=A",
        "// Copyright 2020\n// Start it\nstage('A') { }\n",
        "// Copyright 2020\n",
    ),
    (
        "jenkins.remove-parameter name=P",
        parameters("string(name: 'P')") + 'params["RUN_$x"] + params["Q"]',
        pipeline() + 'params["RUN_$x"] + params["Q"]',
    ),
    ("jenkins.set-argument call=build name=job value=b", *["def build(x) { }\nbuild('a')\n"] * 2),
    ("jenkins.set-argument call=build name=job value=b", *["def build = { }\nbuild('a')\n"] * 2),
    ("jenkins.replace-in-strings old=a new=b", *["x.if(1) / a / 2\n"] * 2),
    ("jenkins.set-argument call=timeout name=time value=5", "timeout(10) { a() }\n", "timeout(5) { a() }\n"),
    ("jenkins.set-argument call=sh name=label value=b", "sh 'a'\n", "sh 'a'\n"),
    (f"{ARGUMENT}1 code=true", "f(k: a.b)\n", "f(k: 1)\n"),
    (
        "jenkins.replace-in-strings old=a new=b",
        "if (a) /a/.size()\nx = f(a) / a / 2\n",
        "if (a) /b/.size()\nx = f(a) / a / 2\n",
    ),
    (f"{WHEN}go", when("return a.b(c) == 'x'"), when("return a.b(c) == 'x' && go")),
    (f"{WHEN}'b || c'", when("a"), when("a && (b || c)")),
    (f"{WHEN}'b && c'", when("(c) && a && b"), when("(c) && a && b")),
    (f"{WHEN}go", when("x || y && go"), when("x || y && go", "go")),
    (f"{WHEN}go", when("fileExists 'x'"), when("fileExists 'x'", "go")),
    (f"{WHEN}go", when("isOk !x"), when("isOk !x", "go")),
    (f"{WHEN}go", when("def a = 1"), when("def a = 1", "go")),
    (f"{WHEN}\"fileExists 'x'\"", when("a"), when("a", "fileExists 'x'")),
    (f"{WHEN}\"a == 'b c'\"", when("a == 'bc'"), when("a == 'bc' && a == 'b c'")),
    (
        f"{WHEN}'fileExists(x)'",
        pipeline("      agent { label 'x' }\n"),
        pipeline("      when {\n        expression { fileExists(x) }\n      }\n      agent { label 'x' }\n"),
    ),
    (
        f"{DEFAULT}b",
        parameters("choice name: 'P', choices: 'a\\nb'"),
        parameters("choice name: 'P', choices: 'b\\na'"),
    ),
    (
        f"{DEFAULT}3.10",
        parameters("choice(name: 'P', choices: [3.1, 3.10])"),
        parameters("choice(name: 'P', choices: [3.10, 3.1])"),
    ),
    (
        f"{DEFAULT}false",
        parameters("booleanParam name: 'P', defaultValue: 'true'"),
        parameters("booleanParam name: 'P', defaultValue: false"),
    ),
    (f"{DEFAULT}1", parameters("string(name: 'P')"), parameters("string(name: 'P', defaultValue: '1')")),
    (
        f"{DEFAULT}true",
        "parameters([[$class: 'BooleanParameterDefinition', name: 'P', defaultValue: false]])\n",
        "parameters([[$class: 'BooleanParameterDefinition', name: 'P', defaultValue: true]])\n",
    ),
    (
        f"{DEFAULT}b",
        "all = [string(name: 'P', defaultValue: 'a')]\n",
        "all = [string(name: 'P', defaultValue: 'b')]\n",
    ),
    (f"{DEFAULT}b", *["build job: 'j', parameters: [string(name: 'P', value: 'a')]\n"] * 2),
    (f"{DEFAULT}b", *["input { parameters { string(name: 'P', defaultValue: 'a') } }\n"] * 2),
    ("jenkins.add-parameter name=P", *[parameters("credentials(name: 'P')")] * 2),
    ("jenkins.remove-parameter name=P", parameters("file(name: 'P')"), pipeline()),
    (f"{ARGUMENT}false add=true", "f a: 1\n", "f a: 1, k: false\n"),
    (f"{ARGUMENT}2 add=true", "f(k: 1)\nf([a: 1])\n", "f(k: 2)\nf([a: 1, k: 2])\n"),
    (f"{ARGUMENT}x add=true", "f(\n  a: 1 // c\n)\n", "f(\n  a: 1, // c\n  k: 'x'\n)\n"),
    (f"{ARGUMENT}x add=true", "f(\n  a: 1, // c\n)\n", "f(\n  a: 1, // c\n  k: 'x',\n)\n"),
    (f"{ARGUMENT}x add=true", "f(\n  a: 1)\n", "f(\n  a: 1,\n  k: 'x')\n"),
    (f"{ARGUMENT}3.10", "f(k: 3.9)\nf(k: '3.9')\n", "f(k: 3.10)\nf(k: '3.10')\n"),
    ("jenkins.set-argument call=a.f name=k value=2", "a.f(k: 1)\nb.f(k: 1)\n", "a.f(k: 2)\nb.f(k: 1)\n"),
    (RENAME, "def f = { 1 }\nx(f, f: f())\n", "def g = { 1 }\nx(g, f: g())\n"),
    (
        RENAME,
        "def f(a) {}\ndef b = this.&f\nf 'f'\necho \"${f(1)}\"\n",
        "def g(a) {}\ndef b = this.&g\ng 'f'\necho \"${g(1)}\"\n",
    ),
    (
        f"{CRON} value=2",
        cron("H 2 * * * %V=1;XV=1\n# H 1 * * * %V=0"),
        cron("H 2 * * * %V=2;XV=1\n# H 1 * * * %V=0"),
    ),
    (
        f"{CRON} value=2 add=true",
        cron("H 2 * * 1-5\n@daily % A=1"),
        cron("H 2 * * 1-5 %V=2\n@daily % A=1;V=2"),
    ),
    (CRON, cron("H 2 * * * %V=1\nH 3 * * * % V=1; A=2"), cron("H 2 * * *\nH 3 * * * % A=2")),
    (
        "jenkins.add-stage \"code=  stage('B') {\n  \tsteps { sh '''\n  a\n''' }\n  }\"",
        pipeline(),
        pipeline(more="    stage('B') {\n      steps { sh '''\n  a\n''' }\n    }\n"),
    ),
    (
        "jenkins.remove-stage name=A",
        "stage('A') { def x = 1; x = 2 }\nx = 3\necho 'A'\n",
        "x = 3\necho 'A'\n",
    ),
]
NEAR_MISSES = [
    ("jenkins.remove-stage name=A", "stage 'A'\nsh 'a'\n", "has no block"),
    ("jenkins.remove-stage name=A", "def f() {\n  stage('A') { ok() }\n}\nif (f()) { go() }", "its result"),
    (f"{WHEN}env.GIT_BRANCH", pipeline("when { beforeAgent true; branch 'a' }\n"), "too early"),
    (
        f"{WHEN}env.E",
        pipeline("environment { E = '1' }\nwhen { beforeAgent true; branch 'a' }\n"),
        "too early",
    ),
    *(
        ("jenkins.remove-parameter name=RUN_A", parameters("string(name: 'RUN_A')") + read, "computed name")
        for read in ("params[key]", 'params."RUN_${x}"', "params.get('RUN_' + x)")
    ),
    (f"{ARGUMENT}1", "f(k: null)\n", "is null"),
    (f"{WHEN}go", "stage('A') { sh 'a' }", "scripted"),
    (f"{WHEN}go", pipeline("when { expression { fileExists 'x' } }\n"), "without brackets"),
    (f"{WHEN}'fileExists(x)'", pipeline("when { beforeAgent true; branch 'a' }\n"), "calls a step"),
    (f"{DEFAULT}true", "node { all += booleanParam(name: 'P') }", "not read"),
    ("jenkins.add-parameter name=P", parameters("booleanParam('P', true)"), "not read"),
    (f"{CRON} value=2", "parameterizedCron(SHARED)", "not written out"),
    ("jenkins.replace-in-strings old=3.1 new=3.2", "sh 'python3.10'", "longer number"),
    (f"{DEFAULT}no", parameters("booleanParam(name: 'P')"), "neither true nor false"),
    (f"{DEFAULT}c", parameters("choice(name: 'P', choices: ['a'] + more)"), "plain list"),
    (f"{DEFAULT}c", parameters("choice(name: 'P', choices: 'a')"), "plain list"),
    (f"{DEFAULT}b", parameters("choice(name: 'P', choices: ['a', /* c */ 'b'])"), "comments"),
    (f"{DEFAULT}b", parameters("file(name: 'P')"), "not known"),
    (f"{DEFAULT}b", parameters("stringParam('P', 'a')"), "not read"),
    ("jenkins.add-parameter name=P", "properties([parameters([])])", "scripted"),
    ("jenkins.add-parameter name=P", "buildPlugin()", "no declarative"),
    ("jenkins.remove-parameter name=P", parameters("string(name: 'P')") + "sh 'echo $P'", "still reads"),
    ("jenkins.remove-parameter name=P", "parameters([string(name: 'P')])", "not in a `parameters"),
    ("jenkins.remove-parameter name=P", "echo params.P", "still mentioned"),
    (f"{ARGUMENT}no", "f(k: true)", "neither true nor false"),
    (f"{ARGUMENT}010", "f(k: 1)", "is a number"),
    (f"{ARGUMENT}a", "f(k: ['b'])", "not text"),
    (f"{ARGUMENT}a", "f(options)", "may hold"),
    (f"{ARGUMENT}a add=true", "f(*: options)", "may hold"),
    (f"{ARGUMENT}a add=true", "f 'x'", "no named arguments"),
    *(
        ("jenkins.remove-parameter name=P", parameters("string(name: 'P')") + read, "still reads")
        for read in ("bat 'echo %p%'", "pwsh 'echo $Env:p'", "echo env.p")
    ),
    (ENVIRONMENT, "withEnv(['E=1']) { }", "outside an environment"),
    (ENVIRONMENT, "env.E = '1'", "outside an environment"),
    (ENVIRONMENT, "env['E'] = '1'", "outside an environment"),
    (f"{ENVIRONMENT} add=true stage=A", "stage('A') { }", "scripted"),
    (RENAME, "other.f()", "still mentioned"),
    (RENAME, "def run(f) { f() }", "also a variable"),
    (RENAME, "def f() {}\ndef g() {}", "defines g already"),
    (RENAME, "def f() { g 'x' }", "something else"),
    (RENAME, "def f() {}\nthis.'f'()", "in a string"),
    (RENAME, "class C { def f() {} }\nnew C().f()", "this file's class"),
    (f"{CRON} value=2", "parameterizedCron('H 2 * * * %V=' + v)", "joined"),
    (f"{CRON} value=2", "parameterizedCron(at + ' %V=1')", "not read"),
    ("jenkins.replace-in-strings old=${a} new=b", 'sh "echo ${a}"', "interpolation"),
    ("jenkins.replace-in-strings old=a 'new=$b'", "x = /a/", "cannot hold"),
    ("jenkins.remove-stage name=A", pipeline(), "empty stages"),
    ("jenkins.remove-stage name=A", "if (x) stage('A') { }", "not a statement"),
    ("jenkins.remove-stage name=A", "stage('A') { stash 's' }\nunstash name: 's'", "the stash s"),
    ("jenkins.remove-stage name=A", "stage('A') { env.X = '1' }\nsh 'echo $X'", "the variable X"),
    ("jenkins.remove-stage name=A", "for (s in ['A']) { stage(s) { } }", "still mentioned"),
    ("jenkins.disable-stage name=A", "node { stage('A') { } }", "shares a line"),
    ("jenkins.add-stage \"code=stage('B') { }\"", pipeline(), "needs exactly one"),
    ("jenkins.add-stage \"code=stage('B') { }\" after=A", "stage('A') { }", "not inside a block"),
    ("jenkins.add-stage \"code=stage('B') { steps { } }\" after=A", "node { stage('A') { } }", "is scripted"),
]
REFUSALS = [
    (f"{WHEN}'a // b'", "", "one Groovy expression"),
    (f"{WHEN}'\"$\"'", "", "stray $"),
    (f"{ARGUMENT}'a, b' code=true", "", "put brackets"),
    ("jenkins.rename-helper old=f new=class", "", "keyword"),
    (f"{CRON} value=5%", "", "cannot hold"),
    ("jenkins.add-stage code=a", "", "expected one stage"),
    ("jenkins.add-parameter name=P type=boolean default=no", "", "true or false"),
    ("jenkins.rename-helper old=a new=b", "a {" * 101 + "}" * 101, "limit of 100 levels"),
]


@pytest.mark.parametrize(("command", "before", "after"), EDITS, ids=range(len(EDITS)))
def test_edit(tree, command, before, after):
    check_edit(tree, "Jenkinsfile", command, before, after)


@pytest.mark.parametrize(("command", "text", "reason"), NEAR_MISSES, ids=[row[2] for row in NEAR_MISSES])
def test_near_miss(tree, command, text, reason):
    check_decline(tree, "Jenkinsfile", command, text, reason)


@pytest.mark.parametrize(("command", "text", "message"), REFUSALS, ids=[row[2] for row in REFUSALS])
def test_refusal(tree, command, text, message):
    check_refusal(tree, "Jenkinsfile", command, text, message)


@pytest.mark.parametrize(("left", "right"), [("a {", "}"), ("a(b: ", ")"), ("[", "]"), ('"${', '}"')])
def test_the_deepest_nesting_can_be_edited(tree, left, right):
    deep = f"{left * 99}NAME(){right * 99}"
    assert run(tree, "Jenkinsfile", deep.replace("NAME", "f"), RENAME) == (deep.replace("NAME", "g"), [])


@pytest.mark.parametrize(
    ("old", "new"), [("a", "'v'"), ('"/bin:${a}"', '"v"'), ("'a' + b", "'v'"), ("credentials('id')", "'v'")]
)
@pytest.mark.parametrize(
    ("command", "text"),
    [
        (f"{ARGUMENT}v", "f(k: %s)"),
        (ENVIRONMENT, "environment { E = %s }"),
        (f"{DEFAULT}v", parameters("string(name: 'P', defaultValue: %s)")),
    ],
)
def test_a_computed_value_is_replaced_with_a_note(tree, command, text, old, new):
    check_note(tree, "Jenkinsfile", command, text % old, text % new, "was computed")


def test_a_number_that_replaces_a_computed_value_is_pointed_out(tree):
    check_note(tree, "Jenkinsfile", f"{ARGUMENT}2", "f(k: n * 2)", "f(k: '2')", "as a string")


def test_a_loaded_files_helper_is_renamed_in_both_files(tree):
    tree.write({"ci/lib.groovy": "def f() {}\nreturn this\n"})
    assert run(tree, "Jenkinsfile", "u = load 'ci/lib.groovy'\nu.f()", RENAME) == (
        "u = load 'ci/lib.groovy'\nu.g()",
        [],
    )
    assert tree.read("ci/lib.groovy").startswith("def g()")


def test_a_parameter_of_another_type_is_pointed_out(tree):
    tree.write({"Jenkinsfile": parameters("booleanParam(name: 'P')")})
    assert "as a booleanParam" in tree.codemods("run", "jenkins.add-parameter", name="P").stderr
    assert "already" not in tree.codemods("run", "jenkins.add-parameter", name="P", type="boolean").stderr


def test_a_step_that_is_a_file_is_declined(tree):
    tree.write({"vars/f.groovy": "def call() {}\n"})
    check_decline(tree, "Jenkinsfile", RENAME, "f()", "is the step in")


def test_callers_stay_if_the_library_cannot_change(tree):
    tree.write({"vars/ci.groovy": "def f() { g() }\n"})
    check_decline(tree, "Jenkinsfile", RENAME, "ci.f()", "cannot be renamed in")


def test_a_parameter_that_properties_declares_too_is_pointed_out(tree):
    above, added = "properties([parameters([string(name: 'P')])])\n", "string(name: 'P', defaultValue: '')"
    before, after = above + pipeline(), above + parameters(added)
    check_note(tree, "Jenkinsfile", "jenkins.add-parameter name=P", before, after, "declared here too")


@pytest.mark.parametrize("step", ["sh './ci/b.sh x'", 'sh "bash ${WORKSPACE}/ci/b.sh"', r"bat 'ci\\b.sh'"])
def test_a_called_script_that_mentions_a_removed_parameter_is_pointed_out(tree, step):
    tree.write({"ci/b.sh": "echo $P\n", "a.d/x": "P"})
    step += "\nsh 'ls a.d ../a.b ci/b.sh/x.y'"
    before, after = parameters("string(name: 'P')") + step, pipeline() + step
    check_note(tree, "Jenkinsfile", "jenkins.remove-parameter name=P", before, after, "b.sh mentions P")


def test_a_computed_value_in_a_schedule_is_replaced_with_a_note(tree):
    line = 'parameterizedCron("H 2 * * * %V={}")'
    check_note(tree, "Jenkinsfile", f"{CRON} value=1", line.format("$v"), line.format(1), "was computed")
