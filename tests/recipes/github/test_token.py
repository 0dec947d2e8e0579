"""The recipes that limit what a run may do: credentials, permissions and concurrency."""

import re

import pytest

import codemods
from codemods.languages import yaml
from codemods.loading.catalogue import Catalogue
from codemods.model.change import Findings
from codemods.model.facts import Facts
from codemods.model.file import File
from codemods.model.workspace import Workspace
from codemods.storage.folder import Folder
from tests.recipes.github.workflows import CI, workflow

CHECKOUT = "- uses: actions/checkout@v4\n"
TOKEN = "\n  env:\n    GH_TOKEN: ${{ github.token }}"
MAKEFILE = {
    "Makefile": "test: all\n\tpytest\nall:\n\tcc a.c\n.PHONY: ship\nship: tag\ntag:\n\tgit push --tags\n"
}
CALLED = ".github/workflows/called.yml"


def action(steps):
    return {".github/a/action.yml": f"runs:\n  using: composite\n  steps:\n  - {steps}\n"}


def data(node):
    return {each.name: each.text for each in node.children} if node else None


def result_of(tree, recipe, files, **arguments):
    tree.write(files)
    result = codemods.run(f"github.{recipe}", arguments, root=tree.root, write=True)
    assert not result.failed
    assert not codemods.run(f"github.{recipe}", arguments, root=tree.root).changed
    return yaml.parse(tree.read(CI), CI).root, [each.reason for each in result.declined]


@pytest.mark.parametrize(
    ("later", "others", "arguments"),
    [
        ("- run: make test", MAKEFILE, {}),
        ("- run: make", MAKEFILE, {}),
        ('- run: |\n    # git push\n    echo "now git push"\n    git diff --exit-code', {}, {}),
        ("- run: . /etc/os-release", {}, {}),
        ("- run: curl -O https://example.com/get.sh\n- run: sh get.sh", {}, {}),
        ("- run: $LINT a\n  env: {LINT: '${{ runner.os }}-lint'}", {}, {}),
        ("- run: echo LINT=ruff >> $GITHUB_ENV\n- run: $LINT a", {}, {}),
        ("- run: git fetch --tags", {}, {"public": True}),
        ("- uses: acme/lint@v1", {}, {"actions": "acme/*"}),
        ("- uses: ./.github/a", action("{run: make, shell: bash}"), {}),
        ("- run: git push\n  if: runner.os == 'Windows'", {}, {}),
    ],
)
def test_credentials_are_dropped(tree, later, others, arguments):
    root, reasons = result_of(tree, "drop-credentials", workflow(CHECKOUT + later) | others, **arguments)
    inputs = root.get("jobs", "test", "steps").children[0].get("with")
    assert (data(inputs), reasons) == ({"persist-credentials": "false"}, [])


