import json

import pytest

CI = ".gitlab-ci.yml"
TAG, BRANCH = "$CI_COMMIT_TAG", "$CI_COMMIT_BRANCH"
SCHEDULE = '$CI_PIPELINE_SOURCE != "schedule"'
WORKFLOW = "workflow: {rules: [{when: always}]}\n"
SOMETIMES = "include: [{local: a.yml, rules: [{if: $A}]}]\n"
REMOTE = "include: [{template: A.yml}]\n"


def rules(*tests):
    return "rules:" + "".join(f"\n    - if: {test}" for test in tests)


def job(old, new=None, name="j"):
    return f"{name}:\n  script: x\n  " + (old if new is None else f"«{old}→{new}»") + "\n"


ONLY_TAGS = f".t:\n  «only: [tags]→{rules(TAG)}»\n"
EDITED = {
    "a name": job("only: [main]", rules(f'{BRANCH} == "main" || {TAG} == "main"')),
    "a name and tags": job("only: [main, tags]", rules(f'{BRANCH} == "main" || {TAG}')),
    "except tags": job("except: [tags]", rules(BRANCH)),
    "an idle ref": job("only: [branches, branches@a/b]", rules(BRANCH)),
    "both keys": job("only: [tags]\n  except: [schedules]", rules(f"{TAG} && {SCHEDULE}")),
    "a pattern that matches nothing": job(
        "only: [/.*/]\n  except: [branches]", rules(f"{TAG} && {TAG} =~ /.*/")
    ),
    "an empty variable stops ||": job(
        "only: {refs: [tags], variables: [$A, $B]}", rules(f"{TAG} && $A", f"{TAG} && $B")
    ),
    "under a workflow": WORKFLOW + job("except: [schedules]", rules(SCHEDULE)),
    "the job's when stays": WORKFLOW
    + job(
        "when: manual\n  «except: {variables: [$A]}→"
        + rules("$A")
        + "\n      when: never\n    - when: manual»"
    ),
    "a delay": job(
        "only: [tags]\n  when: delayed\n  start_in: 1 day",
        rules(TAG) + "\n      when: delayed\n      start_in: 1 day",
    ),
    "comments": job(
        "# above\n  «only:  # beside\n    - tags  # item\n  # second\n  except: [schedules]→"
        f"# beside\n  # item\n  # second\n  {rules(f'{TAG} && {SCHEDULE}')}»"
    ),
    "a template": ONLY_TAGS + job("extends: .t"),
    "a template and its job": ONLY_TAGS
    + job(f"extends: .t\n  «except: [schedules]→{rules(f'{TAG} && {SCHEDULE}')}»"),
    "two templates": ONLY_TAGS
    + f".u:\n  «except: [schedules]→{rules(f'({BRANCH} || {TAG}) && {SCHEDULE}')}»\n"
    + job(f"extends: [.t, .u]«→\n  {rules(f'{TAG} && {SCHEDULE}')}»"),
    "a merge key": ONLY_TAGS.replace(".t:", ".t: &t") + job("<<: *t"),
    "an alias": job("only: &o [tags]", rules(TAG)) + job("only: *o", rules(TAG), "k"),
    "a reference": ONLY_TAGS + job("only: !reference [.t, only]", rules(TAG)),
    "a null": ONLY_TAGS
    + job("extends: .t", name="k")
    + job("extends: .t\n«  only: null\n→»  rules: [{if: $A}]"),
    "an include": {CI: "include: a.yml\n" + job("extends: .t"), "a.yml": ONLY_TAGS},
    "an include with rules": {CI: SOMETIMES + ONLY_TAGS, "a.yml": job("extends: .t")},
    "another variable is redefined": "variables: {CI_COMMIT_BRANCH: a}\n" + job("only: [tags]", rules(TAG)),
    "beside an unseen include": REMOTE + job("only: [tags]", rules(TAG)),
}
DECLINED = {
    "no job here takes it": ".t: {only: [tags]}\n" + job("retry: 1"),
    "takes .t from an include": REMOTE + job("extends: .t\n  only: [tags]"),
    "takes its script": REMOTE + "sast: {only: [tags]}\n",
    "depends on the workflow": REMOTE + job("except: [tags]"),
    "fill in the variable": job("only: {changes: [$A/*]}"),
    "the files set CI_COMMIT_BRANCH": "variables: {CI_COMMIT_BRANCH: a}\n" + job("except: [tags]"),
    "the files set CI_COMMIT_TAG": ".t: {only: [tags]}\n"
    + job("extends: .t\n  variables: {CI_COMMIT_TAG: a}"),
    "the files set CI_PIPELINE_SOURCE": "workflow: {rules: [{variables: {CI_PIPELINE_SOURCE: a}}]}\n"
    + job("only: [web]"),
    "the files set CI_PROJECT_PATH": job("only: [tags@a/b]\n  parallel: {matrix: [{CI_PROJECT_PATH: a}]}"),
    "RE2": job("only: ['/^(?!a)/']"),
    "cannot stand in an expression": job("only: [/a/]"),
    "has rules as well": job("only: [tags]\n  rules: null"),
    "takes its delay": ".t: {when: delayed, start_in: 1 day}\n" + job("extends: .t\n  only: [tags]"),
    "an input decides": "spec: {inputs: {a: {default: b}}}\n---\n" + job("only: ['$[[ inputs.a ]]']"),
    "only a run knows": "include: ci/$A.yml\n" + job("only: [tags]"),
    "could not be followed": REMOTE + job("only: !reference [.t, only]"),
    "cannot be read": "include: gone.yml\n" + job("only: [tags]"),
    "would not be right": ".t: &t {except: [web]}\n" + job("only: [tags]\n  <<: *t"),
}


