"""Keeping apt, dpkg and snap off the systems that lack them."""

import re
from collections.abc import Iterator
from itertools import filterfalse

from codemods import Edit, File, Workspace, azure
from codemods.azure.parameters import declares
from codemods.azure.structure import inputs_of
from codemods.azure.templates import called_templates
from codemods.languages import yaml
from codemods.model.grouping import closure

from ._dnf_names import DNF_NAMES
from ._systems import BUILT_ON, INSTALLS, Scope, SystemsStep, is_limited, limit

APT_TOOL = (
    r"(?:(?<![\w/.-])|(?<=/bin/))(?:apt(?:-[\w-]+|itude)?|add-apt-repository|dpkg(?:-[\w-]+)?|snap)(?![\w/.-])"
    r"|/etc/apt/"
)
NAME_OF_APT = r"packageManager(?:'\])?, 'apt'(?:, 'apt-get')?"  # in an expression, where it runs nothing
IMAGE_TEMPLATE = "docker-container.yml"  # it writes a Dockerfile for BUILT_ON
_SAYS_ONLY = re.compile(r"\s*(?:#|echo (?:[^|;&>`$]|\$\w)*$)")
# dnf takes the same words.
_SHARED = re.compile(
    r"\s*(?:sudo )?(apt|apt-get) (?:list --installed(?: \| grep [^;&`$]*)?|install -y((?: [\w+.-]+)+))\s*"
)


def _apt_lines(step: yaml.Node) -> Iterator[tuple[yaml.Node, re.Match[str]]]:
    for script in (*azure.entries(step), *inputs_of(step)):
        if script.name in ("script", "bash") and not is_limited(script):
            for line in re.finditer(".+", script.text):
                code = re.sub(NAME_OF_APT, "", line[0].partition(" #")[0])
                if re.search(APT_TOOL, code) and not _SAYS_ONLY.match(code):
                    yield script, line


def uses_apt(workspace: Workspace, template: yaml.Node) -> bool:
    """Tell whether the template does so on every system, itself or through another."""

    def always_called(caller: yaml.Node) -> list[yaml.Node]:
        return called_templates(workspace, filterfalse(is_limited, azure.template_calls(caller)))

    steps = (step for each in closure(template, always_called) for step in azure.items(each.get("steps")))
    return any(any(_apt_lines(step)) for step in steps)


def is_all_or_nothing(workspace: Workspace, template: yaml.Node) -> bool:
    """A template that fetches, unpacks and removes one Debian package is of no use in part."""
    name = template.file.path.rpartition("/")[2]
    is_installer = name.startswith("dependencies-") and name not in (INSTALLS, "dependencies-rocm.yml")
    return name == IMAGE_TEMPLATE or (is_installer and uses_apt(workspace, template))


class LimitApt(SystemsStep):
    def visit(self, file: File) -> None:
        for scope in self.scopes(file, "packageManager"):
            steps = [step for step in scope.steps if not is_limited(step)]
            images = [step for step in steps if azure.is_call_of(step, IMAGE_TEMPLATE)]
            if scope.context == "job" and set(scope.managers) != {BUILT_ON}:
                limit(file, images, scope.only_if("os", BUILT_ON))
                steps = [step for step in steps if step not in images]
            if set(scope.managers.values()) != {"apt"}:
                self._limit(file, scope, steps)

    def _limit(self, file: File, scope: Scope, steps: list[yaml.Node]) -> None:
        apt_only = []
        for step in steps:
            template = azure.called_template(file.workspace, step) if step.get("template") else None
            if template:
                if not declares(template, "packageManager") and uses_apt(file.workspace, template):
                    apt_only.append(step)
            elif step.get("template"):
                reason = "the template is missing or in another repository, and may use apt"
                file.decline(step.line, reason, "check it by hand")
            elif not all(self._suits_dnf(scope, line[0]) for _, line in _apt_lines(step)):
                apt_only.append(step)
            elif any(_apt_lines(step)):
                _name_the_manager(file, scope, step)
        limit(file, apt_only, scope.only_if("packageManager", "apt"))
        for step in apt_only:
            file.note(step.line, "this step now runs only where apt does; other systems may need one like it")

    def _suits_dnf(self, scope: Scope, line: str) -> bool:
        shared = _SHARED.fullmatch(line)
        if not shared or not set(scope.managers.values()) <= {"apt", "dnf"}:
            return False
        dnf_names = DNF_NAMES | self.systems.dnf_names
        is_named_alike = all(dnf_names.get(name) == name for name in (shared[2] or "").split())
        return is_named_alike and not re.search(APT_TOOL, line[shared.end(1) :])


def _name_the_manager(file: File, scope: Scope, step: yaml.Node) -> None:
    manager = scope.value("packageManager")
    programs = {
        "apt": manager,
        "apt-get": f"${{{{ replace({scope.context}.packageManager, 'apt', 'apt-get') }}}}",
    }
    with yaml.change(file, "Use the system's package manager", step) as edit:
        texts = [(script, *line.span()) for script, line in _apt_lines(step)]
        texts += [(title, 0, len(title.text)) for title in step.children if title.name == "displayName"]
        for node, start, end in texts:
            if found := re.compile(r"\bapt(?:-get)?\b").search(node.text, start, end):
                edit.edit_text(node, Edit(*found.span(), programs[found[0]]))