@pytest.mark.parametrize(
    ("later", "others", "reason"),
    [
        ('- run: git -C "$DIR" -c a="b c" push', {}, "push` may need"),
        ("- run: git fetch", {}, "private repository"),
        ("- run: git $VERB", {}, "may need"),
        ("- run: mkdocs gh-deploy", {}, "mkdocs"),
        ("- run: make ship", MAKEFILE, "in Makefile"),
        (
            "- run: npm run ship",
            {"package.json": '{"scripts": {\n"postship": "git push"\n}}'},
            "package.json",
        ),
        ("- run: ci/a", {"ci/a": "#!/bin/sh\npython b.py", "ci/b.py": 'run(["git",\n "push"])'}, "ci/b.py"),
        ("- run: tox -e ship", {"tox.ini": "[testenv:ship]\ncommands = git push"}, "tox.ini"),
        ("""- run: 'git commit -m "fix # 1" && git push'""", {}, "git push"),
        ("- run: bash up", {"ci/up": "git push"}, "ci/up"),
        ("- run: $UP\n  env: {UP: a.sh}", {"a.sh": "git push"}, "a.sh"),
        ("- run: make $GOAL", MAKEFILE, "in Makefile"),
        ("- run: make -C docs up", {"docs/Makefile": "a:\n$(OUT) up: a\n\t@git push"}, "docs/Makefile"),
        ("- run: python -m a", {"a/__main__.py": "from .b import c", "a/b.py": "run('git push')"}, "a/b.py"),
        ("- run: task up", {"Taskfile.yml": "tasks:\n  up:\n    cmds: [git push]"}, "Taskfile"),
        ("- run: ./release.sh", {}, "not in the tree"),
        ("- run: ci/finish.sh", {"ci/start.sh": ""}, "not in the tree"),
        ("- run: ${{ vars.LAST }} --all", {}, "only a run knows"),
        ("- run: curl -O https://example.com/publish.sh\n- run: sh publish.sh", {}, "not in the tree"),
        ("- run: ./1.sh", {f"{n}.sh": f"./{n + 1}.sh" for n in range(9)} | {"9.sh": "git push"}, "9.sh"),
        ("- run: ${{ inputs.command }}", {}, "only a run knows"),
        (
            "- uses: ./.github/a\n  with: {goal: make ship}",
            MAKEFILE | action("{run: 'nice ${{ inputs.goal }} -k', shell: bash}"),
            "in Makefile",
        ),
        ("- uses: vmactions/freebsd-vm@v1\n  with: {run: make ship}", MAKEFILE, "in Makefile"),
        ("- uses: stefanzweifel/git-auto-commit-action@v5", {}, "may need the token later"),
        ("- uses: acme/lint@v1", {}, "acme/lint runs later"),
        ("- uses: acme/lint@v1\n- run: git push", {}, "`git push` may need"),
        ("- uses: actions/cache@v4\n  with: {size: 1}", {}, "actions/cache with size runs later"),
        ("- uses: ./.github/a", action("{run: git push, shell: bash}"), "git push"),
        ("  with: {token: '${{ secrets.PAT }}'}\n- run: npx ship", {}, "of its own"),
        ("  with: {filter: 'blob:none'}\n- run: git blame a", {}, "partial clone"),
        ("  with: &a {path: b}\n- uses: actions/cache@v4\n  with: *a", {}, "anchor shares"),
    ],
)
def test_credentials_are_kept(check, later, others, reason):
    check("github.drop-credentials", {}, workflow(CHECKOUT + later) | others, reason)


@pytest.mark.parametrize("recipe", ["limit-permissions", "add-concurrency"])
@pytest.mark.parametrize(("run", "reason"), [("./a.sh", "not in the tree"), ("$A b", "only a run knows")])
def test_code_that_is_not_seen_may_do_anything(check, recipe, run, reason):
    check(f"github.{recipe}", {}, workflow(f"{CHECKOUT}- run: {run}"), reason)


BUILD = {"package.json": '{"scripts": {"build": "tsc"}}'}
SUBMODULE = {".gitmodules": '[submodule "lib"]\n\tpath = lib\n'}


def checkout(inputs):
    return f"{CHECKOUT}  with: {{{inputs}}}\n"


@pytest.mark.parametrize("recipe", ["drop-credentials", "limit-permissions", "add-concurrency"])
@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        (checkout("ref: site") + "- run: npm run build", "the ref site"),
        (checkout("ref: site") + "- run: make", "the ref site"),
        (checkout("ref: site") + "- run: tools/b.sh", "the ref site"),
        (checkout("ref: site") + "- run: cd $A && bash b", "the ref site"),
        (checkout("ref: site") + "- uses: ./.github/a", "the ref site"),
        (checkout("ref: '${{ env.A }}'") + "  env: {A: site}\n- run: npm test", "the ref site"),
        (checkout("repository: a/b") + "- run: bash a.sh", "the repository a/b"),
        (checkout("repository: '${{ github.repository }}.wiki', path: w") + "- run: make -C w", ".wiki"),
        (CHECKOUT + "- run: npm run build\n  working-directory: lib", "the submodule lib"),
        (CHECKOUT + "- run: lib/a.sh", "the submodule lib"),
        (checkout("path: src") + "- run: cd src/lib && make", "the submodule lib"),
    ],
)
def test_code_of_another_checkout_is_not_read(check, recipe, steps, reason):
    others = BUILD | SUBMODULE | action("{run: ls, shell: bash}") | {"a.sh": "ls", "b": "ls"}
    check(f"github.{recipe}", {}, workflow(steps, on="pull_request") | others, reason)


