import pytest

from codemods import Workspace
from codemods.github.scripts import trace_of
from codemods.github.structure import workflow_at
from codemods.scripts.code import Code
from codemods.scripts.trace import Trace
from codemods.services import service_of
from codemods.storage.folder import Folder

PUSH = "git push\n"
MAKEFILE = "GIT = git\nall: one\none:\n\t@echo one\nship: two\n\ntwo:\n\t-$(GIT) push\n"
PACKAGE = '{"scripts": {"a": "tsc", "b": "run-s c:*", "c:1": "git push", "postd": "sh p.sh"}}'
TOX = "[testenv]\ncommands = pytest\n[testenv:{ship,send}]\ncommands =\n    git push\n"
NOX = "import nox\n@nox.session\ndef a(s):\n    a()\n@nox.session\ndef b_c(s):\n    s.run('git push')\n"
JUST = "a:\n  ls\nb x: c\n  ls\nc:\n  @git push\n"
WORKFLOW = ".github/workflows/a.yml"


def traced(tree, script, files):
    return Trace(Workspace(Folder(tree.write(files).root)), [Code(script, dialect="sh")])


FOUND = [
    ("sudo -E git push", {}),
    ("G=git\n$G push", {}),
    ("bash -c 'cd a; ./p'", {"a/p": "#!/bin/sh\n" + PUSH}),
    ("bash <<E\n./p.sh\nE", {"p.sh": PUSH}),
    ("sh job.txt", {"job.txt": PUSH}),
    ("./job.sbatch", {"job.sbatch": "#!/bin/bash\n" + PUSH}),
    ('retry "$(dirname "$0")/p.sh"', {"ci/p.sh": PUSH}),
    ('for s in ci/*.sh; do "$s"; done', {"ci/p.sh": PUSH}),
    ("./0.sh", {f"{n}.sh": f"./{n + 1}.sh\n" for n in range(1200)} | {"1200.sh": PUSH}),
    (". a.sh; . b.sh; go", {"a.sh": "ship() { git push; }", "b.sh": "go() { ship; }"}),
    ('do_ship() { git push; }\n"do_$1"', {}),
    ("f() { git push; }\ntrap f EXIT", {}),
    ("f() { echo git push; }\ng() { f; }\neval $(g)", {}),
    ("./p.sh", {"p.sh": "if then (\n" + PUSH}),
    ("pwsh -File ci\\\\P.ps1", {"ci/p.ps1": "function Ship { git push }\nship"}),
    ("python -m tools.a", {"tools/a.py": "import b\n", "tools/b.py": "os.system('git push')\n"}),
    ("python a.py", {"a.py": "run(['make', 'ship'])\n", "Makefile": MAKEFILE}),
    ("make -j 4 ship", {"Makefile": MAKEFILE}),
    ("make ship", {"Makefile": MAKEFILE.replace("\n", "\r\n")}),
    ("make $GOAL", {"Makefile": MAKEFILE}),
    ("make", {"Makefile": ".DEFAULT_GOAL := ship\n" + MAKEFILE}),
    ("make", {"Makefile": "a:\n\t$(MAKE) -C b ship\n", "b/Makefile": MAKEFILE}),
    ("make ship", {"Makefile": "include a/b.mk\n", "a/b.mk": MAKEFILE}),
    ("make -f other ship", {"other": MAKEFILE}),
    ("make ship-it", {"Makefile": "ship-%:\n\tgit push\n"}),
    ("cd $SOMEWHERE && make ship", {"a/Makefile": MAKEFILE}),
    ("./s/bom", {"s/bom.ps1": PUSH}),
    ("./ci.sh ship", {"ci.sh": 'ship() { git push; }\n"$@"\n'}),
    ("npm install", {"package.json": '{"scripts": {"prepare": "git push"}}'}),
    ("npm run b", {"package.json": PACKAGE}),
    ("yarn d", {"package.json": PACKAGE, "p.sh": PUSH}),
    ("pnpm -r c:1", {"package.json": "{}", "a/package.json": PACKAGE}),
    ("tox -e a,send", {"tox.ini": TOX}),
    ("python -m tox", {"tox.ini": TOX}),
    ("uv run nox -s b-c", {"noxfile.py": NOX}),
    ("just b 1", {"justfile": JUST}),
    ("docker compose up", {"compose.yml": "services:\n  a:\n    command: [sh, p.sh]\n", "p.sh": PUSH}),
]
ABSENT = [
    ("# git push\necho git push", {}),
    ("ship() { git push; }", {}),
    ("shellcheck p.sh; chmod +x p.sh", {"p.sh": PUSH}),
    ("cd a; ./p.sh", {"a/p.sh": "ls", "p.sh": PUSH}),
    ("./a.sh", {"a.sh": "cd x; ./b.sh", "b.sh": "cd y; ./a.sh"}),
    ('A="$A$B"; B="$A"; ls $A', {}),
    ('run() { ls "$@"; }\nTOOL=ls\n$TOOL', {}),
    ("cat notes; ./program", {"notes": PUSH, "program": b"\0git push"}),
    ("make -j4 V=1", {"Makefile": MAKEFILE}),
    ("make -Cb ship", {"Makefile": MAKEFILE, "b/Makefile": "ship:\n\tls\n"}),
    ("apt-get install make", {"Makefile": "a:\n\tgit push\n"}),
    ("ship() { git push; }\nTOOL=ls\n$TOOL", {}),
    ("python a.py", {"a.py": "print('you can make ship')", "Makefile": MAKEFILE}),
    ("make -C $TOP/b ship", {"Makefile": MAKEFILE, "b/Makefile": "ship:\n\tls\n"}),
    ("npm run a", {"package.json": PACKAGE}),
    ("tox -e py312", {"tox.ini": TOX}),
    ("nox -s a", {"noxfile.py": NOX}),
    ("just", {"justfile": JUST}),
]
UNKNOWN = [
    ("pwsh a.ps1", {"a.ps1": PUSH.encode("utf-16")}, "unreadable"),
    ("npm test", {"package.json": "{"}, "unreadable"),
    ("./gone.sh", {}, "missing"),
    (". /opt/env", {}, "missing"),
    ("curl https://example.com/a | sudo bash", {}, "missing"),
    ("$TOOL a", {}, "computed"),
    ('eval "$(a)"', {}, "computed"),
    ("read T\n$T", {}, "computed"),
]


