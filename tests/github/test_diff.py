"""In these files, «old→new» marks each edit."""

import json
import re

import pytest

from tests.github.files import ACTION, CALLED, CI, action, job, workflow

EDIT = re.compile(r"«(.*?)→(.*?)»", re.DOTALL)
LEGS = "os: [linux, mac]"
CALL = f"  call:\n    uses: ./{CALLED}\n"
CALLABLE = "{workflow_call: {inputs: {deep: {type: boolean, default: false}}}}"


def compared(tree, files, *named):
    files = {CI: files} if isinstance(files, str) else files
    tree.write({path: EDIT.sub(r"\1", text) for path, text in files.items()}).commit()
    tree.write({path: EDIT.sub(r"\2", text) for path, text in files.items()})
    said = tree.codemods("diff", *named, "--against", "HEAD", "--format", "json").stdout
    return json.loads(said)["verdict"], said


SAME = {
    "spelling of triggers": workflow(job(), on="«[push, pull_request]→{pull_request: {}, push: }»"),
    "usual types spelled out": workflow(
        job(), on="{pull_request: «→{types: [opened, synchronize, reopened]}»}"
    ),
    "input that is not required": workflow(
        job(), on="{workflow_dispatch: {inputs: {a: {type: string«→, required: false»}}}}"
    ),
    "case of a repository": workflow(job("uses: «Acme/Lint→acme/lint»@v1")),
    "order of plain patterns": workflow(job(), on="{push: {branches: «[a, b]→[b, a]», tags: «v1→[v1]»}}"),
    "spelling of an expression": workflow(job("if: «github.a=='b'→${{ ('b' == github['A']) }}»\nrun: a")),
    "condition that holds on each leg": workflow(job("run: a«→\nif: matrix.os != 'x'»", matrix=LEGS)),
    "key renamed with its readers": workflow(job("run: ${{ matrix.«a→b» }}", matrix="«a→b»: [1, 2]")),
    "defaults spelled out": workflow(
        job("run: a«→\ncontinue-on-error: false»", more="«→timeout-minutes: 360»")
    ),
    "case of an input": workflow(job("uses: a/b@v1\nwith: «{Depth: 1}→{depth: '1'}»")),
    "negation": workflow(job("if: «github.a != 'b'→${{ !(github.a == 'b') }}»\nrun: a")),
    "one leg or none": workflow(job(more="«strategy: {fail-fast: false}→»")),
    "short forms": workflow(job(more="container: «a→{image: a}»\nconcurrency: «b→{group: b}»")),
    "permissions move up": "«→permissions: {contents: read}\n»"
    + workflow(job(more="«permissions: {contents: read, issues: none}→»")),
    "job renamed with its readers": workflow(
        job(id="«a→b»", more="name: Build"), job("run: ${{ needs.«a→b».outputs.v }}", more="needs: «a→b»")
    ),
    "job needed twice": workflow(job(id="a"), job(more="needs: «a→[a, a]»")),
    "default passed": {
        CI: workflow(CALL + "«→    with: {deep: false}\n»"),
        CALLED: workflow(job(), on=CALLABLE),
    },
}


@pytest.mark.parametrize("name", SAME)
def test_same(tree, name):
    verdict, said = compared(tree, SAME[name])
    assert verdict == "same", said


