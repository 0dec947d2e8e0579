import pytest

from codemods import CodemodsError

M = "«master→main»"
LEFT = "still mentioned"
NAMES = {"old": "master", "new": "main"}


def github(step="run: make", on="push", **others):
    text = f"on: {on}\njobs:\n  t:\n    runs-on: x\n    steps:\n    - {step}\n"
    return {".github/workflows/ci.yml": text} | others


def azure(top="", step="script: make"):
    return f"{top}\nsteps:\n- {step}\n"


def gitlab(text):
    return {".gitlab-ci.yml": text + "\n"}


def condition(text):
    return azure(step=f"script: make\n  condition: {text}")


CHECKOUT = "uses: actions/checkout@v4\n      with: "
BADGE = {"README.md": "![](https://github.com/us/app/actions/workflows/ci.yml/badge.svg)\n"}
EDITED = {
    "push": github(on=f"{{push: {{branches: [{M}, master-next, feature/master], tags: [master]}}}}"),
    "ignored, as one name": github(on=f"{{pull_request: {{branches-ignore: {M}}}}}"),
    "negated": github(on=f"{{push: {{branches: ['**', '!{M}']}}}}"),
    "both listed": github(on="{push: {branches: [«master, →»main]}}"),
    "shared by an alias": github(on=f"{{push: {{branches: &b [{M}]}}, pull_request: {{branches: *b}}}}"),
    "own checkout": github(f"{CHECKOUT}{{ref: {M}}}"),
    "own checkout by name": github(f"{CHECKOUT}{{repository: '${{{{ github.repository }}}}', ref: {M}}}"),
    "if": github(f"if: github.ref == 'refs/heads/{M}' || '{M}'!=github.base_ref\n      run: x"),
    "no spaces": github(f"if: ${{{{github.ref_name=='{M}'}}}}\n      run: x"),
    "list": github(f"""if: contains(fromJSON('["{M}", "dev"]'), github.ref_name)\n      run: x"""),
    "bash": github(f"""run: if [ "$GITHUB_REF" = "refs/heads/{M}" ]; then x; fi"""),
    "bash, filled in": github(f"""run: if [[ "${{{{ github.ref_name }}}}" == {M} ]]; then x; fi"""),
    "dependabot": {".github/dependabot.yml": f"updates:\n- target-branch: {M}\n"},
    "triggers": azure(f"trigger: [{M}]\npr:\n  branches:\n    exclude: [refs/heads/{M}]"),
    "schedule": azure(f"schedules:\n- cron: 0 0 * * *\n  branches: {{include: [{M}]}}"),
    "self": azure(f"resources:\n  repositories:\n  - repository: self\n    ref: {M}"),
    "in": condition(f"in(variables['Build.SourceBranchName'], 'dev', '{M}')"),
    "key": f"steps:\n- ${{{{ if eq(variables['Build.SourceBranch'], 'refs/heads/{M}') }}}}:\n  - script: x\n",
    "crlf": azure(f"trigger:\n- {M}  # master").replace("\n", "\r\n"),
    "only": gitlab(f"t:\n  script: x\n  only: [{M}]\n  except:\n    refs: [{M}]"),
    "merged": gitlab(f".m: &m\n  only: [{M}]\nt:\n  <<: *m\n  script: x"),
    "rules": gitlab(f"workflow:\n  rules:\n  - if: '$CI_COMMIT_BRANCH == \"{M}\"'"),
    "whole regex": gitlab(f"t:\n  rules:\n  - if: $CI_COMMIT_REF_NAME =~ /^({M}|dev)$/"),
}
DISMISSED = {
    "regexes that fit both or neither": gitlab("t:\n  only: [/^ma/, /^release/, /(/]"),
    "action": github("uses: other/scan@master"),
    "other checkout": github(f"{CHECKOUT}{{repository: other/tools, ref: refs/heads/master}}"),
    "clone": github("run: git clone --depth 1 -b master https://github.com/other/tools.git"),
    "download": github("run: curl https://raw.githubusercontent.com/other/tools/master/get.sh"),
    "pip": github("run: pip install git+https://github.com/other/tools.git@master"),
    "path": github("run: cat src/master/a master.py master/bin"),
    "prose": github("name: Publish master\n      run: x"),
    "computed prose": github("name: Test master on ${{ matrix.os }}\n      run: x"),
    "identifier": github("run: const { master } = require('a')"),
    "job id": {".github/workflows/a.yml": "on: push\njobs:\n  master: {}\n  b: {needs: master}\n"},
    "resource": azure(
        "resources:\n  repositories:\n  - repository: t\n    name: o/t\n    ref: refs/heads/master\n"
        "    trigger: {branches: {include: [master]}}"
    ),
    "inline checkout": azure(step="checkout: git://Project/Tools@master"),
    "include": gitlab(
        "include:\n- project: o/t\n  ref: master\nt:\n  trigger: {project: o/d, branch: master}"
    ),
    "manifest": {"db.yaml": "kind: Cluster\nspec:\n  secretRef: master\n"},
    "chart": {"chart/templates/a.yaml": "{{- if .Values.on }}\nrole: master\n{{- end }}\n"},
}
DECLINED = {
    "script": (github("run: git push origin master"), LEFT),
    "input in upper case": (github(f"{CHECKOUT}{{Repository: o/t, ref: master}}"), LEFT),
    "any remote": (github("run: git merge fork/master"), LEFT),
    "azure project": (azure(step="task: D@2\n  inputs: {project: Ours, branchName: master}"), LEFT),
    "only and except": (gitlab("t:\n  only: [master]\n  except: [main]"), "other way"),
    "range": (github("run: git diff origin/master...HEAD"), LEFT),
    "shell default": (github("run: echo ${B:-master}"), LEFT),
    "unknown operand": (github("if: matrix.role == 'master'\n      run: x"), LEFT),
    "prefix": (github("if: startsWith(github.ref, 'refs/heads/master')\n      run: x"), LEFT),
    "joined": (github("""run: test "x$GITHUB_REF" = "refs/heads/master"x"""), LEFT),
    "computed repository": (github(f"{CHECKOUT}{{repository: '${{{{ inputs.r }}}}', ref: master}}"), LEFT),
    "own workflow": (github("uses: us/app/.github/workflows/ci.yml@master"), LEFT),
    "own action": (github("uses: us/app@master", **BADGE), LEFT),
    "alias used elsewhere": (
        github(f"{CHECKOUT}{{repository: o/t, ref: *b}}", "{push: {branches: &b master}}"),
        LEFT,
    ),
    "own templates": (
        {
            "p.yml": "resources:\n  repositories:\n  - {repository: t, name: us/app, ref: master}\n"
            "steps:\n- template: ci/t.yml@t\n",
            "ci/t.yml": azure(),
        },
        LEFT,
    ),
    "both tested": (github("if: github.ref_name == 'master' || github.ref_name == 'main'"), "already"),
    "opposite rules": (azure("trigger: {branches: {include: [master], exclude: [main]}}"), "other way"),
    "wildcard": (azure("trigger: [mas*]"), "pattern fits"),
    "excluded by a regex": (gitlab("t:\n  only: [master]\n  except: [/^mai/]"), "other way"),
    "class of characters": (github(on="{push: {branches: ['ma[s]ter']}}"), "pattern fits"),
    "regex": (gitlab("t:\n  only: [/^mast/]"), "pattern fits"),
    "regex in another case": (gitlab("t:\n  except: [/^MASTER$/i]"), "pattern fits"),
    "regex in a rule": (gitlab("t:\n  rules:\n  - if: $CI_COMMIT_BRANCH =~ /^mas/"), "pattern fits"),
    "regex in a variable": (
        gitlab("variables: {P: /^mas/}\nt:\n  rules:\n  - if: $CI_COMMIT_BRANCH =~ $P"),
        "pattern fits",
    ),
    "short prefix": (
        condition("startsWith(variables['Build.SourceBranch'], 'refs/heads/mas')"),
        "pattern fits",
    ),
    "suffix": (github("if: endsWith(github.ref, 'ster')"), "pattern fits"),
    "another pipeline": (azure("resources:\n  pipelines:\n  - pipeline: p\n    branch: master"), LEFT),
    "variable": (azure("variables:\n  branch: master"), LEFT),
    "loose regex": (gitlab("t:\n  only: [/master/]"), LEFT),
    "another service": ({".travis.yml": "branches:\n  only:\n  - master\n"}, LEFT),
}


