"""The verdict on an edit to a GitLab pipeline, and the example that comes with a difference."""

import json
import re
from pathlib import Path

import pytest

CI = ".gitlab-ci.yml"
EDIT = re.compile(r"«(.*?)→(.*?)»", re.DOTALL)
CASES = json.loads((Path(__file__).parent / "meaning-cases.json").read_text())
REMOTE = "include: [{project: g/t, file: b.yml}]\n"
SCANNER = "include: [{template: Security/SAST.gitlab-ci.yml}]\nsast: {stage: test}\n"
INPUT = "spec:\n  inputs:\n    x: {default: a}\n---\n"


def diff(tree, files, *arguments):
    """The verdict and the report for files in which «old→new» marks each edit."""
    files = {CI: files} if isinstance(files, str) else files
    tree.write({path: EDIT.sub(r"\1", text) for path, text in files.items()}).commit()
    tree.write({path: EDIT.sub(r"\2", text) for path, text in files.items()})
    said = tree.codemods("diff", "--against", "HEAD", "--format", "json", *arguments).stdout
    return json.loads(said)["verdict"], said


def job(*lines):
    return "j:\n  script: make\n" + "".join(f"  {line}\n" for line in lines)


def rule(test):
    return job("rules:", f"- if: {test}")


def conditional(test):
    return f"include:\n- local: a.yml\n  rules: [{{if: {test}}}]\n"


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_cases(tree, case):
    tree.write(case["before"]).commit().write(case["after"])
    verdict = json.loads(tree.codemods("diff", "--against", "HEAD", "--format", "json").stdout)["verdict"]
    assert verdict in (["differs", "unverified"] if case["verdict"] == "not-same" else [case["verdict"]])


