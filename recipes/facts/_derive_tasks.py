"""Write task-releases.json from the repository of Azure's built-in tasks.

python -m recipes.facts._derive_tasks [--url https://github.com/microsoft/azure-pipelines-tasks]
"""

import json
import re
from datetime import date
from typing import Any

import click

from codemods.model.facts import Facts
from codemods.model.locations import FACTS
from codemods.storage.remote import Remote, remote_at


def facts_of(manifest: dict[str, Any]) -> dict[str, Any]:
    """Read from a task.json each input's default and other names, and whether the task is deprecated."""
    inputs = manifest.get("inputs", [])
    defaults = {each["name"]: _text(each.get("defaultValue")) for each in inputs}
    always_needed = [
        each for each in inputs if _text(each.get("required")) == "true" and not each.get("visibleRule")
    ]
    facts = {
        "deprecated": bool(manifest.get("deprecated")),
        "removal": manifest.get("removalDate"),
        "inputs": defaults,
        "aliases": {alias: each["name"] for each in inputs for alias in each.get("aliases", [])},
        "required": [each["name"] for each in always_needed if not defaults[each["name"]]],
    }
    return {key: value for key, value in facts.items() if value}


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value)


def derived_from(remote: Remote, successors: set[str]) -> dict[str, Any]:
    """Give the deprecated versions, and these successors."""
    paths = remote.run("ls-tree", "-r", "--name-only", "HEAD", "--", "Tasks").splitlines()
    tasks = {}
    for path in filter(re.compile(r"Tasks/\w+/task\.json").fullmatch, paths):
        manifest = json.loads(remote.run("cat-file", "blob", f"HEAD:{path}"))
        name = f"{manifest['name']}@{manifest['version']['Major']}"
        if manifest.get("deprecated") or name in successors:
            tasks[name] = facts_of(manifest)
    return tasks


@click.command()
@click.option(
    "--url",
    default="https://github.com/microsoft/azure-pipelines-tasks",
    show_default=True,
    help="Where the repository is. It may be the path of a clone.",
)
def main(url: str) -> None:
    """Renew the facts of the deprecated tasks, and of the successors that tasks.toml names."""
    migrations = Facts().table("tasks")["tasks"].values()
    with remote_at(url) as remote:
        tasks = derived_from(remote, {each["successor"] for each in migrations if "successor" in each})
        commit = remote.run("log", "-1", "--format=%h of %cs").strip()
    source = f"Each task.json of microsoft/azure-pipelines-tasks, at commit {commit}. See _derive_tasks.py."
    # One line for each version, so that a diff shows which of them changed.
    lines = ",\n".join(f"  {json.dumps(name)}: {json.dumps(tasks[name])}" for name in sorted(tasks))
    head = f'"date": "{date.today()}",\n"source": "{source}"'
    (FACTS / "task-releases.json").write_text(
        f'{{\n{head},\n"tasks": {{\n{lines}\n}}\n}}\n', encoding="utf-8"
    )


if __name__ == "__main__":
    main()
