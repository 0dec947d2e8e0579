import json

import pytest

from tests.github.files import CI, job, workflow
from tests.recipes.github.test_scripts import FILES, bash, outputs, rewritten


def step(text, more=""):
    return {CI: workflow(job("run: |\n  " + text.replace("\n", "\n  ") + more))}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('echo "::set-output name=a::$(cat NOTES.md)"', "one\n\nb=two"),
        ('V=$(cat NOTES.md | sed s/o/0/)\ntrue && echo "::set-output name=a::$V" # why', "0ne\n\nb=tw0"),
        ('echo -e "::set-output name=a::1\\n2"', "1\n2"),
        ('printf "::set-output name=a::%s" "$(cat NOTES.md)"', "one\n\nb=two"),
        ('printf "::set-output name=a::%s" 1', "1"),
    ],
)
def test_the_runner_reads_the_whole_value_and_the_next(tree, text, value):
    files = step(f'{text}\necho "::set-output name=next::1"') | {"NOTES.md": "one\n\nb=two\n"}
    bash(tree, rewritten(tree, FILES, files).text_at("run"), GITHUB_OUTPUT="out")
    assert outputs(tree.read("out")) == {"a": value, "next": "1"}


@pytest.mark.parametrize(
    ("value", "has_lines"),
    [
        ("$(git log -1 --pretty=%B)", True),
        ("$(git log -1 --pretty=%h)", False),
        ("$(git log --oneline | head -1)", False),
        ("$(jq '[.items[] | {name}]' data.json)", True),
        ("$(jq -c '[.items[] | {name}]' data.json)", False),
        ("$(jq -c '.items[]' data.json)", True),
        ("$(jq -r .version package.json)", False),
        ("$(python a.py 2>&1)", True),
        ("$BODY", True),
        ("${{ env.BODY }}", True),
        ("$TITLE", False),
    ],
)
def test_only_a_sign_of_several_lines_brings_delimiters(tree, value, has_lines):
    env = "\nenv:\n  BODY: ${{ github.event.release.body }}\n  TITLE: ${{ github.event.release.name }}"
    result = rewritten(tree, FILES, step(f'echo "::set-output name=a::{value}"', env))
    assert ("a<<" in result.text_at("run")) == has_lines


def test_due_in_a_called_script_of_any_suffix(tree):
    tree.write(step("bash ci/x.inc")).write({"ci/x.inc": 'echo "::set-output name=a::1"'})
    rule = json.loads(tree.codemods("check", "--format", "json").stdout)["rules"][0]
    assert (rule["recipe"], rule["count"]) == (FILES, 1)


def test_due_but_not_in_a_comment(tree):
    tree.write(step('# no more ::set-env\necho "::set-output name=a::1"'))
    rule = json.loads(tree.codemods("check", "--format", "json").stdout)["rules"][0]
    assert (rule["recipe"], rule["count"]) == (FILES, 1)
