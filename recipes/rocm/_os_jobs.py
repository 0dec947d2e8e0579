"""Giving each component's jobs a leg for each system."""

import re
from os.path import commonprefix

from codemods import Decline, Edit, File, azure
from codemods.azure.expressions import reads_below
from codemods.azure.structure import loop_names, nodes_in
from codemods.languages import yaml

from ._conventions import is_test_job
from ._systems import SystemsStep, runs_by_system

_NAME = "${{ parameters.componentName }}"


class LoopOverSystems(SystemsStep):
    def visit(self, file: File) -> None:
        root = yaml.read(file).root
        jobs = azure.jobs(root)
        if root is None or not jobs or any(map(runs_by_system, jobs)):
            return
        with file.change("Build on each system", jobs[0].line) as change:
            stem = _stem_of(jobs)
            edit = yaml.Editor()
            self._declare(edit, file, root, stem)
            for job in jobs:
                self._edit_job(edit, job, stem, jobs)
            edited, wrapping = edit.result(root.file), yaml.Editor()
            for old, new in zip(jobs, azure.jobs(edited.root), strict=True):
                if not _is_in_loop(old):
                    wrapping.wrap([new], "${{ each job in parameters.jobMatrix.buildJobs }}")
            file.edit(change, Edit(0, len(file.text), wrapping.result(edited).text))

    def _declare(self, edit: yaml.Editor, file: File, root: yaml.Node, stem: str) -> None:
        declared = azure.declared_parameters(root)
        if "componentname" not in declared:
            azure.declare_parameter(
                edit,
                file.workspace,
                root,
                "componentName",
                "string",
                stem,
                before=next(iter(declared.values()), None),
            )
        systems = [{"os": name, "packageManager": manager} for name, manager in self.systems.managers.items()]
        lists = declared["jobmatrix"].get("default") if "jobmatrix" in declared else None
        plain_builds = yaml.Fragment.of({"buildJobs": [_flow(system) for system in systems]})
        if lists is None:
            azure.declare_parameter(
                edit, file.workspace, root, "jobMatrix", "object", plain_builds, spaced=True
            )
            return
        if not lists.get("buildJobs"):
            edit.insert(lists, plain_builds, before=lists.children[0])
        for legs in lists.children:
            if any(yaml.comments_in(legs)):
                raise Decline(
                    "comments stand among the legs, which become flow entries",
                    "move them above the list",
                    line=legs.line,
                )
            chosen = systems[:1] if legs.name == "testJobs" else systems
            values = [
                {each.name: each.source for each in leg.children if each.source} for leg in legs.children
            ]
            edit.set(legs, [_flow(system | leg) for system in chosen for leg in values])

    def _edit_job(self, edit: yaml.Editor, job: yaml.Node, stem: str, jobs: list[yaml.Node]) -> None:
        ids = {each.text_at("job"): _new_id(each, stem) for each in jobs}
        edit.set_text(job.children[0], ids[job.text_at("job")])
        for need in (node for node in nodes_in(job.get("dependsOn")) if node.text):
            if need.text not in ids or loop_names(each for each in need.ancestors() if not each.holds(job)):
                raise Decline(
                    f"the job waits for {need.text}, which is not one leg of this file", line=need.line
                )
            edit.set_text(need, ids[need.text])
        if not is_test_job(job):
            self._choose_machine(edit, job)

    def _choose_machine(self, edit: yaml.Editor, job: yaml.Node) -> None:
        pool, systems = job.get("pool"), self.systems
        branches: dict[str, object] = {}
        for name in (name for name in systems.pools if name in systems.managers):
            word = "elseif" if branches else "if"
            branches[f"${{{{ {word} eq(job.os, '{name}') }}}}"] = {"name": systems.pools[name]}
        if branches:
            if pool is None:
                raise Decline("the job names no pool of its own", "give it one", line=job.line)
            edit.set(pool, branches | {"${{ else }}": pool if pool.children else {"name": pool}})
        for name in (name for name in systems.containers if name in systems.managers):
            if any(entry.name == "container" for entry in azure.entries(job)):
                raise Decline("the job has a container already", line=job.line)
            container = {"container": {"image": systems.containers[name], "endpoint": systems.endpoint}}
            entry = yaml.Fragment.of({f"${{{{ if eq(job.os, '{name}') }}}}": container})
            edit.insert(job, entry, after=pool or job.children[0])


def _flow(values: dict[str, str]) -> yaml.Fragment:
    return yaml.Fragment("{ " + ", ".join(f"{key}: {value}" for key, value in values.items()) + " }")


def _is_in_loop(job: yaml.Node) -> bool:
    return "job" in loop_names(job.ancestors())


def _stem_of(jobs: list[yaml.Node]) -> str:
    """Give the part that the jobs' ids share. Raises Decline for a component of another shape."""
    if any(job.get("strategy") for job in jobs):
        raise Decline("the component still has a matrix", "run rocm.modernize first")
    if any(any(reads_below(job, "job", "os")) for job in jobs):
        raise Decline("its jobs read job.os, but their ids do not hold it", "migrate it by hand")
    builds = [job for job in jobs if not is_test_job(job)]
    if len({_is_in_loop(job) for job in builds}) != 1 or any(
        not _is_in_loop(job) for job in jobs if is_test_job(job)
    ):
        raise Decline("its jobs are not builds and tests in the usual loops", "migrate it by hand")
    stems = [re.sub(r"_(?:build|test)_\$.*|_build$", "", job.text_at("job")) for job in jobs]
    if not (stem := commonprefix(stems).rstrip("_")):
        raise Decline("its jobs' ids share no name", "migrate it by hand")
    return stem


def _new_id(job: yaml.Node, stem: str) -> str:
    rest, loop, target = job.text_at("job").removeprefix(stem).partition("_${{")
    kind = (
        rest if rest.endswith(("_build", "_test")) and (loop or rest.endswith("_build")) else rest + "_build"
    )
    return f"{_NAME}{kind}_${{{{ job.os }}}}{loop}{target}"
