import json

import pytest

from codemods.model.facts import Facts
from recipes.facts._derive_tasks import facts_of

RECIPE = "azure.upgrade-tasks"
NODE = "«NodeTool@0→UseNode@1»"


def step(task, *inputs, image="ubuntu-24.04"):
    lines = "".join(f"    {line}\n" for line in inputs)
    pool = f"pool: {{vmImage: {image}}}\n" if image else "pool: Own\n"
    return f"trigger: [main]\n{pool}steps:\n- task: {task}\n" + (f"  inputs:\n{lines}" if inputs else "")


EDITED = {
    "only the version": step("AzureKeyVault@«1→2»", "azureSubscription: a", "KeyVaultName: b"),
    "renamed input": step(NODE, "«versionSpec→version»: 20.x"),
    "other case and a whole version": step("«nodetool@0.200.1→UseNode@1»", "«VersionSpec→version»: 20.x"),
    "dropped input": step(NODE, "«versionSource: spec\n    versionSpec→version»: 20.x"),
    "changed default": step(NODE) + "«→  inputs:\n    version: 6.x\n»",
    "renamed values": step(
        "GitHubRelease@«0→1»", "gitHubConnection: a", "tagSource: «manual→userSpecifiedTag»", "tag: v1"
    ),
    "in branches": step("«CacheBeta@0→Cache@2»", "${{ if true }}:", "  key: a", "path: b"),
    "shell of Linux": step("AzureCLI@«1→2»", "azureSubscription: a«→\n    scriptType: bash»"),
    "shell of Windows": step(
        "AzureCLI@«1→2»", "azureSubscription: a«→\n    scriptType: batch»", image="windows-2022"
    ),
    "not deprecated": step("UseNode@1", "version: 20.x"),
}
DECLINED = {
    "no successor": (step("XamariniOS@2"), "is deprecated"),
    "input that goes": (step("NodeTool@0", "versionSource: fromFile"), "no counterpart of versionSource"),
    "input with another meaning": (step("DownloadPipelineArtifact@0", "pipelineId: 1"), "no counterpart"),
    "ignored input": (step("NodeTool@0", "version: 20.x"), "would start to read"),
    "computed value": (step("GitHubRelease@0", "tagSource: $(source)"), "new names"),
    "unknown system": (step("AzureCLI@1", "azureSubscription: a", image=""), "system is not known"),
    "default in one branch": (step("NodeTool@0", "${{ if true }}:", "  versionSpec: 20.x"), "some branches"),
    "inserted inputs": (step("GitHubRelease@0", "${{ insert }}: ${{ parameters.a }}"), "from an expression"),
    "computed branch": (step("GitHubRelease@0", "${{ if true }}: ${{ parameters.a }}"), "from an expression"),
}


@pytest.mark.parametrize("text", EDITED.values(), ids=EDITED)
def test_edited(check, text):
    check(RECIPE, {}, text)


@pytest.mark.parametrize(("text", "reason"), DECLINED.values(), ids=DECLINED)
def test_declined(check, text, reason):
    check(RECIPE, {}, text, reason)


def test_users_can_add_a_task(check):
    settings = """[facts.task-releases.tasks]
"Own@1" = {deprecated = true, inputs = {a = ""}}
"Own@2" = {inputs = {b = "", c = ""}, required = [REQUIRED]}
[facts.tasks.tasks]
"Own@1" = {successor = "Own@2", rename.a = "b"}
"""
    files = {"azure-pipelines.yml": step("Own@«1→2»", "«a→b»: x")}
    check(RECIPE, {}, files | {"codemods.toml": settings.replace("REQUIRED", "")})
    files = {"azure-pipelines.yml": step("Own@1", "a: x")}
    check(RECIPE, {}, files | {"codemods.toml": settings.replace("REQUIRED", '"c"')}, "needs c")


def test_due_with_the_day_of_removal(tree):
    tree.write({"azure-pipelines.yml": step("NuGetAuthenticate@0")})
    [rule] = json.loads(tree.codemods("check", "--format", "json").stdout)["rules"]
    assert (rule["recipe"], rule["things"][0]["deadline"]) == (RECIPE, "2024-01-31")


def test_each_migration_fits_the_derived_facts():
    derived = Facts().table("task-releases")["tasks"]
    for name, how in Facts().table("tasks")["tasks"].items():
        assert derived[name]["deprecated"]
        if "successor" in how:
            old, new = derived[name], derived[how["successor"]]
            assert not new.get("deprecated")
            named = {each for key in ("rename", "drop", "values", "stop") for each in how.get(key, ())}
            assert named <= set(old.get("inputs", ()))
            added = {*how.get("rename", {}).values(), *how.get("add", ())}
            assert added <= {*new.get("inputs", ()), *new.get("aliases", ())}


def test_what_is_derived_from_a_manifest():
    inputs = [
        {"name": "a", "aliases": ["b"], "required": True},
        {"name": "c", "defaultValue": False, "required": "true"},
        {"name": "d", "required": True, "visibleRule": "c = true"},
    ]
    assert facts_of({"deprecated": True, "inputs": inputs}) == {
        "deprecated": True,
        "inputs": {"a": "", "c": "false", "d": ""},
        "aliases": {"b": "a"},
        "required": ["a"],
    }
