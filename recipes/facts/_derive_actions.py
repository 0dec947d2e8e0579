"""Write action-releases.json from the repositories of the actions.

python -m recipes.facts._derive_actions [--url 'https://github.com/{owner}/{repo}'] [ACTION...]
"""

import json
from datetime import date
from itertools import groupby
from typing import Any

import click

from codemods.github.actions.manifest import Manifest, manifest_paths
from codemods.github.actions.versions import names_of_newest, numbers_of, releases_among
from codemods.model.errors import CodemodsError
from codemods.model.locations import FACTS
from codemods.storage.remote import Remote, remote_at

_DERIVED = FACTS / "action-releases.json"


def facts_of(name: str, remote: Remote) -> dict[str, Any]:
    """Give the commit that was read, and the facts of each major."""
    majors: dict[int, dict[str, Manifest]] = {}
    for tag in releases_among(remote.tags):
        if manifest := _manifest(name, remote, tag):
            majors.setdefault(numbers_of(tag)[0], {})[tag] = manifest
    facts: dict[str, Any] = {"source": remote.run("log", "-1", "--format=commit %h of %cs").strip()}
    for major, manifests in majors.items():
        facts[f"v{major}"] = _major(names_of_newest(major, manifests, remote.branches), manifests)
    return facts


def _major(names: list[str], manifests: dict[str, Manifest]) -> dict[str, Any]:
    """Give the newest release, with the inputs and runtimes that only earlier ones had."""
    newest = manifests[names[-1]]
    facts: dict[str, Any] = {"tags": names, **newest.as_data()}
    if former := {name for each in manifests.values() for name in each.inputs} - set(newest.inputs):
        facts["former-inputs"] = sorted(former)
    fixed = [tag for tag in manifests if len(numbers_of(tag)) == 3]
    runtimes = {next(tags): runtime for runtime, tags in groupby(fixed, lambda tag: manifests[tag].runtime)}
    if len(runtimes) > 1:
        facts["runtimes"] = runtimes
    return facts


def _manifest(name: str, remote: Remote, tag: str) -> Manifest | None:
    text = remote.read(remote.tags[tag], manifest_paths(name))
    try:
        return Manifest.read(text, name) if text else None
    except CodemodsError:  # GitHub cannot run such a release either.
        return None


def as_json(derived: dict[str, Any]) -> str:
    """Write one line for each major, so that a diff shows which of them changed."""
    actions = []
    for name, facts in sorted(derived.items()):
        lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in facts.items())
        actions.append(f"{json.dumps(name)}: {{\n{lines}\n}}")
    source = "The tags of each action's repository, and its action.yml at each. See _derive_actions.py."
    head = f'"date": "{date.today()}",\n"source": "{source}"'
    return "{\n" + ",\n".join([head, *actions]) + "\n}\n"


@click.command()
@click.argument("names", nargs=-1, metavar="[ACTION]...")
@click.option(
    "--url",
    default="https://github.com/{owner}/{repo}",
    show_default=True,
    help="Where a repository is. It may be the path of a clone.",
)
def main(names: tuple[str, ...], url: str) -> None:
    """Add or renew the facts of these actions. With none, renew all."""
    derived = {name: facts for name, facts in json.loads(_DERIVED.read_bytes()).items() if "/" in name}
    for name in map(str.lower, names or list(derived)):
        owner, repo = name.split("/")[:2]
        with remote_at(url.format(owner=owner, repo=repo)) as remote:
            derived[name] = facts_of(name, remote)
        click.echo(f"{name}: {', '.join(derived[name])}")
    _DERIVED.write_text(as_json(derived), encoding="utf-8")


if __name__ == "__main__":
    main()
