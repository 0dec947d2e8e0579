"""Forms of command lines that are edited, and near misses that are declined with their reason."""

import json
import shlex

import pytest

from codemods.model.workspace import MAX_FILE_BYTES

LINUX = "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n"
WINDOWS = LINUX.replace("ubuntu", "windows")
ANY_SYSTEM = LINUX.replace("ubuntu-latest", "self-hosted")
WORKFLOW = ".github/workflows/a.yml"
NINJA = "cmake.use-ninja"
SET = "cmake.set-flag name=X value=2"
ADD = f"{SET} add=true"
SET_LIST = "cmake.set-flag name=X value=a;b"
DROP = "cmake.remove-flag name=X"
REMOVE = "shell.remove-command name=foo"
RENAME = "shell.rename-command name=pip to=pip3"
BUILD = "cmake -B b\n"
LEFT = "still mentioned"


def run(tree, recipe, files):
    name, *parameters = shlex.split(recipe)
    options = [word for each in parameters for word in ("-p", each)]
    return json.loads(tree.write(files).codemods("run", name, "--write", "--format", "json", *options).stdout)


def sides(marked):
    """The text before and after. What is in single angle quotes goes, and what is in double ones comes."""
    before = "".join(part.rpartition("»")[2] for part in marked.split("«"))
    after = "".join(part.rpartition("›")[2] for part in marked.split("‹"))
    return before.replace("‹", "").replace("›", ""), after.replace("«", "").replace("»", "")


