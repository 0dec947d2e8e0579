import pytest

from codemods import Workspace
from codemods.scripts.code import Code
from codemods.scripts.trace import Trace
from codemods.scripts.unseen import unseen_in
from codemods.storage.folder import Folder

RETRY = 'retry() { "$@" || "$@"; }\n'
UNSEEN = [
    ("./gone.sh", {}),
    ("chmod +x ci/gone.sh; ci/gone.sh", {"ci/other.sh": ""}),
    ("bash gone", {}),
    ("python gone.py", {}),
    ("scripts/gone", {"scripts/other": ""}),
    ("lib/bin/gone", {".gitmodules": '[submodule "lib"]\n\tpath = lib\n'}),
    ("build/gone.sh", {"build/other.sh": ""}),
    ("$GITHUB_WORKSPACE/gone.sh", {}),
    ("./a.sh", {"a.sh": '. "$(dirname "$0")/gone.sh"'}),
    ("$TOOL a", {}),
    ('bash "$SCRIPT"', {}),
    ('IFS=, read -r -a A <<< "ls,$B"; "${A[@]}"', {}),
    ('eval "$(cat a.txt)"', {}),
    ('echo "$TEXT" | sh', {}),
    (RETRY + "retry $TOOL a", {}),
    ("HOOK=$(cat a) ./a.sh", {"a.sh": "$HOOK ls"}),
    ("make a RUN=$TOOL", {"Makefile": "a:\n\t$(RUN) b\n"}),
]
KNOWN = [
    ('[ "$A" = b ]', {}),
    ("make; ./tests/a", {}),
    (". venv/bin/activate; build/a.sh", {}),
    ("artifact/a.sh", {}),
    ('until $(curl -so /dev/null "$URL"); do sleep 1; done', {}),
    ('read -r -a A <<< "${TOOL:-pytest}"; "${A[@]}" -q', {}),
    ("for ruby in $(ls); do $ruby -S rake; done", {}),
    ("source activate a", {}),
    (". $HOME/.cargo/env; /opt/a/b.sh; idf.py build", {}),
    ("curl https://example.com/a | sh", {}),
    ("wget https://example.com/a-$V.sh; sh a-$V.sh", {}),
    ("git clone https://example.com/sdk.git; cd sdk; ./setup.sh", {}),
    ("$CXX --version; $PYTHON -m pip list; $(which ruff) a", {}),
    ('eval "$(conda shell.bash hook)"', {}),
    ('node - "$A" < a.txt', {}),
    (RETRY + "retry pip list $A", {}),
    ("./a.sh", {"a.sh": "$HOOK ls"}),
    ("make a", {"Makefile": "a:\n\t$(RM) b\n\t$(if $(A),ls)\n"}),
    ("./gradlew a", {"gradlew": '#!/bin/sh\nJ=$(cat a)\nexec "$J"\n'}),
]


def unseen(tree, script, files):
    workspace = Workspace(Folder(tree.write(files).root))
    return list(unseen_in(workspace, Trace(workspace, [Code(script, "ci.yml", dialect="sh")])))


@pytest.mark.parametrize(("script", "files"), UNSEEN, ids=lambda value: str(value)[:30])
def test_own_code_out_of_sight_is_unknown(tree, script, files):
    assert unseen(tree, script, files)


@pytest.mark.parametrize(("script", "files"), KNOWN, ids=lambda value: str(value)[:30])
def test_tools_and_products_are_like_any_program(tree, script, files):
    assert unseen(tree, script, files) == []


@pytest.mark.parametrize(("first", "is_unseen"), [("ls", False), ("$(cat tool)", True)])
def test_functions_that_all_pass_their_argument_on_are_each_followed_once(tree, first, is_unseen):
    """There are more ways through these functions than any run could try in turn."""
    calls = "; ".join(f'f{number} "$1"' for number in range(20))
    script = "".join(f'f{number}() {{ "$1"; {calls}; }}\n' for number in range(20))
    assert bool(unseen(tree, f'{script}f0 "{first}"\n', {})) == is_unseen
