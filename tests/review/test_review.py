import hashlib
import shlex
import signal
import sys

import pexpect
import pyte
import pytest

from codemods.model.errors import CodemodsError

REVIEW = ("review", "yaml.set", "-p", "path=$..pool", "-p", "value=new", "-p", "create=false")
TWO = "a:\n  pool: old\nb:\n  pool: old\n"
BEFORE = {"a.yml": TWO, "b.yml": "pool: other\n", "c.yml": "pool: old\r\n"}


def pools(tree):
    return "".join(
        "Y" if "new" in line else "-"
        for _, text in sorted(tree.files().items())
        for line in text.split("pool")[1:]
    )


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("ynyn", "Y-Y-"),
        ("a", "YY--"),
        ("dy", "--Y-"),
        ("nA", "-YYY"),
        ("sn", "YY-Y"),
        ("ykny", "-Y--"),
        ("skq", "----"),
        (" ?kwy", "Y---"),
    ],
)
def test_keys(tree, keys, expected):
    tree.write(BEFORE).codemods(*REVIEW, stdin="\n".join(keys) + "\n")
    assert pools(tree) == expected


def test_rejections_are_remembered_until_forgotten(tree):
    tree.write(BEFORE).codemods(*REVIEW, stdin="n\nq\n")
    assert "1 rejected earlier" in tree.codemods(*REVIEW, stdin="A\n").stderr
    assert pools(tree) == "-YYY"
    tree.codemods(*REVIEW, "--forget", stdin="A\n")
    assert pools(tree) == "YYYY"


@pytest.mark.parametrize("kind", ["excerpt-", ""])
def test_a_stored_rejection_of_either_kind_is_remembered(tree, kind):
    what = ascii(("yaml.set", "b.yml", [("pool: other\n", "pool: new\n")]))
    stored = f"version 1\n{kind}{hashlib.sha256(what.encode()).hexdigest()[:32]}\n"
    tree.write(BEFORE).commit().write({".git/codemods/rejected": stored}).codemods(*REVIEW, stdin="A\n")
    assert pools(tree) == "YY-Y"


def test_a_change_that_needs_a_rejected_one_is_not_offered(tree):
    template = "steps:\n- script: make\n"
    tree.write({"ci.yml": "steps:\n- template: t.yml\n", "t.yml": template})
    done = tree.codemods(
        "review", "azure.add-parameter", "-p", "pass-to=t.yml", name="fast", stdin="y\nn\nA\n"
    )
    assert "parameters.fast" not in tree.read("ci.yml") and tree.read("t.yml") == template
    assert "t.yml does not declare fast" in done.stderr


def use_editor(monkeypatch, code):
    program = f"import sys, pathlib; file = pathlib.Path(sys.argv[1]); text = file.read_text(); {code}"
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, "-c", program]))


def test_an_edit_that_does_not_parse_is_offered_again(tree, monkeypatch):
    use_editor(
        monkeypatch, "file.write_text(text.replace('[', 'mine') if '[' in text else text.replace('new', '['))"
    )
    done = tree.write({"a.yml": TWO}).codemods(*REVIEW, stdin="e\ne\ny\n")
    assert "not valid YAML" in done.stderr
    assert tree.read("a.yml") == "a:\n  pool: mine\nb:\n  pool: new\n"


def test_a_file_that_changed_meanwhile_is_not_overwritten(tree, monkeypatch):
    use_editor(monkeypatch, "pathlib.Path('b.yml').write_text('pool: mine')")
    done = tree.write(BEFORE).codemods(*REVIEW, stdin="e\nA\n")
    assert (done.exit_code, pools(tree), tree.read("b.yml")) == (2, "YY-Y", "pool: mine")


def test_output_saves_a_patch_in_place_of_writing(tree, tmp_path):
    tree.write(BEFORE).codemods(*REVIEW, "--output", tmp_path / "kept.patch", stdin="n\nA\n")
    assert pools(tree) == "----"
    tree.codemods("apply", tmp_path / "kept.patch")
    assert pools(tree) == "-YYY"


class Terminal:
    def __init__(self, tree, *arguments):
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.child = pexpect.spawn(
            sys.executable, ["-m", "codemods", *arguments], cwd=tree.root, dimensions=(24, 80), timeout=60
        )
        self.raw = b""

    def prompt(self):
        self.child.expect(rb"q,\?\] ")
        self.raw += self.child.before
        self.stream.feed(self.child.before + self.child.after)
        self.child.waitnoecho()
        return "\n".join(line.rstrip() for line in self.screen.display)


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for name in ("NO_COLOR", "COLUMNS", "LINES"):
        monkeypatch.delenv(name, raising=False)
    return Terminal


