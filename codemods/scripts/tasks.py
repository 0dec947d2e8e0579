"""Which tasks a call of make, npm or another task runner runs."""

import configparser
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from typing import NamedTuple

from codemods.model.errors import CodemodsError
from codemods.model.grouping import closure
from codemods.model.workspace import Workspace
from codemods.scripts import task_files
from codemods.scripts.code import Code, paths_by_name
from codemods.scripts.folders import SOURCES, UNKNOWN, in_tree, within
from codemods.scripts.task_files import Task, by_headings


class Runner(NamedTuple):
    """Patterns of its programs and of its files' names, and of the options that name a folder or a file."""

    programs: str
    files: str
    read: Callable[[str, str], Iterable[Task]]
    folder_option: str = "(?!)"
    file_option: str = "-f|--(?:just|make|nox|task)?file"


_FUNCTIONS = partial(by_headings, r"^(?:@.*\n(?:[ )].*\n)*)*def (\w+)")
_RUNNERS = (
    Runner("g?make|mingw32-make", r"(?:gnu)?makefile", task_files.of_make, "-C|--directory"),
    Runner("just", r"\.?justfile", task_files.of_just),
    Runner("npm|yarn|pnpm|bun|lerna|turbo", r"package\.json", task_files.of_npm, "-C|--prefix|--cwd|--dir"),
    Runner("tox", r"tox\.ini", task_files.of_tox, file_option="-c"),
    Runner("(?:docker-)?compose", r"(?:docker-)?compose(?:\.override)?\.ya?ml", task_files.of_compose),
    Runner("nox", r"noxfile\.py", _FUNCTIONS),
    Runner("inv|invoke", r"tasks\.py", _FUNCTIONS),
    Runner("task", r"taskfile\.ya?ml", partial(by_headings, r"^  ([\w:-]+):")),
    Runner("poe|pdm|hatch|pixi", r"pyproject\.toml|pixi\.toml", partial(by_headings, r"^([\w-]+) *=")),
    Runner("rake", "rakefile", partial(by_headings, r"^[ \t]*task\W+(\w+)")),
)
RUNNER = re.compile("|".join(f"({each.programs})" for each in _RUNNERS))
_IN_OTHER_PACKAGES = re.compile(r"-[rwF]|-ws|(?:--)?(?:workspaces?|recursive|filter)(?:=.*)?|lerna|turbo")


class Request(NamedTuple):
    """What a call asks of a runner that starts in `folder`. `file` is empty unless an option names one."""

    runner: Runner
    folder: str
    file: str
    asked: tuple[str, ...]

    @property
    def place(self) -> str:
        """Give the folder of the file of tasks."""
        return within(self.folder, posixpath.dirname(self.file))

    def files(self, workspace: Workspace) -> list[str]:
        """Give the files of the right name, in any folder."""
        name = re.escape(posixpath.basename(self.file).lower())
        return _files_named(workspace, name or self.runner.files)


def request_in(words: Sequence[str], folder: str) -> Request | None:
    """`words` start with a match of RUNNER. A call that only prints the version asks for nothing."""
    runner = next(each for each in _RUNNERS if re.fullmatch(each.programs, words[0]))
    if list(words[1:]) == ["--version"] or list(words) == ["make", "-v"]:
        return None
    name, asked = "", []
    arguments = iter(re.sub(r"(?<= -C)(?=\S)|(?<=--\w)([\w-]*)=", r"\1 ", " ".join(words)).split()[1:])
    for word in arguments:
        if re.fullmatch(runner.folder_option, word):
            folder = within(folder, next(arguments, "").replace("*", "$?"))
        elif re.fullmatch(runner.file_option, word):
            name = next(arguments, "")
        elif not re.match(r"-|\d+$|\w+=", word):
            asked.append(word)
    return Request(runner, folder, name, tuple(asked))


def code_run_by(workspace: Workspace, words: Sequence[str], folder: str, *, guess: bool) -> list[Code]:
    """With `guess`, all files count if the folder has none. Raises CodemodsError if one cannot be read."""
    if not (request := request_in(words, folder)):
        return []
    every = request.files(workspace)
    is_everywhere = any(map(_IN_OTHER_PACKAGES.fullmatch, words))
    paths = every if is_everywhere else _files_at(workspace, request.place, every, guess)
    start = request.folder if request.file else ""
    return workspace.remember(_code_asked_for, (request.runner, tuple(paths), request.asked, start))


def code_named_by(workspace: Workspace, words: Sequence[str], folder: str) -> Iterator[Code]:
    """Yield only the tasks that are asked for by their exact names, and those that they list as needs."""
    if not (request := request_in(words, folder)):
        return
    # Only make takes several tasks. The others hand the words after the first to it, or to `install`.
    asked = [word for word in request.asked if word != "run"]
    asked = asked if words[0].endswith("make") else asked[:1]
    for path in _files_at(workspace, request.place, request.files(workspace), guess=False):
        with suppress(CodemodsError):
            tasks = workspace.remember(_tasks_in, (request.runner, path))
            yield from (code._replace(folder=request.place) for code in _named(tasks, asked))


