"""What one version of an action, or of a reusable workflow, takes and gives."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from codemods.languages.yaml.parser import parse
from codemods.languages.yaml.resolving import entries_of, text_at, value_at


class Manifest(NamedTuple):
    """`inputs` has each input's default, or "". Names are in lower case, since GitHub ignores their case."""

    runtime: str
    inputs: Mapping[str, str]
    required: list[str]
    outputs: list[str]
    secrets: list[str]

    @classmethod
    def read(cls, text: str, path: str) -> Self:
        """Read an action.yml or a workflow. Raises CodemodsError if it is not YAML."""
        root = parse(text, path).root
        declarations = value_at(root, "on", "workflow_call") or root
        inputs, outputs, secrets = (
            {name.lower(): node for name, node in entries_of(value_at(declarations, key)).items()}
            for key in ("inputs", "outputs", "secrets")
        )
        required = [
            name
            for name, node in (inputs | secrets).items()
            if text_at(node, "required") == "true" and not value_at(node, "default")
        ]
        runtime = text_at(root, "runs", "using") or ("plugin" if value_at(root, "runs") else "workflow")
        defaults = {name: text_at(node, "default") for name, node in inputs.items()}
        return cls(runtime.lower(), defaults, required, list(outputs), list(secrets))

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """Reverse `as_data`. Other keys are ignored."""
        lists = (list(data.get(key, ())) for key in ("required", "outputs", "secrets"))
        return cls(data.get("runtime", ""), dict(data.get("inputs", {})), *lists)

    def as_data(self) -> dict[str, Any]:
        """Return the manifest as JSON data, without what is empty."""
        return {key: value for key, value in self._asdict().items() if value}


def manifest_paths(name: str) -> list[str]:
    """Give where its repository may keep the manifest of owner/repo, or of owner/repo/folder."""
    inside = name.split("/")[2:]
    if name.endswith((".yml", ".yaml")):
        return ["/".join(inside)]
    return ["/".join([*inside, file]) for file in ("action.yml", "action.yaml")]
