"""Installing the components' apt packages with dnf, through a table of names in the shared template."""

from collections.abc import Iterator, Mapping

from codemods import Decline, File, Workspace, azure
from codemods.azure.callers import calls_of
from codemods.azure.expressions import reads_below, sole_expression
from codemods.azure.parameters import declares
from codemods.azure.structure import arguments_named, declaration_of, default_of
from codemods.languages import yaml

from ._dnf_names import DNF_NAMES, VENDORS
from ._systems import INSTALLS, SystemsStep, is_limited

_TABLE = "dnfNames"
_COMMENT = "for each apt package, what dnf installs in its place, or none"
_STEPS = """\
- ${{ if eq(parameters.packageManager, 'dnf') }}:
  - task: Bash@3
    displayName: Enable the EPEL and CRB repositories
    inputs:
      targetType: inline
      script: sudo dnf install -y dnf-plugins-core epel-release && sudo crb enable
  - ${{ each package in parameters.aptPackages }}:
    - ${{ if not(parameters.dnfNames[package]) }}:
      - task: Bash@3
        displayName: Warn of ${{ package }}
        inputs:
          targetType: inline
          script: echo "##vso[task.logissue type=warning]dnfNames has no entry for ${{ package }}"
    - ${{ elseif ne(parameters.dnfNames[package], 'none') }}:
      - task: Bash@3
        displayName: dnf install ${{ parameters.dnfNames[package] }}
        inputs:
          targetType: inline
          script: sudo dnf install -y ${{ parameters.dnfNames[package] }}
    - ${{ elseif eq(package, 'ninja-build') }}:
      - task: Bash@3
        inputs:
          targetType: inline
          script: |
            set -e
            sudo dnf install -y unzip
            cd "$(Agent.TempDirectory)"
            curl -fsSLO https://github.com/ninja-build/ninja/releases/download/v1.11.1/ninja-linux.zip
            sudo unzip -o ninja-linux.zip ninja -d /usr/local/bin
            echo "##vso[task.prependpath]/usr/local/bin"
        displayName: Install Ninja 1.11.1, as that of dnf is too old for LLVM
"""


class InstallWithDnf(SystemsStep):
    """The user's names win over those in the template, and those over the built-in ones."""

    def visit(self, file: File) -> None:
        root = yaml.read(file).root
        steps = root.get("steps") if root else None
        if root is None or steps is None or not declares(root, "packageManager"):
            return
        wanted = [package for call in _calls(file) for package in _packages(file, call)]
        table = default_of(declaration_of(root, _TABLE))
        names = {each.text: DNF_NAMES[each.text] for each in wanted if each.text in DNF_NAMES}
        if table and "ninja-build" not in steps.source:
            names.pop("ninja-build", None)  # no step of this template would fetch it
        names = dict(sorted({**names, **self.systems.dnf_names}.items()))
        with yaml.change(file, "Install with dnf", steps) as edit:
            if not declares(root, "aptPackages"):
                raise Decline("the template has no aptPackages", "write the steps for dnf by hand")
            if table:
                self._extend(edit, table, names)
            else:
                azure.declare_parameter(edit, file.workspace, root, _TABLE, "object", names, comment=_COMMENT)
                installs = [
                    item for item in steps.children if any(reads_below(item, "parameters", "aptPackages"))
                ]
                edit.insert(steps, yaml.Fragment(_STEPS), after=installs[-1] if installs else None)
        for package in dict.fromkeys(wanted):
            if not (table and table.get(package.text)):
                _report(file.open(package.file.path), package, names)

    def _extend(self, edit: yaml.Editor, table: yaml.Node, names: Mapping[str, str]) -> None:
        for name, text in names.items():
            if name in self.systems.dnf_names or not table.get(name):
                following = next((each for each in table.children if each.name > name), None)
                edit.put(table, name, text, before=following)


def _report(file: File, package: yaml.Node, names: Mapping[str, str]) -> None:
    """Say what is left to do for a package that the template's table did not have."""
    if package.text not in names:
        advice = f"add it to {_TABLE} in {INSTALLS}, or give dnf-names"
        file.decline(package.line, f"{package.text} has no dnf name", advice)
    elif vendor := VENDORS.get(package.text):
        file.note(package.line, f"dnf finds {package.text} only once {vendor}'s repository is added")


def _calls(file: File) -> Iterator[yaml.Node]:
    """List the calls that say which package manager to use."""
    calls = calls_of(file.workspace, file.path)
    return (call for call in calls if call.get("parameters", "packageManager") and not is_limited(call))


def _packages(file: File, call: yaml.Node) -> Iterator[yaml.Node]:
    for argument in azure.entries(call.get("parameters")):
        if argument.name == "aptPackages":
            for listed in _lists(file.workspace, argument):
                names = list(azure.items(listed))
                yield from (name for name in names if name.text and "${{" not in name.text)
                if listed.text or any("${{" in name.source for name in names):
                    reason = "these packages are computed, so their dnf names were not checked"
                    file.open(listed.file.path).decline(listed.line, reason, f"compare them with {_TABLE}")


def _lists(workspace: Workspace, argument: yaml.Node) -> list[yaml.Node]:
    """List the argument or, if it hands on a parameter, that one's default and what callers give for it."""
    whole = sole_expression(argument)
    name = whole.member("parameters") if whole else ""
    declaration = declaration_of(argument.file.root, name)
    if declaration is None:
        return [argument]
    calls = calls_of(workspace, argument.file.path)
    given = [each for call in calls for each in arguments_named(call, name)]
    default = default_of(declaration)
    return [default, *given] if default else given