@pytest.mark.parametrize("name", EDITED)
def test_edits(check, name):
    files = EDITED[name]
    check("gitlab.only-to-rules", {}, {CI: files} if isinstance(files, str) else files)


def test_a_file_as_windows_saves_it(check):
    check("gitlab.only-to-rules", {}, {CI: "\ufeff" + EDITED["comments"].replace("\n", "\r\n")})


@pytest.mark.parametrize("reason", DECLINED)
def test_declines(check, reason):
    check("gitlab.only-to-rules", {}, {CI: DECLINED[reason]}, reason)


@pytest.mark.parametrize("included", ["j: {only: [tags]}\n", WORKFLOW])
def test_a_part_that_only_some_runs_include_is_declined(check, included):
    files = {CI: SOMETIMES + job("except: [web]"), "a.yml": included}
    check("gitlab.only-to-rules", {}, files, "not always included")


def test_a_file_that_is_left_out_stops_the_change(tree):
    tree.write(
        {CI: "include: a.yml\n" + job("extends: .t\n  except: [web]"), "a.yml": ".t: {only: [tags]}\n"}
    )
    found = json.loads(tree.codemods("run", "gitlab.only-to-rules", CI, "--format", "json").stdout)
    assert not found["changed"] and "a.yml has to change" in found["declined"][0]["reason"]


def test_check_reports_and_upgrade_mends(tree):
    tree.write({CI: "image: a\n" + job("only: [tags]", name="pages")}).commit()
    said = tree.codemods("check").stdout
    assert all(f"gitlab.{name}" in said for name in ("only-to-rules", "use-default", "use-pages-keyword"))
    assert tree.codemods("run", "ci.upgrade", "--verify", "--write").exit_code == 0
    assert tree.codemods("check").exit_code == 0


def test_a_ref_that_never_counted_is_named(tree):
    tree.write({CI: job("only: [tags, schedules, main]\n  except: {changes: ['*.md']}")})
    found = json.loads(tree.codemods("run", "gitlab.only-to-rules", "--format", "json").stdout)
    assert "j never ran for tags, schedules," in found["notes"][0]["message"]
