"""How versions of Node are written, and where a project names them. A new place is a new row."""

import re

from codemods import Retired
from codemods.versions.finders import Text, Toml, Yaml
from codemods.versions.kinds import a_choice, a_companion, a_minimum, a_set, within
from codemods.versions.language import Language, Release, numbers_in, shown
from codemods.versions.places import Lock, PipelinePlaces, Place, Remark, Table
from codemods.versions.shared import (
    DOCKER_RUN,
    OTHER_SETTINGS,
    PROSE,
    READ_THE_DOCS,
    UNKNOWN_PLACE,
    image_places,
    key_pattern,
)


class NodeJs(Language):
    title = "Node"
    example = "20"
    version = re.compile(r"[1-9]\d?")
    sign = re.compile(r"\d|lts/|node:")
    spelling = re.compile(
        r"(?:(?<![a-z])(?P<name>node(?:\.?js)?|lts(?=/))[-_ :@/]?v?|(?<![\w.@-])v?)"
        r"(?P<number>\d\d?|(?:(?<=lts/)|(?<=node:))[a-z]+)(?P<rest>(?:\.(?:\d+|x\b|\*)){0,2}(?:-rc\.\d+)?)(?!\d)",
        re.IGNORECASE,
    )

    def release_of(self, number: str) -> Release:
        """A release with long support has a codename too, as in lts/iron."""
        return numbers_in(self.facts["codenames"].get(number.lower(), number))

    def spelled_like(self, number: str, release: Release) -> str:
        names = [name for name, version in self.facts["codenames"].items() if version == shown(release)]
        return names[0] if names and not number.isdigit() else shown(release)


def _beside_the_name(release: Release) -> str:
    """A bare number could be anything, so it counts only on a line that speaks of Node."""
    # The first letter stands apart, which lets the search skip ahead to it.
    name = r"(?<![a-z]n)ode(?:\.?js)?(?![a-z]|_modules|[-_]?(?:options|env|auth))"
    return rf"[Nn](?i:{name}[^\n/]{{0,30}}?(?<![\d.])(?<![a-uw-z]){shown(release)}(?![\da-z]))"


def _retired(release: Release) -> list[Retired]:
    retired = Retired(
        _beside_the_name(release),
        f"Node {shown(release)}",
        regex=True,
        unless=r"""(?:setup-node|@types/node|[\w/]-node|node-(?!version)[a-z-]+)(?:@|":\s*")[^\s"]*""",
        reason="it is in no place that this recipe knows",
        advice="change it by hand, if it means Node",
        also_in="scripts",
    )
    return [retired]


KEY = key_pattern(r"node(?:[-_.]?js)?")
IMAGE = r"(?:[\w.:-]+/)*(?:(?:javascript|typescript)-)?node:[\w.@:${}-]+"

TABLE = Table(
    name="node",
    hint="(?i)node",
    language=NodeJs,
    places=[
        Place(
            ("package.json",), Yaml("$.engines.node", "$.devEngines[?@.name == 'node'].version"), a_minimum
        ),
        Place((".nvmrc", ".node-version"), Text(r"^([^#\s]+)"), a_choice),
        Place(("mise.toml", ".mise.toml"), Toml("$.tools.node"), a_set),
        Place(("netlify.toml",), Toml("$..environment.NODE_VERSION"), a_choice),
        Place(READ_THE_DOCS, Yaml("$.build.tools.nodejs"), a_choice),
        *image_places(IMAGE, KEY),
    ],
    followers=[Place(("package.json",), Yaml("$.*['@types/node']"), a_companion)],
    pipelines=PipelinePlaces(
        keys=[(KEY, a_set)],
        inputs=[("(?i)NodeTool@", "versionspec"), ("(?i)UseNode@", "version")],
        image=IMAGE,
        names=r"(?i)node(?:js)?[-_]?\d+",
        lead=r"(?<![\w-])node[:@]|nvm (?:install|use) ",
        phrases=within(
            (r"\bnvm (?:install|use) (v?\d[\d.]*)", a_choice),
            (rf"{DOCKER_RUN}({IMAGE})", a_choice),
        ),
    ),
    retired=_retired,
    remarks=[
        Remark(PROSE, _beside_the_name, "the text names Node {version}"),
        Remark(OTHER_SETTINGS, _beside_the_name, f"Node {UNKNOWN_PLACE}"),
    ],
    # npm repeats the project's own `engines` in the first of the packages.
    lock=Lock(
        ("package-lock.json", "npm-shrinkwrap.json"),
        r'\n    "": \{(?:\r?\n {6}.*)*?\r?\n {8}"node": "([^"]*)"',
    ),
)
