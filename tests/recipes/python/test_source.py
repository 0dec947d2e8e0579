import itertools
import runpy
import sys

import pytest

from tests.recipes.one_file import check_decline, check_edit, check_note, check_refusal, run


def imports(old, new):
    return f"python.rename-import old={old} new={new}"


GUARDED = "try:\n    {}\nexcept ImportError:\n    {} = None\n"
SET, ITEM = "python.set-assignment name=V", "python.set-item name=V"
KEYWORD, CALL = "python.set-keyword call=f keyword=k", "python.rename-call"
EDITS = [
    (f"{KEYWORD} value=2", "f(k=n)\nf(k=1)\n", "f(k=2)\nf(k=2)\n"),
    (
        imports("a.b", "a.c"),
        "from a.b import f\nfrom a.bb import g\n",
        "from a.c import f\nfrom a.bb import g\n",
    ),
    (
        imports("a", "b"),
        "import a.x, os\nfrom a.y import *\na.x.f(f'{a.z}')\n",
        "import b.x, os\nfrom b.y import *\nb.x.f(f'{b.z}')\n",
    ),
    (imports("a", "b"), "import a\nb = 1\na.f()\n", "import b as a\nb = 1\na.f()\n"),
    (imports("a", "b"), "import a\ndef f(b): a.g(b)\n", "import b as a\ndef f(b): a.g(b)\n"),
    (imports("a", "b"), "import a\nimport b\na.f()\n", "import b\nb.f()\n"),
    (imports("a", "b"), "import a, b\ndel a\nb.f()\n", "import b as a, b\ndel a\nb.f()\n"),
    (imports("a", "b"), "import a, b\ndel x, a\n", "import b as a, b\ndel x, a\n"),
    (imports("a", "b"), "import a as b\nb.f()\n", "import b\nb.f()\n"),
    (imports("a", "b"), GUARDED.format("import a", "a"), GUARDED.format("import b as a", "a")),
    (
        imports("a", "b"),
        "import ab, x.a\nfrom . import a\nx.a.f('a word')\n",
        "import ab, x.a\nfrom . import a\nx.a.f('a word')\n",
    ),
    (imports("a", "a.b"), "import a\nfrom a import f\na.g()\n", "import a.b\nfrom a.b import f\na.b.g()\n"),
    (
        imports("mock", "unittest.mock"),
        "import mock\nmock.f()\n",
        "import unittest.mock\nunittest.mock.f()\n",
    ),
    (imports("unittest.mock", "mock"), "from unittest import mock\nmock.f()\n", "import mock\nmock.f()\n"),
    (imports("a.f", "a.g"), "from a import f, h\nf(f=1)\n", "from a import g, h\ng(f=1)\n"),
    (imports("a.f", "a.g"), "from a import f, g\nf(g)\n", "from a import g\ng(g)\n"),
    (imports("a.f", "b.g"), "from a import f\nf'{f()=}'\n", "from b import g as f\nf'{f()=}'\n"),
    (imports("a.f", "b.g"), "from a import f\n", "from b import g as f\n"),
    (imports("a.f", "b.f"), "from a import f as f\n", "from b import f as f\n"),
    (
        imports("a.f", "b.g"),
        "from a import f\n__all__ = ['f']\nf()\n",
        "from b import g as f\n__all__ = ['f']\nf()\n",
    ),
    (imports("a.f", "b.open"), "from a import f\nf(open)\n", "from b import open as f\nf(open)\n"),
    (
        imports("a.f", "b.g"),
        "class C:\n  from a import f\n  f()\n",
        "class C:\n  from b import g as f\n  f()\n",
    ),
    (imports("a.f", "b.f"), "if x: from a import f, h\n", "if x: from a import h; from b import f\n"),
    (
        imports("a.f", "b.f"),
        "from a import f, h  # noqa\n",
        "from a import h  # noqa\nfrom b import f  # noqa\n",
    ),
    (
        imports("a.f", "b.f"),
        "from a import (\n  f,  # 1\n  h,\n)\n",
        "from a import (\n  h,\n)\nfrom b import f  # 1\n",
    ),
    (imports("a.f", "b.g"), "import a\na.f()\n", "import b\nb.g()\n"),
    (imports("a.f", "b.g"), "import a\na.f(a.h)\n", "import a\nimport b\nb.g(a.h)\n"),
    (imports("a.f", "a.g"), "import a as n\n(n  # c\n .f())\n", "import a as n\n(n  # c\n .g())\n"),
    (imports("a.F", "a.abc.F"), "import a\na.F\n", "import a\nimport a.abc\na.abc.F\n"),
    (imports("a.x", "b.y"), "import a.x\na.x.f(a.g)\n", "import b.y\nimport a\nb.y.f(a.g)\n"),
    (imports("a.C.f", "a.C.g"), "from a import C\nC.f()\n", "from a import C\nC.g()\n"),
    (
        imports("a.f", "a.g"),
        "def i():\n  global a\n  import a\ndef u(): a.f()\n",
        "def i():\n  global a\n  import a\ndef u(): a.g()\n",
    ),
    (imports("a.B", "a.C"), "x: B\nfrom a import B\nB()\n", "x: C\nfrom a import C\nC()\n"),
    (
        imports("a.B", "a.C"),
        "from a import B\nx = B()  # type: B\n",
        "from a import C as B\nx = B()  # type: B\n",
    ),
    (imports("a.x.f", "b.f"), "import a.x\na.x.f()\n", "import b\nb.f()\n"),
    (
        imports("a", "b"),
        "import a\ndef f():\n  a.x\n  import b\n",
        "import b as a\ndef f():\n  a.x\n  import b\n",
    ),
    (
        imports("a.B", "a.C"),
        "from a import B\nX = B, List['B']\n",
        "from a import C as B\nX = B, List['B']\n",
    ),
    (imports("a.f", "b.f"), *["def g():\n  '''As a.f.\n  See a.f.'''\n"] * 2),
    (imports("a.float", "float"), "import a as n\nn.float(n.e)\n", "import a as n\nfloat(n.e)\n"),
    (imports("a.f", "open"), "from a import f as g\n", "from builtins import open as g\n"),
    (f"{CALL} old=l.a new=l.b", "l = 1\ndef f(l): l.a()\n", "l = 1\ndef f(l): l.b()\n"),
    (f"{CALL} old=l.a new=l.b", *(f"def f():\n  @l.{n}()\n  def g(): pass\n" for n in "ab")),
    (f"{SET} value=a", *["V = 'a'\nprint 'Python 2, with nothing to change'\n"] * 2),
    (f"{SET} value=600", "V = 60 * 5\n", "V = 600\n"),
    (
        "python.set-keyword call=m.f keyword=k value=2",
        "from m import *\nf(k=1)\n",
        "from m import *\nf(k=2)\n",
    ),
    (f"{CALL} old=l.a new=l.b", "(l  # c\n .a('l.a'))\n", "(l  # c\n .b('l.a'))\n"),
    (f"{CALL} old=f new=g", "from m import f, g\nf(x.f(), f=f())\n", "from m import f, g\ng(x.f(), f=g())\n"),
    (f"{CALL} old=os.system new=r", "import os\ndef r(): os.system()\n", "import os\ndef r(): os.system()\n"),
    (f"{SET} value=60", "V: int = -3\ndef f():\n  V = 1\n", "V: int = 60\ndef f():\n  V = 1\n"),
    (f"{ITEM} path=$.a value=1", *["V = {'a': 1}\ndef f(V): V.clear()\ndef g(): V = {}; V.clear()\n"] * 2),
    (f"{SET} value=1 code=true", "V = get()\n", "V = 1\n"),
    (
        f"{ITEM} path=$.a value=2",
        "V = {'a': 1}\nV.update(b=1)\nV['c']['a'] = V.pop('d')\n",
        "V = {'a': 2}\nV.update(b=1)\nV['c']['a'] = V.pop('d')\n",
    ),
    (f"{SET} value=false", "V = True\n", "V = False\n"),
    (f"{SET} value=True", "V = 'a'\n", "V = 'True'\n"),
    (f"{SET} value=3.10", "V = '3.9'\n", "V = '3.10'\n"),
    (f"{SET} \"value='''a\nb'''\" code=true", "if x:\n  V = 1\n", "if x:\n  V = '''a\nb'''\n"),
    (f"{ITEM} path=$.a.b value=2", "V = dict(a={'b': 1})\n", "V = dict(a={'b': 2})\n"),
    (f"{ITEM} path=$[?@.n<0].v value=x", "V = [{'n': -1, 'v': ''}]\n", "V = [{'n': -1, 'v': 'x'}]\n"),
    (f"{ITEM} path=$.a value=x", "V = {**b}\n", 'V = {**b, "a": "x"}\n'),
    (f"{KEYWORD} value=5 add=true", "f(k=1)\nf()\n", "f(k=5)\nf(k=5)\n"),
    (f"{KEYWORD} value=false add=true", "f(1)\n", "f(1, k=False)\n"),
    (
        "python.set-keyword call=m.f keyword=k value=b",
        "from m import f as g\ng(k='a')\n",
        "from m import f as g\ng(k='b')\n",
    ),
]
NEWER = "type A[T] = list[T]\ndef n[T](x: T): return f'{x['k']}'\n"
EDITS += [
    (command, NEWER + before, NEWER + after)
    for command, before, after in [
        (
            imports("a", "b"),
            "import a\ntype B = a.C\nf'{a.f('')}'\n",
            "import b\ntype B = b.C\nf'{b.f('')}'\n",
        ),
        (f"{CALL} old=l.a new=l.b", "f'{l.a('')}'\n", "f'{l.b('')}'\n"),
        (f"{SET} value=é", "class C[T]:\n  V = 'a'\n", "class C[T]:\n  V = 'é'\n"),
        (f"{SET} value=1,2 code=true", "V = f'{x['k']}'\n", "V = 1,2\n"),
        (f"{ITEM} path=$.b value=x", "V = {'a': f'{x['k']}'}\n", "V = {'a': f'{x['k']}', 'b': 'x'}\n"),
        (f"{KEYWORD} value=b", "f'{f(k='a')}'\n", "f'{f(k='b')}'\n"),
    ]
]
# What libcst is not given still counts.
EDITS += [
    (imports("a", "b"), *(f"import {n}\nclass C:\n  a = 1\n  a.x\n  def f(): {n}.x\n" for n in "ab")),
    (imports("a", "b"), *(f"import {n}\ndef f(a):\n  def g(): a.x\ndef h(): {n}()\n" for n in "ab")),
    (
        imports("a", "b"),
        "from c import *\nimport a\na.x\nb.y\n",
        "from c import *\nimport b as a\na.x\nb.y\n",
    ),
    (imports("a.f", "b.f"), "import a as n\nn.h()\nn.f()\n", "import a as n\nimport b\nn.h()\nb.f()\n"),
    (imports("a.f", "a.g"), *(f"import a\ndef h(a):\n  x = 1\n  a.f\nx = 1; a.{n}; y = 2" for n in "fg")),
    (imports("a", "b"), *(f"import {n}\nmatch é:\n  case 1: x\n  case {n}.B: y\n" for n in "ab")),
    (f"{ITEM} path=$.a value=x", "W = 'w'\nV = {}\n", "W = 'w'\nV = {'a': 'x'}\n"),
    (f"{SET} value=1", "if x:\n\x0c  y \\\n\nV = 0\n", "if x:\n\x0c  y \\\n\nV = 1\n"),
]
NEAR_MISSES = [
    (f"{KEYWORD} value=2,3 code=true", NEWER + "f(f'{x['k']}', k=1)\n", "would"),
    (f"{ITEM} path=$[0] value=2,3 code=true", NEWER + "V = [1, f'{x['k']}']\n", "something else"),
    (f"{ITEM} path=$.a value=x", "V = {'a': 'x'}\ndef f():\n  global V\n  V = V.pop('a')\n", "may change"),
    (f"{CALL} old=f new=g", "from m import f\nif TYPE_CHECKING:\n  from m import g\nf()\n", "not defined"),
    (f"""{ITEM} 'path=$["1"]' value=x""", "V = {1: 'a'}\n", "not as a string"),
    ("python.set-keyword call=open keyword=mode value=rb add=true", "open(f, 'r')\n", "by position"),
    (
        "python.set-keyword call=os.mkdir keyword=mode value=1 add=true",
        "import os\nos.mkdir(d, 0)\n",
        "by position",
    ),
    (f"{KEYWORD} value=a add=true", "class f:\n  def __init__(self, k): pass\nf(1)\n", "by position"),
    (imports("a.f", "b.f"), "from a import *\nf()\n", "import *"),
    (imports("a.B", "c.D"), "from a import B\nx: 'B'\n", "annotation in quotes"),
    (imports("a.B", "a.D"), "import a as n\nx: 'list[n.B]'\n", "annotation in quotes"),
    (imports("a.m.B", "c.D"), "from a import m\nx: 'm.B'\n", "annotation in quotes"),
    (imports("a.f", "b.f"), "import a\na.f()\npatch('a.f')\n", "would stay"),
    (imports("a.f", "a.g"), "import a\nif hasattr(a, 'f'): a.f()\n", "looked up by a string"),
    (imports("a", "b"), "run('python -m a')\n", "still mentioned"),
    (imports("a.f", "b.f"), "'''>>> from a import e, f'''\n", "still mentioned"),
    (imports("a.f", "b.f"), "a.f()\n", "still mentioned"),
    (imports("a", "b"), "import a.x\nb = 1\n", "cannot be changed"),
    (imports("a.f", "a.g"), "try: import a\nexcept: import c as a\na.f()\n", "more than one thing"),
    (imports("a.f", "b.f"), GUARDED.format("import a", "a") + "a.f()\n", "cannot take the place"),
    (imports("a.f", "b.f"), "import a\ndef g(b): a.f()\n", "cannot take the place"),
    (imports("a.f", "a.x.f"), "import a as n\na = 1\nn.f()\n", "cannot take the place"),
    (imports("a.f", "b.C.f"), "import a\na.f()\n", "may be a class"),
    (imports("a.f", "b.c.f"), "import a\n(a  # c\n.f())\n", "stands inside"),
    (imports("a.f", "f"), "from a import (\n  f,  # c\n)\n", "comments would be lost"),
    (f"{CALL} old=l.a new=l.b", "map(l.a, x)\n", "still mentioned"),
    (f"{CALL} old=m.f new=m.g", "from m import f\nf()\n", "another name"),
    (f"{CALL} old=m.f new=n.f", "import m\nm.f()\n", "not defined"),
    (f"{CALL} old=m.f new=g", "import m\nm.f()\ndef g(): pass\n", "not defined"),
    (f"{CALL} old=m.f new=g", "import m\ndef g(): pass\ndef h(g): m.f()\n", "local variable"),
    (f"{CALL} old=m.f new=m.g", "import m\ndef h(m): m.f()\n", "local variable"),
    (f"{SET} value=3.10", "V = 3.9\n", "3.10 is not how Python prints one"),
    (f"{SET} value=a", "def f():\n  global V\n  V = 1\n", "a function may set"),
    (f"{SET} value=no", "V = True\n", "boolean"),
    (f"{SET} value=1,2", "V = (1, 1)\n", "not text"),
    (f"{SET} value=a", "V = b'b'\n", "not text"),
    (f"{SET} value=a", "V = W = 'b'\n", "another name"),
    (f"{SET} value=a", "V, W = 'b', 'c'\n", "not by a plain"),
    (f"{SET} value=a", "V = 'a'\nV += '.dev'\n", "not by a plain"),
    (f"{ITEM} path=$.a value=x", "V = {'a': 'b', **c}\n", "another value"),
    (f"{ITEM} path=$[1] value=x", "V = [*a, 'b']\n", "another value"),
    (f"{ITEM} path=$.a value=x", "V = load()\n", "not a plain dict"),
    (f"{ITEM} path=$.a.b.c value=x", "V = {'a': load()}\n", "computed part"),
    (f"{ITEM} path=$.a value=x", "V = {'a': 'x'}\nV['a'] = 'y'\n", "may change the item"),
    *(
        (f"{ITEM} path=$.a[0] value=x", f"V = {{'a': ['x']}}\n{later}\n", "may change the item")
        for later in (
            *("V.update(a=1)", "V.update({'a': 1})", "V.update(more)", "V.update(**more)", "V.pop('a')"),
            *("V[key] = 1", "V['a'] = []", "del V['a'][0]", "V['a'].insert(0, 1)", "def f(): V.clear()"),
        )
    ),
    (f"""{ITEM}'["k"]' path=$.a value=x""", "V['k'] = {'a': 'x'}\nV['k'].clear()\n", "may change the item"),
    (f"{ITEM} path=$.a value=x", "from base import V\nV['a'] = 'y'\n", "may change the item"),
    (f"{KEYWORD} value=a", "x.f(k='b')\n", "longer name"),
    (f"{KEYWORD} value=a", "partial(f, k='b')\n", "handed to another"),
    (f"{SET} value=a", "try:\n  from m import V\nexcept ImportError:\n  V = 'a'\n", "imported here too"),
    (f"{KEYWORD} value=a", "f(**options)\n", "may pass"),
    (f"{KEYWORD} value=a add=true", "f(*args)\n", "may pass"),
    (f"{KEYWORD} value=a add=true", "def f(j, k): pass\nf(1, 2)\n", "by position"),
    (f"{KEYWORD} value=a add=true", "f(x for x in y)\n", "would"),
]
REFUSALS = [
    (imports("a", "class"), "", "not a Python name"),
    ("python.set-keyword call=f keyword=a.b value=1", "", "cannot name an argument"),
    (f"{SET} value=a", "V = 'b'  #" + "x" * (512 << 10), "limit of 512 KiB"),
    (f"{SET} value=a", "V = 'b'\nprint 'c'\n", "tool.py:2: not valid Python"),
    (f"{SET} value=a", "if x:\n  V = 'b'; print 'c'\n", "tool.py:2: not valid Python"),
    (imports("a", "b"), "import a\nprint 'c'\n", "tool.py:2: not valid Python"),
    (f"{SET} value=a", "# coding: nothing\nV = 'b'\n", "unknown encoding"),
    (f"{SET} value=a name=3x", "", "not valid Python"),
]


