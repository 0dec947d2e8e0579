import re
from collections.abc import Iterator

from codemods import CodemodsError, File, Retired, Use, Workspace, azure, param
from codemods.azure.expressions import reads_in
from codemods.languages import yaml

from ._conventions import COMPONENTS, STEPS, require_template
from ._os_apt import APT_TOOL, NAME_OF_APT, LimitApt
from ._os_arguments import Declare, Pass, is_in_use
from ._os_artifacts import NameBySystem
from ._os_dnf import InstallWithDnf
from ._os_jobs import LoopOverSystems
from ._systems import BUILT_ON, INSTALLS, Systems, SystemsStep, is_limited

_TEMPLATES = STEPS + "*.yml"
_RELEASE = rf"{BUILT_ON}|\bjammy\b"
_ADVICE = "limit it to that system, or write it for each"


class MultiOs(azure.AzureRecipe):
    """Build ROCm's components on several operating systems, in a tree that rocm.modernize has migrated.

    Each component gets a `componentName` parameter, and its legs become flow entries with `os` and
    `packageManager`, which are passed to the step templates. Builds run on every system, and tests on the
    first. Cache keys and artifact names get the system.

    dependencies-other.yml installs with dnf, through a table of names that you can extend. Packages that the
    table lacks are declined. Other steps that use apt, dpkg or snap are limited to apt systems, and listed.
    """

    files = (COMPONENTS, _TEMPLATES)
    systems: dict[str, str] = param(
        "OS=PACKAGE_MANAGER for each system.", default={BUILT_ON: "apt", "almalinux8": "dnf"}
    )
    containers: dict[str, str] = param(
        "OS=IMAGE for systems that build in a container.",
        default={"almalinux8": "rocmexternalcicd.azurecr.io/manylinux228:latest"},
    )
    endpoint: str = param("The service connection for those images.", default="ContainerService3")
    pools: dict[str, str] = param(
        "OS=POOL for systems that build in another pool.",
        default={"ubuntu2404": "rocm-ci_medium_build_pool_2404"},
    )
    dnf_names: dict[str, str] = param(
        "APT_PACKAGE=DNF_PACKAGES to add to the table or change in it. `none` installs nothing.", default={}
    )

    def validate(self) -> None:
        if not self.systems or not all(
            re.fullmatch(r"\w+", each, re.ASCII) for pair in self.systems.items() for each in pair
        ):
            raise CodemodsError(
                "parameter systems: expected OS=PACKAGE_MANAGER pairs of letters, digits and _"
            )
        for name, packages in self.dnf_names.items():
            if not re.fullmatch(r"\w[\w+.:-]*(?: \w[\w+.:-]*)*", packages, re.ASCII):
                raise CodemodsError(f"parameter dnf-names: give {name} names with spaces between, or none")

    def require(self, workspace: Workspace) -> None:
        require_template(workspace, INSTALLS)

    def steps(self) -> Iterator[Use]:
        systems = Systems(self.systems, self.containers, self.endpoint, self.pools, self.dnf_names)
        yield Use(LoopOverSystems(systems), files=[COMPONENTS])
        for name in ("os", "packageManager"):
            yield Use(Declare(name=name), files=[_TEMPLATES])
            yield Use(Pass(systems, name))
        yield Use(LimitApt(systems))
        yield Use(NameBySystem(systems))
        if "dnf" in self.systems.values():
            yield Use(InstallWithDnf(systems), files=[STEPS + INSTALLS])
        if set(self.systems) != {BUILT_ON}:
            yield Use(_ListWhatIsLeft(systems))


class _ListWhatIsLeft(SystemsStep):
    """Declines what still ties a step to one system, wherever another system would run it."""

    def retires(self) -> list[Retired]:
        left = [
            (_RELEASE, "Ubuntu 22.04", _ADVICE),
            (r"[?&]artifactName=", "an artifact's old name", "add the system"),
        ]
        if set(self.systems.managers.values()) != {"apt"}:
            left.append((APT_TOOL, "apt, dpkg or snap", _ADVICE))
        reason = "this recipe has no form of it for the other systems"
        return [
            Retired(pattern, called, regex=True, unless=NAME_OF_APT, reason=reason, advice=advice)
            for pattern, called, advice in left
        ]

    def visit(self, file: File) -> None:
        root = yaml.read(file).root
        shared = [scope.node for scope in self.scopes(file, "os") if set(scope.managers) != {BUILT_ON}]
        if root and is_in_use(file):
            shared = [root]
        parts = (part for each in shared for part in each.children if part.name in ("variables", "steps"))
        texts = [node for part in parts for node in part.walk() if node.text and node.name != "displayName"]
        for node in filter(is_limited, texts):
            if re.search(_RELEASE, node.text) and self._runs_on_another_release(node):
                file.decline(
                    node.line, "this step is for Ubuntu 22.04, and other apt systems run it", _ADVICE
                )
        file.dismiss_all_but((node.start, node.end) for node in texts if not is_limited(node))

    def _runs_on_another_release(self, node: yaml.Node) -> bool:
        others = [manager for name, manager in self.systems.managers.items() if name != BUILT_ON]
        tests = " ".join(each.name for each in node.ancestors())
        return "apt" in others and "'apt'" in tests and all(read.path[-1] != "os" for read in reads_in(tests))
