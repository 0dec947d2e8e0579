"""A file that cannot be read fails a run if it holds what the recipe looks for, and only then."""

import shutil

import pytest

from codemods import run
from codemods.model.locations import HOME
from codemods.testing.snapshots import find_snapshots

UNRELATED = {
    "charts/x/templates/d.yaml": b"{{- if .Values.x }}\nkind: A\n{{ end }}\n",
    "recipe/meta.yaml": b'{% set v = "1" %}\npackage:\n  version: {{ v }}\n',
    "old/latin.py": b'# -*- coding: latin-1 -*-\nq = "caf\xe9"\n',
    "old/two.py": b"print 'zzz'\n",
    "old/tool": b"#!/usr/bin/pypy\nprint 'caf\xe9'\n",
    "old/broken.xml": b"<zzz><q></zzz>",
    "old/wide.ps1": "Write-Host zzz\r\n".encode("utf-16"),
    "old/latin.txt": b"caf\xe9\n",
    "old/latin.md": b"caf\xe9\n",
    "old/broken.groovy": b"def zzz( {\n",
    "old/broken.sh": b"if zzz (\n",
    "old/broken.toml": b"zzz = [\n",
    "old/broken.cfg": b"zzz\n",
}
# With these arguments, a recipe has work in any file of its language.
EDITS_EVERY_FILE = {"text.end-with-newline/example", "yaml.set/example"}
SNAPSHOTS = [each for each in find_snapshots(HOME / "snapshots") if each.name not in EDITS_EVERY_FILE]


def failures(root, files, recipe, arguments):
    for path, data in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
    return [each.path for each in run(recipe, arguments, root=root).failed if each.path in files]


@pytest.mark.parametrize("snapshot", SNAPSHOTS, ids=lambda each: each.name)
def test_an_unrelated_file_fails_no_run(tmp_path, snapshot):
    shutil.copytree(snapshot.input, tmp_path, dirs_exist_ok=True)
    assert failures(tmp_path, UNRELATED, snapshot.recipe, snapshot.case.get("arguments", {})) == []


@pytest.mark.parametrize(
    ("recipe", "arguments", "name", "text"),
    [
        ("python.rename-import", {"old": "a.b", "new": "c"}, "a.py", "from a import b"),
        ("python.rename-call", {"old": "f", "new": "g"}, "tool", "#!/bin/python\nf()"),
        ("python.set-assignment", {"name": "V", "value": "1"}, "a.py", "V = 0"),
        ("jenkins.add-when", {"stage": "It's", "expression": "x"}, "a.groovy", r"stage('It\'s') {}"),
        ("jenkins.add-parameter", {"name": "A"}, "Jenkinsfile", "pipeline {}"),
        ("jenkins.replace-in-strings", {"old": "^a$", "new": "b", "regex": True}, "a.groovy", "sh 'a'"),
        ("xml.remove-element", {"path": "//a[b or c]"}, "a.xml", "<a><b/></a>"),
        ("xml.remove-element", {"path": "/z/b | /a"}, "a.xml", "<a/>"),
        ("text.remove-line", {"matching": "^b$"}, "a.txt", "a\r\nb\r\nc"),
        ("text.replace", {"old": "café", "new": "tea"}, "a.txt", "café"),
        ("text.insert-line", {"line": "a"}, "a.txt", ""),
        ("toml.set", {"path": "$.a", "value": "1"}, "a.toml", ""),
        ("toml.set", {"path": "$.a.b", "value": "1", "parents": True}, "a.toml", ""),
        ("toml.delete", {"path": "$.a.b"}, "a.toml", "a.b = 1"),
        ("ini.set", {"section": "a", "key": "b", "value": "1"}, "a.ini", "[a]"),
    ],
)
def test_a_file_with_what_is_sought_fails_the_run(tmp_path, recipe, arguments, name, text):
    assert failures(tmp_path, {name: f"{text}\n# é\n".encode("latin-1")}, recipe, arguments) == [name]
