import pytest

import codemods
from tests.github.files import CI, job, workflow

ID = "«build→pack»"
ARGUMENTS = {"old": "build", "new": "pack"}
LEFT = "still mentioned"


@pytest.mark.parametrize(
    "reader",
    [
        job(more=f"needs: {ID}"),
        job(more=f"needs:\n- '{ID}'  # first\nif: needs.{ID}.result == 'success'"),
        job(f"run: make build ${{{{ needs['{ID}'].outputs.build }}}}", more="needs: [«Build→pack»]"),
        job("if: contains(needs.*.result, 'failure')\nrun: make build", more=f"needs: {ID}"),
        job(more=f"needs: &all [{ID}]") + job(id="last", more="needs: *all"),
        job(
            f"uses: re-actors/alls-green@v1\nwith:\n  jobs: ${{{{ toJSON(needs) }}}}\n"
            f"  allowed-skips: {ID}, builder",
            more=f"needs: {ID}",
        ),
        job("run: echo ${{ needs.build-docs.result }}", more="needs: build-docs") + job(id="build-docs"),
    ],
)
def test_rename(check, reader):
    check("github.rename-job", ARGUMENTS, {CI: workflow(job(id=ID), reader)})


def test_keep_the_check(check):
    jobs = "  «build:→pack:\n    name: build»\n    runs-on: a\n    steps: [run: make]\n"
    result = check("github.rename-job", ARGUMENTS | {"keep-check": True}, {CI: workflow(jobs)})
    assert not result.notes


@pytest.mark.parametrize(
    ("jobs", "reason"),
    [
        (job(id="build") + job(id="Pack"), "already"),
        (
            job(id="build") + job("run: echo '${{ toJSON(needs) }}' | jq .build", more="needs: build"),
            "reads all of needs",
        ),
        (job("if: github.job == 'build'\nrun: make", id="build"), "reads its own id"),
        (
            job("uses: a/upload@v1\nwith:\n  name: log-${{ github.job }}", id="build")
            + job("uses: a/download@v1\nwith:\n  name: log-build"),
            "reads its own id",
        ),
        (job(id="build", more="name: &n build") + job(more="needs: *n"), "anchor"),
    ],
)
def test_decline(check, jobs, reason):
    check("github.rename-job", ARGUMENTS, {CI: workflow(jobs)}, f"{reason}|{LEFT}")


def test_a_bad_id(tmp_path):
    with pytest.raises(codemods.CodemodsError, match="is no job id"):
        codemods.run("github.rename-job", {"old": "a", "new": "2 b"}, root=tmp_path)


def test_a_shared_job_gets_no_name(check):
    jobs = "  build: &job {runs-on: a, steps: [run: make]}\n  other: *job\n"
    check("github.rename-job", ARGUMENTS | {"keep-check": True}, {CI: workflow(jobs)}, "an anchor")
