"""Which secrets a job reads, and whether its callers pass them. Names are in capitals, as GitHub has them."""

from codemods.github.expressions.in_yaml import reads_in
from codemods.github.legs import Leg
from codemods.languages.yaml import Node


def secrets_in(node: Node) -> list[str]:
    reads = reads_in(node) if "${{" in node.text else []
    return [read.path[1].upper() for read in reads if read.path[0] == "secrets" and read.path[1:]]


def is_passed(secret: str, caller: Leg | None) -> bool:
    """Tell whether a secret gets through each call down to the workflow that this leg calls."""
    if caller is None or secret == "GITHUB_TOKEN":
        return True
    if caller.job.text("secrets") == "inherit":
        return is_passed(secret, caller.caller)
    given = {name.upper(): node for name, node in caller.job.entries("secrets").items()}
    if secret not in given:
        return False
    sources = secrets_in(given[secret])
    return not sources or any(is_passed(each, caller.caller) for each in sources)
