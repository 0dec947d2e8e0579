import datetime
import re
from collections.abc import Iterator

from codemods import CodemodsError, Edit, File, Recipe, Use, Workspace, param
from codemods.languages import xml
from codemods.model.seeking import SeekingRecipe

_VARIABLES = ".azuredevops/variables-global.yml"
_MANIFEST = re.compile(r"tools/rocm-build/rocm-(\d+)\.(\d+)\.(\d+)\.xml")
# Where an old version is history, or what something was tested with, and so is no sign of a missed place.
_HISTORY = (
    "tools/rocm-build/rocm-*.xml",
    "tools/autotag/templates/",
    "/docs/**/*.md",
    "/docs/**/*.rst",
    "/docs/**/*.csv",
    "/docs/data/",
    "RELEASE.md",
    "CHANGELOG.md",
)
# Each release adds its own text or column to these.
_WRITTEN_BY_HAND = ("/RELEASE.md", "/docs/compatibility/compatibility-matrix*")
_MONTHS = "January February March April May June July August September October November December"


class Release(Recipe):
    """Set a ROCm release's version and date in the manifests, the README, the docs and the CI variables.

    It sets fields, since the files often disagree about the old version. A manifest that exists for the
    version is left alone, and places that the tree lacks are reported. It ends by noting what is left for
    a person: release notes and compatibility tables that lack the version, and scripts that have an old one.
    """

    version: str = param("The release, as X.Y.Z.")
    date: str = param("Its date, as YYYY-MM-DD.")

    def validate(self) -> None:
        if not re.fullmatch(r"\d+\.\d+\.\d+", self.version):
            raise CodemodsError(f"parameter version: expected X.Y.Z, not {self.version!r}")
        try:
            self._day = datetime.date.fromisoformat(self.date)
        except ValueError as error:
            raise CodemodsError(f"parameter date: expected YYYY-MM-DD, not {self.date!r}") from error

    def steps(self) -> Iterator[Use]:
        version, day = self.version, self._day
        major, minor, patch = map(int, version.split("."))
        line, upcoming = f"{major}.{minor}", f"{major}.{minor + 1}.0"
        for path in "default.xml", "tools/autotag/components.xml":
            yield _at(
                path,
                "xml.set-attribute",
                path="/manifest/default",
                name="revision",
                value=f"refs/tags/rocm-{version}",
            )
        yield Use(_NewManifest(version))
        yield _in_readme(r"(export ROCM_VERSION=)\d[\d.]*", version)
        yield _in_readme(r"(-b roc-)\d+\.\d+(?=\.x)", line)
        yield _in_readme(r"(rocm/rocm-build-[\w.-]+:)\d+\.\d+(?![\d.])", line)
        for name in "version", "release":
            yield _at("docs/conf.py", "python.set-assignment", name=name, value=version)
        notes = "$[?@.file == 'about/release-notes' && @.date].date"
        yield _at("docs/conf.py", "python.set-item", name="article_pages", path=notes, value=day.isoformat())
        cells = [
            f"[{version}](https://rocm.docs.amd.com/en/docs-{version}/)",
            f"{_MONTHS.split()[day.month - 1]} {day.day}, {day.year}",
        ]
        yield _at(
            "docs/release/versions.md",
            "text.add-table-row",
            header="Release date",
            cells=cells,
            where="first",
        )
        yield _variable(_VARIABLES, "LATEST_RELEASE_VERSION", version)
        yield _variable(_VARIABLES, "REPO_RADEON_VERSION", version if patch else line)
        yield _variable(_VARIABLES, "LATEST_RELEASE_TAG", f"rocm-{version}")
        if not patch:
            yield _variable(_VARIABLES, "NEXT_RELEASE_VERSION", upcoming)
            for name in "ROCM_VERSION", "DESIRED_CUDA":
                yield _variable(".azuredevops/nightly/pytorch.yml", name, upcoming)
        yield Use(_Unwritten(version), files=_WRITTEN_BY_HAND)
        yield Use(_OtherMentions(version), exclude=_HISTORY)


