"""The rows and patterns that the tables of all languages share."""

from codemods.languages import yaml
from codemods.versions.finders import Text
from codemods.versions.kinds import a_choice
from codemods.versions.places import Place

DOCKER = ("Dockerfile", "Dockerfile[._-]*", "*.[Dd]ockerfile", "Containerfile")
READ_THE_DOCS = (".readthedocs.yml", ".readthedocs.yaml", "readthedocs.yml")
# What a job may read or run, whatever the tool. A version counts here only beside the language's name.
OTHER_SETTINGS = (
    *("*.toml", "*.ini", "*.cfg", "*.conf", "*.json", "*.jsonc", "*.json5", *yaml.FILES, ".env*", "*.env"),
    *(
        "*.mk",
        "*.cmake",
        "CMakeLists.txt",
        "*.bazel",
        "*.bzl",
        "*.nix",
        "*.tf",
        "*.hcl",
        "*.groovy",
        "*.gradle",
    ),
    *("*.py", "*.[cm]js", "*.config.[jt]s", "[Gg]ulpfile.*", "Gruntfile.*", "**/scripts/*.[jt]s"),
    *("!*-lock.*", "!**/test/**", "!**/tests/**", "!**/__tests__/**"),
)
UNKNOWN_PLACE = "{version} is named here, in no place that this recipe knows"
# What leads to the image in a command, which may go on over several lines.
DOCKER_RUN = r"\b(?:docker|podman) (?:run|pull|create) (?:.*\\\n)*(?:.*[ \t])?"
PROSE = ("*.md", "*.rst", "*.mdx", "*.adoc", "README*", "INSTALL*")

_QUALIFIERS = (
    "version|versions|ver|v|min|minimum|max|maximum|default|latest|oldest|newest|base|target|main|primary|all"
    "|supported|uv|cibw|conda|mamba|host|test|tests|build|lint|docs|dev|ci|image|tag|matrix|spec|use|interpreter"
    "|interpreters|list|abi|lts|stable|current|release"
)


def key_pattern(names: str) -> str:
    """Return a key that has one of the names, and no other words than those that qualify a version."""
    return rf"(?i:(?:(?:{_QUALIFIERS})[-_. ]?)*(?:{names})(?:[-_. ]?(?:{_QUALIFIERS}))*)"


def image_places(image: str, key: str) -> list[Place]:
    """`image` is the pattern of the language's images, and `key` that of the names for its version."""
    return [
        Place(DOCKER, Text(rf"^[ \t]*(?i:FROM[ \t]+(?:--\S+[ \t]+)*|COPY[ \t]+--from=)({image})"), a_choice),
        Place(DOCKER, Text(rf"""^[ \t]*(?:ARG|ENV)[ \t]+\w+=['"]?({image})"""), a_choice),
        Place(DOCKER, Text(rf"""^[ \t]*(?:ARG|ENV)[ \t]+{key}[= ]['"]?(v?\d[\w.@:-]*)"""), a_choice),
        Place(yaml.FILES, Text(rf"""^[ \t]*image:[ \t]*['"]?({image})"""), a_choice, having="^services:"),
    ]
