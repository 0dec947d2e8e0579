import os
import subprocess

import pytest
import yaml

import codemods
from codemods.github.actions.releases import known_releases
from codemods.model.facts import Facts
from tests.github.files import ACTION, CI, action, job, workflow

RECIPE = "github.replace-archived-actions"
COMMIT = "1" * 40


def newest(name):
    return f"{name}@{known_releases(Facts(), name)[-1].tags[0]}"


def uses(name, *inputs):
    return "\n  ".join([f"uses: {name}\nwith:", *inputs])


def cargo(*inputs):
    return uses("actions-rs/cargo@v1", *inputs)


def toolchain(*inputs):
    return uses("actions-rs/toolchain@v1", *inputs)


def gradle(*inputs):
    return uses("gradle/gradle-build-action@v2", *inputs)


def asset(path, name, url="steps.made.outputs.upload_url"):
    inputs = f"upload_url: ${{{{ {url} }}}}", f"asset_path: {path}", f"asset_name: {name}"
    return uses("actions/upload-release-asset@v1", *inputs, "asset_content_type: text/plain")


RUST = "dtolnay/rust-toolchain@master"
RELEASE = newest("softprops/action-gh-release")
GRADLE = newest("gradle/actions/setup-gradle")
CROSS = "run: cargo +stable install cross --locked"
TAG = "tag_name: ${{ github.ref }}"
# Each has the steps before, the steps after, and what else the job has.
EDITS = {
    "a toolchain": (
        [toolchain("profile: minimal", "toolchain: 1.70.0", "override: true", "target: wasm32-wasip1")],
        [uses(RUST, "toolchain: 1.70.0", "target: wasm32-wasip1")],
    ),
    "a component of the default profile": (
        [toolchain("toolchain: beta", "default: true"), "run: cargo clippy"],
        [uses(RUST, "toolchain: beta", "components: clippy"), "run: cargo clippy"],
    ),
    "a toolchain that is not the default": (
        [toolchain("toolchain: nightly", "profile: minimal", "components: miri, src")],
        ["run: rustup toolchain install nightly --profile minimal --component miri,src --no-self-update"],
    ),
    "the hash of rustc": (
        ["id: rust\n" + toolchain("toolchain: stable"), "run: echo ${{ steps.rust.outputs.rustc_hash }}"],
        ["id: rust\n" + uses(RUST, "toolchain: stable"), "run: echo ${{ steps.rust.outputs.cachekey }}"],
    ),
    "a command": (
        ["name: Test\n" + cargo("command: test", "toolchain: +nightly", "args: >", "  --all", "  -- a::b")],
        ["name: Test\nrun: cargo +nightly test --all -- a::b"],
    ),
    "a pinned command": ([uses(f"actions-rs/cargo@{COMMIT} # v1.0.3", "command: doc")], ["run: cargo doc"]),
    "a default folder": (
        [cargo("command: doc")],
        ["run: cargo doc\nworking-directory: ."],
        {"more": "defaults: {run: {working-directory: web}}"},
    ),
    "quotes on Windows": (
        [cargo("command: test", 'args: --features "a b"')],
        ['run: cargo test --features "a b"\nshell: bash'],
        {"runner": "windows-2025"},
    ),
    "cross": (
        [cargo("command: build", "use-cross: true"), cargo("command: test", "use-cross: true")],
        [CROSS, "run: cross build", "run: cross test"],
    ),
    "cross on some legs": (
        ["if: github.ref_type == 'tag'\n" + cargo("command: test", "use-cross: ${{ matrix.cross }}")],
        [
            f"if: (github.ref_type == 'tag') && matrix.cross\n{CROSS}",
            "if: github.ref_type == 'tag'\nrun: ${{ matrix.cross && 'cross' || 'cargo' }} test",
        ],
        {"matrix": "cross: [true, false]"},
    ),
    "cross by a string": (
        [cargo("command: test", "use-cross: ${{ matrix.cross }}")],
        [
            f"if: format('{{0}}', matrix.cross) == 'true'\n{CROSS}",
            "run: ${{ format('{0}', matrix.cross) == 'true' && 'cross' || 'cargo' }} test",
        ],
        {"matrix": "cross: ['true', 'false']"},
    ),
    "a crate": ([uses("actions-rs/install@v0.1", "crate: a", "version: latest")], ["run: cargo install a"]),
    "a draft with an asset": (
        [
            "id: made\n"
            + uses("actions/create-release@v1", TAG, "release_name: R ${{ github.ref }}", "draft: true"),
            asset("out/a.txt", "a.txt"),
            "run: echo ${{ steps.made.outputs.html_url }}",
        ],
        [
            "id: made\n" + uses(RELEASE, TAG, "name: R ${{ github.ref_name }}", "draft: true"),
            uses(RELEASE, "files: out/a.txt", TAG, "draft: true", "fail_on_unmatched_files: true"),
            "run: echo ${{ steps.made.outputs.url }}",
        ],
    ),
    "a new tag and a token of one's own": (
        [uses("actions/create-release@v1", "tag_name: nightly")],
        [
            uses(
                RELEASE,
                "tag_name: nightly",
                "token: ${{ secrets.BOT }}",
                "target_commitish: ${{ github.sha }}",
            )
        ],
        {"more": "env:\n  GITHUB_TOKEN: ${{ secrets.BOT }}"},
    ),
    "builds of Gradle": (
        [
            gradle("arguments: build", "cache-read-only: true"),
            gradle("arguments: test", "build-root-directory: a"),
        ],
        [
            uses(GRADLE, "cache-read-only: true", "cache-provider: basic"),
            "run: ./gradlew build",
            "run: ./gradlew test\nworking-directory: a",
        ],
    ),
    "a build with no wrapper": (
        ["if: always()\n" + gradle("arguments: build", "gradle-version: '8.10'", "cache-disabled: true")],
        [
            f"uses: {GRADLE}\nif: always()\nwith:\n  gradle-version: '8.10'\n  cache-disabled: true",
            "if: always()\nrun: gradle build",
        ],
    ),
    "a Ruby": (
        [uses("actions/setup-ruby@v1", "ruby-version: 2.7.x")],
        [uses(newest("ruby/setup-ruby"), "ruby-version: '2.7'")],
    ),
}