@pytest.mark.parametrize(
    "steps",
    [
        checkout("ref: '${{ github.sha }}'"),
        checkout("ref: '${{ inputs.ref }}'"),
        checkout("ref: 'refs/pull/${{ github.event.number }}/merge'"),
        checkout("repository: '${{ github.event.pull_request.head.repo.full_name }}'"),
        checkout("ref: main"),
        checkout("ref: refs/heads/develop"),
        checkout("ref: site") + CHECKOUT,
        checkout("ref: site") + "  if: runner.os == 'Windows'\n" + checkout("path: b"),
        CHECKOUT + checkout("ref: site, path: site") + "- run: cp a.sh site/a.sh\n",
    ],
)
def test_the_commit_under_test_is_read(tree, steps):
    files = workflow(steps + "- run: npm run build", on="{push: {branches: [develop]}}")
    assert result_of(tree, "drop-credentials", files | BUILD | SUBMODULE)[1] == []


def test_another_checkout_that_runs_no_code_is_no_obstacle(tree):
    files = workflow(checkout("ref: site") + "- run: python -m pip list; tar cf a.tar docs/a")
    assert result_of(tree, "harden", files)[1] == []


SCRIPTS = {"package.json": '{"scripts": {"ship": "npx release-it", "a": "jest ship"}}'}


@pytest.mark.parametrize(
    ("run", "others"),
    [
        ("if [ -n a ]; then sudo git -C a push; fi", {}),
        ("up() { git push; }; up", {}),
        ("mvn -B release:prepare", {}),
        ("npx gh-pages -b site -d out", {}),
        ("make test ship", MAKEFILE),
        ("npm run ship", SCRIPTS),
        ("bash ci/a.sh", {"ci/a.sh": '"$(dirname "$0")/b.sh"', "ci/b.sh": "G=git; $G push"}),
    ],
)
def test_a_push_that_runs_is_granted(tree, run, others):
    root, _ = result_of(tree, "limit-permissions", workflow(f"{CHECKOUT}- run: {run}") | others)
    assert data(root.get("jobs", "test", "permissions")) == {"contents": "write"}


@pytest.mark.parametrize(
    ("run", "others"),
    [
        ("grep -c 'git push' notes", {}),
        ("up() { git push; }; cmake --config up", {}),
        ("lint a.sh", {"a.sh": "git push"}),
        ("./a.sh test", {"a.sh": "case $1 in ship) git push;; esac"}),
        ("./a.sh", {"a.sh": '[ -n "$SHIP" ] && ./b.sh', "b.sh": "git push"}),
        ("python a.py", {"a.py": "HELP = 'then git push'"}),
        ("cd $A; ./a.sh", {"b/a.sh": "git push", "c/a.sh": "ls"}),
        ("make $GOAL", MAKEFILE),
        ("make -C $A ship", MAKEFILE),
        ("make a", {"Makefile": "a: $(shell cat goals)\n" + MAKEFILE["Makefile"]}),
        ("npm run a", SCRIPTS),
        ("npm install ship", SCRIPTS),
    ],
)
def test_a_push_that_may_not_run_is_not_granted(check, run, others):
    files = workflow(f"{CHECKOUT}- run: {run}") | others
    check("github.limit-permissions", {}, files, "it is not known whether the job runs")


