import pytest

from tests.github.files import ACTION, CALLED, CI, action, job, workflow

NEW = "«v3→v4»"
LEFT = "still mentioned"
LEGS = "os: [linux, mac]"
OLD_COMMIT, NEW_COMMIT = "1" * 40, "2" * 40


def upload(name="dist", version="v3", path="dist", more=""):
    return f"uses: actions/upload-artifact@{version}\nwith:\n  name: {name}\n  path: {path}{more}"


def download(name="dist", version="v3"):
    return f"uses: actions/download-artifact@{version}\nwith:\n  name: {name}"


def split(suffix, name="dist", **more):
    return upload(f"{name}«→{suffix}»", NEW, **more)


def merging(name="dist", separator="-"):
    inputs = f"«name→pattern»: {name}«→{separator}*\n  merge-multiple: true»"
    return f"uses: actions/download-artifact@{NEW}\nwith:\n  {inputs}"


def ship(step):
    return job(step, id="ship")


EDITS = {
    "names that differ already": job(upload("a-${{ matrix.os }}", NEW), matrix=LEGS)
    + ship(download("a-mac", NEW)),
    "one leg uploads": job("if: matrix.os == 'mac'\n" + upload(version=NEW), matrix=LEGS),
    "name from a variable": job(
        upload("${{ env.N }}", NEW), matrix=LEGS, more="env:\n  N: a-${{ matrix.os }}"
    ),
    "legs": job(split("-${{ matrix.os }}"), matrix=LEGS + "\nsame: [1]") + ship(merging()),
    "name lacks a key": job(split("-${{ matrix.py }}", "a-${{ matrix.os }}"), matrix=LEGS + "\npy: [2, 3]")
    + ship(merging("a-mac")),
    "value unfit for a name": job(split("-${{ strategy.job-index }}"), matrix="build: ['cp39-*', a/b]"),
    "legs that a run decides": job(
        split("-${{ strategy.job-index }}"), matrix="os: ${{ fromJSON(vars.OS) }}"
    ),
    "legs that a run decides in part": job(
        split("-${{ strategy.job-index }}"), matrix=LEGS + "\npart: ${{ fromJSON(vars.PARTS) }}"
    ),
    "name with each open key": job(upload("${{ matrix.os }}", NEW), matrix="os: ${{ fromJSON(vars.OS) }}"),
    "jobs": job(split("-a"), id="a") + job(split("-b"), id="b") + ship(merging()),
    "steps": job(split("-1"), split("-2", path="docs")),
    "pattern would catch another": job(split("--${{ matrix.os }}"), matrix=LEGS)
    + job(upload("dist-docs", NEW), id="docs")
    + ship(merging(separator="--")),
    "no name": job(
        f"uses: actions/upload-artifact@{NEW}\nwith:«→\n  name: artifact-${{{{ matrix.os }}}}»\n  path: a",
        matrix=LEGS,
    ),
    "download of all": job(split("-${{ matrix.os }}"), matrix=LEGS)
    + ship(
        f"uses: actions/download-artifact@{NEW}"
        "«→\nwith:\n  pattern: dist-*\n  merge-multiple: true\n  path: dist»"
    ),
    "flow style": job(
        f"uses: actions/upload-artifact@{NEW}\nwith: {{name: «a→'a-${{{{ matrix.os }}}}'», path: b}}",
        matrix=LEGS,
    ),
    "exclusion that a run decides": job(
        upload("${{ matrix.os }}", NEW),
        matrix=LEGS + "\nexclude:\n- os: ${{ vars.SKIP }}\ninclude: [{os: bsd}]",
    ),
    "download of all into a folder": job(split("-${{ matrix.os }}"), matrix=LEGS)
    + ship(
        f"uses: actions/download-artifact@{NEW}\nwith:\n"
        "  path: out«→/dist\n  pattern: dist-*\n  merge-multiple: true»"
    ),
    "download of all into a folder that is read whole": job(split("-${{ matrix.os }}"), matrix=LEGS)
    + job(upload("docs", NEW), id="b")
    + job(f"uses: actions/download-artifact@{NEW}\nwith: {{path: out}}", "run: ls -R out", id="ship"),
    "name that a run gives": job(split("-${{ matrix.os }}", "a-${{ github.sha }}"), matrix=LEGS)
    + job(upload("b-${{ github.sha }}", NEW), id="b")
    + job(merging("a-${{ github.sha }}"), download("b-${{ github.sha }}", NEW), id="ship"),
    "dotfile": job(upload(version=NEW, path="out/.cache", more="«→\n  include-hidden-files: true»")),
    "dots that hide nothing": job(upload(version=NEW, path="./../a.b")),
    "comment": job(upload(version="«v3.1.2→v4.6.2»  # «v3.1.2→v4.6.2»")),
    "v1 download": job(upload(version=NEW)) + ship(download(version="«v1→v4»") + "«→\n  path: dist»"),
    "pages": job("uses: actions/upload-pages-artifact@«v1→v3»") + ship("uses: actions/deploy-pages@«v2→v4»"),
    "dotfile that a step makes": job(
        "run: touch site/a/.flag", upload(version=NEW, path="site", more="«→\n  include-hidden-files: true»")
    ),
    "dotfile of a site": job(
        "run: cd site && touch .nojekyll",
        upload(version=NEW, path="site", more="«→\n  include-hidden-files: true»"),
    ),
    "dotfile elsewhere": job("run: touch website/.flag .nojekyll", upload(version=NEW, path="site/*.zip")),
    "new already": job(upload(version="v5"), matrix=LEGS),
}