def jobs_of(steps, runner="ubuntu-24.04", **around):
    return workflow(job(*steps, **around)).replace("ubuntu-24.04", runner)


@pytest.mark.parametrize("name", EDITS)
def test_edit(check, name):
    before, after, *around = EDITS[name]
    old, new = (jobs_of(steps, **dict(*around)) for steps in (before, after))
    check(RECIPE, {}, {CI: f"«{old}→{new}»"})


DECLINES = {
    "no toolchain": (toolchain("override: true"), "does not read the file", {}),
    "an output": (
        "id: a\n" + toolchain("toolchain: stable") + "\nname: ${{ steps.a.outputs.rustc }}",
        "no output",
        {},
    ),
    "a pattern": (cargo("command: run", "args: -- *.txt"), "a shell would read", {}),
    "a variable from the matrix": (
        cargo("command: run", "args: ${{ matrix.a }}"),
        "a shell would read",
        {"matrix": "a: [$HOME]"},
    ),
    "text of others": (cargo("command: run", "args: ${{ github.head_ref }}"), "others choose", {}),
    "an input of a command": (cargo("command: run", "folder: a"), "no input folder", {}),
    "an input of an action": (uses("tibdex/github-app-token@v1", "installation_id: 1"), "no input", {}),
    "no successor": ("uses: actions-rs/grcov@v0.1", "no successor", {}),
    "pinned": (f"uses: gradle/wrapper-validation-action@{COMMIT}", "pinned to a commit", {}),
    "a shared step": ("&a\n" + gradle("arguments: build"), "anchor shares the step", {}),
    "a shared action": (uses("&a actions-rs/cargo@v1", "command: doc"), "anchor shares its", {}),
    "no gh": (asset("a", "b"), "may have no gh", {"more": "container: alpine"}),
    "its own variable": (asset("${{ env.A }}", "b") + "\nenv: {A: a}", "its own variables", {}),
}


@pytest.mark.parametrize("name", DECLINES)
def test_decline(check, name):
    step, reason, around = DECLINES[name]
    check(RECIPE, {}, {CI: jobs_of([step], **around)}, reason)


def test_an_override_of_the_toolchain_file_is_declined(check):
    files = {
        CI: jobs_of([toolchain("toolchain: beta", "override: true")]),
        "rust-toolchain.toml": "[toolchain]",
    }
    check(RECIPE, {}, files, "does not override")


def test_a_command_in_an_action_gets_a_shell(check):
    old, new = action(cargo("command: doc")), action("run: cargo doc\nshell: bash")
    check(RECIPE, {}, {ACTION: f"«{old}→{new}»"})


def test_an_asset_of_another_name_goes_to_its_address(tree, tmp_path):
    tree.write({CI: jobs_of([asset("out/a b.txt", "c d.txt", "github.event.release.upload_url")])})
    codemods.run(RECIPE, root=tree.root, write=True)
    (step,) = yaml.safe_load(tree.read(CI))["jobs"]["test"]["steps"]
    assert step["env"]["UPLOAD_URL"] == "${{ github.event.release.upload_url }}"
    variables = os.environ | step["env"] | {"UPLOAD_URL": "host/1/assets{?name,label}"}
    script = 'gh() { printf "%s|" "$@"; }\n' + step["run"]
    said = subprocess.run([step["shell"], "-c", script], env=variables, capture_output=True, text=True).stdout
    assert said.endswith(
        "POST|host/1/assets|-f|name=c d.txt|-H|Content-Type: text/plain|--input|out/a b.txt|"
    )


def test_the_settings_add_an_action(check):
    settings = """[facts.archived-actions]
"acme/old" = { successor = "acme/new@v2", rules.a = { rename.a = "b", why = "it is called that" } }
"acme/lint".rules.run = { run = ["lint", "--only {files}"], why = "the action did that" }
"""
    old = jobs_of([uses("acme/old@v1", "a: 1"), uses("acme/lint@v1", "files: src")])
    new = jobs_of([uses("acme/new@v2", "b: 1"), "run: lint --only src"])
    check(RECIPE, {}, {CI: f"«{old}→{new}»", "codemods.toml": settings})


def test_a_description_holds_no_piece_of_an_expression(tree):
    tree.write({CI: workflow(job(cargo("command: test", "use-cross: ${{ runner.os == 'Linux' }}")))})
    [made] = codemods.run(RECIPE, root=tree.root).made[CI]
    assert "with the command that it ran; install cross" in made.description
