"""What GitLab accepted before a run, it must still accept after it."""

from collections.abc import Iterator, Sequence

from codemods.gitlab.ownership import roots_of
from codemods.model.change import Declined
from codemods.model.errors import CodemodsError
from codemods.model.guard import Spread
from codemods.model.workspace import Workspace
from codemods.pipelines.guard import Checked, Fault, breaking_changes


def stays_valid(
    before: Workspace, after: Workspace, changed: Sequence[str], spread: Spread
) -> Iterator[Declined]:
    from codemods.gitlab.schema import schema_of

    roots = [root for tree in (before, after) for path in changed for root in roots_of(tree, path)]
    pipelines = sorted({root.path for root in roots if not root.is_part and after.exists(root.path)})
    checked = dict(zip(pipelines, spread(check, after, pipelines), strict=True))
    yield from breaking_changes(before, after, changed, checked, check, schema_of)


def check(workspace: Workspace, path: str) -> Checked:
    from codemods.gitlab.conditions.world import World
    from codemods.gitlab.configuration import configuration_of
    from codemods.gitlab.faults import faults_in
    from codemods.gitlab.jobs import Compiled

    faults: list[CodemodsError] = []
    files: dict[str, None] = {}
    try:
        for root in roots_of(workspace, path):
            if root.path == path:
                configuration = configuration_of(workspace, root)
                faults += faults_in(Compiled(configuration, World({}, is_child=root.is_child)))
                files |= {} if configuration.faults else configuration.included.files
    except CodemodsError as error:
        return Checked([Fault(error)], ())
    return Checked([Fault(error) for error in faults], files)
