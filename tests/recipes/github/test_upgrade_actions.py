"""The expected versions come from the facts, so that renewing those changes no test."""

import re

import pytest

import codemods
from codemods.github.actions.releases import known_releases
from codemods.model.facts import Facts
from tests.github.files import ACTION, CALLED, CI, action, job, workflow

RECIPE = "github.upgrade-actions"
COMMIT = "1" * 40
PUSH_TARGET = "pull_request_target"


def newest(name):
    return known_releases(Facts(), name)[-1].tags


def step(uses, *inputs, to=None):
    """A step that goes to the newest version, or `to` another one."""
    name, old = uses.split("@")
    lines = [f"uses: {name}@«{old}→{to or newest(name)[0]}»", *(["with:"] if inputs else [])]
    return "\n  ".join(["\n".join(lines), *inputs])


def stays(uses, *inputs):
    return step(uses, *inputs, to=uses.partition("@")[2])


def added(*lines):
    return "«→" + "".join(f"\n  {line}" for line in lines) + "»"


def script(*lines, version="v3", to=None):
    return step(f"actions/github-script@{version}", "script: |", *(f"  {line}" for line in lines), to=to)


def upload(name, version="v4"):
    return step(f"actions/upload-artifact@{version}", f"name: {name}", "path: out")


def after(*needs, steps):
    return job(*steps, id="ship", more=f"needs: [{', '.join(needs)}]")


EDITS = {
    "a channel that was the default": job(
        step(
            "cachix/install-nix-action@v10",
            "install_options: -v" + added("nix_path: nixpkgs=channel:nixpkgs-unstable"),
        )
    ),
    "a composite successor": job(step("pre-commit/action@v2.0.0")),
    "a major": job(step("actions/checkout@v2")),
    "a release": job(step("actions/checkout@v2.3.4", to=newest("actions/checkout")[-1])),
    "a minor that has no tag": job(step("actions/checkout@v3.1", to=newest("actions/checkout")[-1])),
    "a major that has no tag": job(step("astral-sh/setup-uv@v7")),
    "a release within the newest major": job(
        step("Swatinem/rust-cache@v2.0.0", to=newest("swatinem/rust-cache")[-1])
    ),
    "a branch of releases": job(step("actions/cache@releases/v2")),
    "a folder": job(step("github/codeql-action/init@v2", "languages: go")),
    "a comment on something else": job(step("actions/cache@v2") + " # for Python 3.12"),
    "a branch": job(stays("actions/checkout@main")),
    "newer than the facts": job(stays("actions/checkout@v99")),
    "unknown": job(stays("acme/fetch@v1")),
    "an alias": job(step("actions/cache@v2").replace("uses: ", "uses: &cache "), "uses: *cache"),
    "a default": job(step("actions/checkout@v1") + "«→\nwith:\n  fetch-depth: 0»"),
    "a default that is given": job(step("actions/checkout@v1", "Fetch-Depth: 5")),
    "a default that another input replaces": job(step("actions/setup-python@v3", "python-version-file: a")),
    "a value": job(step("actions/setup-java@v1", "java-version: '«1.8→8»'" + added("distribution: zulu"))),
    "a name": job(step("codecov/codecov-action@v3", "token: a", "«file→files»: a.xml  # kept")),
    "an input that comes back": job(step("codecov/codecov-action@v3", "token: a", "gcov_args: -p")),
    "an input that never was": job(step("actions/checkout@v3", "depht: 1")),
    "the only input": job(step("actions/setup-node@v3") + "«\nwith:\n  always-auth: true→»"),
    "flow style": job(step("actions/setup-go@v3") + "\nwith: {go-version: '1.20'«→, cache: false»}"),
    "a secret": job(
        step("codecov/codecov-action@v3", "flags: a" + added("token: ${{ secrets.CODECOV_TOKEN }}"))
    ),
    "an input that is dropped and added": job(
        step("actions/stale@v3", "stale-issue-message: Old", "days-before-pr-stale: «5→-1»")
        + added("days-before-pr-close: -1", "close-issue-reason: completed")
    ),
    "an output": job(
        step("peter-evans/create-pull-request@v2") + "\nid: pr",
        "if: steps.pr.outputs.«pr_number→pull-request-number»\nrun: echo",
    ),
    "a variable": job(
        step("docker/build-push-action@v5") + "«→\nenv:\n  DOCKER_BUILD_RECORD_UPLOAD: false»",
        upload("a"),
        step("actions/download-artifact@v4", "name: a"),
    ),
    "calls": job(
        script(
            "// é: github.issues.get() and 'github.pulls' are only text",
            "const all = await github.paginate(github.«→rest.»issues.list, {sha: '${{ github.sha }}'})",
            "await github",
            "  .«→rest.»pulls.merge(${{ github.event.number }}); await github.rest.git.getRef(a.github)",
            "github?.«→rest.»repos.get()",
        )
    ),
    "one artifact": job(upload("dist"))
    + after("test", steps=[step("actions/download-artifact@v4") + "«→\nwith:\n  name: dist\n  path: dist»"]),
    "one artifact by pattern": job(upload("a-1"), upload("b"))
    + after("test", steps=[step("actions/download-artifact@v4", "pattern: a-*", "path: out«→/a-1»")]),
    "one artifact before, and one after": job(
        upload("a"), step("actions/download-artifact@v4") + "«→\nwith:\n  name: a\n  path: a»", upload("b")
    ),
    "two artifacts": job(upload("a", "v3"), upload("b", "v3"))
    + after("test", steps=[step("actions/download-artifact@v3")]),
    "two artifacts on one condition": job("if: vars.A\n" + upload("${{ matrix.os }}"), matrix="os: [x, y]")
    + after("test", steps=[step("actions/download-artifact@v4")]),
    "a step that two jobs share": job("&up\n" + upload("a-${{ github.job }}", "v3")) + job("*up", id="b"),
    "parts of one artifact": job(upload("a«→-${{ matrix.os }}»", "v2"), matrix="os: [x, y]")
    + after(
        "test", steps=[step("actions/download-artifact@v2", "«name: a→pattern: a-*\n  merge-multiple: true»")]
    ),
    "pages": job(step("actions/upload-pages-artifact@v1", "path: site" + added("include-hidden-files: true")))
    + after("test", steps=[step("actions/deploy-pages@v1")]),
    "dotfiles of an early v4": job(
        step("actions/upload-artifact@v4.1.0", "path: .out", to=newest("actions/upload-artifact")[-1])
        + added("include-hidden-files: true")
    ),
    "dotfiles that v4 left out already": job(step("actions/upload-artifact@v4", "path: .out")),
}