@pytest.mark.parametrize(("command", "before", "after"), EDITS)
def test_edit(tree, command, before, after):
    check_edit(tree, "tool.py", command, before, after)


@pytest.mark.parametrize(("command", "text", "reason"), NEAR_MISSES)
def test_near_miss(tree, command, text, reason):
    check_decline(tree, "tool.py", command, text, reason)


@pytest.mark.parametrize("old", ["get()", "other", 'f"{a}.1"', '"%s" % a', "a if b else c", "-a"])
@pytest.mark.parametrize(
    ("command", "text"), [(SET, "V = %s"), (f"{ITEM} path=$[0]", "V = [%s]"), (KEYWORD, "f(k=%s)")]
)
def test_a_computed_value_is_replaced_with_a_note(tree, command, text, old):
    check_note(tree, "tool.py", f"{command} value=a", text % old, text % '"a"', "was computed")


def test_a_keyword_that_may_be_passed_by_position_is_pointed_out(tree):
    check_note(tree, "tool.py", f"{KEYWORD} value=a add=true", "f(1, 2)", 'f(1, 2, k="a")', "by position")


@pytest.mark.parametrize(("command", "text", "message"), REFUSALS, ids=range(len(REFUSALS)))
def test_refusal(tree, command, text, message):
    check_refusal(tree, "tool.py", command, text, message)