EDITED = [
    (SET, "Makefile", "a:\r\n\t-@cd $(B) && \\\r\n\t  cmake -DX=‹$(V)›«2» $$PWD\r\n"),
    (RENAME, "x.mk", "a: ; b\n\t‹pip›«pip3» install $(call f,$(A))\n\t@echo pip\n"),
    (SET_LIST, "Jenkinsfile", """cmakeArgs = ' -DX=‹1›«"a;b"»'\ncmakeArgs = "-DY='1'" + cmakeArgs\n"""),
    (NINJA, "a.sh", "cmake -B b« -GNinja»\n‹make›«ninja» -C b -j4 -l2.5\n"),
    (NINJA, "a.sh", 'V=-v\ncmake -B b« -GNinja»\ncmake --build b --config "$1" $V\n'),
    (SET_LIST, "Jenkinsfile", 'cmakeArgs = \'-DX=‹1›«"a;b"»\'\nsh "cmake ${cmakeArgs} .."\n'),
    (ADD, "a.py", 'cmake_args = ["-DA=1"«, "-DX=2"»]\ncmake_args += ["-DB=1"]\ncmake_args.append("-DC=1")\n'),
    (ADD, "a.sh", 'export CMAKE_ARGS="-DA=1« -DX=2»"\nCMAKE_ARGS+=" -DB=1"\npip install .\n'),
    (ADD, "a.sh", 'ARGS=-DA=1\nif a; then ARGS="$ARGS -DX=‹1›«2»"; fi\ncmake« -DX=2» $ARGS ..\n'),
    (RENAME, "Dockerfile", 'FROM a\nENTRYPOINT ["tini", "--"]\nCMD ["‹pip›«pip3»", "list"]\n'),
    (NINJA, "a.sh", "cmake -B b« -GNinja»\n‹make›«ninja» -C b -j$(nproc)\n"),
    (SET_LIST, WORKFLOW, "env:\n  CMAKE_ARGS: -DX=‹1›«a;b»\n" + LINUX + "    - run: pip install .\n"),
    (SET_LIST, ".gitlab-ci.yml", "variables:\n  CMAKE_ARGS: -DX=‹1›«a;b»\na:\n  script: ./build\n"),
    (SET_LIST, "a.sh", 'A="-DX=‹1›«a;b»"\nA="$A -DY=1"\necho "with $A"\ncmake $A .\n'),
    (ADD, "a.sh", 'export CMAKE_ARGS="$CMAKE_ARGS -DY=1« -DX=2»"\npip install .\n'),
    (NINJA, "a.sh", "JOBS=4\ncmake -B b« -GNinja»\n‹make›«ninja» -C b -j$JOBS\n"),
    (ADD, "a.sh", "cmake /V\ncmake -version\ncmake« -DX=2» $EXTRA ..\n"),
    (f"{SET} holders=BUILD_FLAGS", "a.sh", 'BUILD_FLAGS="-DX=‹1›«2»"\n./build $BUILD_FLAGS\n'),
    (SET, "a.sh", "timeout 9 docker exec -w /s c cmake . >log -DX=‹1›«2»\ngcc -DX=1 a.c\necho cmake -DX=1\n"),
    (SET, "a.sh", "cat <<A <<'B'; cmake -DX=‹1›«2» .\n  A\nA\nB\nbash -ec \"cd b && cmake -DX=‹1›«2»\"\n"),
    (SET, "a.sh", "cd a && " * 900 + "cmake -DX=‹1›«2»\n"),
    (SET, ".ci/run", '#!/usr/bin/env bash\nA=(-DX=‹1›«2»)\ncmake "${A[@]}" .\n'),
    (
        SET,
        "Dockerfile",
        "FROM a\nRUN --mount=a \\\n # c\n bash <<E\ncmake -DX=‹1›«2»\nE\nENV CMAKE_ARGS -DX=‹1›«2»\n",
    ),
    (SET, "Dockerfile", 'FROM a\nRUN ["sh", "-c", \\\n "cmake -DX=‹1›«2» ."]\n'),
    (SET, "Jenkinsfile", "sh 'cmake -DX=‹1›«2» ' + more + ' -DX=‹1›«2»'\necho 'cmake -DX=1'\n"),
    (SET, "a.py", 'import os\nos.system("cmake -DX=‹1›«2» %s" % d)\ncmake_args.append("-DX=‹1›«2»")\n'),
    (SET, ".circleci/config.yml", "jobs:\n  a:\n    steps:\n    - run:\n        command: cmake -DX=‹1›«2»\n"),
    ("cmake.set-flag name=X value=1.2", "a.ps1", 'if ($a) { & cmake `\n  -DX=‹1›«"1.2"» }\n'),
    (
        "cmake.set-flag name=X 'value=${{ matrix.x }}'",
        WORKFLOW,
        LINUX + '    - run: cmake -DX="‹1›«${{ matrix.x }}»"\n',
    ),
    ("cmake.remove-flag name=X", "a.bat", "rem cmake -DX=1\r\ncmake‹ -DX=a;b› ^\r\n  ..\r\n"),
    ("cmake.remove-flag name=X", "a.sh", "cmake . >log‹ -DX=1› 2>&1\n"),
    ("cmake.remove-flag name=X", "Dockerfile", "FROM a\nRUN cmake \\\n # c\n‹  -DX=1 \\\n› .\n"),
    (ADD, "a.sh", "cmake -B b --log-level DEBUG« -DX=2»\ncmake --version\n"),
    (REMOVE, "a.sh", "‹foo || true\n›a; ‹foo; ›b\n‹foo <<E\nx\nE\n›cd a‹ && foo›\n"),
    (REMOVE, "Dockerfile", "FROM a\nRUN a‹; \\\n  foo›\n‹RUN foo\n›RUN ‹foo && ›b\n"),
    ("shell.rename-command name=pip 'to=python -m pip'", "a.sh", "«python -m »pip \\\n  install a\n"),
    ("shell.rename-command name=pip to=again", "a.sh", 'again() { pip "$@"; }\n‹pip›«again» a\n'),
    ("shell.rename-command name=docker to=podman", "a.sh", "‹docker›«podman» run --rm image make\n"),
    ("shell.replace-argument old=-a new=-b command=x", "a.sh", "sudo x 2>&1 ‹-a›«-b»\ny -a\n"),
    (NINJA, "a.sh", "cmake -B b« -GNinja»\ncmake -DA=1 b\n‹VERBOSE=1 make›«ninja» -C b« -v»\n"),
    (NINJA, "a.sh", "A=-DB=1\nfor d in a b; do cmake $A -B $d« -GNinja»; ‹make›«ninja» -C $d; done\n"),
    (NINJA, "a.sh", "if a; then cmake «-GNinja ».; else cmake «-GNinja ».; fi\n‹make›«ninja»\n"),
    (NINJA, "Dockerfile", "FROM a AS b\nRUN cmake «-GNinja »/s\nFROM b\nRUN ‹make›«ninja»\n"),
    (
        NINJA,
        ".gitlab-ci.yml",
        "before_script: [cmake «-GNinja ».]\na:\n  script: ‹make›«ninja»\nb:\n  script: ‹make›«ninja»\n",
    ),
    (NINJA, ".travis.yml", "install: [cd b, cmake «-GNinja »..]\nscript: ‹make›«ninja»\n"),
    (NINJA, "a.sh", ". /opt/x.sh\ncmake «-GNinja ».\n. venv/bin/activate\n‹make›«ninja»\n"),
    (NINJA, "a.sh", "cmake -B b« -GNinja»\n‹make --directory=›«ninja -C»b\n‹make --directory›«ninja -C» b\n"),
    ("cmake.remove-flag name=X", "a.sh", 'cmake‹ -DX=$a -DX=/opt/a-$b -DX="1$c" -DX=a$d/lib› .\n'),
    (RENAME, "a.sh", "uv run ‹pip›«pip3» a\nfind . -exec ‹pip›«pip3» {} \\;\n"),
    ("shell.remove-command name=uv", "a.sh", "a\n‹uv run b\n›"),
    (SET, "a.py", 'run(cmake_args + [‹f"-DX={on}"›«"-DX=2"»])\n'),
    (SET, "a.sh", "${CMAKE:-cmake} -DX=‹1›«2»\n"),
    (SET, "a.py", 'run(["cmake", "-D", ‹"X=%s" % a›«"X=2"», ‹f"-DX=1{a}"›«"-DX=2"»])\n'),
    (SET, "a.py", 'import shlex, subprocess\nsubprocess.run(shlex.split("cmake -DX=‹1›«2»"))\n'),
    (RENAME, "a.py", 'from os import system as sh\nx = 1\ndef f():\n    y = 2\n    sh("‹pip›«pip3» list")\n'),
    (RENAME, "a.py", '"é pip"\nimport os\nprint(("pip" " x"))\nf(help="pip")\nos.system("‹pip›«pip3» a")\n'),
    (SET, "a.py", 'x = 1\nif x:\n    y = 2\n    self.cmake_args.append(‹"-DX=1"›«"-DX=2"»)\n'),
    (RENAME, "a.bat", "‹PIP›«pip3» list\r\n"),
    (RENAME, "a.sh", "PIP list\n‹pip›«pip3» list\ndocker pull pip:3\n"),
    (REMOVE, "a.ps1", "a\n‹Foo.EXE\n›"),
    (REMOVE, "a.sh", "a\n‹foo $(git rev-parse HEAD | cut -c1-7)\n›"),
    (RENAME, "Dockerfile", "FROM a\nHEALTHCHECK --retries=2 \\\n CMD ‹pip›«pip3» check\n"),
    ("shell.replace-argument old=-a new=-b command=pip", "a.sh", "python3 -m pip ‹-a›«-b»\n"),
]