def _at(file: str, recipe: str, /, **arguments: object) -> Use:
    return Use(recipe, arguments, files=[f"/{file}"], expected=True)


def _in_readme(pattern: str, value: str) -> Use:
    return _at("README.md", "text.replace", old=pattern, new=rf"\g<1>{value}", regex=True)


def _variable(file: str, name: str, value: str) -> Use:
    return _at(file, "yaml.set", path=f"$..variables[?@.name == '{name}'].value", value=value)


def _manifests(workspace: Workspace) -> dict[tuple[int, ...], str]:
    found = filter(None, map(_MANIFEST.fullmatch, workspace.paths()))
    return {tuple(map(int, each.groups())): each[0] for each in found}


def _previous(workspace: Workspace, version: str) -> tuple[int, ...] | None:
    wanted = tuple(map(int, version.split(".")))
    return max((each for each in workspace.cached(_manifests) if each < wanted), default=None)


class _ForVersion(Recipe):
    def __init__(self, version: str) -> None:
        self._version = version


class _NewManifest(_ForVersion):
    def creates(self) -> list[str]:
        return [f"tools/rocm-build/rocm-{self._version}.xml"]

    def visit(self, file: File) -> None:
        previous = _previous(file.workspace, self._version)
        if file.exists:
            if f"refs/tags/rocm-{self._version}" not in file.text:
                file.note(0, f"it exists already and is left alone, but lacks the tag rocm-{self._version}")
            return
        if previous is None:
            file.note(0, "there is no earlier manifest to copy")
            return
        source = file.open(file.workspace.cached(_manifests)[previous])
        revisions = {
            "/manifest/default": f"refs/tags/rocm-{self._version}",
            "//project[@name='ROCm'][@revision]": f"roc-{self._version.rpartition('.')[0]}.x",
        }
        edits = [
            e
            for path, value in revisions.items()
            for each in xml.Path(path).find(source)
            for e in each.with_attribute("revision", value)
        ]
        with file.change(f"Copy {source.path} for {self._version}") as change:
            file.edit(change, Edit(0, 0, source.bom + source.edited(*edits)), check=xml.check)


class _Unwritten(_ForVersion):
    def visit(self, file: File) -> None:
        if not re.search(rf"ROCm.*(?<![\d.]){re.escape(self._version)}(?!\.?\d)", file.text):
            file.note(0, f"it has nothing on {self._version} yet; write that by hand")


class _OtherMentions(_ForVersion, SeekingRecipe):
    def sought(self) -> list[str]:
        """ROCm, and a version of this major release or the last."""
        major = int(self._version.partition(".")[0])
        return ["(?i)rocm", rf"(?<![\d.])(?:{major}|{major - 1})\.\d"]

    def visit(self, file: File) -> None:
        old = file.workspace.cached(self._old_versions)
        pattern = re.compile(rf"(?<![\d.])(?<![=<>~]=)(?:{'|'.join(map(re.escape, old))})(?:\.\d+)?(?!\.?\d)")
        if old and any(each in file.text for each in old):
            lines = [number for number, line in enumerate(file.text.split("\n"), 1) if pattern.search(line)]
            if lines:
                found = ", ".join(sorted(set(pattern.findall(file.text))))
                more = f" (on {len(lines)} lines)" if len(lines) > 1 else ""
                file.note(lines[0], f"mentions {found}{more}")

    def _old_versions(self, workspace: Workspace) -> list[str]:
        """List the versions that the tree gave as its own before this run."""
        texts = (workspace.original_text(path) or "" for path in ("default.xml", "README.md", _VARIABLES))
        versions = {
            each
            for text in texts
            for each in re.findall(r"(?:tags/rocm-|ROCM_VERSION=|value: rocm-)(\d+\.\d+\.\d+)", text)
        }
        lines = {each.rpartition(".")[0] for each in versions} - {self._version.rpartition(".")[0]}
        return sorted((versions | lines) - {self._version}, reverse=True)