SAME = {
    "whole words": rule('$CI_COMMIT_BRANCH «=~ /^(a|b)$/→== "b" || $CI_COMMIT_BRANCH == "a"»'),
    "the default branch is set": rule("«$CI_COMMIT_BRANCH && →»$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH"),
    "a merge request's id": rule('«$CI_MERGE_REQUEST_IID→$CI_PIPELINE_SOURCE == "merge_request_event"»'),
    "a pattern covers a name": rule('«$A == "v1" || →»$A =~ /^v/'),
    "a text for a pattern": rule('$CI_PIPELINE_SOURCE «=~→==» "schedule"'),
    "negation": rule('\'«!($A == "x")→$A != "x"»\''),
    "to the workflow": "«→workflow: {rules: [{if: $CI_COMMIT_TAG}]}\n»" + job("«only: [tags]→»"),
    "to an include": {
        CI: "k: {script: x}\ninclude:\n- local: a.yml\n«→  rules: [{if: $CI_COMMIT_TAG}]\n»",
        "a.yml": job("«only: [tags]→»"),
    },
    "a variable to its job": "«variables: {A: 1}\n→»" + job("«→variables: {A: {value: '1'}}»"),
    "all instances": "p: {script: x, parallel: 2}\n" + job("needs: [«p→p 2/2, p 1/2»]"),
    "an unused stage": "stages: [«a, →»test]\n" + job(),
    "an anchor beside an unseen include": REMOTE + ".t: &t {retry: 1}\n" + job("«retry: 1→<<: *t»"),
    "a job beside a scanner": SCANNER + job("«only: [tags]→rules: [{if: $CI_COMMIT_TAG}]»"),
    "a file in a folder": job("rules:", "- changes: [«a/b, →»a/**/*]"),
    "a null for a known key": job("«→tags: null»"),
    "a shadowed rule": job("rules: [{if: $A}«→, {if: $A, when: manual}»]"),
    "an overridden condition": ".t: {«only: [tags]→rules: [{if: $CI_COMMIT_TAG}]»}\n"
    + job("extends: .t", "«only: [branches]→rules: [{if: $CI_COMMIT_BRANCH}]»"),
    "beside a scanner": "include: [{template: Security/SAST.gitlab-ci.yml}]\n«image: a→default: {image: a}»\n"
    + job("«→only: [branches, tags]»"),
    "beside an input": INPUT + "k: {script: '$[[ inputs.x ]]'}\n" + job("«→when: on_success»"),
}
DIFFERS = {
    "for the tag v1": job("«only: [/^v\\d$/]→rules: [{if: $CI_COMMIT_BRANCH =~ /^v\\d$/}]»"),
    "now also runs in merge requests": job("«→rules: [{when: on_success}]»"),
    "also runs in merge requests": job("«→rules: null»"),
    "the source is schedule": job("except: [«schedules→tags»]"),
    "$A is ''": job("rules:", "- if: $A«\n  - if:→ ||» $B"),
    "$CI_DEFAULT_BRANCH is": rule('$CI_COMMIT_BRANCH == «"main"→$CI_DEFAULT_BRANCH»'),
    "for the branch release-x": rule("$CI_COMMIT_BRANCH =~ /^release«→$»/"),
    "docs/* changes": job("rules:", "- changes: [src/*«, docs/*→»]"),
    "a pipeline is no longer created for tags": "workflow:\n  rules:\n  - if: $CI_COMMIT_BRANCH"
    "« || $CI_COMMIT_TAG→»\n" + job(),
    "no longer runs for branches": "variables: {A: x}\nworkflow: {rules: [{«if: $A→when: always»}]}\n"
    + job("variables: {A: ''}", "«→rules: [{if: $A}]»"),
    "the variable A": job("rules:", "- if: $B", "  variables: {A: «x→y»}"),
    "the variable N": job("variables:", '  N: «1,000→"1,000"»'),
    "the variable W": "workflow: {rules: [{variables: {W: w}}]}\n«variables: {W: a}\n→»"
    + job("«→variables: {W: a}»"),
    "the job's needs": "k: {script: x}\n" + job("needs: [{job: k«→, artifacts: false»}]"),
    "the job's place": "j:\n  script: run $CI_NODE_INDEX\n  parallel: {matrix: [{A: [«a, b→b, a»]}]}\n",
    "the job's pages": "pages:\n  script: x\n  «→pages: false»\n",
    "includes from elsewhere": "include: [{project: g/t, file: b.yml, ref: «v1→v2»}]\n" + job(),
    "a job no longer runs for tags": {
        CI: conditional("«$CI_COMMIT_REF_NAME→$CI_COMMIT_TAG == null»") + "k: {script: x}\n",
        "a.yml": job(),
    },
    "a delayed job needs start_in": job("rules: [{if: $A}«→, {if: $A, when: delayed}»]"),
    "there is no job nope": job("rules: [{when: always}«→, {if: $A, needs: [nope]}»]"),
    "when takes one of": job("rules: [{when: always}]", "«→when: never»"),
    "$A is not overridden": "«variables: {A: x}\n→»" + rule("$A"),
    "for the branch Main": rule('$CI_COMMIT_REF_«NAME→SLUG» == "main"'),
    "is reordered to ['b', 'a']": "stages: [«a, b→b, a»]\nk: {script: x, stage: a}\n" + job("stage: b"),
    "there is no job k": "«k→l»: {script: x}\n" + job("needs: [k]"),
    "child.yml": {CI: "t: {trigger: {include: child.yml}}\n", "child.yml": job("retry: «1→2»")},
    "other.yml": {
        CI: "include: a.yml\n" + job("extends: .t", "retry: 0"),
        "other.yml": "include: a.yml\n" + job("extends: .t"),
        "a.yml": ".t: {retry: «1→2»}\n",
    },
}
UNVERIFIED = {
    "an unused template": ".t: {retry: «1→2»}\n" + job(),
    "an only child": {CI: "include: a.yml\n" + job(), "a.yml": ".t:\n  retry: «1→2»\n"},
    "an overridden value": ".t: {retry: «1→2», image: a}\n" + job("extends: .t", "retry: 0"),
    "an overridden condition": ".t: {only: [«tags→web»]}\n" + job("extends: .t", "only: [branches]"),
    "a job that never runs": job() + "k: {script: «a→b», rules: [{when: never}]}\n",
    "an unused default of an input": {
        CI: "include: [{local: a.yml, inputs: {x: b}}]\n",
        "a.yml": INPUT.replace(": a", ": «a→c»") + "j: {script: '$[[ inputs.x ]]'}\n",
    },
    "the pipeline's own input": INPUT + "j: {script: '«$[[ inputs.x ]]→a»'}\n",
    "patterns that may be equal": rule("$A =~ /«a+→aa*»/"),
    "a pattern of Ruby's": job("only: ['/a«\\Z→$»/']"),
    "an unseen template": REMOTE + job("extends: .t", "«→when: on_success»"),
    "an unseen job": REMOTE + "sast: {retry: 1«, stage: test→»}\n",
    "a job that an unseen file may set": REMOTE + job("«only: [tags]→rules: [{if: $CI_COMMIT_TAG}]»"),
    "a template renamed": REMOTE + "«.t→.u»: {retry: 1}\n" + job("extends: «.t→.u»"),
    "a template removed": REMOTE + "«.t: {retry: 1}\n→»" + job("«extends: .t→retry: 1»"),
    "a key moved to a template": SCANNER
    + ".t: {retry: 1«→, image: a»}\n"
    + job("extends: .t", "«image: a→»"),
    "a variable for unseen jobs": REMOTE + "«variables: {A: a}\n→»" + job("«→variables: {A: a}»"),
    "a scanner's job": SCANNER + "semgrep-sast: {script: x«→, when: on_success»}\n",
    "a key moved past an unseen include": {
        CI: "include: [a.yml, {project: g/t, file: b.yml}]\n" + job("«image: a→»"),
        "a.yml": "j: {retry: 1«→, image: a»}\n",
    },
    "a shadowed delay": job("rules: [{if: $A}«→, {if: $A, when: delayed, start_in: soon}»]"),
    "an unknown key that is null": ".t: {retry: 1«→, other: null»}\n" + job("extends: .t"),
    "a fault behind an older one": ".r: [{if: $A}«→, {if: $A, changes: a}»]\n"
    + job("coverage: 1", "rules: !reference [.r]"),
    "a fault in the workflow's template": ".r: [{when: always}«→, {if: $A, changes: a}»]\n"
    "workflow: {rules: !reference [.r]}\n" + job(),
    "an unseen default": REMOTE + job("«→before_script: []»"),
    "an unseen workflow": REMOTE + job("«→only: [branches, tags]»"),
    "defaults for unseen jobs": REMOTE + "«→default: {image: a}\n»" + job("«image: a→»"),
    "the schema": job("retry: «1→{max: 1}»", "interruptible: true", "«→inherit: {other: 1}»"),
    "a template that the schema rejects": "k: {script: x}\n.t: {needs: «[k]→k»}\n" + job("extends: .t"),
    "a path with a variable": "include: ci/$A.yml\n" + job("«→when: on_success»"),
    "an unseen only": REMOTE + job("only: «!reference [.t, only]→[.t, only]»"),
    "it never compiled": job("needs: [k]", "«→when: on_success»"),
    "part of a child": {
        CI: "t: {trigger: {include: [{local: a.yml}, {local: b.yml}]}}\n",
        "a.yml": job("«→when: on_success»"),
        "b.yml": "j: {when: manual}\n",
    },
}