def _named(tasks: Sequence[Task], asked: Sequence[str]) -> list[Code]:
    def listed_by(name: str) -> list[str]:
        lists = [task.needs for task in tasks if name in task.names and _lists_needs(task)]
        return [word for text in lists if "$(" not in text for word in text.split()]

    names = {name for word in asked for name in closure(word, listed_by) if "*" not in name}
    return [code for task in tasks if not task.names or names & {*task.names} for code in task.code]


def _files_at(workspace: Workspace, place: str, every: list[str], guess: bool) -> list[str]:
    """A guess takes the folders that have the place's last name, or else all, unless CMake writes there."""
    folders = {path: posixpath.dirname(path) or "." for path in every}
    inside, last = in_tree(place), posixpath.basename(place)
    found = [path for path, folder in folders.items() if folder == inside]
    if found or not guess:
        return found
    namesakes = [path for path, folder in folders.items() if posixpath.basename(folder) == last]
    is_generated = re.match(r"_?build(?![a-z])", last) and workspace.exists("CMakeLists.txt")
    return namesakes if namesakes or is_generated else every


def _code_asked_for(
    workspace: Workspace, key: tuple[Runner, tuple[str, ...], tuple[str, ...], str]
) -> list[Code]:
    """Without a folder, each file's tasks run in its own. Code that runs in several has an unknown one."""
    runner, paths, asked, folder = key
    folders: dict[Code, str] = {}
    for path in paths:
        start = folder or within(SOURCES, posixpath.dirname(path))
        for task in _chosen(workspace.remember(_tasks_in, (runner, path)), asked):
            folders |= {code: start if folders.get(code, start) == start else UNKNOWN for code in task.code}
    return [code._replace(folder=start) for code, start in folders.items()]


def every_task(workspace: Workspace) -> Iterator[tuple[str, list[Code]]]:
    """Each file of tasks that can be read, with the code of all its tasks."""
    for runner in _RUNNERS:
        for path in _files_named(workspace, runner.files):
            with suppress(CodemodsError):
                tasks = workspace.remember(_tasks_in, (runner, path))
                folder = within(SOURCES, posixpath.dirname(path))
                yield path, [code._replace(folder=folder) for task in tasks for code in task.code]


def _files_named(workspace: Workspace, pattern: str) -> list[str]:
    return workspace.remember(_find_files, pattern)


def _find_files(workspace: Workspace, pattern: str) -> list[str]:
    names, is_wanted = workspace.cached(paths_by_name), re.compile(pattern).fullmatch
    return [path for name in filter(is_wanted, names) for path in names[name] if "node_modules/" not in path]


def _tasks_in(workspace: Workspace, key: tuple[Runner, str]) -> list[Task]:
    """Return the file's tasks and those of the files it includes. Those that always run come first."""
    runner, paths = key[0], [key[1]]
    tasks: list[Task] = []
    for path in paths:
        own, included = workspace.remember(_read, (runner, path))
        tasks += own
        paths += (each for each in included if each not in paths)
    return sorted(tasks, key=lambda task: bool(task.names))


def _read(workspace: Workspace, key: tuple[Runner, str]) -> tuple[list[Task], list[str]]:
    """One file's own tasks, and the paths that it may include."""
    runner, path = key
    text = workspace.text(path) or ""
    try:
        tasks = list(runner.read(path, text))
    except (ValueError, RecursionError, configparser.Error) as error:
        raise CodemodsError("it does not parse", path) from error
    included: list[str] = []
    for word in " ".join(re.findall(r"""(?m)^(?:[-s]?include |import\?? (?=["']))(.*)""", text)).split():
        name = re.escape(posixpath.basename(word.strip("\"'")).lower()).replace(r"\*", ".*")
        included += _files_named(workspace, r".*\.mk" if "$" in name else name)
    return tasks, included


def _chosen(tasks: Sequence[Task], asked: Sequence[str]) -> list[Task]:
    """The tasks that are asked for, and those that they need in turn. A computed name may be any."""
    if any("*" in word for word in asked):
        return list(tasks)
    chosen = {index for index, task in enumerate(tasks) if not task.names or (task.is_default and not asked)}
    wanted = {*asked, *(word for index in chosen for word in _needs_of(tasks[index]))}
    while wanted:
        new = {at for at, task in enumerate(tasks) if at not in chosen and _is_among(task.names, wanted)}
        chosen |= new
        wanted = {word for index in new for word in _needs_of(tasks[index])}
    return [tasks[index] for index in sorted(chosen)]


def _needs_of(task: Task) -> list[str]:
    words = re.findall(r"[\w./:*-]+", task.needs.replace("npm:", " ").replace("%", "*"))
    is_computed = "$(" in task.needs and _lists_needs(task)
    return ["*"] if is_computed else [word for word in words if word.strip("*")]


def _lists_needs(task: Task) -> bool:
    """Where a runner has no list of needs, the task's own code stands for one."""
    return all(code.text != task.needs for code in task.code)


def _is_among(names: Sequence[str], wanted: set[str]) -> bool:
    if not wanted.isdisjoint(names):
        return True
    patterns = [word for word in wanted if "*" in word]
    return any(fnmatchcase(name, pattern) for name in names for pattern in patterns) or any(
        fnmatchcase(word, name) for name in names if "*" in name for word in wanted
    )
