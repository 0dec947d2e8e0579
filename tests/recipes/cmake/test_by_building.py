import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = """\
cmake_minimum_required(VERSION 3.15)
project(greeting NONE)
add_custom_target(greeting ALL ${CMAKE_COMMAND} -E touch hello.txt)
install(FILES ${CMAKE_BINARY_DIR}/hello.txt DESTINATION share)
"""
SCRIPT = """\
set -e
STAGE="$PWD/the stage"
mkdir build && cd build
cmake \\
    -DCMAKE_INSTALL_PREFIX=/usr \\
    ..
make -j2 VERBOSE=1
make install DESTDIR="$STAGE"
"""
WRAPPED = """\
set -e
cmake -S . -B build -DCMAKE_INSTALL_PREFIX=/usr
cmake -DUNUSED=1 build
(cd build && VERBOSE=1 timeout 60 make -j)
DESTDIR="$PWD/the stage" bash -c 'make -C build all install'
"""
MAKEFILE = """\
OUT ?= build
install: configure
	@$(MAKE) -s -C $(OUT) -j$$(echo 2)
	$(MAKE) -C $(OUT) install DESTDIR="$(CURDIR)/the stage"
configure:
	mkdir -p $(OUT) && cd $(OUT) && \\
		cmake -DCMAKE_INSTALL_PREFIX=/usr ..
"""


@pytest.mark.parametrize("script", [SCRIPT, WRAPPED, "make install"])
def test_make_and_ninja_install_the_same_files(tree, script):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def installed(build_file):
        environment = os.environ | {"PATH": path}
        subprocess.run(["bash", "build.sh"], cwd=tree.root, env=environment, check=True, capture_output=True)
        assert (tree.root / "build" / build_file).exists()
        shutil.rmtree(tree.root / "build")
        files = [name for name in tree.files() if name.startswith("the stage/")]
        shutil.rmtree(tree.root / "the stage")
        return files

    tree.write({"CMakeLists.txt": PROJECT, "build.sh": script})
    if script == "make install":
        tree.write({"Makefile": MAKEFILE})
    with_make = installed("Makefile")
    tree.codemods("run", "cmake.use-ninja", "--write")
    assert installed("build.ninja") == with_make == ["the stage/usr/share/hello.txt"]


@pytest.mark.parametrize("flag", ["-DX=1", '-DX="1"', "'-DX=1'", '"-DX:BOOL=$v"', "-D X=a\\ b", "-DX="])
def test_any_value_reaches_cmake_as_it_is(tree, flag):
    rng = random.Random(flag)
    for _ in range(12):
        value = "".join(rng.choices("a \"'$`\\;#*!é(", k=4))
        tree.write({"b.sh": f"cmake() {{ printf '%s\\n' \"$@\"; }}\ncmake {flag} ..\n"})
        tree.codemods("run", "cmake.set-flag", "--write", name="X", value=value)
        *_, word, folder = subprocess.check_output(["bash", "b.sh"], cwd=tree.root, text=True).splitlines()
        assert (word.partition("=")[2], folder) == (value, "..")


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("(cd b && cmake ..)\nmake", "(cd b && cmake -GNinja ..)\nmake"),
        ("pushd b; cmake ..; popd; make -C b", "pushd b; cmake -GNinja ..; popd; ninja -C b"),
        ('cmake -G "Unix Makefiles" .\nmake', 'cmake -G "Ninja" .\nninja'),
        ("cd b; cmake ..; cd $OTHER; make", None),
        ("cd b; cmake ..; make -C tests", None),
        ("cmake .\ncmake --build . -- -j", "cmake -GNinja .\ncmake --build ."),
        ("cmake .; make -j$nproc", None),
        ("f() { cmake ..; }\ng() { make; }", None),
        ("cmake --preset ci", None),
    ],
)
def test_ninja_only_where_the_tree_is_certain(tree, script, expected):
    done = tree.write({"b.sh": script}).codemods("run", "cmake.use-ninja", "--write", "--strict")
    assert (tree.read("b.sh"), done.exit_code) == (expected or script, expected is None)


@pytest.mark.parametrize(
    ("name", "rest", "message"),
    [
        ("deep.sh", "$(" * 20_000 + ")" * 20_000, "nests deeper than the limit"),
        ("long.sh", "a\n" * 600_000, "larger than the limit of 1 MiB"),
        ("long.py", "a\n" * 600_000, "larger than the limit of 1 MiB"),
        ("Jenkinsfile", "a\n" * 600_000, "larger than the limit of 1 MiB"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_past_a_limit_is_refused_and_the_others_go_on(tree, name, rest, message):
    tree.write({name: f"'cmake -DA=1'\n{rest}", "ok.sh": "cmake -DA=1 .\n"})
    done = tree.codemods("run", "cmake.set-flag", "--write", name="A", value="2")
    assert done.exit_code == 2 and f"{name}: " in done.stderr and message in done.stderr
    assert tree.read("ok.sh") == "cmake -DA=2 .\n"
