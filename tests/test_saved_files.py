"""Each recipe's example gives the same result on files as people save them."""

import pytest

from codemods import run
from codemods.model.locations import BUILT_IN
from codemods.testing import snapshot_cases

EXAMPLES = [case.snapshot for case in snapshot_cases(BUILT_IN) if case.name.endswith("/example")]
# This one is there to change how a file is saved.
EXAMPLES = [each for each in EXAMPLES if each.recipe != "text.end-with-newline"]
VARIANTS = {
    "crlf": lambda text: text.replace("\r\n", "\n").replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "no final newline": lambda text: text.removesuffix("\n").removesuffix("\r"),
}


def result_of(snapshot, root, save):
    files = {
        path.relative_to(snapshot.input).as_posix(): path
        for path in snapshot.input.rglob("*")
        if path.is_file()
    }
    for name, path in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(save(path.read_bytes().decode()).encode())
    result = run(snapshot.recipe, snapshot.case.get("arguments"), root=root)
    return (
        {each.path: each.after.decode() for each in result.updates if each.before and each.after},
        result.declined,
        result.failed,
    )


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("snapshot", EXAMPLES, ids=lambda snapshot: snapshot.recipe)
def test_variant(snapshot, variant, tmp_path):
    save = VARIANTS[variant]
    texts, declined, _ = result_of(snapshot, tmp_path / "clean", str)
    expected = {name: save(text) for name, text in texts.items()}, declined, []
    assert result_of(snapshot, tmp_path / "é é", save) == expected