@pytest.mark.parametrize(
    "steps",
    [
        "- uses: amannn/action-semantic-pull-request@v5\n  with: {types: test}",
        "- run: git clone --branch gh-pages --single-branch $URL",
        "- run: |\n    cat > a <<END\n    to copy, publish, and sell\n    END",
    ],
)
def test_a_mere_word_is_no_push(tree, steps):
    files = workflow(CHECKOUT + steps, on="pull_request") | {"script/test": "#!/bin/sh\ngit push"}
    assert result_of(tree, "harden", files)[1] == []
    assert "write" not in tree.read(CI)


def test_a_script_that_cannot_be_read_may_push(tree):
    files = workflow(CHECKOUT + "- run: pwsh a.ps1") | {"a.ps1": "git push".encode("utf-16")}
    root, reasons = result_of(tree, "drop-credentials", files)
    assert root.get("jobs", "test", "steps").children[0].get("with") is None
    assert "a.ps1 cannot be read" in reasons[0]


@pytest.mark.parametrize(
    ("needs", "is_dropped"), [("", True), ("contents:read", False), ("contents:write", False)]
)
def test_harden_passes_its_actions_on(tree, needs, is_dropped):
    _, reasons = result_of(
        tree, "harden", workflow(CHECKOUT + "- uses: acme/a@v1"), actions={"acme/a": needs}
    )
    assert ("persist-credentials" in tree.read(CI), not reasons) == (is_dropped, is_dropped)
    assert "permissions" in tree.read(CI)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (workflow("- uses: actions/checkout@v1"), "version 1"),
        (workflow(CHECKOUT + "  with: {persist-credentials: true}"), ""),
        (workflow("- uses: ./.github/a\n- run: git push") | action("uses: actions/checkout@v4"), "git push"),
        (action("uses: actions/checkout@v4"), "no workflow here uses"),
    ],
)
def test_a_checkout_is_left(check, files, reason):
    check("github.drop-credentials", {}, files, reason)


LOGIN = "- uses: docker/login-action@v3\n  with: {registry: ghcr.io, password: '${{ github.token }}'}\n"
JS = "- uses: actions/github-script@v7\n  with:\n    script: "
LOCK, THREADS = "- uses: dessant/lock-threads@v5\n", {"issues": "write", "pull-requests": "write"}
REVIEW = "- uses: actions/dependency-review-action@v4\n  with:\n    config-file: "


@pytest.mark.parametrize(
    ("steps", "block"),
    [
        (CHECKOUT + "- run: make", None),
        (CHECKOUT + "- run: git push", {"contents": "write"}),
        (CHECKOUT + "  with: {token: '${{ secrets.PAT }}'}\n- run: git push", None),
        ("- run: gh pr comment 1 -b x" + TOKEN, {"contents": "read", "pull-requests": "write"}),
        ("- uses: softprops/action-gh-release@v2", {"contents": "write"}),
        ("- uses: softprops/action-gh-release@v2\n  with: {token: '${{ secrets.PAT }}'}", None),
        ("- uses: pypa/gh-action-pypi-publish@release/v1", {"id-token": "write"}),
        ("- uses: actions/download-artifact@v4\n  with: {run-id: 1}", {"actions": "read"}),
        (LOGIN + "- run: docker push a", {"packages": "write"}),
        (LOGIN + "- run: docker pull a", {"packages": "read"}),
        (JS + "github.rest.checks.create('on github now')", {"checks": "write"}),
        ("- uses: acme/label@v1", {"issues": "write"}),
        ("- run: sudo -E gh release upload v1 a" + TOKEN, {"contents": "write"}),
        (LOCK, THREADS | {"discussions": "write"}),
        (LOCK + "  with: {process-only: 'issues, prs'}", THREADS),
        (LOCK + "  with: {process-only: '${{ vars.A }}'}", THREADS | {"discussions": "write"}),
        (REVIEW + "quiet.yml", None),
        (REVIEW + "loud.yml", {"contents": "read", "pull-requests": "write"}),
        (REVIEW + "acme/rules/a.yml@main", {"contents": "read", "pull-requests": "write"}),
        ("- run: make ship" + TOKEN, {"pages": "write"}),
    ],
)
def test_a_job_gets_what_it_needs(tree, steps, block):
    tables = {"actions": "acme/label=issues:write", "commands": "make ship=pages:write"}
    options = {"quiet.yml": "comment-summary-in-pr: never", "loud.yml": "comment-summary-in-pr: always"}
    root, reasons = result_of(tree, "limit-permissions", workflow(steps) | options, **tables)
    assert (data(root.get("permissions")), reasons) == ({"contents": "read"}, [])
    assert data(root.get("jobs", "test", "permissions")) == block