@pytest.mark.parametrize("name", EDITS)
def test_edit(check, name):
    check(RECIPE, {}, {CI: workflow(EDITS[name])})


DECLINES = {
    "pinned": (job(f"uses: actions/checkout@{COMMIT} # v3.1.0"), "pinned to a commit"),
    "pinned with no comment": (job(f"uses: actions/checkout@{COMMIT[:8]}"), "no comment says"),
    "as far as is safe": (
        job(step("codecov/codecov-action@v1", "functionalities: fixes", to="v3")),
        "stays at v3: codecov/codecov-action@v4 has no input functionalities",
    ),
    "an input of an early release": (job(stays("actions/setup-python@v6", "pip-install: a")), "no input"),
    "both names": (job(stays("codecov/codecov-action@v4", "file: a", "files: b")), "both file and files"),
    "a value from the matrix": (
        job(stays("actions/setup-java@v1", "java-version: ${{ matrix.java }}"), matrix="java: [1.8, 11]"),
        "Java 1.8 is called 8",
    ),
    "shared inputs": (
        job(stays("actions/setup-java@v1") + "\nwith: &java\n  java-version: 11"),
        "anchor shares",
    ),
    "a comment on the version": (job("uses: actions/cache@v2 # keep v2 for now"), "may become untrue"),
    "inputs that a run gives": (
        job("uses: actions/setup-go@v3\nwith: ${{ fromJSON(vars.A) }}"),
        "only a run",
    ),
    "another design": (job(stays("docker/build-push-action@v1", "tags: a")), "another design"),
    "an old container": (job(stays("actions/checkout@v1"), more="container: centos:7"), "too old for Node"),
    "an old container from the matrix": (
        job(
            stays("actions/checkout@v1"),
            matrix="os: [ubuntu:16.04]",
            more="container:\n  image: ${{ matrix.os }}",
        ),
        "too old for Node",
    ),
    "the client is handed on": (job(script("require('./a.js')({github})", to="v4")), "hands `github` on"),
    "no JavaScript": (job(script("github.issues.get((", to="v4")), "cannot be read"),
    "a script that a run gives": (job(script("${{ vars.SCRIPT }}", to="v4")), "only a run knows"),
    "a name that the action gives": (job(script("const {exec} = require('a')", to="v3")), "cannot declare"),
    "a renamed method": (job(script("github.repos.getContents()", version="v2", to="v2")), "another name"),
    "artifacts that may be one": (
        job(upload("a"))
        + job(upload("b"), id="b")
        + after("test", steps=[stays("actions/download-artifact@v4")]),
        "how many this finds",
    ),
    "artifacts of which one is for failures": (
        job(upload("a"), "if: failure()\n" + upload("b"))
        + after("test", steps=[stays("actions/download-artifact@v4")]),
        "how many this finds",
    ),
    "artifacts of legs that a run decides": (
        job(upload("${{ matrix.a }}"), matrix="a: ${{ fromJSON(vars.A) }}")
        + after("test", steps=[stays("actions/download-artifact@v4")]),
        "how many this finds",
    ),
    "artifacts of another run": (
        job(stays("actions/download-artifact@v4", "run-id: 1")),
        "how many this finds",
    ),
    "one end is pinned": (
        job(stays("actions/upload-artifact@v3", "path: a"), f"uses: actions/download-artifact@{COMMIT} # v3"),
        "pinned to a commit",
    ),
    "named in an input": (job("uses: acme/retry@v1\nwith:\n  action: actions/cache@v2"), "outside a `uses`"),
}


