import json
from datetime import date

import pytest

import codemods
from codemods.model.facts import Facts
from codemods.pipelines.images.facts import Images
from codemods.pipelines.images.moving import Move
from tests.github.files import ACTION, CALLED, CI, action, job, workflow

RECIPE = "github.upgrade-runners"
UBUNTU = "ubuntu-«20.04→24.04»"
WINDOWS = "windows-«2019→2022»"
CALLS = "  call:\n    uses: ./" + CALLED + "\n    with: {{runner: {}, python: '{}'}}\n"


def python(version):
    return f"uses: actions/setup-python@v5\nwith:\n  python-version: {version}"


def by_matrix(matrix, *steps):
    return job(*steps, runs_on="${{ matrix.os }}", matrix=matrix)


MOVED = {
    "plain": job(runs_on=UBUNTU),
    "Intel stays Intel": job(runs_on="macos-«13→26-intel»"),
    "arm64 stays arm64": job(runs_on="macos-«14→15»") + job(id="b", runs_on="ubuntu-«22→24».04-arm"),
    "two images become one leg": by_matrix("os: [«ubuntu-20.04, ubuntu-22.04→ubuntu-24.04», macos-15]"),
    "put together": job(runs_on="ubuntu-${{ matrix.v }}", matrix="v: ['«20→24».04']"),
    "Python that it has": job(python("3.8"), python("3.9.12"), python("3.x"), python("3.15"), runs_on=UBUNTU),
    "PyPy": job(python("pypy-3.7"), runs_on=UBUNTU),
    "old Python on another leg": by_matrix(
        f"include: [{{os: {UBUNTU}, py: '3.12'}}, {{os: windows-2022, py: '3.6'}}]",
        python("${{ matrix.py }}"),
    ),
    "step of another system": job(f"if: runner.os == 'Windows'\n{python(3.6)}", runs_on=UBUNTU),
    "in a container": job(python(3.6), runs_on=UBUNTU) + "    container: ubuntu:20.04\n",
    "compiler that it installs": job("run: sudo apt-get install g++-10 && g++-10 a.cc", runs_on=UBUNTU),
    "program that it brings": job("uses: sbt/setup-sbt@v1", "run: sbt test", runs_on=UBUNTU),
    "codename of a container": job("run: docker run ubuntu:focal true", runs_on=UBUNTU),
    "toolset that it has": job("run: msbuild /p:PlatformToolset=v142", runs_on=WINDOWS),
    "Xcode of the second successor": job(
        "run: xcode-select -s /Applications/Xcode_16.2.app", runs_on="macos-«14→15»"
    ),
    "program that npx fetches": job("run: npx vercel deploy", runs_on=UBUNTU),
    "another subcommand": job("run: cargo test", runs_on=UBUNTU),
    "program that the old image lacked too": job("run: vagrant up", runs_on="macos-«14→15»"),
    "a step's name": job("name: Prepare ubuntu «20→24».04\nrun: make", runs_on=UBUNTU),
    "a step's name of a container": job("name: On Ubuntu 20.04\nrun: docker run old", runs_on=UBUNTU),
    "a step's name of two images": job("name: Ubuntu 20.04 or 18.04\nrun: make", runs_on=UBUNTU),
    "Python on a current image that has it": job(python(3.7), runs_on="windows-latest"),
    "Python of another processor": job(python(3.7) + "\n  architecture: x64", runs_on="macos-latest"),
    "self-hosted": job(runs_on="[self-hosted, ubuntu-20.04]"),
    "a company's label": job(runs_on="big-ubuntu-20.04"),
    "a container's name": job(matrix="image: [ubuntu-20.04-focal]"),
}
STAYS = {
    "self-hosted leg": (by_matrix("os: [[self-hosted, ubuntu-20.04]]"), "still mentioned"),
    "Python": (job(python(3.6), runs_on="ubuntu-20.04"), "Python 3.6, which ubuntu-24.04 lacks"),
    "patch of Python": (job(python("3.9.2"), runs_on="ubuntu-20.04"), "Python 3.9.2"),
    "generator": (job('run: cmake -G "Visual Studio 16 2019"', runs_on="windows-2019"), "Visual Studio 2019"),
    "toolset": (job("run: cmake -T v141 .", runs_on="windows-2019"), "toolset 141"),
    "Xcode": (job("run: xcode-select -s /Applications/Xcode_14.2.app", runs_on="macos-13"), "Xcode 14.2"),
    "compiler in a variable": (job("run: make\nenv: {CC: gcc-10}", runs_on="ubuntu-22.04"), "GCC 10"),
    "compiler with no package": (job("run: sudo apt install clang-10", runs_on="ubuntu-20.04"), "Clang 10"),
    "program": (job("run: sbt test", runs_on="ubuntu-22.04"), "has no sbt"),
    "Vagrant": (job("run: vagrant up --provider virtualbox", runs_on="macos-10.15"), "has no Vagrant"),
    "action that needs a program": (
        job("uses: vmactions/freebsd-vm@v0.1.5", runs_on="macos-10.15"),
        "runs vmactions/freebsd-vm, and macos-26-intel has no VirtualBox",
    ),
    "action that is named after the program": (
        job("uses: AkhileshNS/heroku-deploy@v3", runs_on="ubuntu-22.04"),
        "has no heroku",
    ),
    "subcommand": (job("run: cargo audit", runs_on="ubuntu-22.04"), "runs cargo audit"),
    "only an ending successor would do": (job(python(3.7), runs_on="ubuntu-20.04"), "Python 3.7"),
    "Python that a current image lacks": (job(python(2.7), runs_on="ubuntu-latest"), "has no Python 2.7"),
    "codename": (
        job("run: add-apt-repository 'deb http://a.test focal main'", runs_on="ubuntu-20.04"),
        "focal",
    ),
    "number": (job("run: curl -O a.test/ubuntu/20.04/prod.list", runs_on="ubuntu-20.04"), "names 20.04"),
    "ImageOS": (job("run: test $ImageOS = macos13 && ./prepare", runs_on="macos-13"), "names macos13"),
}