def test_write_all_keeps_the_openid_token_for_publishing(tree):
    root, _ = result_of(
        tree, "limit-permissions", workflow("- run: uv publish", top="permissions: write-all\n")
    )
    assert data(root.get("jobs", "test", "permissions")) == {"id-token": "write"}


def test_read_all_is_narrowed_and_nothing_is_gained(tree):
    steps = "- uses: actions/labeler@v5\n- run: uv publish"
    root, _ = result_of(tree, "limit-permissions", workflow(steps, top="permissions: read-all\n"))
    assert data(root.get("permissions")) == {"contents": "read"}
    assert set(data(root.get("jobs", "test", "permissions")).values()) == {"read"}


def test_an_image_from_the_matrix_can_still_be_pulled(tree):
    job = "    container: ${{ matrix.image }}\n    strategy: {matrix: {image: [ghcr.io/acme/a]}}\n"
    root, _ = result_of(tree, "limit-permissions", workflow("- run: make", job=job))
    assert data(root.get("jobs", "test", "permissions")) == {"packages": "read"}


def test_an_action_has_the_token_only_in_the_job_that_passes_it(tree):
    files = workflow("- uses: ./.github/a\n  with: {key: '${{ github.token }}'}")
    files[CI] += "  other:\n    runs-on: ubuntu-24.04\n    steps: [{uses: ./.github/a}]\n"
    files |= action("{run: gh release create, shell: bash, env: {GH_TOKEN: '${{ inputs.key }}'}}")
    root, _ = result_of(tree, "limit-permissions", files)
    assert [data(job.get("permissions")) for job in root.get("jobs").children] == [
        {"contents": "write"},
        None,
    ]


def test_the_settings_extend_the_table(tree):
    settings = '[facts.permissions.actions]\n"acme/*" = { needs = "checks:write" }\n'
    root, _ = result_of(
        tree, "limit-permissions", workflow("- uses: acme/a@v1") | {"codemods.toml": settings}
    )
    assert data(root.get("jobs", "test", "permissions")) == {"checks": "write"}


@pytest.mark.parametrize("entry", ['"checks:write"', '{ needs = "checks" }', '{ needs = ["checks:write"] }'])
def test_a_faulty_entry_of_the_settings_is_named(tree, entry):
    tree.write(
        workflow("- uses: acme/a@v1") | {"codemods.toml": f'facts.permissions.actions."acme/a" = {entry}'}
    )
    result = codemods.run("github.limit-permissions", root=tree.root)
    assert not result.changed
    assert re.match("write the (facts on|needs of) acme/a as", result.failed[0].reason)


def test_an_action_that_uses_itself_is_declined(check):
    files = workflow("- uses: ./.github/a") | action("uses: ./.github/a")
    check("github.limit-permissions", {}, files, "are not known")


def test_each_input_that_the_table_tests_is_one_of_the_action():
    table = Facts().table("permissions")
    for name, entry in table["actions"].items():
        tested = [*entry.get("with", ()), *entry.get("without", ())]
        assert {each.partition("=")[0] for each in tested} <= set(table["inputs"][name].split()), name


