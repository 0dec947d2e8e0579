"""Folders that may be builds already, calls in files that are not edited, and how far one doubt reaches."""

import pytest

BUILD, SWITCHED = "cmake -B b\n", "cmake -B b«→ -GNinja»\n"
HERE, MAKE = "cmake «→-GNinja »..", "«make→ninja»"
JOB = "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n"
ONE, TWO = ".github/workflows/a.yml", ".github/workflows/b.yml"
UPLOAD = "    - {uses: actions/upload-artifact@v4, with: {path: %s}}\n"
DOWNLOAD = JOB + "    - {uses: actions/download-artifact@v4, with: {path: got}}\n"
LEFT = "still mentioned"


def with_tool(command, build=BUILD):
    return {"a.sh": build, "CMakeLists.txt": command.replace("TOOL", "${CMAKE_MAKE_PROGRAM}") + "\n"}


EDITED = {
    "a listing that is built": {"a.sh": f"cmake -LA -B b«→ -GNinja»\n{MAKE} -C b\n"},
    "a cache that is read afterwards": {"a.sh": SWITCHED + "grep X b/CMakeCache.txt\n"},
    "a cache that is removed": {"a.sh": f"test -f b/CMakeCache.txt && rm b/CMakeCache.txt\n{SWITCHED}"},
    "the cache of another folder": {"a.sh": f"grep X c/CMakeCache.txt\n{SWITCHED}"},
    "a made folder that is cleaned": {"a.sh": f"mkdir -p b\ncd b\n{HERE}\n{MAKE} clean\n"},
    "a clone that is cleaned": {"a.sh": f"git clone u:a/x\ncd x/b\n{HERE}\n{MAKE} clean\n"},
    "messages and comments": {
        "CMakeLists.txt": 'message(FATAL_ERROR "Run (in b):\n cmake ..")\nset(P ${A}/cmake ${P})\n',
        "a.c": "/*\n * cmake ..\n   $ cmake ..\n */\n",
        "a.sh": SWITCHED,
    },
    "a build for Windows": {"a.sh": "cmake -DCMAKE_SYSTEM_NAME=Windows -B b«→ -GNinja»\n"},
    "a pipeline that cleans": {ONE: JOB + f"    - run: cd b && {HERE} && {MAKE} clean\n"},
    "an artifact of one file": {
        ONE: f"{JOB}    - run: {SWITCHED}" + UPLOAD % "b/app",
        TWO: DOWNLOAD + "    - run: make -C got\n",
    },
    "the build tool with a target": with_tool(
        'add_custom_target(d ALL COMMAND "TOOL" -j4 package_source DEPENDS a)', SWITCHED
    ),
    "a Dockerfile with a prefix": {"TinyDockerfile": f"FROM a\n# cmake ..\nRUN {HERE} && {MAKE}\n"},
    "prose": {"INSTALL": BUILD, "README.md": BUILD, "a.sh": SWITCHED},
    "sentences": {"a.sh": f'step "build: make, gcc"\nstep "Try cmake -DX=1"\ndie "no make"\n{SWITCHED}'},
    "a doubt in another function's folder": {
        "a.sh": f"f() {{ cd b; {HERE}; {MAKE}; }}\ng() {{ cd c; ./configure; retry make; }}\n"
    },
    "a doubt in a folder that is made anew": {
        "a.sh": f"f() {{ rm -rf b; mkdir -p b; cd b; {HERE}; }}\n"
        "g() { rm -rf b; mkdir -p b; cd b; ../configure; retry make; }\n"
    },
    "names that start differently": {"a.sh": "cmake -B build-$A«→ -GNinja»\nmake -C examples/$B X=1\n"},
    "a generator in a matrix that nothing reads": {
        ONE: JOB.replace("    steps", "    strategy: {matrix: {g: [Unix Makefiles]}}\n    steps")
        + f"    - run: {SWITCHED}"
    },
    "a computed mode": {"a.sh": f"{SWITCHED}cmake $INSTALL b --config Release\n"},
    "a path that ends in cmake": {"a.sh": f"TOOL=$DIR/cmake\n$OTHER\n{SWITCHED}"},
}
DECLINED = {
    "a listing": ({"a.sh": "cd $1\ncmake -LH . | grep X\n"}, "only lists"),
    "a cache as the operand": ({"a.sh": "cmake -DX=1 out/CMakeCache.txt\n"}, "made elsewhere"),
    "a search for caches": (
        {"a.sh": "for f in $(find . -name CMakeCache.txt); do (cd $(dirname $f); cmake -DX=1 .); done\n"},
        "exists already",
    ),
    "a test for the cache": (
        {"a.sh": f"if [ ! -f b/CMakeCache.txt ]; then\n{BUILD}fi\nmake -C b\n"},
        "exists already",
    ),
    "a given folder that is cleaned": ({"a.sh": "cmake .. -DX=1 && make clean && make\n"}, "does not make"),
    "an artifact that another workflow builds": (
        {ONE: f"{JOB}    - run: {BUILD}" + UPLOAD % "b", TWO: DOWNLOAD + "    - run: make -C got\n"},
        "is an artifact",
    ),
    "a packed artifact of a script's build": (
        {
            "a.sh": BUILD,
            ONE: f"{JOB}    - run: ./a.sh && tar cf b.tar b\n" + UPLOAD % "b.tar",
            TWO: DOWNLOAD + "    - run: make -C got/b\n",
        },
        "is an artifact",
    ),
    "an artifact that another workflow configures": (
        {
            ONE: f"{JOB}    - run: {BUILD}" + UPLOAD % "b/**",
            TWO: DOWNLOAD.replace("got", "b") + f"    - run: {BUILD}",
        },
        "handed on",
    ),
    "a variable for the build tool": (with_tool("add_custom_target(c ALL COMMAND TOOL test A=1)"), "A=1"),
    "an option for the build tool": (with_tool("add_custom_command(TARGET a COMMAND TOOL -s x)"), "-s x"),
    "the build tool on another Makefile": (
        with_tool("ExternalProject_Add(d CONFIGURE_COMMAND ./configure BUILD_COMMAND TOOL)"),
        "needs Makefiles",
    ),
    "a script with a drive's path": ({"a.sh": "export LIB='c:\\lib'\n" + BUILD}, "on Windows"),
    "a computed program in another function": (
        {"a.sh": "f() { cd b; cmake ..; }\ng() { cd b; $BUILDER; }\n"},
        "computed program",
    ),
    "a tool's own file": ({"Vagrantfile": 'inline: "cmake -B b"\n'}, LEFT),
    "JSON": ({".sai.json": '{"build": "cd b; cmake .. && make"}'}, LEFT),
    "a template of a Makefile": ({"Makefile.in": "a:\n\tcd b && cmake .. && $(MAKE)\n"}, LEFT),
    "a variable behind a wrapper": ({"a.mk": "a:\n\tcd b && $(E) $(CMAKE) ..\n"}, LEFT),
    "a command line in quotes": ({"a.sh": BUILD + 'run "retry make -C b"\n'}, "may tie"),
    "a command line after a sentence": ({"a.sh": BUILD + 'step "Run make" make -C b\n'}, "may tie"),
    "a doubt in a function that configures nothing": (
        {"a.sh": "f() { cd b; cmake ..; }\ng() { cd b; retry make; }\n"},
        "may tie",
    ),
    "a doubt in a folder that functions may share": (
        {"a.sh": "f() { cd b; cmake ..; }\ng() { cd b; cmake ..; retry make; }\n"},
        "may tie",
    ),
    "a doubt that leaves its folder": (
        {"a.sh": "f() { cd b; cmake ..; }\ng() { cd c; ./configure; retry make -C ../b; }\n"},
        "may tie",
    ),
    "names that may start alike": ({"a.sh": "cmake -B b$A\nmake -C build X=1\n"}, "may run make"),
}


@pytest.mark.parametrize("case", EDITED)
def test_what_has_no_bearing_is_no_obstacle(check, case):
    check("cmake.use-ninja", {}, EDITED[case])


@pytest.mark.parametrize("case", DECLINED)
def test_what_is_in_doubt_is_declined(check, case):
    check("cmake.use-ninja", {}, *DECLINED[case])
