"""Where ROCm keeps its pipelines, and how it names things."""

import re

from codemods import Decline, Workspace
from codemods.azure.expressions import reads_in
from codemods.languages import yaml

COMPONENTS = "**/.azuredevops/components/*.yml"
STEPS = "**/.azuredevops/templates/steps/"
TEST_JOB = r"_testing$|_test_\$"


def is_test_job(job: yaml.Node) -> bool:
    return re.search(TEST_JOB, job.text_at("job")) is not None


def id_reads(job: yaml.Node, key: str) -> bool:
    """Tell whether the job's id holds this key of its leg."""
    return any(read.path == ("job", key) for read in reads_in(job.text_at("job")))


def require_template(workspace: Workspace, name: str) -> None:
    """Older release branches lack some of the templates."""
    path = STEPS.removeprefix("**") + name
    if not any(f"/{each}".endswith(path) for each in workspace.paths()):
        raise Decline(f"this tree has no {path[1:]}")