@pytest.mark.parametrize("name", DECLINES)
def test_decline(check, name):
    jobs, reason = DECLINES[name]
    check(RECIPE, {}, {CI: workflow(jobs)}, reason)


def test_a_forks_code_is_not_allowed_unasked(check):
    checkout = stays("actions/checkout@v3.1.0", "ref: ${{ github.event.pull_request.head.sha }}")
    check(RECIPE, {}, {CI: workflow(job(checkout), on=PUSH_TARGET)}, "refuses a fork's code")


def test_an_action_is_given_no_secret_as_it_can_read_none(check):
    result = check(RECIPE, {}, {ACTION: action(step("codecov/codecov-action@v3"))})
    assert "have the callers pass one" in result.notes[0].message


def test_an_input_that_was_ignored_gets_a_note(check):
    result = check(RECIPE, {}, {CI: workflow(job(step("actions/setup-go@v2", "cache: true")))})
    assert result.notes[0].message == "v2 ignored cache, which now takes effect"


def test_a_file_of_the_repository_can_decide(check):
    node = step("actions/setup-node@v4", "node-version: 22" + added("package-manager-cache: false"))
    check(RECIPE, {}, {CI: workflow(job(node)), "package.json": '{"packageManager": "npm@10"}'})


def test_artifacts_of_a_called_workflow_move_in_the_same_change(check):
    files = {
        CI: workflow(
            f"  test:\n    uses: ./{CALLED}\n",
            after("test", steps=[step("actions/download-artifact@v3", "name: a")]),
        ),
        CALLED: workflow(job(upload("a", "v3")), on="workflow_call"),
    }
    descriptions = check(RECIPE, {}, files).descriptions
    assert descriptions[CI] == descriptions[CALLED]


LABELS = ".github/labeler.yml"
LABELER = {CI: workflow(job(step("actions/labeler@v4") + "«→\nwith:\n  dot: false»"), on=PUSH_TARGET)}


def test_the_labels_get_the_new_format(check):
    old = "docs:\n  - docs/**  # all of it\n  - '*.md'\ncode:\n  - any: ['src/**', '!src/a']\n"
    new = (
        "docs:\n  - changed-files:\n      - any-glob-to-any-file:\n"
        "          - docs/**  # all of it\n          - '*.md'\n"
        "code:\n  - changed-files:\n      - all-globs-to-any-file: ['src/**', '!src/a']\n"
    )
    check(RECIPE, {}, LABELER | {LABELS: f"«{old}→{new}»"})


@pytest.mark.parametrize(
    ("labels", "steps", "reason"),
    [
        ({}, 1, "cannot be read here"),
        ({LABELS: "a:\n- any: [a]\n  all: [b]\n"}, 1, "cannot be rewritten"),
        ({LABELS: "a: &a [a]\nb: *a\n"}, 1, "an alias"),
        ({LABELS: "a: [a]\n"}, 2, "another step"),
    ],
)
def test_labels_that_cannot_be_rewritten_keep_the_action(check, labels, steps, reason):
    check(RECIPE, {}, {CI: workflow(job(*[stays("actions/labeler@v4")] * steps))} | labels, reason)