def test_a_declined_job_keeps_the_default_and_the_others_are_limited(tree):
    files = workflow("- run: make")
    files[CI] += "  other:\n    uses: acme/ci/.github/workflows/a.yml@v1\n"
    root, reasons = result_of(tree, "limit-permissions", files)
    assert [data(part.get("permissions")) for part in (root, *root.get("jobs").children)] == [None, {}, None]
    assert reasons == ["the needs of acme/ci/.github/workflows/a.yml are not known"]


def calling(steps, permissions="", **around):
    caller = f"on: push\n{permissions}jobs:\n  test:\n    uses: ./{CALLED}\n"
    return {CI: caller, CALLED: workflow(steps, on="workflow_call", **around)[CI]}


def test_a_caller_gets_what_its_workflow_needs(tree):
    root, reasons = result_of(tree, "limit-permissions", calling(CHECKOUT + "- run: git push"))
    assert (data(root.get("jobs", "test", "permissions")), reasons) == ({"contents": "write"}, [])


@pytest.mark.parametrize("recipe", ["limit-permissions", "add-concurrency"])
def test_a_caller_that_is_held_back_has_its_own_line(tree, recipe):
    _, reasons = result_of(tree, recipe, calling("- uses: acme/a@v1"))
    assert sum(f": in {CALLED}, " in reason for reason in reasons) == 1


@pytest.mark.parametrize("command", ["-R a/b release upload v1 a", "release --repo=a/b upload v1 a"])
def test_gh_may_name_its_repository_first(tree, command):
    steps = f"- run: gh {command}\n  env: {{GH_TOKEN: '${{{{ github.token }}}}'}}"
    root, reasons = result_of(tree, "limit-permissions", workflow(steps))
    assert (data(root.get("jobs", "test", "permissions")), reasons) == ({"contents": "write"}, [])


def test_a_token_that_is_passed_as_a_secret_is_followed(tree):
    steps = "- run: gh release create v1\n  env: {GH_TOKEN: '${{ secrets.key }}'}"
    called = workflow(steps, on="{workflow_call: {secrets: {key: {required: true}}}}")[CI]
    caller = calling("")[CI] + "    secrets: {key: '${{ github.token }}'}\n"
    result_of(tree, "limit-permissions", {CI: caller, CALLED: called})
    assert all("contents: write" in tree.read(path) for path in (CI, CALLED))


UNKNOWN_JOB = "  other:\n    uses: acme/ci/.github/workflows/a.yml@v1\n"
JOB_TOKEN = "    env: {GITHUB_TOKEN: '${{ secrets.GITHUB_TOKEN }}'}\n"


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (workflow("- uses: acme/label@v1"), "acme/label are not known"),
        (workflow("- run: gh api repos" + TOKEN), "`gh api` is given"),
        (workflow("- run: |\n    cat <<END\n    $(gh api a)\n    END" + TOKEN), "in a heredoc"),
        (workflow("- run: npx ship", job=JOB_TOKEN), "`npx` is given"),
        (workflow("- run: pip install a; a || :; true" + TOKEN), "`pip`, `a` are given"),
        (workflow("- run: echo A=${{ github.token }} >> $GITHUB_ENV"), "store the token"),
        (workflow("- run: |\n    cat > .npmrc <<END\n    a=$GH_TOKEN\n    END" + TOKEN), "store the token"),
        (workflow("- run: make", job="    outputs: {a: '${{ github.token }}'}\n"), "hands its token on"),
        (
            workflow("- uses: actions/setup-dotnet@v4\n  env: {NUGET: '${{ github.token }}'}"),
            "token as NUGET",
        ),
        (workflow(CHECKOUT + "- run: ./release.sh"), "may push"),
        (workflow(LOGIN + "- run: gradle jib"), "for pushing"),
        (workflow(JS + "github.graphql(a)"), "github are not known"),
        (workflow(JS + "require('./a.js')()"), "runs other code"),
        (
            workflow("- uses: ./.github/a\n  with: {key: '${{ github.token }}'}")
            | action("{run: 'curl -u ${{ inputs.key }}', shell: bash}"),
            "`curl` is given",
        ),
        (workflow(CHECKOUT, on="workflow_call"), "no workflow here calls"),
        (calling(CHECKOUT, "permissions: {}\n"), "without contents: read"),
        (calling(CHECKOUT, top="permissions: read-all\n"), "asks for read-all"),
        (
            calling("") | {CALLED: workflow(CHECKOUT, on="workflow_call")[CI] + UNKNOWN_JOB},
            "whole or not at all|are not known",
        ),
        (workflow("- uses: acme/label@v1", top="permissions: {issues: write}\n"), ""),
        (workflow(CHECKOUT + "  with: {comment: true}"), "actions/checkout with comment are not known"),
        (workflow("- uses: actions/configure-pages@v5\n  with: {enablement: true}"), "with enablement"),
        (workflow("- run: docker run -e GH_TOKEN a echo" + TOKEN), "`docker` is given"),
    ],
)
def test_permissions_are_left(check, files, reason):
    check("github.limit-permissions", {}, files, reason)


