"""What the trace lets cmake.use-ninja see: values in sight, conditions, and what other files run."""

import pytest

import codemods

WORKFLOW = ".github/workflows/a.yml"
JOB = "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n"
BOTH = JOB.replace(
    "ubuntu-latest", "${{ matrix.os }}\n    strategy: {matrix: {os: [ubuntu-24.04, windows-2022]}}"
)
ACTION = "runs:\n  using: composite\n  steps:\n  - {shell: bash, run: make -C b}\n"
BUILD, SWITCHED = "cmake -B b\n", "cmake -B b«→ -GNinja»\n"
MAKE = "«make→ninja»"
CIRCLE = ".circleci/config.yml"
MATRIX = JOB.replace("    steps", "    strategy: {matrix: {pre: [%s]}}\n    steps")
OTHER_JOB = "  b:\n    runs-on: ubuntu-latest\n"
PRESETS = """{"configurePresets": [{"name": "base", "binaryDir": "${sourceDir}/${presetName}"%s},
{"name": "b", "inherits": "base"}]}"""

EDITED = {
    "a job of Travis": {
        ".travis.yml": f"jobs:\n  include:\n  - script: {MAKE} test\n"
        "before_script: [cd b, cmake «→-GNinja »..]\n"
    },
    "phases of CodeBuild": {
        "buildspec.yml": "phases:\n  pre_build: {commands: [cd b, cmake «→-GNinja »..]}\n"
        f"  build: {{commands: [{MAKE}]}}\n"
    },
    "scripts of Cirrus": {
        ".cirrus.yml": f"task:\n  a_script: cd b && cmake «→-GNinja »..\n  b_script: {MAKE} -C b\n"
    },
    "a variable in two spellings": {
        WORKFLOW: JOB + "    - run: cmake -B ${{ env.D }}«→ -GNinja»\n" + f"    - run: {MAKE} -C $D\n"
    },
    "flags that a step hands on": {
        WORKFLOW: f'{JOB}    - run: echo "f=-DA=1" >> $GITHUB_OUTPUT\n'
        "    - run: cmake ${{ steps.s.outputs.f }} -B b«→ -GNinja»\n"
    },
    "a Makefile that is removed": {"a.sh": f"rm -f b/Makefile\n{SWITCHED}{MAKE} -C b -j$CPU_COUNT\n"},
    "a rule for the folder": {
        "Makefile": "B = b\n$(B):\n\tcd $@ && cmake «→-GNinja »..\nall: b\n\t«$(MAKE)→ninja» -C $(B)\n"
    },
    "long options": {"a.sh": f"{SWITCHED}{MAKE} -C b «--jobs=→-j»$(nproc) «--load-average=→-l»4« V=1→»\n"},
    "options after --": {
        "a.sh": f"{SWITCHED}cmake --build b -- «--jobs=→-j»2\ncmake --build b «-- VERBOSE=1→--verbose»\n"
    },
    "ARGS that stay in the shell": {
        "a.sh": f'ARGS="-DA=1 -DB=2"\ncmake $ARGS -B b«→ -GNinja»\n{MAKE} -C b test\n'
    },
    "a preset with no generator": {
        "a.sh": f"cmake --preset b«→ -GNinja»\n{MAKE} -C b\ncmake --build --preset b« -- -j→»\n",
        "CMakePresets.json": PRESETS % "",
    },
    "a preset with Ninja": {
        "a.sh": "cmake --preset b\n",
        "CMakePresets.json": PRESETS % ', "generator": "Ninja"',
    },
    "scripts with a variable of one name": {
        "all.sh": "./a.sh\n./b.sh\n",
        **{f"{name}.sh": f"D=/tmp/{name}-$1\ncd $D\ncmake «→-GNinja ».\n{MAKE}\n" for name in "ab"},
    },
    "scripts that start anew": {
        "all.sh": "./a.sh\n./b.sh\n",
        **dict.fromkeys(["a.sh", "b.sh"], f"rm -rf b\n{SWITCHED}{MAKE} -C b\n"),
    },
    "a function that looks for make": {
        "a.sh": f"need() {{ hash $1; }}\nneed make\nget cmake make\n{SWITCHED}"
    },
    "a cleaned folder": {"a.sh": f"./configure\nmake\ngit clean -d -x -f\ncmake «→-GNinja ».\n{MAKE}\n"},
    "a row for Windows": {
        WORKFLOW: BOTH.replace("]}}", "], include: [{os: windows-2022, x: -T ClangCl, cc: msbuild}]}}")
        + "    - if: runner.os != 'Windows'\n      run: cmake ${{ matrix.x }} -B b«→ -GNinja»\n"
    },
    "make as a trigger, a job and a label": {
        WORKFLOW: (MATRIX % "make").replace("push", "{push: {paths: [Makefile]}}").replace("  a:", "  make:")
        + f"    - if: matrix.pre != 'make'\n      run: {SWITCHED}"
    },
    "an action that only Unix runs": {
        WORKFLOW: f"{JOB}    - uses: ./x\n",
        "x/action.yml": ACTION.replace("make -C b", SWITCHED.strip()),
    },
    "a folder named cmake": {"a.sh": f"cp -R x/cmake $D\n{SWITCHED}"},
    "a quoted folder": {"a.sh": 'B=$(cd -- "$1")\ncmake -B "$B"«→ -GNinja»\ncmake --build "$B"\n'},
    "an action with Ninja": {
        WORKFLOW: f"{JOB}    - uses: a/cmake-action@v2\n      with: {{generator: Ninja}}\n"
    },
    "a Makefile": {
        "Makefile": "D ?= b\nall: configure\n\t@«$(MAKE)→ninja» -C $(D) -j$$(nproc)« -s→»\n"
        "configure:\n\tmkdir -p b\n\tcd b && cmake «→-GNinja »$(EXTRA) ..\n"
        "again:\n\t$(RM) -r $(D)\n\t$(MAKE) all\n"
    },
    "a rule that hands make to a program elsewhere": {"Makefile": f"a:\n\t{SWITCHED}c:\n\tserve $(MAKE)\n"},
    "a Makefile's loop over other folders": {
        "a.sh": f"{SWITCHED}make docs\n",
        "Makefile": "docs:\n\tfor d in x y; do $(MAKE) -C $$d; done\n",
    },
    "a file of rules that CMake did not write": {"a.sh": "cmake «→-GNinja ».\nmake -f extra/x.mk\n"},
    "a count that the outer shell works out": {
        "a.sh": f'docker run --shm-size 1g a sh -c "cmake «→-GNinja ». && {MAKE} -j$(nproc) &&'
        f' {MAKE} -j`nproc`"\n'
    },
    "a wrapper in a variable": {"a.sh": f"S='scan-build-18 -o x'\n$S -v {SWITCHED}$S {MAKE} -C b\n"},
    "a wrapper in the matrix": {
        WORKFLOW: MATRIX % "'', cov-build --dir x"
        + f"    - run: {SWITCHED}    - run: ${{{{ matrix.pre }}}} {MAKE} -C b\n"
    },
    "an unknown wrapper in another folder": {"a.sh": f"{SWITCHED}cd docs\nretry make\n"},
    "Emscripten": {"a.sh": f"emcmake {SWITCHED}emmake {MAKE} -C b\n"},
    "a job for each core": {"a.sh": f'export MAKEFLAGS="-j $(nproc)"\nmake --version\n{SWITCHED}'},
    "a flag that is echoed": {"a.sh": 'cmake $([ "$A" ] && echo -DB=1) -B b«→ -GNinja»\n'},
    "scripts of which one runs": {
        WORKFLOW: f"{JOB}    - run: ./build-$CC.sh\n",
        "build-gcc.sh": f"{SWITCHED}{MAKE} -C b\n",
        "build-clang.sh": f"{SWITCHED}{MAKE} -C b\n",
    },
    "a script's name as a word on Windows": {
        "tests/unit": "#!/bin/sh\n" + SWITCHED,
        "a.bat": "ctest -R unit\n",
    },
    "flags that only another job has": {
        WORKFLOW: MATRIX % "-DA=1" + "    - run: cmake ${{ matrix.pre }} -B b«→ -GNinja»\n"
        f"{OTHER_JOB}    strategy:\n      matrix:\n        pre: [-A x64]\n"
    },
    "make among packages": {
        WORKFLOW: f"{JOB}    - {{uses: a/b@v1, with: {{prepare: pkg install gmake}}}}\n    - run: {SWITCHED}"
    },
    "a job that configures with another program": {
        ".gitlab-ci.yml": "a:\n  script: [cd b, cmake «→-GNinja »..]\n"
        "b:\n  script: [cd b, $CROSS -DA=1 .., make]\n"
    },
    "a job that builds a clone": {
        WORKFLOW: f"{JOB}    - run: {SWITCHED}{OTHER_JOB}    steps:\n"
        "    - uses: actions/download-artifact@v4\n"
        "    - run: git clone https://example.com/x.git && make -C x\n"
    },
    "a command of CircleCI": {
        CIRCLE: f"commands:\n  build:\n    steps:\n    - run: {SWITCHED}"
        "jobs:\n  a:\n    docker: [{image: gcc}]\n"
        "    steps:\n    - build\n    - run: |\n"
        f"        cat \\<<'E'\n        (\n        E\n        {MAKE} -C b\n"
        "  w:\n    executor: win/default\n    steps: [checkout]\n"
    },
    "a second document": {".drone.yml": f"kind: a\n---\nsteps:\n- commands:\n  - {SWITCHED}"},
    "a computed prefix of ctest": {"a.sh": SWITCHED + "$PREFIX ctest --test-dir b\n"},
    "a make on a folder of another name": {
        "a.sh": 'cmake -B "$1/out"«→ -GNinja»\n',
        "x.sh": "make -C /src/docs\n",
    },
    "options in a variable": {"a.sh": f'OPTS="-j 8"\n{SWITCHED}{MAKE} -C b $OPTS\n'},
    "options in a sourced file": {
        "a.sh": f". ./e\n{SWITCHED}cmake --build b -- $J\n",
        "e": 'J="-j $(nproc)"',
    },
    "a variable that nothing sets": {"a.sh": "cmake $EXTRA -B b«→ -GNinja»\n"},
    "a function called in the folder": {"a.sh": f"f() {{ {MAKE}; }}\ncd b\ncmake «→-GNinja »..\nf\n"},
    "another computed program": {"a.sh": f"cd b\n$PC x\ncmake «→-GNinja »..\n$PYTHON a.py\n$SUDO {MAKE}\n"},
    "a variable for ctest": {"a.sh": f"{SWITCHED}«make→CTEST_A=1 ninja» -C b test« CTEST_A=1→»\n"},
    "going on after faults": {"a.sh": f"{SWITCHED}{MAKE} -C b «-k→-k0»\n"},
    "several libraries": {
        "a.sh": f"{SWITCHED}{MAKE} -C b x y\n",
        "CMakeLists.txt": "add_library(x x.c)\nadd_executable(y y.c)\nadd_custom_target(z COMMAND make a)\n",
    },
    "a Makefile that builds elsewhere": {"a.sh": SWITCHED, "docs/Makefile": "D = b\na:\n\t$(MAKE) -C $(D)\n"},
    "a step for Linux only": {
        WORKFLOW: f"{BOTH}    - if: runner.os == 'Linux'\n      run: {SWITCHED}"
        "    - if: runner.os == 'Windows'\n      run: msbuild a.sln\n"
    },
    "an Azure step for Linux only": {
        "a.yml": f"pool: Mixed\nsteps:\n- bash: {SWITCHED}  condition: eq(variables['Agent.OS'], 'Linux')\n"
    },
    "a virtual machine": {
        WORKFLOW: f"{JOB}    - uses: vmactions/freebsd-vm@v1\n      with:\n        run: {SWITCHED}"
    },
    "a tie in another job": {
        WORKFLOW: f"{JOB}    - run: {SWITCHED}  b:\n    steps:\n    - {{uses: a/b@v1, with: {{c: gmake}}}}\n"
    },
    "Ninja in a variable already": {"a.sh": "A=(-GNinja)\nA+=(-DB=1)\ncmake ${A[@]} .\n"},
    "Ninja in the environment already": {
        WORKFLOW: f"env: {{CMAKE_GENERATOR: Ninja}}\n{JOB}    - run: {BUILD}"
    },
    "flags that a script reads": {
        WORKFLOW: "env: {CMAKE_ARGS: -DA=1}\n",
        "a.sh": "cmake $CMAKE_ARGS -B b«→ -GNinja»",
    },
}
DECLINED = {
    "a generator that a step hands on": (
        {
            WORKFLOW: f'{JOB}    - run: G=-GXcode; echo "f=$G" >> $GITHUB_OUTPUT\n'
            "    - run: cmake ${{ steps.s.outputs.f }} -B b\n"
        },
        "may hold",
    ),
    "a cached build": (
        {WORKFLOW: f"{JOB}    - {{uses: actions/cache@v4, with: {{path: b/}}}}\n    - run: {BUILD}"},
        "the cache at line 6",
    ),
    "a build that every job caches": (
        {".gitlab-ci.yml": f"cache: {{paths: [b]}}\na:\n  script: {BUILD}"},
        "cache",
    ),
    "ARGS that make hands on": (
        {"Makefile": f"t:\n\t{BUILD}\t$(MAKE) -C b test\n", "a.sh": "make t ARGS=-V\n"},
        "ARGS to ctest",
    ),
    "a folder that make is given": (
        {"Makefile": "B ?= b\na:\n\tcmake -B $(B)\n", "a.sh": "make B=out\nmake -C out\n"},
        "may run make",
    ),
    "a folder from the environment": ({"a.sh": "cmake -B $D\n", "b.sh": "make -C $D\n"}, "may run make"),
    "an action that runs make": (
        {WORKFLOW: f"{JOB}    - run: {BUILD}    - uses: vapier/coverity-scan-action@v1\n"},
        "may tie",
    ),
    "the default script of Travis": ({".travis.yml": "before_script: cmake .\n"}, "has no script"),
    "errors of a build that are kept": ({"a.sh": BUILD + "(cmake --build b) 2>log\n"}, "errors apart"),
    "a service of the image": (
        {
            "Dockerfile": "FROM a\nWORKDIR /s\nRUN cmake .\n",
            "compose.yml": "services: {a: {command: make}}\n",
        },
        "may run make",
    ),
    "an external library in a variable": (
        {"a.sh": BUILD, "CMakeLists.txt": "ExternalProject_Add(d)\nset(D ${B}/d.a)\n"},
        "BYPRODUCTS",
    ),
    "ARGS before make": ({"a.sh": f'{BUILD}ARGS="-E slow" make -C b test\n'}, "ARGS to ctest"),
    "ARGS of a job": (
        {WORKFLOW: f"env:\n  ARGS: -V\n{JOB}    - run: {BUILD}    - run: cmake --build b -t test\n"},
        "ARGS to ctest",
    ),
    "ARGS of a caller": ({"a.sh": f"{BUILD}make -C b test\n", "x.sh": "ARGS=-V ./a.sh\n"}, "ARGS to ctest"),
    "a variable of make in the project": (
        {"a.sh": BUILD, "CMakeLists.txt": "add_custom_target(z COMMAND ctest $(ARGS))\n"},
        "needs Makefiles",
    ),
    "a preset with a generator": (
        {"a.sh": "cmake --preset b\n", "CMakePresets.json": PRESETS % ', "generator": "Xcode"'},
        "generator Xcode",
    ),
    "a preset with a toolset": (
        {"a.sh": "cmake --preset b\n", "CMakePresets.json": PRESETS % ', "toolset": "v143"'},
        "ties it",
    ),
    "presets that do not parse": ({"a.sh": "cmake --preset b\n", "CMakePresets.json": "[1"}, "ties it"),
    "a function that runs make": ({"a.sh": f'run() {{ "$@"; }}\n{BUILD}run make -C b\n'}, "has make"),
    "a folder that may not be cleaned": (
        {"a.sh": "./configure\nif a; then git clean -xf; fi\ncmake .\nmake\n"},
        "the same folder",
    ),
    "make that the matrix runs": (
        {WORKFLOW: MATRIX % "make" + f"    - run: {BUILD}    - run: cd x; ${{{{ matrix.pre }}}} -C ../$B\n"},
        "may tie",
    ),
    "an action that nothing here runs": (
        {"x/action.yml": ACTION.replace("make -C b", BUILD.strip())},
        "be told",
    ),
    "an action that runs CMake": ({WORKFLOW: f"{JOB}    - uses: a/action-cmake-build@v1\n"}, "runs CMake"),
    "packages": ({"a.spec": "%cmake ..\n", "debian/rules": "dh_auto_configure -- -DA=1\n"}, "runs CMake"),
    "a Makefile that waits for CMake's": ({"Makefile": f"b/Makefile:\n\t{BUILD}"}, "Makefile at"),
    "a Makefile that is written over": ({"Makefile": "a:\n\tcmake .\n", "CMakeLists.txt": ""}, "writes over"),
    "a Makefile with one shell": ({"Makefile": f".ONESHELL:\na:\n\tcd x\n\t{BUILD}"}, "still mentioned"),
    "a rule in a definition": ({"Makefile": f"define R\na:\n\t{BUILD}endef\n"}, "still mentioned"),
    "an included rule": (
        {"Makefile": f"include x.mk\na:\n\t{BUILD}", "x.mk": "c:\n\t$(MAKE) -C b\n"},
        "x.mk:2 runs make",
    ),
    "a Makefile's caller": (
        {"Makefile": f"a:\n\t{BUILD}", "a.sh": "make a\nmake -C b\n"},
        "a.sh:2 runs make",
    ),
    "a generator that make is given": (
        {"Makefile": "A ?= -DA=1\na:\n\tcmake $(A) -B b\n", "a.sh": "make A=-GXcode\n"},
        "may hold",
    ),
    "flags that make works out": ({"Makefile": "a:\n\tcmake $(shell cat flags) -B b\n"}, "may hold"),
    "a generator in the program's variable": (
        {"a.sh": "CMAKE='my-cmake -GXcode'\n$CMAKE -B b\n"},
        "may hold",
    ),
    "a generator in an expression": (
        {WORKFLOW: MATRIX % "a" + "    - run: cmake ${{ matrix.pre && '-G Xcode' || '' }} -B b\n"},
        "may hold",
    ),
    "flags that a job takes from another": (
        {
            ".gitlab-ci.yml": ".x:\n  variables:\n    A: -GXcode\n"
            "a:\n  extends: .x\n  script:\n  - A+=-DB=1\n  - cmake $A .\n"
        },
        "may hold",
    ),
    "an unknown wrapper in a variable": ({"a.sh": f"S='ssh host'\n{BUILD}$S make -C b\n"}, "has make"),
    "a container in a variable": ({"a.sh": f"S='docker run a'\n{BUILD}$S make -C b\n"}, "has make"),
    "emmake alone": ({"a.sh": f"{BUILD}emmake make -C b\n"}, "emcmake did not"),
    "a setting that two shells read": ({"a.sh": f'{BUILD}sh -c "make -C b DESTDIR=$D"\n'}, "two shells"),
    "scripts that all run": (
        {"all.sh": "for c in 1 2; do ./x$c.sh; done\n", "x1.sh": BUILD, "x2.sh": BUILD},
        "this build too",
    ),
    "a command of CircleCI on Windows": (
        {
            CIRCLE: f"commands:\n  b:\n    steps:\n    - run: {BUILD}"
            "jobs:\n  a: {docker: [a], steps: [b]}\n"
            "  w: {machine: {image: windows-server}, steps: [b]}\n"
        },
        "on Windows",
    ),
    "npm": ({"a.sh": BUILD + "npm run x\n", "package.json": '{"scripts": {"x": "make -C b"}}'}, "runs make"),
    "tox": ({"a.sh": BUILD, "tox.ini": "[testenv]\ncommands =\n  sh a.sh\n  make -C b\n"}, "runs make"),
    "just": ({"a.sh": BUILD, "justfile": "x:\n  make -C b\n"}, "may run make"),
    "Python": ({"a.sh": BUILD + "python x.py\n", "x.py": "run(['make'], cwd=b)\n"}, "make at x.py:1"),
    "a local action": (
        {WORKFLOW: f"{JOB}    - run: {BUILD}    - uses: ./x\n", "x/action.yml": ACTION},
        "runs make",
    ),
    "a template": (
        {"a.yml": f"steps:\n- bash: {BUILD}- template: t.yml\n", "t.yml": "steps:\n- bash: make -C b\n"},
        "runs make",
    ),
    "an image": (
        {"Dockerfile": "FROM a\nRUN cmake ..\n", "a.sh": "docker run app make test\n"},
        "may run make",
    ),
    "an unknown wrapper elsewhere": ({"a.sh": BUILD + "./x.sh\n", "x.sh": "cd $D\nretry make\n"}, "has make"),
    "an exported generator": (
        {"a.sh": ". ./x.sh\n" + BUILD, "x.sh": "export CMAKE_GENERATOR=X\n"},
        "may tie",
    ),
    "a platform that a pipeline sets": ({"a.sh": "cmake $A -B b\n", "x.yml": "A: -A x64\n"}, "may hold"),
    "a variable that holds make": (
        {"a.sh": "cd b\ncmake ..\n$PYTHON\n", "x.sh": "PYTHON=make\n"},
        "computed",
    ),
    "other options in a variable": ({"a.sh": f"OPTS=-i\n{BUILD}make -C b $OPTS\n"}, "has -i"),
    "AppVeyor": ({"a.sh": BUILD, "appveyor.yml": "build_script:\n- cmd: sh a.sh\n"}, "on Windows"),
    "a runner that a caller passes": (
        {
            WORKFLOW: JOB.replace("push", "workflow_call").replace("ubuntu-latest", "${{ inputs.os }}")
            + f"    - run: sudo {BUILD}",
            ".github/workflows/b.yml": f"jobs:\n  a: {{uses: ./{WORKFLOW}, with: {{os: ubuntu-24.04}}}}\n"
            f"  b:\n    uses: ./{WORKFLOW}\n    with:\n      os: ${{{{ matrix.os || 'windows-2022' }}}}\n",
        },
        "on Windows",
    ),
    "a folder below the script's argument": (
        {
            "a.sh": 'cmake -B "$1/out"\nmake -C "$1/out"\n',
            "Makefile": "a:\n\tdocker exec c make -C /src/out\n",
        },
        "may run make",
    ),
    "a folder that is the script's argument": (
        {
            "a.sh": 'D=$1\ncmake -B "$D"\n',
            "Dockerfile": "FROM a\nRUN ./a.sh /src/out\n",
            "x.sh": "make -C /src/out\n",
        },
        "may run make",
    ),
    "a folder that another script computes": ({"a.sh": BUILD, "x.sh": 'make -C "$TOP/b"\n'}, "may run make"),
    "a container that may be none": (
        {
            WORKFLOW: BOTH.replace("    steps", "    container: ${{ vars.IMAGE }}\n    steps")
            + f"    - run: {BUILD}"
        },
        "on Windows",
    ),
    "a program in Python": ({"a.py": "import os\nos.system('cmake -B b')\n"}, "cannot be told"),
    "a target that runs make": (
        {"a.sh": BUILD + "make -C b z\n", "CMakeLists.txt": "add_custom_target(z COMMAND make a)\n"},
        "needs Makefiles",
    ),
    "a linked external project": (
        {"a.sh": BUILD, "CMakeLists.txt": "ExternalProject_Add(d)\ntarget_link_libraries(a ${B}/d.a)\n"},
        "BYPRODUCTS",
    ),
}