@pytest.mark.parametrize("name", EDITS)
def test_edit(check, name):
    check("github.upgrade-artifacts", {}, {CI: workflow(EDITS[name])})


SPLIT = job(upload(), matrix=LEGS)
ALL = "uses: actions/download-artifact@v3"
DECLINES = {
    "pinned": (job(upload(version=f"{OLD_COMMIT} # v3.1.0")), "pinned to a commit"),
    "pinned with no comment": (job(upload(version=OLD_COMMIT)), "no comment says"),
    "uploaded elsewhere": (job(download()), "out of sight"),
    "pages": (job(upload("github-pages"), matrix=LEGS), "deploy-pages"),
    "download of all": (SPLIT + job(upload("b"), id="b") + ship(ALL), "other folders"),
    "download of all that is read by a wildcard": (
        SPLIT
        + job(upload("b"), id="b")
        + job(ALL + "\nwith: {path: out}", "run: cd out; mv */* .", id="ship"),
        "other folders",
    ),
    "name that a run gives": (SPLIT + ship(download("${{ vars.NAME }}")), "only a run knows"),
    "downloaded and uploaded again": (
        job(upload()) + job(download(), upload(), id="sign"),
        "replace earlier",
    ),
    "same files twice": (job(upload(), upload()), "replace earlier"),
    "another action": (SPLIT + ship("uses: a/delete-artifact@v1\nwith: {name: dist}"), "may fetch"),
    "script": (SPLIT + ship("run: gh run download -n dist"), "may fetch"),
    "other repository": (SPLIT + "  b:\n    uses: o/r/w.yml@v1\n    with: {artifact: dist}\n", "may fetch"),
    "new pattern catches more": (
        job(upload("a-1"), upload("a-2", "v4"))
        + ship("uses: actions/download-artifact@v4\nwith: {pattern: a-*}"),
        "other artifacts",
    ),
    "clash with a new upload": (job(upload(), upload(version="v4", path="b")), "only once"),
    "anchored name": (job(upload("&n dist"), matrix=LEGS) + ship(download("*n")), "anchor"),
}


@pytest.mark.parametrize("name", DECLINES)
def test_decline(check, name):
    jobs, reason = DECLINES[name]
    check("github.upgrade-artifacts", {}, {CI: workflow(jobs)}, f"{reason}|{LEFT}")


def test_pins(check):
    files = {CI: workflow(job(upload(version=f"«{OLD_COMMIT} # v3.1.0→{NEW_COMMIT} # v4.6.2»")))}
    check("github.upgrade-artifacts", {"pins": f"actions/upload-artifact@v4.6.2={NEW_COMMIT}"}, files)


def test_hidden_files_everywhere(check):
    files = {CI: workflow(job(upload(version=NEW, more="«→\n  include-hidden-files: true»")))}
    check("github.upgrade-artifacts", {"hidden-files": True}, files)


def calls(*inputs):
    return "".join(f"  call{n}:\n    uses: ./{CALLED}\n    with: {each}\n" for n, each in enumerate(inputs))


CALLABLE = "{workflow_call: {inputs: {os: {type: string}}}}"


def test_a_called_workflow_is_told_apart_by_its_input(check):
    files = {
        CI: workflow(calls("{os: a}", "{os: b}"), ship(merging())),
        CALLED: workflow(job(split("-${{ inputs.os }}")), on=CALLABLE),
    }
    check("github.upgrade-artifacts", {}, files)


def test_a_workflow_for_other_repositories_gets_a_note(check):
    result = check(
        "github.upgrade-artifacts", {}, {CALLED: workflow(job(download(version=NEW)), on=CALLABLE)}
    )
    assert "callers in other repositories" in result.notes[0].message


def test_a_local_action_is_told_apart_by_its_job(check):
    use = "uses: ./.github/actions/local"
    files = {CI: workflow(job(use), job(use, id="b")), ACTION: action(split("-${{ github.job }}"))}
    check("github.upgrade-artifacts", {}, files)


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (
            {CI: workflow(calls("{}", "{}")), CALLED: workflow(job(upload()), on=CALLABLE)},
            "tells its callers apart",
        ),
        ({CALLED: workflow(SPLIT, on=CALLABLE)}, "other repositories"),
        (
            {
                CI: "name: CI\n" + workflow(SPLIT),
                CALLED: workflow(
                    job("run: ./fetch ${{ github.event.workflow_run.id }}"),
                    on="{workflow_run: {workflows: CI}}",
                ),
            },
            "may fetch",
        ),
    ],
)
def test_declines_across_files(check, files, reason):
    check("github.upgrade-artifacts", {}, files, f"{reason}|{LEFT}")