@pytest.mark.parametrize("jobs", MOVED.values(), ids=MOVED)
def test_moved_or_rightly_left(check, jobs):
    check(RECIPE, {}, {CI: workflow(jobs)})


@pytest.mark.parametrize(("jobs", "reason"), STAYS.values(), ids=STAYS)
def test_a_job_that_would_break_stays(check, jobs, reason):
    check(RECIPE, {}, {CI: workflow(jobs)}, reason)


def test_the_second_successor_serves_an_old_python(check):
    settings = '[facts.images.images]\n"ubuntu-20.04".successors = ["ubuntu-26.04", "ubuntu-24.04"]\n'
    result = check(RECIPE, {}, {CI: workflow(job(python(3.8), runs_on=UBUNTU)), "codemods.toml": settings})
    [made] = result.made[CI]
    assert "(end of support: 2025-04-15). ubuntu-26.04 would not do" in made.description


def test_a_successor_that_ends_too_is_passed_over_for_its_own(check):
    settings = '[facts.images.images."ubuntu-24.04"]\nends = 2999-01-01\nsuccessors = ["ubuntu-26.04"]\n'
    check(RECIPE, {}, {CI: workflow(job(runs_on="ubuntu-«20→26».04")), "codemods.toml": settings})
    files = {CI: workflow(job(python(3.8), runs_on="ubuntu-20.04")), "codemods.toml": settings}
    [declined] = check(RECIPE, {}, files, "Python 3.8").declined
    assert "use ubuntu-24.04 until it ends on 2999-01-01" in declined.advice


@pytest.mark.parametrize(("day", "suggested"), [(16, ["ubuntu-22.04"]), (17, [])])
def test_a_stopgap_is_suggested_until_its_end(day, suggested):
    images = Images(Facts(), "github")
    move = Move.upgrade(images, images["ubuntu-20.04"], date(2027, 4, day))
    assert [each.label for each in move.stopgaps] == suggested


def passing(version, *steps):
    on = "\n  workflow_call:\n    inputs:\n      v: {type: string}"
    return {
        CI: workflow(f"  call:\n    uses: ./{CALLED}\n    with: {{v: '{version}'}}\n"),
        CALLED: workflow(job(*steps, runs_on="ubuntu-${{ inputs.v }}"), on=on),
    }


def test_a_version_that_a_caller_passes_follows(check):
    check(RECIPE, {}, passing("«20→24».04"))
    check(RECIPE, {}, passing("20.04", "run: ./fetch ${{ inputs.v }}"), "put together from parts")
    check(RECIPE, {}, passing("20.04", python(3.6)), "Python 3.6")