@pytest.mark.parametrize(("left", "right"), [("[", "]"), ("f(a=", ")"), ("{1: ", "}"), ("1 + ", "")])
def test_the_deepest_nesting_can_be_edited(tree, left, right):
    deep = f"x = {left * 150}1{right * 150}\n"
    assert run(tree, "tool.py", deep + "V = 1\n", f"{SET} value=2") == (deep + "V = 2\n", [])
    assert run(tree, "tool.py", deep + "import a\n", imports("a", "b")) == (deep + "import b\n", [])


def test_a_large_module_is_edited(tree):
    rest = "def f(x):\n    return [x, x + 1]\n" * 25_000
    assert run(tree, "tool.py", f"import a\n{rest}a.g()\n", imports("a", "b")) == (
        f"import b\n{rest}b.g()\n",
        [],
    )


@pytest.mark.parametrize("program", ["/usr/bin/python3", "/usr/bin/env -S uv run --script"])
@pytest.mark.parametrize(("command", "before", "after"), EDITS[:2])
def test_a_program_without_a_suffix_is_edited(tree, program, command, before, after):
    check_edit(tree, "bin/tool", command, f"#!{program}\n{before}", f"#!{program}\n{after}")


@pytest.mark.parametrize("name", ["bin/tool", "Makefile"])
def test_another_file_without_a_suffix_is_not_edited(tree, name):
    for command in f"{SET} value=2", f"{CALL} old=f new=g":
        assert run(tree, name, "V=1\nf()\n", command) == ("V=1\nf()\n", [])


