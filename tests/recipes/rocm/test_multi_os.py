"""rocm.multi-os, judged on what each leg runs."""

import re

import pytest
import yaml

import codemods

COMPONENT, STEPS = ".azuredevops/components/solver.yml", ".azuredevops/templates/steps/"
APT = re.compile(r"\b(?:apt|apt-get|dpkg|snap)\b|\.deb\b")
TEMPLATES = {
    "dependencies-other.yml": """\
parameters:
- name: aptPackages
  type: object
  default: []
steps:
- script: sudo apt-get update
- script: sudo apt-get install --yes ${{ join(' ', parameters.aptPackages) }}
- script: pip install wheel
""",
    "dependencies-cmake.yml": "steps:\n- bash: |\n    sudo apt purge cmake -y\n    sudo snap install cmake\n",
    "dependencies-tracer.yml": "steps:\n- bash: wget t.deb\n- bash: dpkg-deb -R t.deb t\n- bash: cp -R t /\n",
    "preamble.yml": "steps:\n- bash: apt list --installed\n- template: tidy.yml\n",
    "tidy.yml": "steps:\n- bash: sudo apt-get clean\n- bash: rm -rf build\n",
    "manifest.yml": "steps:\n- bash: |\n    sudo apt-get install -y jq\n    jq . m_ubuntu2204_drop.json\n",
    "ccache.yml": "steps:\n- task: Cache@2\n  inputs:\n    key: 'cc | a'\n"
    "    restoreKeys: |\n      cc\n      c\n",
}


def call(name, arguments=""):
    return f"- template: /{STEPS}{name}\n" + (f"  parameters: {arguments}\n" if arguments else "")


def task(name, inputs):
    return f"- task: {name}\n  inputs: {inputs}\n"


INSTALL = call("dependencies-other.yml", "\n    aptPackages: ${{ parameters.aptPackages }}")
EVERYTHING = (
    INSTALL
    + "".join(map(call, sorted(TEMPLATES.keys() - {"dependencies-other.yml", "tidy.yml"})))
    + "- script: sudo /usr/bin/dpkg -i driver.deb\n- script: make # no apt here\n"
    + task("Cache@2", "{key: solver | $(Agent.OS), restoreKeys: solver}")
    + "- publish: out\n  artifact: binaries\n"
    + task("PublishPipelineArtifact@1", "{artifactName: docs}")
    + task("DownloadPipelineArtifact@2", "{artifact: docs}")
    + task("DownloadPipelineArtifact@2", "{itemPattern: '**/*.whl'}")
)


def migrate(tree, steps, packages="[cmake, libnuma-dev, python3-venv]", job="", **arguments):
    head = f"parameters:\n- name: aptPackages\n  type: object\n  default: {packages}\n"
    body = re.sub(r"(?m)^(?=.)", "  ", job + "steps:\n" + steps)
    tree.write({STEPS + name: text for name, text in TEMPLATES.items()})
    tree.write({COMPONENT: f"{head}jobs:\n- job: solver\n{body}"})
    result = codemods.run("rocm.multi-os", arguments, root=tree.root, write=True)
    assert not result.failed
    assert not codemods.run("rocm.multi-os", arguments, root=tree.root).changed
    return result


def legs(tree):
    done = tree.codemods("expand", COMPONENT)
    assert done.exit_code == 0, done.output
    return {job["job"].rpartition("_")[2]: job["steps"] for job in yaml.safe_load(done.stdout)["jobs"]}


def values(steps, *names):
    fields = (step | step.get("inputs", {}) for step in steps)
    return [each[name] for each in fields for name in names if name in each]


def scripts(steps):
    return "\n".join(values(steps, "script", "bash"))


def test_no_leg_runs_another_systems_package_manager(tree):
    result = migrate(tree, EVERYTHING)
    ubuntu, alma = map(scripts, legs(tree).values())
    assert not result.declined
    assert "dnf" not in ubuntu
    assert not APT.search(alma.replace("# no apt here", ""))
    for line in "apt-get update", "snap install", "dpkg-deb -R", "apt-get clean", "apt-get install -y jq":
        assert line in ubuntu
    for line in (
        "pip install",
        "rm -rf build",
        "make",
        "dnf list",
        "dnf install -y jq\njq . m_almalinux8_drop",
    ):
        assert line in alma
    assert "cp -R t" not in alma
    assert len(result.notes) == 6


def test_cache_keys_and_artifacts_differ_by_system(tree):
    migrate(tree, EVERYTHING)
    for system, steps in legs(tree).items():
        assert values(steps, "key") == [f"{system} | cc | a", f"{system} | solver | $(Agent.OS)"]
        assert values(steps, "restoreKeys") == [f"{system} | cc\n{system} | c\n", f"{system} | solver"]
        assert values(steps, "artifact", "artifactName") == [f"binaries_{system}", *[f"docs_{system}"] * 2]
        assert values(steps, "itemPattern") == [f"*{system}*/**/*.whl"]


def test_dnf_installs_from_the_table(tree):
    migrate(tree, INSTALL)
    installs = re.findall(r"dnf install -y (.*)", scripts(legs(tree)["almalinux8"]))
    assert installs[1:] == ["cmake", "numactl-devel"]


def test_ninja_comes_from_its_release_unless_the_table_names_a_package(tree):
    migrate(tree, INSTALL, "[ninja-build]")
    alma = scripts(legs(tree)["almalinux8"])
    assert "v1.11.1/ninja-linux.zip" in alma
    assert "-y ninja-build" not in alma
    codemods.run("rocm.multi-os", {"dnf-names": {"ninja-build": "ninja-build"}}, root=tree.root, write=True)
    alma = scripts(legs(tree)["almalinux8"])
    assert "ninja-linux.zip" not in alma
    assert "-y ninja-build" in alma


