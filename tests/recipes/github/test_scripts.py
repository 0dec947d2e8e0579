"""The recipes that rewrite scripts. What they write is run in bash."""

import os
import re
import subprocess

import pytest

import codemods
from codemods.languages import yaml
from tests.recipes.github.workflows import CI, script, workflow

MOVE, FILES = "github.move-expressions-to-env", "github.use-environment-files"
TITLE = "${{ github.event.issue.title }}"
AWKWARD = ["plain", "two  words *", """it's "so" $(touch hit) `touch hit` $HOME \\n""", "one\ntwo\n%0A"]
WINDOWS = {"runner": "windows-2022"}
BOTH = {"runner": "${{ matrix.os }}", "job": "    strategy: {matrix: {os: [ubuntu-24.04, windows-2022]}}\n"}


def rewritten(tree, recipe, files, **arguments):
    tree.write(files)
    result = codemods.run(recipe, arguments, root=tree.root, write=True)
    assert result.changed and not result.declined, result.declined
    assert not codemods.run(recipe, arguments, root=tree.root).changed
    return yaml.parse(tree.read(CI), CI).root.get("jobs", "test", "steps").children[0]


def bash(tree, text, **env):
    command = ["bash", "-ec", text]
    done = subprocess.run(command, cwd=tree.root, env=os.environ | env, capture_output=True, check=True)
    assert not (tree.root / "hit").exists()
    return done.stdout.decode()


def run_with(tree, step, value):
    return bash(tree, step.text_at("run"), **{each.name: value for each in step.get("env").children})


@pytest.mark.parametrize(
    "text",
    [
        'printf "[%s]" "a @ b"',
        "printf '[%s]' '@' 'a @' '@ b' '$a @@ b'",
        "printf '[%s]' @ --x=@",
        "printf '[%s]' \\\n@",
        'x=@; printf "[%s]" "$x"',
        """printf "[%s]" "$(printf '<%s>' '@' "@")" """,
        'printf "[%s]" "it\'s \'@\'"',
        "cat <<END\n'@' \\$5\nEND",
        "cat <<'END'\n\"@\" and @\nEND",
        'while read -r x; do :; done <<< "@"\nif [[ @ != x ]]; then cat <<< @; fi',
        "echo a # @",
    ],
)
def test_any_value_is_written_where_a_plain_one_was(tree, text):
    step = rewritten(tree, MOVE, script(text.replace("@", TITLE), on="issues"))
    before = bash(tree, text.replace("@", "VALUE"))
    assert "${{" not in step.text_at("run")
    assert [run_with(tree, step, value) for value in AWKWARD] == [before.replace("VALUE", v) for v in AWKWARD]


@pytest.mark.parametrize(
    ("expression", "value", "arguments"),
    [("github.head_ref", "", {}), ("inputs.version", "1.2", {}), ("inputs.args", "-a -b", {"split": True})],
)
def test_the_number_of_arguments_stays(tree, expression, value, arguments):
    text = "printf '[%s]' first @"
    step = rewritten(tree, MOVE, script(text.replace("@", f"${{{{ {expression} }}}}")), **arguments)
    assert run_with(tree, step, value) == bash(tree, text.replace("@", value))


def test_a_default_with_double_quotes_is_plain_text_between_single_ones(tree):
    on = """{workflow_dispatch: {inputs: {a: {default: '["$b"]'}}}}"""
    step = rewritten(tree, MOVE, script("printf %s '${{ inputs.a }}'", on=on))
    assert run_with(tree, step, '["$b"]') == '["$b"]'


ENV = f"«→  env:\n    ISSUE_TITLE: {TITLE}\n»"
JS = "- uses: actions/github-script@v7\n"


def in_job(steps, **around):
    """Marks may span lines, so they are indented as the text will be."""
    files = workflow("@", **around)
    return {CI: files[CI].replace("@\n", re.sub(r"\n(»?)(?=.)", r"\n      \1", steps) + "\n")}