@pytest.mark.parametrize(("recipe", "name", "marked"), EDITED, ids=lambda value: value[:30])
def test_an_understood_form_is_edited_once_and_quietly(tree, recipe, name, marked):
    before, after = sides(marked)
    report = run(tree, recipe, {name: before})
    assert (tree.read(name), report["declined"], report["failed"]) == (after, [], [])
    again = run(tree, recipe, {})
    assert (again["changed"], again["declined"]) == ([], [])


DECLINED = [
    ("cmake.set-flag name=X value=a$b", {"Makefile": "a:\n\tcmake -DX=1\n"}, "make would expand"),
    (REMOVE, {"Makefile": "a:\n\tfoo\n"}, "all that its line"),
    (NINJA, "if [ -d b ]; then cd b; make; else mkdir b; cd b; cmake ..; make; fi\n", "may run make"),
    (NINJA, "if command -v ninja; then a; else cmake .; make; fi\n", "the fallback"),
    (NINJA, "if [ -x /bin/ninja ]; then a; else cmake .; make; fi\n", "the fallback"),
    (NINJA, BUILD + "(cd b; make) | grep warning\n", "output read"),
    (NINJA, BUILD + "make -C b 2>errors\n", "keeps its errors apart"),
    (NINJA, BUILD + "make -C b &\n", "in the background"),
    (NINJA, BUILD + 'T="all test"\ncmake --build b --target $T\n', "in order"),
    (NINJA, BUILD + 'MORE="-- -k"\ncmake --build b $MORE\n', "may give make the options"),
    (DROP, 'CMAKE_ARGS="-DX=1"\ncmake ${CMAKE_ARGS:--DY=1} .\n', "tests for that"),
    (DROP, 'CMAKE_ARGS=(-DX=1)\ncmake "${CMAKE_ARGS[*]}" .\n', "used in quotes"),
    (SET_LIST, 'CMAKE_ARGS="-DX=1"\nbash -c "cmake $CMAKE_ARGS ."\n', "needs quotes"),
    (SET_LIST, 'CMAKE_ARGS="-DX=1"\nssh host "cmake $CMAKE_ARGS ."\n', "needs quotes"),
    (
        SET_LIST,
        {WORKFLOW: "env:\n  A: -DX=1\n" + LINUX + "    - run: cmake $A .; cmake ${{ env.A }} .\n"},
        "needs quotes",
    ),
    (REMOVE, "grep -q a b\nfoo\n", "would give the script's status"),
    (REMOVE, {".gitlab-ci.yml": "a:\n  script:\n  - if a; then\n  - foo\n  - fi\n"}, "may be used"),
    (RENAME, {"a.py": 'import subprocess\nsubprocess.run("pip")\n'}, LEFT),
    (NINJA, BUILD + "make -C b -j$JOBS\n", "may be empty"),
    (NINJA, BUILD + "JOBS=$1\nmake -C b -j $JOBS\n", "may be empty"),
    (NINJA, {"Dockerfile": "FROM a\nARG J\nRUN cmake . && make -j $J\n"}, "may be empty"),
    (NINJA, "case $(uname) in MINGW*) e=.exe;; esac\n" + BUILD, "on Windows"),
    (
        NINJA,
        {"Dockerfile": "FROM a\nRUN cmake -B /b\nFROM a\nCOPY --from=0 /b /c\nRUN make -C /c\n"},
        "may run make",
    ),
    (NINJA, {"a.sh": BUILD + 'cmake --build b "$@"\n'}, "may give make"),
    (NINJA, {"a.sh": BUILD + 'cmake --build b --target "$@"\n'}, "may give make"),
    (NINJA, {"a.sh": BUILD + "cmake --build b $UNSEEN\n"}, "may give make"),
    (NINJA, {"a.sh": BUILD + "MORE=$1\ncmake --build b $MORE\n"}, "may give make"),
    (NINJA, {"Jenkinsfile": "sh 'cmake -B b'\ncmd = 'cmake --build b'\n"}, "may be options of make"),
    (SET_LIST, {"Jenkinsfile": "cmakeArgs = '-DX=1'\nsh 'cmake $cmakeArgs ..'\n"}, "needs quotes"),
    (SET_LIST, {"Jenkinsfile": "cmakeArgs = '-DX=1'\nsh 'a \"' + cmakeArgs + '\"'\n"}, "needs quotes"),
    (
        SET_LIST,
        {"Jenkinsfile": 'cmakeArgs = "-DX=1"\ncmakeFlags = "-DY=1 $cmakeArgs"\nsh """a "$cmakeFlags" """\n'},
        "needs quotes",
    ),
    (SET_LIST, {"Jenkinsfile": 'cmakeArgs = "-DX=1"\nsh "ssh a cmake $cmakeArgs"\n'}, "needs quotes"),
    (ADD, {"a.sh": 'a && export CMAKE_ARGS="$CMAKE_ARGS -DA=1"\n'}, "in steps"),
    (ADD, {"a.py": 'cmake_args += ["-DA=1"]\ncmake_args += ["-DB=1"]\n'}, "in steps"),
    (RENAME, {"Dockerfile": 'FROM a\nENTRYPOINT ["python", "-m"]\nCMD ["pip", "list"]\n'}, LEFT),
    (NINJA, {"Dockerfile": 'FROM a\nRUN cmake .\nENTRYPOINT ["a"]\nCMD ["make"]\n'}, "make"),
    (NINJA, {"Jenkinsfile": 'sh "cmake . && make ${target}"\n'}, "has ${...}"),
    (DROP, 'CMAKE_ARGS=-DX=1\ncmake "$CMAKE_ARGS" .\n', "used in quotes"),
    (DROP, "cmake -DX=1\n", "no arguments"),
    (DROP, 'cmake -DX="${a:=1}" .\n', "sets a variable"),
    (DROP, {"Dockerfile": "FROM a\nENV CMAKE_ARGS -DX=1\n"}, "no value"),
    (DROP, 'BUILD_FLAGS="-DX=1"\ncmake -DCMAKE_C_FLAGS="$BUILD_FLAGS" .\n', "another program"),
    (SET, 'BUILD_FLAGS="-DX=1"\ngcc $BUILD_FLAGS a.c\n', "another program"),
    (SET, 'CMAKE_CXX_FLAGS="-DX=1"\n', LEFT),
    (ADD, "cmake $MODE b\n", "no call that configures"),
    (ADD, {"a.py": 'cmd = ["cmake"]\ncmd += ["-B", "b"]\n'}, LEFT),
    ("cmake.rename-flag name=X to=Y", 'CMAKE_ARGS="-DY=1"\ncmake $CMAKE_ARGS -DX=2 .\n', "sets Y already"),
    ("cmake.rename-flag name=X to=Y", 'CMAKE_ARGS="-DX=1"\ncmake $CMAKE_ARGS -DY=2 .\n', "sets Y already"),
    (
        SET_LIST,
        {"a.py": 'import os\ncmake_args = ["-DX=1"]\nos.system("cmake " + " ".join(cmake_args))\n'},
        "joined for a shell",
    ),
    (RENAME, "alias pip='pip -q'\npip list\n", "wraps pip"),
    (RENAME, 'pip() { pip3 -q "$@"; }\npip list\n', "wraps pip"),
    ("shell.remove-command name=ccache", "a\nccache g++ -c a.cpp\n", "runs a compiler"),
    (NINJA, "MORE=$1\ncmake -B b -DA=1$MORE\n", "may hold a generator"),
    (NINJA, "cd b; cmake ..\nbuiltin cd $d\nmake\n", "may run make"),
    (NINJA, 'cmake .\nmake >log\ngrep "Built target" log\n', "may tie this build"),
    (NINJA, {"a.sh": BUILD, "PreLoad.cmake": 'set(CMAKE_GENERATOR "Unix Makefiles")\n'}, "needs Makefiles"),
    (SET, 'CMAKE_ARGS="-DX=a\\ b"\n', "may be split again"),
    (SET, {"a.py": 'cmake_args = ["-DX=1 -DY=2"]\n'}, "may be split again"),
    (REMOVE, "a\nfoo b\ncd $_\n", "status is used"),
    (REMOVE, "if a; then b; foo; else c; fi\necho $?\n", "status is used"),
    ("cmake.remove-flag name=X", "cmake -DX=1${more} .\n", "may hold more flags"),
    (SET, 'CMAKE_ARGS="-DX=$a$more"\n', "may hold more flags"),
    (SET, 'cmake -DX="1"${a:+ -DY=${b}}\n', "may hold more flags"),
    (SET, {"Jenkinsfile": 'sh "cmake -DX=1${more}"\n'}, "may hold more flags"),
    (SET, {WORKFLOW: LINUX + "    - run: cmake -DX=1${{ matrix.more }}\n"}, "may hold more flags"),
    ("cmake.rename-flag name=X to=Y", "cmake -UX .\n", "-UX is still mentioned"),
    (REMOVE, "a\nfoo $((i++))\n", "sets a variable"),
    (REMOVE, 'a\nfoo "${b:=c}"\n', "sets a variable"),
    (REMOVE, 'a\nfoo "$(touch b)"\n', "runs a command"),
    (RENAME, {"a.bat": "Pip.exe list\n"}, "with a folder or .exe"),
    (RENAME, "/usr/bin/pip list\n", "with a folder or .exe"),
    ("shell.replace-argument old=--a new=", "grep -e --a log\n", LEFT),
    (NINJA, 'G=Xcode\ncmake ${G:+-G "$G"} -B b\n', "may hold a generator"),
    (NINJA, "A=1\ncmake ${A:+$MORE} -B b\n", "may hold a generator"),
    (NINJA, "cmake .\n. /opt/enter.sh\nmake\n", "may change the folder"),
    (NINJA, {"a.sh": "cmake .\n. ./b.sh\nmake\n", "b.sh": "pushd docs\n"}, "may change the folder"),
    (SET, "cmake -DX=1 'a\n", "cannot be read"),
    (SET, {"a.ps1": "cmake --% -DX=1\n"}, "cannot be read"),
    (SET, {"Dockerfile": "# escape=`\nFROM a\nRUN cmake -DX=1\n"}, "backtick"),
    (SET, "retry cmake -DX=1\n", LEFT),
    (SET, "cat >a <<E\ncmake -DX=1\nE\n", LEFT),
    (SET, "echo cmake -DX=1 | sh\n", LEFT),
    (SET, "cmake -E env cmake -DX=1\n", LEFT),
    (SET, {"Makefile": "ARGS = -DX=1\n"}, LEFT),
    (SET, {"cloudbuild.yaml": "steps:\n- args: [cmake, -DX=1]\n"}, LEFT),
    (SET, {"Dockerfile": 'FROM a\nSHELL ["python", "-c"]\nRUN cmake -DX=1\n'}, LEFT),
    (SET, {"Jenkinsfile": "sh 'cmake -DX=' + level\n"}, "joined to more"),
    (SET, {"a.py": 'import os\nos.system("cmake -DX=%s" % a)\n'}, "formatted into"),
    (SET, {"a.py": 'import os\nos.system("cmake -DX=1 \\t.")\n'}, "would need escapes"),
    (SET, {WORKFLOW: ANY_SYSTEM + "    - run: cmake -DX=a;b\n"}, "more than one shell"),
    ("cmake.set-flag name=X value=%a%", {"a.bat": "cmake -DX=1\n"}, "cannot be quoted"),
    ("cmake.set-flag name=X 'value=a b'", 'CMAKE_ARGS="-DX=1"\n', "would not stay one argument"),
    ("cmake.set-flag name=X 'value=a\nb'", "cmake -DX=1\n", "line break"),
    ("cmake.set-flag name=X 'value=a\\b'", "a=`cmake -DX=1`\n", "between backticks"),
    ("cmake.set-flag name=X value=$a", "bash <<E\ncmake -DX=1\nE\n", "expanded twice"),
    ("cmake.set-flag name=X value=$a raw=true", "bash -c 'cmake -DX=1'\n", "two shells"),
    ("cmake.set-flag name=X value=$a raw=true", {"a.ps1": "cmake '-DX=1'\n"}, "between quotes"),
    ("cmake.set-flag name=X value=$a raw=true", {"a.py": 'a = ["cmake", "-DX=1"]\n'}, "no shell reads"),
    ("cmake.set-flag name=X 'value=(' raw=true", "cmake -DX=1\n", "no longer parse"),
    (SET_LIST, 'CMAKE_ARGS="-DX=1"\neval cmake $CMAKE_ARGS\n', "eval may read"),
    ("cmake.set-flag name=X value=$a", "CMAKE_ARGS=\"'-DX=1'\"\n", "cannot be quoted"),
    (ADD, "cmake --unheard-of a\n", "no option of CMake"),
    (ADD, 'cmake "$@"\n', "arguments are computed"),
    (ADD, {"a.py": 'run(["cmake", "-B"] + more)\n'}, "value of -B"),
    (ADD, "CMAKE_ARGS=-DA=1\n", "something else"),
    (ADD, "retry cmake -B b\n", LEFT),
    ("cmake.rename-flag name=XY to=Z", "cmake -DX'Y'=1\ncmake -DXY=1 -DZ=1\n", "quoted in a way"),
    ("cmake.remove-flag name=X", {"a.py": 'cmake_args.append("-DX=1")\n'}, "appended"),
    ("cmake.remove-flag name=X", {"Dockerfile": "FROM a\nRUN cmake . \\\n # c\n -DX=1\n"}, "a comment"),
    (RENAME, "command -v pip\n", LEFT),
    (RENAME, "sudo -i pip\n", LEFT),
    (RENAME, {WORKFLOW: LINUX + "    - shell: python\n      run: pip = 1\n"}, LEFT),
    ("shell.rename-command name=pip to=f", "f() { :; }\nsudo pip a\n", "cannot call the function"),
    ("shell.rename-command name=sudo 'to=sudo -E'", "sudo a\n", "runs another program"),
    ("shell.replace-argument old=-a new=-b", '[ "$1" = -a ]\n', LEFT),
    (REMOVE, "a\nfind . -exec foo {} +\n", "find runs it"),
    (SET, "cmake ${FLAGS:--DX=1} .\n", LEFT),
    (SET, "pip install . -Ccmake.args=-DX=1\n", LEFT),
    (SET, "flags() { echo -DX=1; }\ncmake $(flags) .\n", LEFT),
    (SET, {"job.sbatch": "#!/bin/bash\ncmake -DX=1 .\n", "a.sh": "a\n"}, LEFT),
    (RENAME, '"${PIP:-pip}" list\n', LEFT),
    (RENAME, {WORKFLOW: LINUX + "    - run: tox\n", "tox.ini": "[testenv]\ncommands = pip list\n"}, LEFT),
    ("shell.replace-argument old=--a new=--b", "x ${OPTS:---a}\n", LEFT),
    (REMOVE, "foo && a\nb\n", "decides whether"),
    (REMOVE, "foo && deploy\n", "decides whether"),
    (REMOVE, {"Dockerfile": "FROM a\nRUN foo && exit 1\n"}, "decides whether"),
    (REMOVE, "[ -f a ] && foo\nb\n", "nothing to decide"),
    (REMOVE, "[ -f a ] && b\nfoo\n", "script's status"),
    (REMOVE, "foo >a\n", "output is used"),
    (REMOVE, "f() { foo; a; }\nb=$(f)\n", "output is used"),
    (REMOVE, "f() { a; foo; }\nif f; then b; fi\n", "status is used"),
    (REMOVE, "(a; foo) || b\n", "status is used"),
    (REMOVE, "foo\nexit $?\n", "status is used"),
    (REMOVE, "foo &\nwait\n", "background"),
    (REMOVE, "a & foo\n", "background"),
    (REMOVE, "exec foo\n", "through exec"),
    (REMOVE, "while a; do foo; done\n", "cannot be empty"),
    (REMOVE, "cd a && # c\n  foo\n", "a comment"),
    (REMOVE, "sh -c foo\n", LEFT),
    (REMOVE, "sh -c 'foo'\n", "all that sh is given"),
    (REMOVE, {"Dockerfile": "FROM a\nCMD foo\n"}, "all that the container"),
    (REMOVE, {"Jenkinsfile": "sh 'foo'\n"}, "all that the string"),
    (REMOVE, {"Jenkinsfile": "sh(script: 'a; foo', returnStatus: true)\n"}, "may be used"),
    (REMOVE, {"a.py": 'import subprocess\nsubprocess.run(["foo"])\n'}, "not a command of a script"),
    (REMOVE, {WORKFLOW: LINUX + "    - run: foo\n"}, "list of steps"),
    (REMOVE, {WORKFLOW: LINUX + "    - run: a\n    - id: b\n      run: foo\n"}, "refer to the step"),
    (NINJA, {WORKFLOW: WINDOWS + "    - run: cmake -B b\n"}, "on Windows"),
    (NINJA, {WORKFLOW: WINDOWS + "    - run: bash a.sh\n", "a.sh": BUILD}, "on Windows"),
    (NINJA, {WORKFLOW: ANY_SYSTEM + "    - run: cmake -B b\n"}, "cannot be told"),
    (NINJA, {WORKFLOW: LINUX + "    - run: cmake -B b\n      env: {MAKEFLAGS: -j2}\n"}, "MAKEFLAGS at"),
    (NINJA, {"a.yml": "cmakeArgs: -DA=1\n"}, "cannot be seen"),
    (NINJA, {"Jenkinsfile": "cmd = 'cmake -B b'\n"}, "stored or joined"),
    (NINJA, "cmake -B b -DCMAKE_GENERATOR_PLATFORM=x64\n", "ties it"),
    (NINJA, 'A="$B"\nB="-G Xcode"\ncmake $A -B b\n', "may hold a generator"),
    (NINJA, "cmake $GENERATOR -B b\n", "may hold a generator"),
    (NINJA, "cmake -DA=1 build\n", "made elsewhere"),
    (NINJA, "if a; then cmake -GNinja .; else cmake .; fi\n", "fallback"),
    (NINJA, "retry cmake -B b\n", LEFT),
    (NINJA, BUILD + "retry make -C b\n", "has make"),
    (NINJA, BUILD + "test -f b/Makefile\n", "has Makefile"),
    (NINJA, BUILD + "cd b\n../configure\nmake\n", "the same folder"),
    (NINJA, BUILD + "make -C b | grep Built\n", "output read"),
    (NINJA, {"a.yml": "steps:\n- bash: cmake -B b && cmake --build b --config A\n"}, "cannot be told"),
    (NINJA, BUILD + "ls b/Makefile\n", "has Makefile"),
    (NINJA, BUILD + "command -p make -C b\n", "has make"),
    (NINJA, {"a.sh": BUILD + ". ./enter.sh\nmake\n", "enter.sh": "cd b\n"}, "may change the folder"),
    (
        NINJA,
        {
            WORKFLOW: LINUX + "    - run: cmake -B b ${{ matrix.f }}\n"
            "    strategy:\n      matrix:\n        f:\n        - a\n        - -GXcode\n"
        },
        "may hold a generator",
    ),
    (NINJA, BUILD + "$TOOL -C b\n", "computed program"),
    (NINJA, BUILD + "make -C b clean all\n", "in order"),
    (NINJA, BUILD + "make -C b -i\n", "no certain equivalent"),
    (NINJA, BUILD + "make -C b -j $TARGET\n", "may be a target"),
    (NINJA, BUILD + "make -C b -j$jobs\n", "may be empty"),
    (NINJA, BUILD + "make -C . -C b\n", "more than one -C"),
    (NINJA, BUILD + "VERBOSE=2 make -C b\n", "does not read"),
    (NINJA, BUILD + "xargs make -C b\n", "runs make"),
    (NINJA, BUILD + "mv b c\nmake -C c\n", "may run make"),
    (NINJA, BUILD + "cmake --build b/sub\n", "subfolder"),
    (NINJA, BUILD + "cmake --build b -t a/fast\n", "no certain equivalent"),
    (NINJA, BUILD + "cmake --build b -- -k\n", "gives -k to make"),
    (NINJA, "B=a\ncmake -B $B\nB=docs\nmake -C $B\n", "may run make"),
    (NINJA, {"Dockerfile": 'FROM a\nRUN cmake .\nRUN ["make", "DESTDIR=a"]\n'}, "sets DESTDIR"),
    (NINJA, {"a.sh": BUILD + "./b.sh\n", "b.sh": "make -C b\n"}, "runs make"),
    (NINJA, {"a.sh": BUILD + "./b.sh\n", "b.sh": BUILD}, "this build too"),
    (NINJA, {"a.sh": BUILD, "b.sh": "cd b\nmake\n"}, "may run make"),
    (NINJA, {"a.sh": BUILD, "Makefile": "D = b\na:\n\t$(MAKE) -C $(D)\n"}, "Makefile:3 may run make"),
    (NINJA, {"a.sh": BUILD, "CMakeLists.txt": "add_custom_target(a $(MAKE))\n"}, "needs Makefiles"),
    (NINJA, {"a.sh": BUILD, "a.cmake": "ExternalProject_Add(a)\nset(IMPORTED_LOCATION)\n"}, "BYPRODUCTS"),
    (NINJA, {".gitlab-ci.yml": "a:\n  script: cmake -B b\nb:\n  script: make -C b\n"}, "may run make"),
    (
        NINJA,
        {".gitlab-ci.yml": "a:\n  script: [cmake ., &m make]\nb:\n  script: [./configure, *m]\n"},
        "shared",
    ),
    (f"{NINJA} later-steps=false", {WORKFLOW: LINUX + "    - run: cmake .\n    - run: make\n"}, "runs make"),
]