def test_check_reports_what_is_past_its_end_and_can_move(tree):
    refs = "checkout@v3", "checkout@v5", f"cache@{COMMIT} # v4.0.0", "cache@main", "upload-artifact@v3"
    steps = [f"uses: actions/{ref}" for ref in refs] + ["uses: actions-rs/cargo@v1"]
    said = tree.write({CI: workflow(job(*steps))}).codemods("check").stdout
    assert set(re.findall(r"actions\S*/\S+", said)) == {
        "actions/checkout@v3",
        "actions/cache@v4.0.0",
        "actions/upload-artifact@v3",
        "actions-rs/cargo",
    }


def test_the_description_says_why(check):
    result = check(
        RECIPE, {}, {CI: workflow(job(step("actions/setup-go@v3", "go-version: 1" + added("cache: false"))))}
    )
    assert result.descriptions[CI] == [
        f"Move actions/setup-go from v3, which runs on Node 16, to {newest('actions/setup-go')[0]}; "
        "add cache: false, because that was the default before v4"
    ]


OWN_FACTS = """
[facts.action-releases."Acme/fetch"]
v1 = { tags = ["v1"], runtime = "node16", inputs = { url = "" } }
v2 = { tags = ["v2", "v2.0.1"], runtime = "node24", inputs = { address = "" } }

[facts.actions]
"Acme/fetch".v2.address = { rename.url = "address", why = "v2 calls it that" }
"actions/cache".hold = "v4"
"""


def test_the_settings_add_an_action_and_hold_another(check):
    steps = job(step("acme/fetch@v1", "«url→address»: a", to="v2"), step("actions/cache@v2", to="v4"))
    check(RECIPE, {}, {CI: workflow(steps), "codemods.toml": OWN_FACTS})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("rename.url", "renam.url", "a rule has no key renam"),
        (', why = "v2 calls it that"', "", "says `why`"),
        ("rename.url", "when.with.url = '(', rename.url", "unterminated"),
        ("rename.url", "when.moon = 'full', rename.url", "cannot be on moon"),
        ('tags = ["v1"]', 'tags = "v1"', "a release is a table"),
        ('hold = "v4"', 'hold = "yes"', "hold is a major"),
    ],
)
def test_faulty_facts_are_an_error(tree, old, new, message):
    steps = job("uses: acme/fetch@v1", "uses: actions/cache@v2")
    tree.write({CI: workflow(steps), "codemods.toml": OWN_FACTS.replace(old, new)})
    assert message in codemods.run(RECIPE, root=tree.root).failed[0].reason


def test_each_rule_names_inputs_that_its_version_has():
    facts = Facts()
    checked = 0
    for name, entry in facts.table("actions").items():
        releases = known_releases(facts, name) if "/" in name else []
        for version in filter(re.compile(r"v\d").match, entry if releases else []):
            taken = {each for r in releases if r.numbers[0] >= int(version[1]) for each in r.manifest.inputs}
            for rule in entry[version].values():
                assert {*rule.get("add", {}), *rule.get("rename", {}).values()} <= taken, (name, version)
                checked += 1
    assert checked


@pytest.mark.parametrize(
    ("arguments", "steps", "reason"),
    [
        (
            {"version": "v3"},
            step("actions/setup-java@v1", "java-version: 11" + added("distribution: zulu"), to="v3"),
            "",
        ),
        ({"version": "v3"}, stays("actions/setup-java@v4"), "is older"),
        ({"version": "v3", "force": True}, step("actions/setup-java@v4", to="v3"), ""),
        ({"version": "v5", "comment": "v5"}, f"uses: actions/setup-java@{COMMIT} # v4", "undo its pin"),
        (
            {"action": "actions/upload-pages-artifact", "version": "v4"},
            stays("actions/upload-pages-artifact@v3"),
            "no input",
        ),
        ({"action": "acme/kit", "version": "scan/v2"}, stays("acme/kit/pack@pack/v1"), "another folder"),
        ({"action": "acme/kit", "version": "scan/v2"}, step("acme/kit/scan@scan/v1", to="scan/v2"), ""),
    ],
)
def test_a_version_that_is_asked_for_gets_the_same_migrations(check, arguments, steps, reason):
    arguments = {"action": "actions/setup-java"} | arguments
    check(
        "github.set-action-version",
        arguments,
        {CI: workflow(job(steps))},
        reason and f"{reason}|still mentioned",
    )


def test_a_download_follows_an_upload_whose_version_is_asked_for(check):
    steps = job(
        step("actions/upload-artifact@v3", "path: a", to="v4"),
        step("actions/download-artifact@v3", "name: artifact"),
    )
    check(
        "github.set-action-version",
        {"action": "actions/upload-artifact", "version": "v4"},
        {CI: workflow(steps)},
    )