PULL = "${{ github.workflow }}-${{ github.event.pull_request.number || github.run_id }}"
GATED = "    environment: live\n    if: startsWith(github.ref, 'refs/tags/')\n"
ONLY_PUSH = "${{ github.workflow }}-${{ github.event_name == 'push' && github.ref || github.run_id }}"
PUSHING = (
    "- uses: docker/build-push-action@v6\n  with:\n    push: ${{ vars.A && github.event_name == 'push' }}"
)
WAITING = "  ship:\n    needs: test\n    runs-on: ubuntu-24.04\n    steps: [run: npm publish]\n"
AFTER_GATE = workflow("- run: make", on="pull_request", job=GATED)[CI] + WAITING
BY_HAND = "- run: npm publish\n  if: github.event.inputs.ship == 'true' || inputs.ship"
READING = "    permissions: {pull-requests: read}\n"
NAMED = workflow("- run: make", on="pull_request", top="name: CI\n")


@pytest.mark.parametrize(
    ("files", "group"),
    [
        (workflow("- run: cargo build --release", on="[push, pull_request]"), PULL),
        (workflow("- run: make", on="[push, pull_request]", job=GATED), PULL),
        (workflow("- if: github.event_name == 'push'\n  run: npm publish", on="[push, pull_request]"), PULL),
        (workflow("- run: cat a >> $GITHUB_STEP_SUMMARY", on="pull_request", job="    name: Deploy\n"), PULL),
        (workflow("- run: yamllint deploy-docs.yml", on="pull_request"), PULL),
        (workflow("- run: gsutil rsync -r gs://a/b corpus", on="pull_request"), PULL),
        (workflow("- run: scp a:b . && aws s3 cp s3://a/b c", on="pull_request"), PULL),
        (workflow(PUSHING, on="pull_request"), PULL),
        ({CI: AFTER_GATE}, PULL),
        (workflow(BY_HAND, on="[pull_request, workflow_dispatch]"), PULL),
        (workflow("- name: Deploy\n  uses: acme/a@v1", on="pull_request", job=READING), PULL),
        (workflow("- run: make"), "${{ github.workflow }}-${{ github.ref }}"),
        (workflow("- run: make", on="[push, workflow_dispatch]"), ONLY_PUSH),
        (NAMED | {CALLED: NAMED[CI]}, PULL.replace("workflow", "workflow_ref")),
        (workflow("- run: make", on="{push: {tags: ['v*']}}"), ""),
        (workflow("- run: make", on="release"), ""),
    ],
)
def test_only_needless_runs_share_a_group(tree, files, group):
    root, reasons = result_of(tree, "add-concurrency", files)
    assert (root.text_at("concurrency", "group"), reasons) == (group, [])


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (workflow("- run: make", on="pull_request", job="    environment: preview\n"), "job that may deploy"),
        (workflow("- name: Deploy it\n  run: make" + TOKEN, on="pull_request"), "job that may deploy"),
        (workflow("- run: make" + TOKEN, on="pull_request", job="    name: Deploy\n"), "job that may deploy"),
        (workflow("- run: terraform apply", on="pull_request"), "as it runs `terraform apply`"),
        (workflow("- run: make ship", on="pull_request") | MAKEFILE, "` in Makefile"),
        (workflow("- run: scp a:b . && scp b c:d", on="pull_request"), "step that may deploy"),
        (workflow("- run: rsync a b:c --exclude d", on="pull_request"), "step that may deploy"),
        (workflow("- run: scp a b:$(date +%F) 2>&1", on="pull_request"), "step that may deploy"),
        (workflow("- run: scp a ${{ vars.HOST }}:b", on="pull_request"), "step that may deploy"),
        (calling(BY_HAND), "as it runs `publish`"),
        (workflow("- name: Deploy\n  uses: acme/a@v1", on="pull_request"), "job that may deploy"),
        ({CI: AFTER_GATE + "    if: always()\n"}, "as it runs `publish`"),
        (workflow(PUSHING.replace("&&", "||"), on="pull_request"), "as it uses docker/build"),
        (workflow("- run: aws s3 sync a s3://b", on="pull_request"), "step that may deploy"),
        (workflow("- uses: docker/build-push-action@v6\n  with: {push: true}"), "as it uses docker/build"),
        (workflow("- run: make ${{ secrets.KEY }}"), "as it has a secret"),
        (workflow("- run: make", top="permissions: {id-token: write}\n"), "can write"),
        (workflow("- run: make", runner="self-hosted"), "runner of its own"),
        (workflow("- uses: acme/sync@v1"), "step that may deploy"),
        (workflow("- run: git diff ${{ github.event.before }}"), "each push changed"),
        (workflow("- run: make", on="{pull_request: {types: [opened, closed]}}"), "different things"),
        (workflow("- run: make", on="{pull_request_target: {types: [labeled]}}"), "different things"),
        (workflow("- if: github.event.label.name\n  run: make", on="pull_request"), "different things"),
        (workflow("- run: make", on="[pull_request, workflow_call]"), "group of its caller"),
        (calling("- run: make", top="concurrency: a\n"), "group already"),
        ({CI: workflow("- run: make")[CI] + UNKNOWN_JOB}, "another repository"),
    ],
)
def test_concurrency_is_declined(check, files, reason):
    check("github.add-concurrency", {}, files, reason)


def test_hardening_is_the_same_for_a_file_saved_on_windows(tree):
    text = workflow(CHECKOUT + '- run: |\n    echo "é ${{ github.head_ref }}"\n    make', on="pull_request")[
        CI
    ]
    result_of(tree, "harden", {CI: text})
    hardened = tree.read(CI)
    tree.write({CI: "\ufeff" + text.replace("\n", "\r\n")}).codemods("run", "github.harden", "--write")
    assert tree.read(CI) == "\ufeff" + hardened.replace("\n", "\r\n")
    assert all(key in hardened for key in ("env:", "persist-credentials:", "permissions:", "concurrency:"))


@pytest.mark.parametrize("recipe", ["move-expressions-to-env", "drop-credentials", "limit-permissions"])
def test_hardening_is_due_until_it_is_done(tree, recipe):
    def count():
        file = File(CI, Workspace(Folder(tree.root)), "", Findings())
        return len(list(Catalogue().load(f"github.{recipe}").due(file)))

    tree.write(workflow(CHECKOUT + '- run: echo "${{ github.head_ref }}"\n- run: echo ${{ github.sha }}'))
    assert count() == 1
    result_of(tree, "harden", {})
    assert count() == 0