@pytest.mark.parametrize("name", ["fast.pyx", "Makefile", "ci.yml"])
@pytest.mark.parametrize("command", [imports("a", "b"), f"{CALL} old=a.f new=a.g"])
def test_a_mention_in_other_code_is_reported(tree, name, command):
    check_decline(tree.write({"tool.py": ""}), name, command, "import a; a.f()\n", "still mentioned")


@pytest.mark.parametrize(
    ("old", "text"), [("a", "cimport a"), ("a", "from a.x cimport f"), ("a.f", "from a cimport f")]
)
def test_an_import_of_cythons_own_is_reported(tree, old, text):
    check_decline(tree.write({"tool.py": ""}), "fast.pxd", imports(old, "b"), text, "still mentioned")


def test_a_name_that_another_file_takes_is_kept(tree):
    tree.write({"user.py": "from tool import f\n"})
    check_edit(
        tree, "tool.py", imports("a.f", "b.g"), "from a import f\nf()\n", "from b import g as f\nf()\n"
    )


@pytest.mark.parametrize(
    ("command", "before", "after"),
    [
        (imports("p.q.old", "p.q.new"), "from .old import f\n", "from .new import f\n"),
        (imports("p.old.f", "r.f"), "from ..old import f\n", "from r import f\n"),
        (imports("p", "r"), "from ..old import f\nimport p\n", "from ..old import f\nimport r\n"),
    ],
)
def test_relative_imports(tree, command, before, after):
    tree.write({"p/__init__.py": "", "p/q/__init__.py": ""})
    check_edit(tree, "p/q/tool.py", command, before, after)


