"""The successor of gradle/gradle-build-action sets Gradle up, and runs no build."""

from codemods.github.calls import steps_before

from .commands import run_command
from .move import Move, output_reads


def split_build(move: Move) -> str:
    """The step keeps its name, id and variables and runs the build. A new step before it sets Gradle up."""
    inputs = move.inputs
    folder = inputs.text("build-root-directory")
    inputs.drop("build-root-directory")
    if not inputs.text("arguments"):
        inputs.drop("arguments")
        return ""
    if any(name != "build-scan-url" for _, name, _ in output_reads(move.user)):
        raise move.decline("its outputs would belong to another step", "split it by hand")
    if folder:
        move.keys["working-directory"] = folder
    program = "./gradlew" if inputs.text("gradle-version") in ("", "wrapper") else "gradle"
    if any(text == "wrapper" for text in inputs.texts("gradle-version")[1:]):
        raise move.decline("only a run knows whether it uses the wrapper", "split it by hand")
    run_command(move, [program, "{arguments}"])
    # Only a job's first setup has a say in caching.
    earlier = steps_before(move.step)
    is_set_up = any(step.action == move.step.action and not step.get("if") for step in earlier)
    move.keeps_action = not is_set_up or program == "gradle"
    if not move.keeps_action:
        inputs.take_all()
    return "run the build in a step of its own"