def test_a_version_that_a_caller_passes_is_due(tree):
    assert f"{CI}:5: ubuntu-20.04" in tree.write(passing("20.04")).codemods("check", "--all").stdout


def test_a_number_that_is_no_version_leads_into_no_called_workflow(check):
    files = passing("12")
    check(RECIPE, {}, files | {CALLED: files[CALLED].replace("ubuntu-${{ inputs.v", "${{ fromJSON('[')")})


def test_a_jobs_name_stays(check):
    [note] = check(RECIPE, {}, {CI: workflow(job(runs_on=UBUNTU, more="name: Ubuntu 20.04"))}).notes
    assert "still says Ubuntu 20.04" in note.message


def test_needs_are_followed_through_calls(check):
    on = "\n  workflow_call:\n    inputs:\n      runner: {type: string}\n      python: {type: string}"
    step = "uses: ./" + ACTION.rpartition("/")[0] + "\nenv:\n  PY: ${{ inputs.python }}"
    files = {
        CI: workflow(CALLS.format("ubuntu-22.04", "3.7")),
        CALLED: workflow(job(python("${{ inputs.python }}"), runs_on="${{ inputs.runner }}"), on=on),
    }
    check(RECIPE, {}, files, "Python 3.7")
    files[CALLED] = workflow(job(step, runs_on="${{ inputs.runner }}"), on=on)
    check(RECIPE, {}, files | {ACTION: action(python(3.7))}, "Python 3.7")


def test_a_called_script_that_is_given_the_label_and_tests_it(check):
    script = {"ci.sh": '#!/bin/sh\n[ "$1" = ubuntu-20.04 ] && make old\n'}
    given = by_matrix("os: [ubuntu-20.04]", "run: ./ci.sh ${{ matrix.os }}")
    check(RECIPE, {}, {CI: workflow(given)} | script, "ci.sh:2 may test for ubuntu-20.04")
    check(RECIPE, {}, {CI: workflow(job("run: ./ci.sh", runs_on=UBUNTU))} | script)


def test_a_script_that_knows_both_images_is_ready(check):
    script = "case $(lsb_release -cs) in focal) a ;; esac\ntest $VERSION_CODENAME = noble && b\n"
    check(RECIPE, {}, {CI: workflow(job("run: sh ci.sh", runs_on=UBUNTU)), "ci.sh": script})


def test_a_name_that_spells_the_old_image_is_noted(check):
    jobs = by_matrix(f"include: [{{os: {UBUNTU}, title: Ubuntu 20.04}}]")
    [note] = check(RECIPE, {}, {CI: workflow(jobs)}).notes
    assert "still says Ubuntu 20.04" in note.message


def test_replace_runner_knows_the_same(check):
    files = {CI: workflow(job(python(3.7), runs_on="ubuntu-20.04"))}
    check("github.replace-runner", {"old": "ubuntu-20.04", "new": "ubuntu-24.04"}, files, "Python 3.7")


def test_users_can_end_an_image_of_their_own(check):
    settings = '[facts.images.images.big-linux]\nends = 2030-01-01\nsuccessors = ["bigger-linux"]\n'
    check(RECIPE, {}, {CI: workflow(job(runs_on="«big→bigger»-linux")), "codemods.toml": settings})


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ends = 'soon'", "must be a date"),
        ("end = 2030-01-01", "no key end"),
        ("like = 'a'", "cannot be like"),
    ],
)
def test_faulty_facts_are_named(tree, line, message):
    tree.write(
        {CI: workflow(job(runs_on="ubuntu-20.04")), "codemods.toml": f"[facts.images.images.a]\n{line}\n"}
    )
    assert message in codemods.run(RECIPE, root=tree.root).failed[0].reason


def test_only_hosted_images_are_due(tree):
    jobs = job(runs_on="ubuntu-20.04") + job(id="b", runs_on="[self-hosted, windows-2019]")
    [rule] = json.loads(tree.write({CI: workflow(jobs)}).codemods("check", "--format", "json").stdout)[
        "rules"
    ][:1]
    assert (rule["recipe"], rule["count"], rule["things"][0]["deadline"]) == (RECIPE, 1, "2025-04-15")
