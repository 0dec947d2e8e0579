"""What replaces the actions of actions-rs."""

import re

from codemods import github
from codemods.github.calls import steps_after, steps_before, steps_within
from codemods.github.flow import origins_of
from codemods.github.scripts import trace_of
from codemods.languages import yaml
from codemods.languages.holes import HOLE

from .commands import run_command
from .move import Move

_COMPONENTS = {"clippy": r"\bclippy\b", "rustfmt": r"\b(?:rust)?fmt\b|\bbindgen\b"}
_COMPARISON = re.compile(r"[\w.-]+ *[!=]= *'[^']*'")


def install_toolchain(move: Move) -> str:
    """The successor installs the minimal profile, and makes its toolchain the default."""
    inputs = move.inputs
    added = _implied_components(move) if inputs.text("profile") != "minimal" else []
    if added:
        inputs.set("components", ", ".join(filter(None, [inputs.text("components").strip(), *added])))
    is_chosen = any(inputs.text(name).lower() not in ("", "false") for name in ("default", "override"))
    for name in "default", "override", "profile":
        inputs.drop(name)
    if not is_chosen and _may_differ_from_default(move):
        if "components" in inputs:
            inputs.set("components", re.sub(r"\s*,\s*", ",", inputs.text("components")))
        options = ["--profile minimal", "--target {target}", "--component {components}", "--no-self-update"]
        run_command(move, ["rustup toolchain install", "{toolchain}", *options])
        return "only install the toolchain, which the step did not make the default"
    return f"name {' and '.join(added)}" if added else ""


def _may_differ_from_default(move: Move) -> bool:
    """A hosted runner's default is stable. In a container, the first toolchain becomes the default."""
    rivals = [step for step in steps_before(move.step) if step.action.endswith("toolchain")]
    return bool(rivals) or (move.inputs.text("toolchain") != "stable" and not move.job.get("container"))


def _implied_components(move: Move) -> list[str]:
    """Return those of rustup's default profile that a later step, or an action's caller, may use."""
    actions = " ".join(inner.action for step in steps_after(move.step) for inner in steps_within(step))
    traces = [trace_of(step) for step in steps_after(move.step)]
    return [
        name
        for name, sign in _COMPONENTS.items()
        if name not in " ".join(move.inputs.texts("components"))
        and (
            move.user.workflow.is_action
            or re.search(sign, actions)
            or not all(trace.search(sign).is_absent for trace in traces)
        )
    ]


def choose_cross(move: Move) -> str:
    """With `use-cross`, the action installed cross and ran it in the place of cargo."""
    wanted, written = move.inputs.text("use-cross"), move.inputs.node("use-cross")
    move.inputs.drop("use-cross")
    if written is None or wanted.lower() in ("", "false"):
        return ""
    own = move.step.get("if")
    conditions = [f"({each.source})" for each in github.expressions_in(own)] if own else []
    program = "cross"
    if wanted.lower() != "true":
        conditions.append(_as_condition(move, written))
        program = f"${{{{ {conditions[-1]} && 'cross' || 'cargo' }}}}"
    move.script = program + move.script.removeprefix("cargo")
    earlier = steps_before(move.step)
    if any(step.text("with", "use-cross") == wanted and not step.get("if") for step in earlier):
        return ""
    install = {"if": " && ".join(conditions), "run": "cargo +stable install cross --locked"}
    install["shell"] = "bash" if move.user.workflow.is_action else ""
    move.steps_before.append({key: value for key, value in install.items() if value})
    return "install cross"


def _as_condition(move: Move, written: yaml.Node) -> str:
    """The action looked for the text "true", and in a condition the string 'false' counts as true."""
    if not re.fullmatch(HOLE, written.text.strip()):
        raise move.decline("only a run knows whether it uses cross", "write the command by hand")
    source = github.expressions_in(written)[0].source
    values = {node.source for node, _ in origins_of(written, move.step)[1:]}
    is_boolean = re.fullmatch(r"matrix\.[\w.-]+", source) and values and values <= {"true", "false"}
    return source if is_boolean or _COMPARISON.fullmatch(source) else f"format('{{0}}', {source}) == 'true'"
