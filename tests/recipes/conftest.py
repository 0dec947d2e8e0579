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
