import shlex

import pytest

from codemods.scripts.shells import dialects_of, shell_named, shell_of_file, shell_of_program
from codemods.scripts.wrappers import is_wrapper, unwrapped


@pytest.mark.parametrize(
    "line",
    [
        "gh view",
        "A=1 sudo -E -u me env B=2 gh view",
        "timeout -k 5 60 nice -n 3 gh view",
        "uv run --with x --frozen gh view",
        "conda run -n dev poetry run gh view",
        "docker run --rm -v a:b image gh view",
        "docker compose exec -T app gh view",
        "find . -name x -exec gh view {} ;",
    ],
)
def test_the_program_is_found_behind_wrappers(line):
    assert unwrapped(shlex.split(line))[:2] == ["gh", "view"]


@pytest.mark.parametrize("line", ["sudo --login gh", "docker run --entrypoint x image gh"])
def test_an_unknown_option_leaves_the_wrapper_in_front(line):
    assert is_wrapper(unwrapped(shlex.split(line)))


@pytest.mark.parametrize("line", ["find . -exec gh {} ; -delete", "docker build .", "uv sync"])
def test_a_tool_that_does_its_own_work_is_the_program(line):
    assert unwrapped(line.split()) == line.split()


def test_a_shell_is_told_by_its_program_label_suffix_or_first_line():
    assert shell_named(r"C:\bin\PowerShell.exe") == shell_named("ps") == "pwsh"
    assert shell_of_program("ps") == "unknown"
    assert shell_of_file("a.BAT") == "cmd"
    assert shell_of_file("job.sbatch", "#!/usr/bin/env -S bash -e\n") == "bash"
    assert shell_of_file("tool", "#!/usr/bin/python3\n") == "other"


def test_the_text_chooses_among_several_shells():
    assert dialects_of("echo $env:A", ["bash", "pwsh"]) == ["pwsh"]
    assert dialects_of("print(1)", ["other"]) == ()