def test_on_a_terminal_a_key_needs_no_enter_and_ctrl_c_keeps_it(tree, terminal):
    session = terminal(tree.write(BEFORE | {"a.yml": "# \u202e\n" + TWO}), *REVIEW)
    shown = session.prompt()
    assert "yaml.set: 1 of 4" in shown and "3 +   pool: new" in shown and r"# \u202e" in shown
    row = next(index for index, line in enumerate(session.screen.display) if "pool: new" in line)
    assert session.screen.buffer[row][session.screen.display[row].index("new")].reverse
    session.child.send("y")
    assert "2 of 4" in session.prompt()
    session.child.send("\x03")
    session.child.expect(pexpect.EOF)
    assert pools(tree) == "Y---"


def test_a_long_change_is_paged_and_its_indentation_hidden(tree, terminal):
    tree.write({"a.yml": "steps:\n" + "".join(f"- script: step {n}\n" for n in range(40))})
    session = terminal(tree, "review", "yaml.wrap", "-p", "path=$.steps[*]", "-p", "key=${{ if true }}")
    assert "40 lines only moved right" in session.prompt()
    session.child.send("w")
    assert "more lines (space)" in session.prompt()
    session.child.send(" ")
    assert "step 30" in session.prompt()
    session.child.close()


@pytest.mark.parametrize("ending", ["close", "SIGHUP", "SIGTERM"])
def test_the_answers_outlast_the_terminal(tree, terminal, ending):
    session = terminal(tree.write(BEFORE), *REVIEW)
    for key in "ny":
        session.prompt()
        session.child.send(key)
    session.prompt()
    if ending == "close":
        session.child.ptyproc.fileobj.close()
    else:
        session.child.kill(getattr(signal, ending))
        session.child.expect(pexpect.EOF)
    session.child.wait()
    assert pools(tree) == "-Y--"
    assert "1 rejected earlier" in tree.codemods(*REVIEW, stdin="q\n").stderr


def test_what_is_not_verified_is_kept_as_a_patch(tree):
    done = tree.write(BEFORE).commit().codemods(*REVIEW, "--verify", stdin="y\nq\n")
    assert (done.exit_code, pools(tree)) == (1, "----") and "accepted.patch" in done.stderr
    tree.codemods("apply", ".git/codemods/accepted.patch")
    assert pools(tree) == "Y---"


def test_what_cannot_be_written_is_kept_as_a_patch(tree, monkeypatch):
    def refuse(*_):
        raise CodemodsError("the disk is full")

    monkeypatch.setattr("codemods.storage.writing.write", refuse)
    done = tree.write(BEFORE).commit().codemods(*REVIEW, stdin="y\nq\n")
    assert done.exit_code == 2 and "+  pool: new" in tree.read(".git/codemods/accepted.patch")


def test_what_cannot_be_saved_as_asked_is_kept_as_a_patch(tree, tmp_path):
    (tmp_path / "link.patch").symlink_to(tmp_path / "missing/kept.patch")
    done = tree.write(BEFORE).commit().codemods(*REVIEW, "--output", tmp_path / "link.patch", stdin="y\nq\n")
    assert done.exit_code == 2 and "+  pool: new" in tree.read(".git/codemods/accepted.patch")


def test_a_patch_leaves_out_a_file_that_changed_meanwhile(tree, tmp_path, monkeypatch):
    tree.write(BEFORE).codemods(*REVIEW, "--output", tmp_path / "all.patch", stdin="A\n")
    use_editor(monkeypatch, "pathlib.Path('b.yml').write_text('pool: mine')")
    done = tree.codemods("review", "--patch", tmp_path / "all.patch", stdin="e\nA\n")
    assert (done.exit_code, pools(tree)) == (2, "YY-Y") and "failed: b.yml: it changed on disk" in done.stderr


def test_lines_are_numbered_as_in_the_file(tree):
    text = "".join(f"k{n}: {n}\n" for n in range(1, 50)) + "pool: old\n"
    shown = tree.write({"a.yml": text}).codemods(*REVIEW, stdin="q\n").stdout
    assert "47   k47: 47\n48   k48: 48\n49   k49: 49\n50 - pool: old\n50 + pool: new\n" in shown
