"""Old revisions of real repositories, upgraded by our recipes and by a plain bump of each version.

python -m benchmarks.upgrading FOLDER [--before DATE]
"""

import io
import re
import shutil
import tarfile
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import click

import codemods
from codemods.github.actions.manifest import Manifest
from codemods.github.actions.releases import facts_on, known_releases, numbers_in_use, staleness_of
from codemods.github.actions.uses import use_of
from codemods.github.artifacts.names import clashing
from codemods.github.artifacts.transfers import UPLOAD, is_old, transfers_in
from codemods.github.calls import legs_in
from codemods.github.legs import Leg
from codemods.github.ownership import is_usual_place
from codemods.github.structure import Step, Workflow, workflow_at
from codemods.github.workloads import workload_of
from codemods.model.facts import Facts
from codemods.model.workspace import Workspace
from codemods.pipelines.images.facts import Image, Images
from codemods.pipelines.images.moving import whole_label
from codemods.pipelines.images.needs import obstacles
from codemods.storage.folder import Folder
from codemods.storage.git import git

_FACTS = Facts()
_IMAGES = Images(_FACTS, "github")
_OLD_COMMAND = re.compile(r"::(?:set-output|save-state|set-env|add-path)\b")
_TAGGED = re.compile(r"(uses: *['\"]?)([\w./-]+)@v\d[\d.]*(?![\w.-])")
_ALSO_READ = ("package.json", "go.mod", "rust-toolchain", "rust-toolchain.toml")
_STALE = (
    "steps on a retired Node or service, by tag",
    "steps on one of those, pinned to a commit",
    "steps with an archived action",
    "steps with `::set-output` or its like",
    "legs on an image with an announced end",
)


def export(clone: Path, before: str, tree: Path) -> bool:
    """Write the CI files of the last commit before that day. False if it has no workflow."""
    commit = (
        git(clone, "rev-list", "-1", "--first-parent", f"--before={before}T00:00Z", "HEAD").decode().strip()
    )
    names = git(clone, "ls-tree", "--name-only", commit).decode().splitlines() if commit else []
    if ".github" not in names:
        return False
    with tarfile.open(fileobj=io.BytesIO(git(clone, "archive", f"{commit}:.github"))) as archive:
        archive.extractall(tree / ".github", filter="data")
    for name in set(names) & set(_ALSO_READ):
        (tree / name).write_bytes(git(clone, "show", f"{commit}:{name}"))
    return (tree / ".github/workflows").is_dir()


def bump(tree: Path) -> None:
    """Give each tag of a known action the newest major and each ending image its successor, and no more."""

    def newest(found: re.Match[str]) -> str:
        releases = known_releases(_FACTS, found[2])
        return f"{found[1]}{found[2]}@{releases[-1].tags[0]}" if releases else found[0]

    for file in tree.glob(".github/**/*.y*ml"):
        text = _TAGGED.sub(newest, file.read_bytes().decode())
        for image in _IMAGES.ending:
            text = whole_label(image.label).sub(image.successors[0], text)
        file.write_bytes(text.encode())


def upgrade(tree: Path) -> None:
    codemods.run("ci.upgrade", root=tree, write=True)


def survey(tree: Path) -> tuple[Counter[str], set[tuple[str, str]]]:
    """The stale steps by kind, and the faults as (path, kind)."""
    workspace = Workspace(Folder(tree))
    workflows = [workflow_at(workspace, path) for path in workspace.paths() if is_usual_place(path)]
    stale, faults = Counter[str](), set()
    for workflow in filter(None, workflows):
        stale["files"] += 1
        stale.update(filter(None, map(_staleness, workflow.steps)))
        stale[_STALE[3]] += sum(bool(_OLD_COMMAND.search(step.text("run"))) for step in workflow.steps)
        faults |= {(workflow.path, fault) for fault in _faults(workflow)}
        for leg in legs_in(workflow.jobs):
            image = _IMAGES[leg.labels[0] if len(leg.labels) == 1 else ""]
            stale[_STALE[4]] += bool(image.ends)
            if image.has and _lacks_something(leg, image):
                faults.add((workflow.path, "a job asks for what its image lacks"))
    return stale, faults


