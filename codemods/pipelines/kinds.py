"""The kinds of difference, and how much each matters to a reviewer. Neither bears on a verdict."""

import re
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

# Opens the name of a value that a call only hands on. What it does shows in the jobs and steps that read it.
HANDED_ON = "the call's input"
# These open what only says how a calling job and the one that it calls share a setting.
SOURCE_OF = "the source of the job's"
LIMIT_ON = "the caller's limit on"


class Rank(IntEnum):
    """The order of a report."""

    BROKEN = auto()
    GONE = auto()
    CHECKS = auto()
    TRIGGERS = auto()
    ACCESS = auto()
    NEW = auto()
    MACHINES = auto()
    CONDITIONS = auto()
    STEPS = auto()
    SCRIPTS = auto()
    SETTINGS = auto()
    LABELS = auto()
    HANDED_ON = auto()


class Kind(NamedTuple):
    """Findings with one `title` are one entry. Without a title, only those with one topic are."""

    title: str = ""
    rank: Rank = Rank.SETTINGS


VARIABLES = Kind("variables change")
UNSET_BUT_READ = Kind("variables that are read are no longer set", Rank.CONDITIONS)
PARAMETERS = Kind("the parameters of a run change", Rank.CONDITIONS)
SCRIPTS = Kind("scripts change", Rank.SCRIPTS)
TRIGGERS = Kind("triggers change", Rank.TRIGGERS)
PERMISSIONS = Kind("permissions change", Rank.ACCESS)
SECRETS = Kind("secrets or environments change", Rank.ACCESS)
MACHINES = Kind("jobs run on other machines or images", Rank.MACHINES)
JOB_CONDITIONS = Kind("jobs run under other conditions", Rank.CONDITIONS)
STEP_CONDITIONS = Kind("steps run under other conditions", Rank.STEPS)
_LABELS = Kind("names and descriptions change", Rank.LABELS)
_DECLARED = Kind("declared inputs or outputs change")
_INPUTS = Kind("calls hand on other inputs or settings", Rank.HANDED_ON)

# By the first name of a setting's key, as the services spell it.
_OF_SETTINGS = {
    **dict.fromkeys(("on", "trigger", "pr", "schedules", "workflow"), TRIGGERS),
    **dict.fromkeys(("permissions", "id_tokens"), PERMISSIONS),
    **dict.fromkeys(("secrets", "environment"), SECRETS),
    **dict.fromkeys(("runs-on", "pool", "container", "image", "services", "tags"), MACHINES),
    **dict.fromkeys(
        ("if", "condition", "compile-time condition", "rules", "when", "dependsOn"),
        JOB_CONDITIONS,
    ),
    **dict.fromkeys(("env", "variables"), VARIABLES),
    **dict.fromkeys(("inputs", "outputs"), _DECLARED),
    "with": Kind("other repositories' workflows get other inputs"),
}
_OF_STEPS = {
    **dict.fromkeys(("run", "script", "inlineScript", "before_script", "after_script"), SCRIPTS),
    **dict.fromkeys(("uses", "task"), Kind("steps use other actions, tasks or versions", Rank.STEPS)),
    **dict.fromkeys(("if", "condition", "compile-time condition"), STEP_CONDITIONS),
    **dict.fromkeys(("name", "displayName"), _LABELS),
    "env": Kind("the variables of steps change"),
}
_OWNED = re.compile(r"(.*?'s) ([^.]*)(.*)", re.DOTALL)


@lru_cache(maxsize=1024)
def kind_of_setting(subject: str) -> Kind:
    """The subject is a key of `Work.settings` or `Pipeline.settings`, such as "the job's pool.name"."""
    if subject.startswith((HANDED_ON, SOURCE_OF, LIMIT_ON)):
        return _INPUTS
    if subject.startswith("the variable "):
        return VARIABLES
    owned = _OWNED.fullmatch(subject)
    if owned is None:
        return Kind(f"{subject} changes")
    owner, name, below = owned.groups()
    if subject.endswith("description"):
        return _LABELS
    if name.startswith("order of "):
        return Kind("keys stand in another order", Rank.LABELS)
    if name == "on" and re.match(r"\.\w+\.(inputs|outputs|secrets)\b", below):
        return _DECLARED
    return _OF_SETTINGS.get(name) or Kind(f"{owner} {name} changes")


def kind_of_field(key: str) -> Kind:
    """The key is one of a step's `fields`."""
    if key.startswith(HANDED_ON):
        return _INPUTS
    return _OF_STEPS.get(key.partition(".")[0]) or Kind("the inputs or settings of steps change")