DIFFERS = {
    "legs go": (workflow(job(matrix=LEGS + "\npy: [«2, →»3]")), "2 legs go"),
    "step stops": (
        workflow(job("run: a", "if: matrix.os == '«mac→macos»'\nrun: b", matrix=LEGS)),
        "on any leg",
    ),
    "one type less": (workflow(job(), on="{pull_request: «→{types: [opened, reopened]}»}"), "types"),
    "case of a tag": (workflow(job("uses: acme/lint@«v1→V1»")), "uses"),
    "case of a folder": (workflow(job("uses: acme/lint/«a→A»@v1")), "uses"),
    "check renamed": (workflow(job(id="«a→b»")), "this required check changes its name"),
    "order of axes": (workflow(job(matrix="«a: [1]\nb: [2]→b: [2]\na: [1]»")), "changes its name"),
    "order of axes that a run decides": (
        workflow(job(matrix="«a: ${{ vars.A }}\nb: [2]→b: [2]\na: ${{ vars.A }}»")),
        "changes its name",
    ),
    "order of legs that take turns": (
        workflow(job(more="strategy: {max-parallel: 1, matrix: {to: «[test, live]→[live, test]»}}")),
        "job-index",
    ),
    "output left on a renamed job": (
        workflow(
            job(id="«a→b»", more="name: A"),
            on="{workflow_call: {outputs: {v: {value: '${{ jobs.a.outputs.v }}'}}}}",
        ),
        "outputs.v",
    ),
    "variables from an expression": (workflow(job(more="env: ${{ fromJSON(vars.«A→B») }}")), "vars.b"),
    "filter": (workflow(job("run: ${{ join(github.event.labels.*.«name→id») }}")), "labels.*.id"),
    "key that is not known": (workflow(job("run: a\nnovel: «1→2»", more="novel: «1→2»")), "novel"),
    "no permissions": ("«→permissions: {}\n»" + workflow(job()), "permissions"),
    "text around a condition": (workflow(job("if: «${{ github.a }}→${{ github.a }} && true»\nrun: a")), "if"),
    "job id is read": (workflow(job("run: echo $GITHUB_JOB", id="«a→b»", more="name: A")), "job's id"),
    "all of needs is read": (
        workflow(
            job(id="a"),
            job(id="b", more="needs: a"),
            job("run: ${{ toJSON(needs) }}", more="needs: [«a, →»b]"),
        ),
        "a step's run",
    ),
    "exclusion that a run decides": (
        workflow(job(matrix=LEGS + "\nexclude:\n- os: ${{ vars.«A→B» }}")),
        "strategy.matrix.exclude",
    ),
    "variable moves to a step": (workflow(job("run: a«→\nenv: {A: b}»", more="«env: {A: b}→»")), "env.A"),
    "step leaves its group": (workflow(job("«parallel: [{run: a}]→run: a»")), "parallel group"),
    "branch that no local caller takes": (
        {CI: workflow(CALL), CALLED: workflow(job("run: a", "if: inputs.deep\nrun: «b→c»"), on=CALLABLE)},
        "has c in place of b",
    ),
    "action that nothing here uses": ({ACTION: action("run: «a→b»\nshell: sh")}, "has b in place of a"),
    "default of an action": (
        {ACTION: action("run: a\nshell: sh", inputs="{a: {default: «1→2»}}")},
        "default",
    ),
    "no longer valid": (workflow(job("run: ${{ «github→gihtub».sha }}")), "no longer compiles"),
    "input in two cases": (workflow(job("uses: a/b@v1\nwith: {«→Py: 2, »py: 3}")), "key py is repeated"),
    "variable in two cases": (workflow(job(more="env: {a: 1«→, A: 1»}")), "key A is repeated"),
    "job in two cases": (workflow("«→" + job(id="Test") + "»", job()), "key test is repeated"),
    "valid again": (workflow(job(more="«needs: nothing→»")), "compiles now"),
}


@pytest.mark.parametrize("name", DIFFERS)
def test_differs(tree, name):
    files, words = DIFFERS[name]
    verdict, said = compared(tree, files)
    assert verdict == "differs"
    assert words in said


UNVERIFIED = {
    "step that never runs": (workflow(job("run: a", "if: false\nuses: a/b@«v1→v2»")), "runs on no leg"),
    "matrix that an action could read": (
        workflow(job("uses: a/b@v1", matrix=LEGS + "\ninclude: [{level: «1→2»}]")),
        "could read it",
    ),
    "expression that fails": (workflow(job("run: ${{ fromJSON('«[→{»') }}")), "fromJSON cannot read"),
    "need in another case": (workflow(job(id="a"), job(more="needs: «a→A»")), "may not find"),
    "repeated key": (workflow(job("run: «a→b»\nrun: c")), "did not compile before"),
}


@pytest.mark.parametrize("name", UNVERIFIED)
def test_unverified(tree, name):
    files, words = UNVERIFIED[name]
    verdict, said = compared(tree, files)
    assert verdict == "unverified"
    assert words in said


def test_a_named_file_takes_in_what_it_calls(tree):
    files = {CI: workflow(CALL), CALLED: "concurrency: «a→b»\n" + workflow(job(), on=CALLABLE)}
    assert compared(tree, files, CI)[0] == "differs"


def test_a_new_file_differs(tree):
    tree.write({CI: workflow(job())}).commit().write({CALLED: workflow(job())})
    assert "the file is new" in tree.codemods("diff", "--against", "HEAD").stdout
