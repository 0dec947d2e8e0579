"""Small workflows around the steps under test."""

from textwrap import indent

CI = ".github/workflows/ci.yml"


def workflow(steps, on="push", runner="ubuntu-24.04", job="", top=""):
    head = f"on: {on}\n{top}jobs:\n  test:\n    runs-on: {runner}\n{job}    steps:\n"
    return {CI: head + indent(steps.rstrip("\n"), " " * 6) + "\n"}


def script(text, **around):
    return workflow("- run: |\n" + indent(text, " " * 4), **around)
