"""A number that is longer than Python converts by default ends in no traceback."""

import pytest

LONG = "9" * 5000
WORKFLOW = "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n    - run: echo ${{ %s }}\n"


@pytest.mark.parametrize(
    ("path", "text", "result"),
    [
        (".github/workflows/a.yml", WORKFLOW % f"0x{LONG}", b"echo Infinity"),
        (
            "azure-pipelines.yml",
            f"steps:\n- script: echo ${{{{ eq(1.2.3, '1.2.{LONG}') }}}}\n",
            b"echo False",
        ),
    ],
    ids=["github", "azure"],
)
def test_it_is_worked_out(tree, path, text, result):
    assert result in tree.write({path: text}).process("expand", path).stdout