@pytest.mark.parametrize(
    ("steps", "around"),
    [
        (f'- name: A\n{ENV}  run: echo "«{TITLE}→${{env:ISSUE_TITLE}}»"', WINDOWS),
        (f"- name: A\n{ENV}  run: Get-A «'{TITLE}'→\"${{env:ISSUE_TITLE}}\"»", WINDOWS),
        (f'- name: A\n{ENV}  run: echo «a/{TITLE}→"a/${{env:ISSUE_TITLE}}"»', WINDOWS),
        (f"{JS}{ENV}  with:\n    script: f(«'{TITLE}'→process.env.ISSUE_TITLE»)", {}),
        (f"{JS}{ENV}  with:\n    script: f(«'a {TITLE}'→`a ${{process.env.ISSUE_TITLE}}`»)", {}),
        (f"{JS}{ENV}  with:\n    script: f(`a «{TITLE}→${{process.env.ISSUE_TITLE}}»`)", {}),
        (f"{JS}{ENV}  with:\n    script: f('é', /'/, «'{TITLE}'→process.env.ISSUE_TITLE»)", {}),
        (
            "- name: A\n«→  env:\n    INPUTS_REGION: ${{ inputs.region }}\n»"
            '  run: a --region «${{ inputs.region }}→"${INPUTS_REGION}"»',
            {},
        ),
        (
            "- name: A\n«→  env:\n    INPUTS_A: ${{ inputs.a }}\n»"
            '  run: |\n    echo "«${{\n      inputs.a }}→${INPUTS_A}»"',
            {},
        ),
        (f'- run: echo "«{TITLE}→${{T}}»"\n  env:\n    T: {TITLE}', {}),
        (f'- run: echo "«${{{{ env.T }}}}→${{T}}»"\n  env:\n    T: {TITLE}', {}),
        (
            f'- run: echo "«{TITLE}→${{ISSUE_TITLE_2}}»"\n  env:\n'
            f"    ISSUE_TITLE: a«→\n    ISSUE_TITLE_2: {TITLE}»",
            {},
        ),
        ("- run: echo ${{ github.sha }} ${{ github.event.number }} ${{ env.A }}\n  env: {A: $HOME}", {}),
        (
            '- name: A\n«→  env:\n    ENV_HOME: ${{ env.HOME }}\n»  run: ls "«${{ env.HOME }}→${ENV_HOME}»"',
            {},
        ),
        ("- run: make ${{ github.head_ref == 'a' && '-k' || '' }}", {}),
        ("- run: make ${{ inputs.a }}", {"on": "{workflow_dispatch: {inputs: {a: {type: boolean}}}}"}),
        ("- run: echo CC=clang >> $GITHUB_ENV\n- run: ${{ env.CC }} a.c", {}),
        (
            '- run: echo "SDE_PATH=$PWD/sde" >> $GITHUB_ENV\n'
            '- run: |\n    «${{ env.SDE_PATH }}→"${SDE_PATH}"»/sde64 -- a',
            {},
        ),
    ],
)
def test_expressions_move_or_are_trusted(check, steps, around):
    check(MOVE, {}, in_job(steps, **around))


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (script("pytest ${{ inputs.args }}"), "several arguments"),
        (script("a --targets ${{ inputs.targets }}"), "several arguments"),
        (script("ls dist/${{ inputs.pattern }}"), "several arguments"),
        (script("ls ${{ inputs.path }}", on="{workflow_call: {inputs: {path: {default: a/*}}}}"), "several"),
        (script(f'echo "{TITLE}" | bash'), "still run the text"),
        (script(f'echo "$NAME_{TITLE}"'), "the mark before"),
        (script(f"[[ {TITLE} -gt 1 ]]"), "arithmetic"),
        (script("${{ inputs.command }} a"), "the command itself"),
        (script("${{ inputs.prefix }}/a"), "the command itself"),
        (script("sudo -E ${{ github.head_ref }}"), "the command itself"),
        (script('timeout 5 "${{ github.head_ref }}" a'), "the command itself"),
        (script("sudo --unheard-of ${{ github.head_ref }}"), "the command itself"),
        (script(f'echo "{TITLE}" | sudo -E bash -s'), "still run the text"),
        (script(f'bash <<< "{TITLE}"'), "still run the text"),
        (
            workflow(
                '- id: a\n  run: T="-t a"; echo "tag=$T" >> $GITHUB_OUTPUT\n'
                "- run: docker build ${{ steps.a.outputs.tag }} ."
            ),
            "several arguments",
        ),
        (script(f'bash -c "echo {TITLE}"'), "still run the text"),
        (script(f'bash -euo pipefail -c "echo {TITLE}"'), "still run the text"),
        (script(f'bash -c -- "echo {TITLE}"'), "still run the text"),
        (script(f'pwsh -NoProfile -Command echo "{TITLE}"'), "still run the text"),
        (script(f'bash -o pipefail <<END\necho "{TITLE}"\nEND'), "still run the text"),
        (script(f'python - <<END\nprint("{TITLE}")\nEND'), "still run the text"),
        (script(f"cat <<'END'\n$5 {TITLE}\nEND"), "quoted heredoc"),
        (script(f"cat <<'END'\n${{{{ secrets.A }}}} {TITLE}\nEND"), "quoted heredoc"),
        (script(f"cat <<END\n$(echo '{TITLE}')\nEND"), "inside an expansion"),
        (script(f'echo "${{a:-{TITLE}}}"'), "inside an expansion"),
        (script(f"echo $'{TITLE}'"), "inside an expansion"),
        (script(f'echo "${TITLE}"'), "the mark before"),
        (script(f"case a in {TITLE}) ;; esac"), "no word of a command"),
        (script(f'if echo "{TITLE}"'), "cannot be read"),
        (script('a="${{ toJSON(github.head_ref) }}"'), "quotes off this JSON"),
        (script("a=${{ toJSON(github.head_ref) }}"), "quotes off this JSON"),
        (script("""cd "${{ inputs.dir || '$HOME' }}" """), "meant for the shell"),
        (
            script('cd "${{ inputs.a }}"', on="{workflow_dispatch: {inputs: {a: {default: $HOME}}}}"),
            "meant for",
        ),
        (script(f'echo "{TITLE}"', **BOTH), "differs between legs"),
        (script(f'echo "{TITLE}"', runner="self-hosted"), "shell is not known"),
        (script(f"Get-A {TITLE}", **WINDOWS), "between double quotes"),
        (workflow(f"- run: echo {TITLE}\n  shell: cmd"), "cmd reads"),
        (workflow(f"- run: print('{TITLE}')\n  shell: python"), "python are not read"),
        (workflow('- if: inputs.a\n  run: echo "${{ fromJSON(inputs.a).b }}"'), "fromJSON"),
        (workflow(f'- run: echo "${{{{ env.A || 1 }}}}"\n  env:\n    A: {TITLE}'), "cannot read another"),
        (workflow(f'- run: A=1; echo "${{{{ env.A }}}}"\n  env:\n    A: {TITLE}'), "sets the variable"),
        (workflow(f'- run: echo "{TITLE}"\n  env: &e {{A: b}}\n- run: make\n  env: *e'), "anchor shares"),
        (workflow(f'- run: echo "{TITLE}"\n  env: ${{{{ matrix.env }}}}'), "env is an expression"),
        (workflow(f"{JS}  with:\n    script: f({TITLE})"), "in JavaScript"),
        (workflow(f"{JS}  with:\n    script: |\n      f({{'{TITLE}': 1}})"), "in JavaScript"),
        (workflow(f"{JS}  with:\n    script: eval('{TITLE}')"), "still run the text"),
        (workflow(f"{JS}  with:\n    script: f('{TITLE}'"), "cannot be read"),
    ],
)
def test_an_expression_is_declined(check, files, reason):
    check(MOVE, {}, files, reason)