@pytest.mark.parametrize("name", EDITED | DISMISSED)
def test_is_quiet(check, name):
    check("ci.rename-branch", NAMES, (EDITED | DISMISSED)[name])


@pytest.mark.parametrize("name", DECLINED)
def test_declines(check, name):
    check("ci.rename-branch", NAMES, *DECLINED[name])


@pytest.mark.parametrize(
    ("files", "declined"),
    [
        (azure("trigger: [«master→old/master»]"), ""),
        (azure("trigger: ['*']"), ""),
        (github(on="{push: {branches: ['**']}}"), ""),
        (github(on="{push: {branches: ['*']}}"), "pattern fits"),
        (condition("eq(variables['Build.SourceBranchName'], 'master')"), "last part"),
        (gitlab("t:\n  rules:\n  - if: $CI_COMMIT_BRANCH =~ /^master$/"), "escapes"),
    ],
)
def test_a_new_name_with_a_slash(check, files, declined):
    check("ci.rename-branch", {"old": "master", "new": "old/master"}, files, declined)


def test_a_number_stays_a_name(check):
    check("ci.rename-branch", {"old": "3.9", "new": "3.10"}, azure("trigger: [«3.9→'3.10'»]"))


def test_a_name_cannot_break_out_of_its_quotes(check):
    with pytest.raises(CodemodsError, match="plain branch name"):
        check("ci.rename-branch", {"old": "master", "new": "a'b"}, azure())