@pytest.mark.parametrize(("recipe", "files", "reason"), DECLINED, ids=lambda value: str(value)[:30])
def test_a_near_miss_is_declined_with_its_reason(tree, recipe, files, reason):
    report = run(tree, recipe, {"a.sh": files} if isinstance(files, str) else files)
    assert (report["changed"], report["failed"]) == ([], [])
    assert reason in " ".join(each["reason"] for each in report["declined"])


UNRELATED = {
    "notes": b"caf\xe9: pip, cmake -DX=1 .\n",
    "old.py": b"# caf\xe9 and pip\n",
    "two.py": b'flags = 1  # X, for pip\nprint "a"\n',
    "wide.ps1": "a\n".encode("utf-16"),
    "meta.yaml": b"{% set a = 1 %}\nrequirements:\n  build:\n    - cmake\n    - make\n    - pip\n",
    "chart.yaml": b"{% if flags %}: [XY, pipe\n",
    "data": b"a" * (MAX_FILE_BYTES + 1),
}


@pytest.mark.parametrize("recipe", [NINJA, SET, RENAME])
def test_an_unreadable_file_that_is_unrelated_is_passed_over(tree, recipe):
    report = run(tree, recipe, UNRELATED | {"a.sh": "cmake -B b -DX=1\npip list\n"})
    assert (report["changed"], report["declined"], report["failed"]) == (["a.sh"], [], [])


