"""A `uses` that follows a branch which will not do."""

from codemods import CodemodsError
from codemods.github.actions.releases import facts_on
from codemods.github.actions.uses import ActionRef
from codemods.github.actions.versions import numbers_of
from codemods.model.facts import Facts


def successor_of_branch(use: ActionRef, facts: Facts) -> str:
    """Give the ref to use instead, if the branch is sunset."""
    sunset = facts_on(facts, "actions", use.name).get("sunset", {})
    if not isinstance(sunset, dict):
        raise CodemodsError(f'facts.actions, {use.name}: sunset is a table such as {{master = "v1"}}')
    return str(sunset.get(use.ref, ""))


def is_adrift(use: ActionRef, facts: Facts) -> bool:
    """Tell whether it follows `master` of an action that has migrations.

    That branch has either been left behind for `main`, or has taken the step past them unasked.
    """
    return use.ref == "master" and any(map(numbers_of, facts_on(facts, "actions", use.name)))
