"""Programs that run the rest of their line. One with an option that is not listed is not looked behind."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple


class _Wrapper(NamedTuple):
    """Patterns of its options without and with a value, and how many words follow those."""

    flags: str = ""
    valued: str = ""
    operands: int = 0


_CONTAINER = _Wrapper(
    r"-[itdT]+|--(?:rm|init|tty|interactive|privileged|detach|no-deps|build)|--(?!entrypoint)[\w-]+=.*",
    r"-[evwuphlm]|--(?:env|env-file|volume|volumes-from|mount|tmpfs|workdir|user|name|net|network|platform|pull"
    r"|device|gpus|group-add|cap-add|security-opt|shm-size|ulimit|ipc|cpus|memory|hostname|add-host|label|sysctl)",
    operands=1,
)
_CONDA = _Wrapper(r"--(?:no-capture-output|live-stream|name=.*|prefix=.*)", r"-[np]|--(?:name|prefix)")
_WRAPPERS = {
    "sudo": _Wrapper(r"-[EHnk]+|--preserve-env(?:=.*)?", "-[ug]"),
    "env": _Wrapper(r"-i?", "-u"),
    "nice": _Wrapper(r"-n?\d+", "-n"),
    "ionice": _Wrapper(r"-[cn]\d", "-[cn]"),
    "time": _Wrapper("-[pv]", "-[fo]"),
    "timeout": _Wrapper(r"-v|--(?:preserve-status|foreground|signal=.*|kill-after=.*)", "-[sk]", operands=1),
    "stdbuf": _Wrapper(r"-[ioe]\w+"),
    "xvfb-run": _Wrapper(r"-a|--auto-servernum|--server-args=.*", "-s"),
    "scan-build": _Wrapper(
        r"-v|-sarif|-plist(?:-html)?|--(?:status-bugs|keep-cc|keep-empty|[\w+-]+=.*)",
        r"-o|-(?:en|dis)able-checker|--(?:exclude|use-cc|use-c\+\+|use-analyzer)",
    ),
    "cov-build": _Wrapper(valued="--dir|--config"),
    "build-wrapper": _Wrapper(valued="--out-dir"),
    "bear": _Wrapper("--append", "--output"),
    "arch": _Wrapper(r"-(?:x86_64|arm64e?)"),
    "doas": _Wrapper(valued="-u"),
    "xargs": _Wrapper(r"-[0rt]+|-[nPIL]\S+|--no-run-if-empty", "-[nPIL]"),
    "uv run": _Wrapper(
        r"-q|--(?:frozen|locked|isolated|active|dev|no-(?:sync|dev|project)|all-\w+|(?!directory)[\w-]+=.*)",
        r"-p|--(?:python|with|extra|group|only-group|package)",
    ),
    **{f"{tool} run": _CONDA for tool in ("conda", "mamba", "micromamba")},
    **dict.fromkeys(("poetry run", "pipenv run", "bundle exec"), _Wrapper()),
    **dict.fromkeys(("exec", "command", "builtin", "call", "emcmake", "nohup"), _Wrapper()),
    **dict.fromkeys(("emmake", "eatmydata", "travis_retry"), _Wrapper()),
    **{
        f"{tool} {verb}": _CONTAINER
        for tool in ("docker", "podman", "docker compose", "docker-compose")
        for verb in ("exec", "run")
    },
}
_FIRST_WORDS = {name.split()[0] for name in _WRAPPERS}
_SUDO_OR_NOTHING = re.compile(r"(?i)\$\{?(?:\w+_)?sudo(?:_?cmd)?\}?")
_VERSIONED = re.compile(r"(?:scan-build|build-wrapper)(?=[-$])")
_ASSIGNMENT = re.compile(r"\w+(?:\[[^\]]*\])?\+?=")

CONTAINERS = ("docker", "podman", "docker-compose")
"""The wrappers whose command runs among other folders."""
TOOLS = (*CONTAINERS, "uv", "poetry", "pipenv", "bundle", "conda", "mamba", "micromamba", "find")
"""The wrappers that are programs with work of their own too."""
REPEATERS = ("xargs", "find")
"""The wrappers that run their command any number of times, and with more arguments."""


@lru_cache(maxsize=4096)
def program_name(word: str) -> str:
    """The program without its folder or `.exe`."""
    return re.sub(r"(?i)\.exe$", "", re.split(r"[/\\]", word)[-1])


def program_indexes(words: Sequence[str]) -> list[int]:
    """Where each wrapper stands, and then the program. Empty if the words are only assignments."""
    indexes = []
    index: int | None = _after_assignments(words, 0)
    while index is not None and index < len(words):
        indexes.append(index)
        index = _wrapped(words, index)
    return indexes


def unwrapped(words: Sequence[str]) -> Sequence[str]:
    """The program and its arguments, without the assignments and wrappers before them."""
    indexes = program_indexes(words)
    return words[indexes[-1] :] if indexes else []


def is_wrapper(words: Sequence[str]) -> bool:
    """Whether the words start with a wrapper. If unwrapped words do, any of the others may be the program."""
    return bool(words) and _wrapper_at(words, 0) is not None


def _after_assignments(words: Sequence[str], index: int) -> int:
    while index < len(words) and _ASSIGNMENT.match(words[index]):
        index += 1
    return index


def _wrapper_at(words: Sequence[str], index: int) -> tuple[_Wrapper, int] | None:
    """The wrapper, and the index after its name."""
    program = "sudo" if _SUDO_OR_NOTHING.fullmatch(words[index]) else program_name(words[index])
    if versioned := _VERSIONED.match(program):
        program = versioned[0]
    if program in _FIRST_WORDS:
        for end in range(index + 1, index + 4):
            if wrapper := _WRAPPERS.get(" ".join([program, *words[index + 1 : end]])):
                return wrapper, end
    return None


def _wrapped(words: Sequence[str], index: int) -> int | None:
    if program_name(words[index]) == "find":
        # With anything after its one command, find does more than wrap.
        ends = [at for at in range(index, len(words)) if words[at] in (";", "+")]
        return (
            words.index("-exec", index) + 1 if "-exec" in words[index:] and ends == [len(words) - 1] else None
        )
    if not (found := _wrapper_at(words, index)):
        return None
    wrapper, index = found
    while index < len(words) and (option := words[index]).startswith("-"):
        if re.fullmatch(wrapper.valued, option):
            index += 2
        elif option == "--" or re.fullmatch(wrapper.flags, option):
            index += 1
        else:
            return None
    return _after_assignments(words, index + wrapper.operands)
