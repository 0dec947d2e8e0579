"""However the work is shared between processes, the result is that of one process."""

import json
import signal
import subprocess
import sys

import pytest

# Runs the command line with a start method, as if any work were worth three processes.
EAGER = """
import multiprocessing, sys
from codemods.cli import main
from codemods.engine import workers

multiprocessing.set_start_method(sys.argv.pop(1))
workers._TRIAL_SECONDS = 0
workers._processes_worth = lambda seconds: 3
main()
"""
PIPELINE = """\
jobs:
- job: build{n}
  strategy:
    matrix:
      a: {{TOOL: gcc}}
      b: {{TOOL: clang}}
  steps:
  - template: build.yml
"""
PIPELINES = {f"ci{n}.yml": "trigger: none\n" + PIPELINE.format(n=n) for n in range(12)}
TEMPLATE = {"build.yml": "steps:\n- script: make\n"}
STEPS = """\
description: Three steps, each on the result of the last.
guard: azure
steps:
- azure.matrix-to-each
- azure.add-parameter: {name: fast, type: boolean, pass-to: [build.yml]}
- yaml.set: {path: "$.parameters[?@.name=='fast'].default", value: true}
"""
BREAKS_ONE = """\
description: Name a template that is missing, in one pipeline.
guard: azure
steps:
- yaml.set: {path: $..a.TOOL, value: icc}
- yaml.set: {path: "$.jobs[?@.job=='build7'].steps[0].template", value: missing.yml}
"""
KEEPS_STATE = """
from codemods import Recipe

seen = []

class _Gather(Recipe):
    def visit(self, file):
        seen.append(file.path)

class _Tell(Recipe):
    def visit(self, file):
        file.note(1, f"one of {len(seen)}")

class Count(Recipe):
    def steps(self):
        return [_Gather(), _Tell()]
"""
KILLS_MAIN = """
import os, signal
from codemods import Recipe

class Kill(Recipe):
    def visit(self, file):
        if file.path == "ci0.yml":
            os.kill(os.getppid(), signal.SIGKILL)
        file.note(1, "more than a pipe holds " * 50_000)
"""


def eagerly(tree, method, *arguments):
    command = [sys.executable, "-c", EAGER, method, *map(str, arguments)]
    return subprocess.run(command, cwd=tree.root, capture_output=True)


def recipe_file(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    return tmp_path / name


@pytest.mark.parametrize("jobs", [[], ["-j", "3"]])
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_each_step_sees_the_last_one_in_every_process(tree, tmp_path, method, jobs):
    recipe = recipe_file(tmp_path, "steps.yml", STEPS)
    alone = tree.write(PIPELINES | TEMPLATE).process("run", recipe, "-j", "1")
    shared = eagerly(tree, method, "run", recipe, *jobs)
    assert alone.stdout.count(b"+  default: true") == 13
    assert (shared.returncode, shared.stdout, shared.stderr) == (0, alone.stdout, alone.stderr)


@pytest.mark.parametrize("jobs", [[], ["-j", "1"], ["-j", "3"]])
def test_the_guard_declines_only_the_pipeline_that_would_break(tree, tmp_path, jobs):
    recipe = recipe_file(tmp_path, "breaks.yml", BREAKS_ONE)
    tree.write(PIPELINES | TEMPLATE)
    report = json.loads(eagerly(tree, "fork", "run", recipe, "--format", "json", *jobs).stdout)
    assert set(report["changed"]) == PIPELINES.keys() - {"ci7.yml"}
    (declined,) = report["declined"]
    assert declined["reason"].startswith("ci7.yml would no longer compile")
    assert declined["reason"].endswith("the template missing.yml does not exist")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_verdict_counts_the_branches_that_any_process_took(tree, method):
    def template(step):
        branches = (f"- ${{{{ if eq(parameters.n, {n}) }}}}:\n  - {step(n)}\n" for n in range(13))
        return {"t.yml": "parameters:\n- {name: n, type: number}\nsteps:\n" + "".join(branches)}

    callers = {f"ci{n}.yml": f"steps:\n- template: t.yml\n  parameters: {{n: {n}}}\n" for n in range(12)}
    tree.write(callers | template(lambda n: f"script: echo {n}")).commit()
    # Each step takes its long form. Only the last, which no pipeline takes, comes to run something else.
    tree.write(template(lambda n: f"{{task: CmdLine@2, inputs: {{script: echo {n % 12}}}}}"))
    command = "diff", "--against", "HEAD", "--format", "json"
    shared = eagerly(tree, method, *command)
    report = json.loads(shared.stdout)
    assert (report["verdict"], {each["line"] for each in report["unverified"]}) == ("unverified", {29})
    assert (shared.stdout, shared.stderr) == (tree.process(*command).stdout, b"")


def test_a_users_recipe_keeps_its_state_in_a_small_tree(tree, tmp_path):
    recipe = recipe_file(tmp_path, "count.py", KEEPS_STATE)
    report = json.loads(eagerly(tree.write(PIPELINES), "fork", "run", recipe, "--format", "json").stdout)
    assert [note["message"] for note in report["notes"]] == ["one of 12"] * 12


def test_workers_end_when_the_main_process_is_killed(tree, tmp_path):
    recipe = recipe_file(tmp_path, "kill.py", KILLS_MAIN)
    # The workers share the output pipes, so this returns only when they have all gone.
    done = eagerly(tree.write(PIPELINES), "fork", "run", recipe, "-j", "3", "--write")
    assert (done.returncode, done.stderr, tree.files()) == (-signal.SIGKILL, b"", PIPELINES)


def test_workers_are_given_the_exclusions_with_each_step(tree):
    recipe = "description: x\nsteps:\n- yaml.set: {path: $.a, value: 1}\n- yaml.set: {path: $.b, value: 1}\n"
    tree.write({".codemods/recipes/r.yml": recipe} | {f"{name}.yml": "a: 0\nb: 0\n" for name in "wxyz"})
    done = tree.process("run", "r", "--exclude", "/z.yml", "-j", "2", "--format", "json")
    assert done.returncode == 0 and json.loads(done.stdout)["changed"] == ["w.yml", "x.yml", "y.yml"]
