import re

import pytest

import codemods

EDIT = re.compile(r"«(.*?)→(.*?)»", re.DOTALL)


@pytest.fixture
def check(tree):
    """Runs a recipe on files in which «old→new» marks each edit.

    `declined` is a part of the expected reason. Reasons that may come with it follow a `|`.
    """

    def check(recipe, arguments, files, declined=""):
        files = {"azure-pipelines.yml": files} if isinstance(files, str) else files
        tree.write({path: EDIT.sub(r"\1", text) for path, text in files.items()})
        result = codemods.run(recipe, arguments, root=tree.root, write=True)
        reasons = [each.reason for each in result.declined]
        assert not result.failed
        assert tree.files() == {path: EDIT.sub(r"\2", text) for path, text in files.items()}, reasons
        assert bool(reasons) == bool(declined), reasons
        causes = declined.split("|")
        assert all(any(cause in reason for cause in causes) for reason in reasons), reasons
        assert not declined or any(causes[0] in reason for reason in reasons), reasons
        assert not codemods.run(recipe, arguments, root=tree.root).changed
        return result

    return check


class OneFile:
    """Runs a recipe on one file, and checks what must hold for every recipe."""

    def __init__(self, tree):
        self._tree = tree

    def run(self, recipe, arguments, text, name="ci.yml"):
        self._tree.write({name: text})
        result = codemods.run(recipe, arguments, root=self._tree.root, write=True)
        assert not result.failed
        return result, self._tree.read(name)

    def edits(self, recipe, arguments, before, after, name="ci.yml"):
        """With either line ending. Nothing is declined, and a second run changes nothing."""
        for ending in "\n", "\r\n":
            wanted = after.replace("\n", ending)
            for text in before.replace("\n", ending), wanted:
                result, got = self.run(recipe, arguments, text, name)
                assert (got, result.declined) == (wanted, [])

    def declines(self, recipe, arguments, text, reason, name="ci.yml"):
        result, got = self.run(recipe, arguments, text, name)
        assert got == text
        assert result.declined
        assert reason in result.declined[0].reason


@pytest.fixture
def one_file(tree):
    return OneFile(tree)
