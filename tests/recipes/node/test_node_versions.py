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