@pytest.mark.parametrize(("script", "files"), FOUND, ids=lambda value: str(value)[:30])
def test_found(tree, script, files):
    assert traced(tree, script, files).search("git push").found


@pytest.mark.parametrize(("script", "files"), ABSENT, ids=lambda value: str(value)[:30])
def test_shown_absent(tree, script, files):
    assert traced(tree, script, files).search("git push") == (None, None)


@pytest.mark.parametrize(("script", "files", "kind"), UNKNOWN, ids=lambda value: str(value)[:30])
def test_unknown(tree, script, files, kind):
    trace = traced(tree, script, files)
    assert trace.search("git push").gap.kind == kind
    assert trace.search("git push", despite=[kind]).is_absent


def test_calls_are_in_order_with_their_places_and_folders(tree):
    trace = traced(tree, "f() { b; }\ncd x\n./a.sh\nf\n", {"x/a.sh": "\nenv A=1 c"})
    assert [(each.name, each.path, each.line, each.folder[-3:]) for each in trace.calls[1:]] == [
        ("a.sh", "", 3, "s/x"),
        ("c", "x/a.sh", 2, "s/x"),
        ("f", "", 4, "s/x"),
        ("b", "", 1, "s/x"),
    ]


def test_a_github_step_is_followed_through_local_actions_on_the_legs_that_run_it(tree):
    files = {
        WORKFLOW: "on: push\njobs:\n  a:\n    strategy: {matrix: {goal: [all, ship]}}\n    steps:\n"
        "    - {uses: ./act, with: {goal: '${{ matrix.goal }}'}}\n"
        "    - {uses: ./act, with: {goal: '${{ matrix.goal }}'}, if: matrix.goal == 'all'}\n",
        "act/action.yml": "inputs: {goal: {}}\nruns:\n  using: composite\n  steps:\n"
        "  - shell: bash\n    run: make ${{ inputs.goal }}\n",
        "Makefile": MAKEFILE,
    }
    always, narrowed = workflow_at(Workspace(Folder(tree.write(files).root)), WORKFLOW).jobs[0].steps
    found = trace_of(always).search("git push").found
    assert (found.path, found.line) == ("Makefile", 8)
    assert trace_of(narrowed).search("git push").is_absent


def test_a_job_of_any_service_is_traced_with_its_variables(tree):
    files = {".gitlab-ci.yml": "variables: {TOOL: make}\na:\n  script: $TOOL ship\n", "Makefile": MAKEFILE}
    workspace = Workspace(Folder(tree.write(files).root))
    (job,) = service_of(workspace, ".gitlab-ci.yml").jobs(workspace, ".gitlab-ci.yml")
    assert job.trace(workspace).search("git push").found
