import pytest

from tests.github.files import CI, job, workflow

SETUP = "uses: actions/setup-node@v6\nwith:\n  node-version: "


def drop(check, files, declined="", version="18"):
    return check("node.drop-version", {"version": version}, files, declined)


def engines(text):
    return {
        "package.json": (
            f'{{\n\t"engines": {{"node": "{text}"}},\n\t"dependencies": {{"@types/node": "^18"}}\n}}\n'
        )
    }


@pytest.mark.parametrize(
    "text",
    [
        ">=«18→20»",
        ">= «16.14.2→20.0.0» <25",
        "«18→20».x",
        "«^18.18.0 || →»^20.9.0 || >=21.1.0",
        "«^16 || >=18→>=20»",
        "«18→20» - 22",
        ">=20",
    ],
)
def test_engines_lose_it(check, text):
    drop(check, engines(text))


@pytest.mark.parametrize(
    "text", ["^20.9.0 || ^22.1.0«→ || ^24.0.0»", ">=20 <«23→25»", "20 - «22→24»", ">=20", "22.x"]
)
def test_engines_let_it_in(check, text):
    check("node.add-version", {"version": "24"}, engines(text))


def test_other_places(check):
    files = {
        ".nvmrc": "lts/«hydrogen→iron»\n",
        ".node-version": "v«18.19.0→20»\n",
        "Dockerfile": "FROM node:«18→20»-alpine\nFROM ubuntu:18.04\nFROM node:lts\n",
        "azure-pipelines.yml": (
            "steps:\n- task: NodeTool@0\n  inputs: {versionSpec: «18→20».x}\n  timeoutInMinutes: 18\n"
        ),
    }
    drop(check, files)


def test_a_matrix(check):
    matrix = "v: [«16, 18, 19, →»20, 22]\njava: [17, 18]"
    drop(check, {CI: workflow(job(SETUP + "${{ matrix.v }}", matrix=matrix))})


def test_a_matrix_gains_it_once(check):
    jobs = job(SETUP + "${{ matrix.v }}", matrix="v: [20, 22, 23«→, 24»]")
    jobs += job(SETUP + "${{ matrix.v }}", id="lts", matrix="v: [20.x, 22.x«→, 24.x»]")
    check("node.add-version", {"version": "24"}, {CI: workflow(jobs)})


def test_a_version_without_long_support_goes_alone(check):
    jobs = job(SETUP + "${{ matrix.v }}", matrix="v: [22«, 23→», 24]")
    drop(check, {CI: workflow(jobs)} | engines(">=22"), version="23")


def test_what_is_left_is_named(check):
    lock = (
        '{\n  "packages": {\n    "": {\n      "engines": {\n        "node": ">=18"\n      }\n    }\n  }\n}\n'
    )
    files = {
        "package.json": '{"volta": {"node": "18.1.0"}}',
        "README.md": "Node.js 18\n",
        "package-lock.json": lock,
    }
    assert [note.path for note in drop(check, files, "still mentioned").notes] == [
        "README.md",
        "package-lock.json",
    ]


def named(names, entries):
    matrix = f"name: [{names}]\ninclude:{entries}"
    return {CI: workflow(job("run: nvm install ${{ matrix.v }}", matrix=matrix))}


def entry(major, more="", name="Node.js"):
    return f"\n- name: {name} {major}.x\n  v: '{major}'{more}"


def test_a_leg_that_is_keyed_by_name_goes_with_its_name(check):
    drop(check, named("«Node.js 16.x, Node.js 18.x, →»Node.js 20.x", f"«{entry(16)}{entry(18)}→»{entry(20)}"))


def test_of_such_legs_only_the_newest_moves_up(check):
    entries = f"«{entry(16)}→»{entry('«18→20»')}{entry(22)}"
    drop(check, named("«Node.js 16.x, →»Node.js «18→20».x, Node.js 22.x", entries))


def test_such_a_leg_stays_if_no_other_takes_its_place(check):
    drop(check, named("Node.js 18.x, Node.js 20.x", entry(18, "\n  lint: true") + entry(20)), "has settings")
    drop(check, named("io.js 3.x, Node.js 20.x", entry(3, name="io.js") + entry(20)), "has a name like")


def test_such_legs_gain_it(check):
    files = named("Node.js 20.x, Node.js 22.x«→, Node.js 24.x»", f"{entry(20)}{entry(22)}«→{entry(24)}»")
    check("node.add-version", {"version": "24"}, files)


def test_an_image_in_a_command_of_several_lines(check):
    drop(
        check, {CI: workflow(job("run: |\n  docker run --rm \\\n    -w /a \\\n    node:«18→20»-alpine make"))}
    )


def test_a_patch_level_does_not_hide_the_order(check):
    jobs = job(SETUP + "${{ matrix.v }}", matrix="v: [«→24.x, »22.x, 20.x, 18.x, '18.18.0']")
    check("node.add-version", {"version": "24"}, {CI: workflow(jobs)})


def test_an_open_range_does_not_stop(check):
    assert not check("node.add-version", {"version": "24"}, engines("^18.18.0 || ^20.9.0 || >=21.1.0")).notes


def test_the_types_are_named(check):
    assert "upgrade it to 20" in drop(check, engines(">=«18→20»")).notes[0].message


def test_a_comment_in_javascript_is_no_leftover(check):
    drop(check, {"a.js": "  // Not in Node.js < 18.16.0.\n/*\n * Nor in Node.js < 18.2.\n */\n"})
    drop(check, {"a.js": "#needs = 'Node.js < 18.16.0';\n"}, "still mentioned")