@pytest.mark.parametrize(
    ("recipe", "name", "data"),
    [
        (SET, "build", b"#!/bin/sh\n# caf\xe9\ncmake -DX=1\n"),
        (SET, "a.ps1", "cmake -DX=1\n".encode("utf-16")),
        (SET, "a.sh", b"\n" * (MAX_FILE_BYTES + 1) + b"cmake -DX=1\n"),
        (ADD, "a.sh", b"cmake src # caf\xe9\n"),
        (NINJA, "a.sh", b"cmake -B b # caf\xe9\n"),
    ],
    ids=["no suffix", "UTF-16", "huge", "a call to add to", "a build"],
)
def test_an_unreadable_file_that_may_matter_fails(tree, recipe, name, data):
    assert [each["path"] for each in run(tree, recipe, {name: data})["failed"]] == [name]


def test_an_unreadable_file_that_is_named_fails(tree):
    assert tree.write({"notes": b"caf\xe9\n"}).codemods("run", NINJA, "notes").exit_code == 2


def test_a_library_that_exports_a_job_count_and_knows_ninja_is_no_obstacle(tree):
    files = {
        "setup.sh": "export JOBS=4\n",
        "lib.sh": 'prepare() { if [ -z "$USE_NINJA" ]; then a; fi; }\n',
        "a.sh": ". ./lib.sh\nprepare\ncmake -B b\nmake -C b -j$JOBS\n",
    }
    assert run(tree, NINJA, files)["declined"] == []
    assert tree.read("a.sh").endswith("cmake -B b -GNinja\nninja -C b -j$JOBS\n")