WAYS_TO_IMPORT = [
    ("import oldp.m", "oldp.m.f"),
    ("import oldp.m as n", "n.f"),
    ("from oldp import m", "m.f"),
    ("from oldp.m import f, other", "f"),
    ("from oldp.m import f as h", "h"),
]
PLACES = [
    "{0}\nresult = {1}()\n",
    "def go(g=0, newp=0):\n    {0}\n    return {1}()\nresult = go()\n",
    "try:\n    {0}\nexcept ImportError:\n    pass\ndef g(): return {1}()\nresult = g()\n",
]


@pytest.mark.parametrize(
    ("old", "new", "reached"),
    [("oldp", "newp", "newp.m.f"), ("oldp.m", "newp.k", "newp.k.f"), ("oldp.m.f", "newp.k.g", "newp.k.g")],
)
def test_renamed_code_runs_and_reaches_the_new_function(tree, monkeypatch, old, new, reached):
    module = "def f(): return __name__ + '.f'\ndef g(): return __name__ + '.g'\nother = 1\n"
    tree.write({f"{name}.py": module for name in ("oldp/m", "newp/m", "newp/k")})
    scripts = [place.format(*way) for way, place in itertools.product(WAYS_TO_IMPORT, PLACES)]
    tree.write({f"s{index}.py": script for index, script in enumerate(scripts)})
    said = tree.codemods(
        "run", "python.rename-import", "--write", "--format", "json", old=old, new=new
    ).stdout
    monkeypatch.syspath_prepend(tree.root)
    results = []
    for index, script in enumerate(scripts):
        for name in [name for name in sys.modules if name.startswith(("oldp", "newp"))]:
            del sys.modules[name]
        results.append(runpy.run_path(f"s{index}.py")["result"])
        is_declined = tree.read(f"s{index}.py") == script and f'"s{index}.py"' in said
        assert results[-1] == reached or is_declined, tree.read(f"s{index}.py")
    assert results.count(reached) >= 10


def test_a_relative_import_in_a_namespace_package(tree):
    tree.write({"src/n/p/__init__.py": ""})
    check_edit(tree, "src/n/p/tool.py", imports("n.p.a", "n.p.b"), "from .a import f\n", "from .b import f\n")


def test_values_that_differed_are_pointed_out(tree):
    text = "V = {}\nif windows:\n    V = {}\n"
    check_note(tree, "tool.py", f"{SET} value=3", text.format(1, 2), text.format(3, 3), "different values")


@pytest.mark.parametrize(("imported", "is_told"), [("p", True), ("p.other", True), ("p.m", False)])
def test_a_submodule_that_may_not_be_loaded_is_pointed_out(tree, imported, is_told):
    done = tree.write({"tool.py": f"import {imported}\nf()\n"}).codemods("run", CALL, old="f", new="p.m.f")
    assert ("import of its own" in " ".join(done.stderr.split())) == is_told
