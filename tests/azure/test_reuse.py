"""Work that is done once and used again gives what doing it again would."""

import pickle

import pytest

from codemods.azure.comparison import work
from codemods.azure.comparison.trees import differences_made
from codemods.azure.compiler import journal
from codemods.azure.compiler.compiling import Compiler
from codemods.azure.compiler.values import Pending, Unknown, marked
from codemods.model.errors import CodemodsError

DECLARED = "parameters:\n- {name: a, type: object, default: x}\n- {name: b, default: x}\n"


def compiled(edited, steps, *arguments):
    calls = "".join(f"- template: t.yml\n  parameters: {{{each}}}\n" for each in arguments)
    files = {"ci.yml": f"steps:\n{calls}", "t.yml": f"{DECLARED}steps:\n{steps}"}
    return Compiler(edited(files, files).trees[0]).compile("ci.yml", {})


def test_a_step_is_shared_only_by_calls_that_agree_in_what_it_reads(edited):
    step = "- script: ${{ parameters.a }}\n"
    steps = compiled(edited, step, "a: 1, b: p", "a: 1, b: q", "a: true", "a: '1'").document.get("steps")
    assert steps[0] is steps[1]
    assert [repr(each.get("script")) for each in steps] == ["1.0", "1.0", "True", "'1'"]


def test_a_step_in_a_loop_follows_the_item(edited):
    loop = "- ${{ each x in parameters.a }}:\n  - script: echo ${{ x }}\n"
    steps = compiled(edited, loop, "a: [p, q, p]").document.get("steps")
    assert [each.get("script") for each in steps] == ["echo p", "echo q", "echo p"]


def test_a_step_ends_a_chain_of_branches(edited):
    steps = "- ${{ if true }}:\n  - script: a\n- script: ${{ parameters.a }}\n- ${{ else }}:\n  - script: b\n"
    with pytest.raises(CodemodsError, match="must follow an if"):
        compiled(edited, steps, "b: p")


def test_a_fault_in_a_step_is_found_for_each_call(edited):
    assert len(compiled(edited, "- script: ${{ parameters.c }}\n", "b: p", "b: q").journal.faults) == 2


def test_a_shared_step_counts_towards_the_limit_each_time(edited, monkeypatch):
    monkeypatch.setattr(journal, "MAX_VALUES", 100)
    step = "- script: a\n  env:\n" + "".join(f"    V{n}: ${{{{ parameters.a }}}}\n" for n in range(60))
    compiled(edited, step, "b: p")
    with pytest.raises(CodemodsError, match="past the limit"):
        compiled(edited, step, "b: p", "b: q")


CALLING = {
    "ci.yml": "trigger: none\nsteps:\n- template: outer.yml\n",
    "outer.yml": "steps:\n- template: inner.yml\n",
    "inner.yml": "steps:\n- script: make\n",
}


def trial(tree, path, text):
    after = tree.copy()
    after.put(path, tree.text(path), text)
    return [each.topic for each in differences_made(tree, after, [path])]


def test_a_trial_edit_takes_over_no_call_that_reaches_the_edited_file(edited):
    tree = edited(CALLING, CALLING).trees[0]
    assert trial(tree, "inner.yml", "steps:\n- script: make all\n") == ["a step's script gains all"]
    assert trial(tree, "inner.yml", "steps:\n- script: 'make'\n") == []


def test_trial_edits_of_one_tree_trace_a_step_once(edited, monkeypatch):
    traced = []
    monkeypatch.setattr(work, "set_by_called_scripts", lambda _tree, text: traced.append(text))
    tree = edited(CALLING, CALLING).trees[0]
    for command in "a", "b":
        trial(tree, "ci.yml", f"{CALLING['ci.yml']}- script: {command}\n")
    assert len(traced) == len(set(traced)) == 3


@pytest.mark.parametrize("value", [Unknown("a", "x ${{ a }}", "x", kind="string"), Pending.when(("a", "b"))])
def test_an_unknown_value_comes_back_whole_from_a_worker(value):
    assert marked(pickle.loads(pickle.dumps(value))) == marked(value)