def test_ninja_is_not_skipped_in_silence_where_no_step_fetches_it(tree):
    migrate(tree, INSTALL, "[cmake]")
    files, template = tree.files(), STEPS + "dependencies-other.yml"
    tree.write({COMPONENT: files[COMPONENT].replace("[cmake]", "[cmake, ninja-build]")})
    tree.write({template: files[template].replace("ninja-build", "other")})
    result = codemods.run("rocm.multi-os", root=tree.root)
    assert [each.reason for each in result.declined] == ["ninja-build has no dnf name"]


def test_a_vendors_package_is_installed_with_a_note_on_its_repository(tree):
    result = migrate(tree, INSTALL, "[cuda-toolkit, cudnn, doxygen-doc, libdrm-amdgpu-dev]")
    installs = re.findall(r"dnf install -y (.*)", scripts(legs(tree)["almalinux8"]))
    assert installs[1:] == ["cuda-toolkit", "libcudnn9", "libdrm-amdgpu-devel"]
    assert not result.declined
    assert sum("repository is added" in note.message for note in result.notes) == 3


def test_a_name_that_the_table_lacks_is_listed_and_can_be_added(tree):
    result = migrate(tree, INSTALL, "[cmake, libodd-dev]")
    assert [(each.path, each.reason) for each in result.declined] == [
        (COMPONENT, "libodd-dev has no dnf name")
    ]
    assert "no entry for libodd-dev" in scripts(legs(tree)["almalinux8"])
    names = {"dnf-names": {"libodd-dev": "odd-devel odd", "cmake": "cmake3"}}
    assert not codemods.run("rocm.multi-os", names, root=tree.root, write=True).declined
    assert "-y cmake3\nsudo dnf install -y odd-devel odd" in scripts(legs(tree)["almalinux8"])
    later = codemods.run("rocm.multi-os", root=tree.root)
    assert not later.changed
    assert not later.declined


def test_a_name_is_no_command(tree):
    with pytest.raises(codemods.CodemodsError, match="dnf-names"):
        migrate(tree, INSTALL, dnf_names={"a": "b; c"})


@pytest.mark.parametrize(
    ("steps", "options", "reason"),
    [
        (call("x.yml@tools"), {}, "may use apt"),
        (call("tidy.yml", "{before: sudo apt update}"), {}, "apt, dpkg or snap is still"),
        ("- script: make\n", {"job": "variables: {GET: apt-get}\n"}, "apt, dpkg or snap is still"),
        ("- script: wget x/ubuntu2204/a.tar\n", {}, "Ubuntu 22.04 is still"),
        ("- script: apt-add-repository jammy\n", {"systems": {"a": "apt", "b": "dnf"}}, "other apt systems"),
        ("- script: curl 'x/artifacts?artifactName=a'\n", {}, "old name"),
        (task("Cache@2", "{path: a}"), {}, "key cannot be found"),
        (task("Cache@2", "{key: a, restoreKeys: $(keys)}"), {}, "restore keys are computed"),
        (task("PublishBuildArtifacts@1", "{pathToPublish: a}"), {}, "artifact drop"),
        (task("DownloadPipelineArtifact@2", "{buildType: specific}"), {}, "another pipeline's"),
        ("- download: current\n", {}, "of every system"),
        (INSTALL, {"packages": "[$(x), '${{ 1 }}']"}, "are computed"),
        ("- script: echo ${{ job.os }}\n", {}, "ids do not hold it"),
        (INSTALL, {"job": "container: a\n"}, "container already"),
        (INSTALL, {"systems": {"ubuntu2404": "apt"}}, "no pool"),
        (INSTALL, {"job": "strategy: {matrix: {a: {b: c}}}\n"}, "still has a matrix"),
        (INSTALL, {"job": "dependsOn: other\n"}, "waits for other"),
    ],
)
def test_declines(tree, steps, options, reason):
    reasons = [each.reason for each in migrate(tree, steps, **options).declined]
    assert any(reason in each for each in reasons), reasons


def test_a_template_in_another_folder_is_not_passed_over(tree):
    tree.write({"cache.yml": TEMPLATES["ccache.yml"], "install.yml": TEMPLATES["tidy.yml"]})
    result = migrate(tree, "- template: /cache.yml\n- template: /install.yml\n")
    assert ["same on every system" in each.reason for each in result.declined] == [True]
    assert not APT.search(scripts(legs(tree)["almalinux8"]))


def test_tests_on_a_system_with_dnf(tree):
    tests = "- ${{ each job in parameters.jobMatrix.testJobs }}:\n  - job: a_test_${{ job.target }}\n"
    legs_of_tests = (
        "parameters:\n- name: jobMatrix\n  type: object\n  default:\n    testJobs:\n    - target: t\n"
    )
    jobs = (
        f"jobs:\n- job: a_build\n  steps: []\n{tests}    steps:\n    - bash: apt update\n    - bash: ctest\n"
    )
    tree.write({STEPS + name: text for name, text in TEMPLATES.items()} | {COMPONENT: legs_of_tests + jobs})
    codemods.run("rocm.multi-os", {"systems": {"almalinux8": "dnf"}}, root=tree.root, write=True)
    assert scripts(legs(tree)["t"]) == "ctest"


def test_a_second_system_with_apt_may_run_apt(tree):
    assert not migrate(
        tree, EVERYTHING, systems={"ubuntu2204": "apt", "debian12": "apt", "alma": "dnf"}
    ).declined