def outputs(text):
    """As the runner reads an environment file."""
    found = re.findall(r"(?ms)^(\w+)(?:=([^\n]*)|<<(\w+)\n(.*?)\n\3)$", text)
    return {name: line or lines for name, line, _, lines in found}


@pytest.mark.parametrize(
    "text",
    [
        'echo "::set-output name=a::$V"',
        "echo '::set-output name=a::'\"$V\" # why",
        'true && echo ::set-output name=a::"$(printf %s "$V")"; true',
        """printf '::set-output name=a::%s\\n' "$V" """,
        'if true; then\n  echo "##[set-output name=a;]$V"\nfi',
    ],
)
def test_an_output_of_one_line_is_the_same(tree, text):
    step = rewritten(tree, FILES, script(text))
    for value in AWKWARD[:3]:
        (tree.root / "an output").write_text("")
        assert bash(tree, step.text_at("run"), V=value, GITHUB_OUTPUT="an output") == ""
        assert outputs(tree.read("an output")) == {
            "a": re.sub(r"^.*?(::|;\])(?!set)", "", bash(tree, text, V=value))[:-1]
        }


def test_an_escaped_output_keeps_its_lines(tree):
    escapes = ["'%'/'%25'", "$'\\n'/'%0A'", "$'\\r'/%0D"]
    text = "".join(f'V="${{V//{each}}}"\n' for each in escapes) + 'echo "::set-output name=a::$V"'
    step = rewritten(tree, FILES, script(text))
    for value in AWKWARD:
        (tree.root / "out").write_text("")
        bash(tree, step.text_at("run"), V=value, GITHUB_OUTPUT="out")
        assert outputs(tree.read("out")) == {"a": value}