@pytest.mark.parametrize("case", EDITED)
def test_what_is_in_sight_is_no_obstacle(check, case):
    check("cmake.use-ninja", {}, EDITED[case])


@pytest.mark.parametrize("case", DECLINED)
def test_what_needs_make_is_found(check, case):
    check("cmake.use-ninja", {}, *DECLINED[case])


@pytest.mark.parametrize(("packages", "is_noted"), [("cmake", True), ("cmake ninja", False)])
def test_an_image_without_ninja_gets_a_note(tree, packages, is_noted):
    tree.write({"Dockerfile": f"FROM a\nRUN apk add {packages}\nRUN {BUILD}"})
    result = codemods.run("cmake.use-ninja", {}, root=tree.root)
    assert result.changed and bool(result.notes) == is_noted


@pytest.mark.parametrize(("make", "is_switched"), [("make -C docs", True), ("make -C b", False)])
def test_a_script_in_another_encoding_counts_only_by_what_it_runs(tree, make, is_switched):
    tree.write({"a.sh": BUILD, "x.sh": f"echo café\n{make}\n".encode("latin-1")})
    result = codemods.run("cmake.use-ninja", {}, root=tree.root)
    assert (bool(result.changed), bool(result.declined), bool(result.failed)) == (
        is_switched,
        not is_switched,
        False,
    )