def branch_is(name):
    return f"${{{{ if eq(variables['Build.SourceBranchName'], '{name}') }}}}"


@pytest.mark.parametrize(
    ("names", "files", "declined"),
    [
        ({}, condition("eq(variables['Build.SourceBranch'], 'refs/heads/Master')"), "may mean master"),
        ({"old": "rel/1"}, condition("eq(variables['Build.SourceBranchName'], '1')"), "may mean rel/1"),
        ({"old": "a/x", "new": "b/x"}, condition("eq(variables['Build.SourceBranchName'], 'x')"), ""),
        (
            {},
            azure(f"variables:\n  {branch_is('master')}: {{a: 1}}\n  {branch_is('main')}: {{a: 2}}"),
            "beside",
        ),
        ({}, azure(step=f"{branch_is('master')}: []\n- {branch_is('main')}: []"), "beside"),
        ({}, azure("trigger:\n  branches: {include: [master], exclude: [mai*]}"), "the other way"),
        ({}, github(on=f"{{push: {{branches: [main, '!ma*', {M}]}}}}"), ""),
        ({}, github(on="{push: {branches: [gh-readonly-queue/master/**]}}"), LEFT),
        ({"old": "web"}, gitlab("t:\n  script: x\n  only: [web]"), "a keyword"),
        ({"new": "api"}, gitlab("t:\n  script: x\n  only: [master]"), "a keyword"),
    ],
)
def test_what_stands_around_a_name(check, names, files, declined):
    check("ci.rename-branch", NAMES | names, files, declined)


def test_a_plus_is_special_in_a_github_filter(check):
    check("ci.rename-branch", NAMES | {"new": "c++"}, github(on="{push: {branches: [master]}}"), "repeats")


def test_the_branch_is_reported_in_a_script_and_in_a_bots_condition(tree):
    tree.write({"ci/deploy.sh": '[ "$GITHUB_REF" = refs/heads/master ] || exit 0\n'})
    tree.write({".mergify.yml": "rules:\n- conditions: [base=master]\n"})
    said = tree.codemods("run", "ci.rename-branch", old="master", new="main").stderr
    assert "ci/deploy.sh:1" in said and ".mergify.yml:2" in said