def _lacks_something(leg: Leg, image: Image) -> bool:
    work = workload_of(leg.job, [leg], knows_label=False)
    return any(obstacles(work, image, image, _FACTS.table("images")))


def _staleness(step: Step) -> str:
    use = use_of(step)
    if use and facts_on(_FACTS, "archived-actions", use.name):
        return _STALE[2]
    return _STALE[use.is_pinned] if use and staleness_of(_FACTS, use.name, numbers_in_use(use)) else ""


def _faults(workflow: Workflow) -> Iterator[str]:
    uploads = [each for each in transfers_in(workflow, UPLOAD) if not is_old(each.step)]
    if any(group[1:] for group in clashing(uploads)):
        yield "an artifact's name is uploaded twice"
    for step in workflow.steps:
        manifests = {each.numbers[0]: each.manifest for each in known_releases(_FACTS, step.action)}
        use = use_of(step)
        if use and use.major is not None and (manifest := manifests.get(use.major)):
            yield from _faults_of_step(step, use.major, manifest)


def _faults_of_step(step: Step, major: int, manifest: Manifest) -> Iterator[str]:
    given = {name.lower() for name in step.entries("with")}
    if given - set(manifest.inputs):
        yield "an input is no longer read"
    if set(manifest.required) - given:
        yield "a required input is missing"
    calls = re.findall(
        r"\bgithub\.(?:issues|pulls|repos|git|actions|checks)\.\w+\(", step.text("with", "script")
    )
    if step.action == "actions/github-script" and major >= 5 and calls:
        yield "a script calls a method that has moved"
    is_hidden = re.search(r"(?m)(^|/)\.\w", step.text("with", "path")) and "include-hidden-files" not in given
    if step.action == UPLOAD and major >= 4 and is_hidden:
        yield "a dotfile is left out of an artifact"
    if step.action == "actions/labeler" and major >= 5:
        labels = step.workflow.workspace.text(
            step.text("with", "configuration-path") or ".github/labeler.yml"
        )
        if labels and "changed-files" not in labels:
            yield "the labels have the old format"


def measure(original: Path, change: Callable[[Path], None]) -> Counter[str]:
    """The stale steps that are left, and the files with a fault that they did not have."""
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(shutil.copytree(original, Path(scratch) / "tree"))
        change(tree)
        counts, faults = survey(tree)
    new = faults - survey(original)[1]
    return counts + Counter(kind for _, kind in new) + Counter({"broken": len({path for path, _ in new})})


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option(
    "--before", default="2023-01-01", show_default=True, help="Take the last commit before this day."
)
def main(folder: Path, before: str) -> None:
    """FOLDER holds one git clone in each of its folders. Bare ones will do."""
    was, bumped, ours = Counter[str](), Counter[str](), Counter[str]()
    for clone in sorted(folder.iterdir()):
        with tempfile.TemporaryDirectory() as scratch:
            if export(clone, before, Path(scratch)):
                was += survey(Path(scratch))[0] + Counter(["repositories"])
                bumped += measure(Path(scratch), bump)
                ours += measure(Path(scratch), upgrade)
    click.echo(f"{was['files']} workflows and actions of {was['repositories']} repositories\n")
    click.echo("| | before | plain bump | codemods |\n|---|---|---|---|")
    for kind in _STALE:
        click.echo(f"| {kind} | {was[kind]} | {bumped[kind]} | {ours[kind]} |")
    for kind in ["broken", *sorted((bumped + ours).keys() - {*_STALE, "files", "broken"})]:
        click.echo(
            f"| {'files newly broken' if kind == 'broken' else kind} | | {bumped[kind]} | {ours[kind]} |"
        )


if __name__ == "__main__":
    main()
