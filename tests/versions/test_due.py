import pytest

from codemods.loading.catalogue import Catalogue
from codemods.model.change import Findings
from codemods.model.file import File
from codemods.model.workspace import Workspace
from codemods.storage.folder import Folder
from tests.github.files import CI, job, workflow

PYTHON = job(
    "uses: actions/setup-python@v6\nwith: {python-version: '${{ matrix.v }}'}", matrix="v: [3.8, 3.99]"
)


@pytest.mark.parametrize(
    ("language", "path", "text", "versions"),
    [
        ("python", CI, workflow(PYTHON), ["3.8"]),
        ("python", "pyproject.toml", '[project]\nrequires-python = ">=3.7,!=3.8.1,<3.9"\n', ["3.7"]),
        ("python", "pyproject.toml", "[project]\ndependencies = [\"a>=3.8; python_version<'3.9'\"]\n", []),
        ("python", "tox.ini", "[tox]\nenvlist = py{38,39}\n", ["3.8", "3.9"]),
        ("python", "README.md", "Python 3.8\n", []),
        ("node", "package.json", '{"engines": {"node": "^16.3 || >=98"}}', ["16"]),
        ("node", ".nvmrc", "lts/hydrogen\n", ["18"]),
    ],
)
def test_each_version_past_its_end_is_due(tree, language, path, text, versions):
    file = File(path, Workspace(Folder(tree.write({path: text}).root)), "", Findings())
    found = list(Catalogue().load(f"{language}.drop-version").due(file))
    assert [each.arguments["version"] for each in found] == versions
    assert all(each.deadline for each in found)