@pytest.mark.parametrize("name", SAME)
def test_same(tree, name):
    verdict, said = diff(tree, SAME[name])
    assert verdict == "same", said


@pytest.mark.parametrize("words", DIFFERS)
def test_a_difference_is_worded(tree, words):
    verdict, said = diff(tree, DIFFERS[words])
    assert verdict == "differs" and words in said, said


@pytest.mark.parametrize("name", UNVERIFIED)
def test_unverified(tree, name):
    verdict, said = diff(tree, UNVERIFIED[name])
    assert verdict == "unverified", said


@pytest.mark.parametrize(("when", "verdict"), [("manual", "differs"), ("on_success", "same")])
def test_a_checkout_settles_it(tree, tmp_path, when, verdict):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/b.yml").write_text(f".t: {{when: {when}}}\n")
    files = UNVERIFIED["an unseen template"]
    assert diff(tree, files, "--repo", f"g/t={tmp_path / 'other'}")[0] == verdict


def test_a_given_variable_narrows_the_runs(tree):
    assert diff(tree, DIFFERS["$CI_DEFAULT_BRANCH is"], "--var", "CI_DEFAULT_BRANCH=main")[0] == "same"


def test_the_guard_declines_what_gitlab_would_reject(tree):
    recipe = "description: d\nguard: gitlab\nsteps:\n- yaml.delete: {path: $.k}\n"
    files = {CI: "k: {script: x}\n" + job("needs: [k]"), ".codemods/recipes/drop.yml": recipe}
    done = tree.write(files).codemods("run", "drop", CI, "--write")
    assert "there is no job k" in " ".join(done.stderr.split()) and tree.read(CI) == files[CI]


def test_a_fault_is_the_only_finding(tree):
    verdict, said = diff(tree, job("tags: «[a]→a»"))
    assert verdict == "differs" and "ends up in no job" not in said


def test_an_example_can_happen(tree):
    said = diff(tree, job("rules:", "- changes: [«a/*→a/**/*»]"))[1]
    assert "now also runs" in said and "no longer runs" not in said


def test_a_stage_whose_jobs_never_run_keeps_the_others_in_order(tree):
    others = "a: {script: x, stage: build}\nz: {script: x, stage: deploy«→, needs: []»}\n"
    assert "no longer for a" in diff(tree, others + job("rules: [{when: never}]"))[1]