@pytest.mark.parametrize(
    ("steps", "around"),
    [
        ('- run: echo "«::save-state name=a::→a=»1"«→ >> "$GITHUB_STATE"»', {}),
        ('- name: No ::add-path\n  run: echo "«::add-path::→»/bin"«→ >> "$GITHUB_PATH"»', {}),
        ('- run: «Write-Host→Write-Output» "«::set-env name=A::→A=»$b"«→ >> $env:GITHUB_ENV»', WINDOWS),
        (
            '- shell: powershell\n  run: echo "«::set-env name=A::→A=»1"'
            "«→ | Out-File -FilePath $env:GITHUB_ENV -Encoding utf8 -Append»",
            WINDOWS,
        ),
        ('- run: a | % { echo "«::set-env name=A::→A=»$_"«→ >> $env:GITHUB_ENV» }', WINDOWS),
        (
            '- shell: cmd\n  run: for %%a in (b) do «→>>"%GITHUB_ENV%" »echo «::set-env name=A::→A=»%%a',
            WINDOWS,
        ),
        ('- shell: cmd\n  run: |\n    «→>>"%GITHUB_ENV%" »echo «::set-env name=A::→A=»1', WINDOWS),
        (
            '- id: a\n«→  shell: bash\n»  run: echo "«::set-env name=A::→A=»$(pip cache dir)"'
            '«→ >> "$GITHUB_ENV"»',
            BOTH,
        ),
        ("- if: runner.os == 'Linux'\n  run: echo «::set-env name=A::→A=»$B«→ >> \"$GITHUB_ENV\"»", BOTH),
        (
            "- shell: python\n  run: «→import os; »print('«::set-env name=A::→A=»1'"
            "«→, file=open(os.environ['GITHUB_ENV'], 'a', encoding='utf-8'), flush=True»)",
            {},
        ),
    ],
)
def test_each_shell_gets_its_own_form(check, steps, around):
    check(FILES, {}, in_job(steps, **around))


SETS = 'echo "::set-output name=a::$V"'


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (script(f"{SETS} | tee log"), "piped"),
        (script(f"a | % {{ {SETS} }} | b", **WINDOWS), "piped"),
        (script(f"$x = a | % {{ {SETS} }}", **WINDOWS), "captured"),
        (
            in_job("- shell: cmd\n  run: for %%a in (b) do echo ::set-env name=A::1 > f", **WINDOWS),
            "redirected",
        ),
        (script('echo "::add-path::$(find . -name bin)"'), "several lines"),
        (script('echo "::set-output name=a::${{ github.event.issue.body }}"', **WINDOWS), "several lines"),
        (script('echo "::set-output name=a::1%0A2"'), "decoded"),
        (script(f"V=\"${{V//$'\\n'/%0A}}\"\n{SETS}\necho $V > file"), "decoded"),
        (script(f"V=$(./notes.sh)\n{SETS}") | {"notes.sh": "sed 's/$/%0A/' NOTES"}, "may escape"),
        (script("./ci/a.sh") | {"ci/a.sh": SETS}, "ci/a.sh prints"),
        (script(SETS, **BOTH), "differs between legs"),
        (script('echo "::set-output name=a::" $b', **WINDOWS), "each argument"),
        (script("""node -e 'console.log("::set-output name=a::1")'"""), "still mentioned"),
    ],
)
def test_a_command_is_declined(check, files, reason):
    check(FILES, {}, files, reason)


@pytest.mark.parametrize("output", ["steps.a.outputs.result", "needs.a.outputs.conclusion"])
def test_an_output_named_like_a_status_is_untrusted(tree, output):
    text = f'echo "${{{{ {output} }}}}" ${{{{ steps.a.outcome }}}} ${{{{ needs.a.result }}}}'
    step = rewritten(tree, MOVE, script(text))
    assert [each.text for each in step.get("env").children] == [f"${{{{ {output} }}}}"]


@pytest.mark.parametrize("value", ["", "a", "b"])
def test_an_operand_of_a_test_gives_the_same_answer(tree, value):
    text = "if [ @ != a ]; then echo yes; fi"
    step = rewritten(tree, MOVE, script(text.replace("@", "${{ steps.a.outputs.changed }}")))
    assert run_with(tree, step, value) == bash(tree, text.replace("@", value))


def test_a_windows_machine_may_lack_pwsh(tree):
    step = rewritten(tree, FILES, script(SETS, runner="[self-hosted, windows]"))
    assert "-Encoding utf8" in step.text_at("run")
