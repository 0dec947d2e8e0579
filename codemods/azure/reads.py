"""Who can read a job's variable: the job, the templates that it reaches, and the files around it."""

import re
from collections.abc import Collection, Iterator

from codemods.azure.callers import calls_of, pipelines_reaching
from codemods.azure.expressions import reads_in, run_time_expression
from codemods.azure.macros import readers_of
from codemods.azure.structure import items, scalars
from codemods.azure.templates import called_template, reached_templates, with_templates
from codemods.languages import yaml
from codemods.model.grouping import closure
from codemods.model.workspace import Workspace, remembered
from codemods.pipelines.files import root_of

_VARIABLES = re.compile(r"\bvariables\b", re.IGNORECASE)
_COMPUTED = re.compile(r"\bvariables\s*\[\s*[^'\s]", re.IGNORECASE)


@remembered
def related_files(workspace: Workspace, path: str) -> list[yaml.Node]:
    """List the document of this file, and then the others of each pipeline that includes it."""
    pipelines = filter(None, (root_of(workspace, each) for each in pipelines_reaching(workspace, [path])))
    others = (root for pipeline in pipelines for root in with_templates(workspace, pipeline))
    return list(filter(None, dict.fromkeys([root_of(workspace, path), *others])))


def related_scalars(workspace: Workspace, path: str) -> Iterator[yaml.Scalar]:
    return (scalar for root in related_files(workspace, path) for scalar in scalars(root))


@remembered
def surroundings(workspace: Workspace, job: yaml.Node) -> list[yaml.Node]:
    """List the YAML whose text may end up in the job: itself first, then its file, callers and templates."""
    parts = [job]
    for node in closure(job, lambda each: calls_of(workspace, each.file.path)):
        if node is not job:
            parts += filter(None, [node.get("parameters")])
        for scope in node.ancestors():
            names = ("variables", "pool", "parameters") if scope.parent is None else ("variables", "pool")
            parts += filter(None, map(scope.get, names))
            if scope.parent is None and (resources := scope.get("resources")):
                parts += filter(None, [resources.get("containers")])
            # A template that is given the job may add steps to it.
            if scope.text_at("template") and (wrapper := called_template(workspace, scope)):
                parts.append(wrapper)
    templates = [each for part in parts for each in with_templates(workspace, part)]
    return list(dict.fromkeys([*parts, *templates]))


def search(parts: Collection[yaml.Node], pattern: re.Pattern[str], word: str = "") -> Iterator[yaml.Node]:
    """List the scalars that match. Those without `word` in their text are passed over."""
    word = word.lower()
    for part in parts:
        # A pattern's own hash is worked out anew each time, from all its code.
        memo, key = part.file.memo, (pattern.pattern, pattern.flags, part)
        if key not in memo:
            found = scalars(part) if word in part.source.lower() else ()
            memo[key] = [node for node in found if word in node.text.lower() and pattern.search(node.text)]
        yield from memo[key]


def first_reader(
    workspace: Workspace, job: yaml.Node, name: str, ignore: Collection[yaml.Node] = ()
) -> tuple[yaml.Node, str] | None:
    """Find a place that reads the variable, or may, and how. The scalars in `ignore` do not count."""
    parts = surroundings(workspace, job)
    for node in search(parts, readers_of(name), re.split(r"[. ]", name)[0]):
        is_definition = (node.name == "name" or node.is_key) and "$" not in node.text
        if node not in ignore and not is_definition:
            return node, "reads it"
    if computed := next(search(parts, _COMPUTED, "variables"), None):
        return computed, "reads a variable whose name is computed"
    if whole := next(filter(_reads_all_variables, search(parts, _VARIABLES, "variables")), None):
        return whole, "reads all the variables"
    for call, file in reached_templates(workspace, job):
        if file is None:
            return call, "calls a template that cannot be read"
    if not calls_of(workspace, job.file.path):
        for steps in (node for node in job.walk() if node.name == "steps"):
            for step in (steps, *items(steps)):
                if "${{" in step.text:
                    return step, "runs steps that its callers choose"
    return None


def _reads_all_variables(node: yaml.Node) -> bool:
    reads = reads_in(node)
    if node.text.lstrip().startswith("$["):
        reads += run_time_expression(node.text).reads
    return any(read.path[0] == "variables" and read.takes_all for read in reads)
