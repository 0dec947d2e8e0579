"""Variables that an edit begins to read, and that nothing in the YAML sets."""

import re
from collections.abc import Iterator
from functools import lru_cache

from codemods.azure.comparison.work import AzureLeg
from codemods.azure.compiler.values import spelling_of
from codemods.azure.macros import SETS_VARIABLE
from codemods.model.errors import did_you_mean
from codemods.pipelines.compiled import Pipeline
from codemods.pipelines.findings import Finding
from codemods.pipelines.kinds import Kind

# A name with a dot is taken for the service's own, or a step's output. Quotes are doubled in a spelling.
_READ = re.compile(r"\$\((\w+)\)|variables(?:\.(\w+)(?![\w.])|\['+(\w+)'+\])")
# What `$(...)` holds in shell scripts.
_COMMANDS = {"arch", "cat", "date", "hostname", "id", "ls", "mktemp", "nproc", "pwd", "uname", "whoami"}
_NEVER_SET = Kind("variables are now read that nothing in the YAML sets")


def newly_unset(old: Pipeline, new: Pipeline) -> Iterator[Finding]:
    before = [(leg, _reads(leg)) for leg in old.legs if isinstance(leg, AzureLeg)]
    accepted = {name for leg, reads in before for name in reads if name not in leg.scope.variables}
    by_title = {leg.title: reads for leg, reads in before}
    for leg in (each for each in new.legs if isinstance(each, AzureLeg)):
        reads = _reads(leg)
        fresh = (
            reads.keys()
            - leg.scope.variables.keys()
            - accepted
            - _COMMANDS
            - by_title.get(leg.title, {}).keys()
        )
        written = {name.lower() for name in SETS_VARIABLE.findall(leg.unit.body.spelling)} if fresh else set()
        for name in sorted(reads[each] for each in fresh - written):
            names = (each.name for each in leg.scope.variables.values())
            detail = "a variable group may" if leg.scope.groups else did_you_mean(name, names).strip()
            yield Finding(
                f"{name} is now read, but nothing in the YAML sets it", detail, leg.title, kind=_NEVER_SET
            )


def _reads(leg: AzureLeg) -> dict[str, str]:
    """Give each name as it is written, by the name in lower case."""
    steps = (spelling_of(step) for step, _ in leg.steps)
    values = (each.value for each in leg.scope.variables.values())
    texts = {*steps, *values, *leg.settings.values(), *leg.stage_settings.values()}
    return {name.lower(): name for name in set[str]().union(*map(_names_in, texts))}


@lru_cache(maxsize=4096)
def _names_in(text: str) -> set[str]:
    return {name for groups in _READ.findall(text) for name in groups if name}
