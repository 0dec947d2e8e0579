"""The JSON Schema of recipes in YAML, with the parameters of each built-in recipe."""

import json
from typing import Any

from codemods.loading.catalogue import Catalogue
from codemods.loading.yaml_recipes.arguments import NAME, TYPES
from codemods.loading.yaml_recipes.reading import FORMAT
from codemods.model.parameters import Parameter
from codemods.services import SERVICES, guarding
from docs.generate.reference import built_in_names

Schema = dict[str, Any]
_SCALAR = ["string", "number", "boolean", "null"]
_PLACEHOLDER = {"type": "string", "pattern": "<%.*%>"}


def schema() -> str:
    scope = {
        "files": _ref("texts", "Apply only to the files that match these patterns."),
        "exclude": _ref("texts", "Never apply to the files that match these patterns."),
        "when": _ref("conditions", "Apply only where all of these hold."),
        "unless": _ref("conditions", "Pass over a file where any of these holds."),
        "requires": _ref("conditions", "Decline where one of these does not hold."),
    }
    names = built_in_names()
    step = {
        "type": "object",
        "properties": scope | {name: _call(name) for name in names},
        "additionalProperties": {"type": ["object", "null"], "description": "A recipe of your own."},
    }
    recipe = {
        "format": {"const": FORMAT},
        "description": {"type": "string", "description": "Its first line is the summary."},
        "parameters": {
            "type": "object",
            "propertyNames": {"pattern": f"^{NAME.pattern}$"},
            "additionalProperties": _declaration(),
        },
        **scope,
        "guard": {
            "enum": list(guarding()),
            "description": "Decline what would stop a pipeline from compiling.",
        },
        "retires": _one_or_more({"anyOf": [{"type": _SCALAR}, _retired()]}),
        "together": {"type": "boolean", "description": "Change a file only if each step matches in it."},
        "learned-from": {"type": "object", "description": "Where `codemods learn` found its examples."},
        "steps": {"type": "array", "minItems": 1, "items": {"anyOf": [{"type": "string"}, step]}},
    }
    whole = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A codemods recipe",
        **_closed(recipe, required=["description", "steps"]),
        "definitions": {
            "texts": _one_or_more({"type": _SCALAR}),
            "conditions": _one_or_more({"anyOf": [_condition(), _PLACEHOLDER]}),
        },
    }
    return json.dumps(whole, indent=1) + "\n"


def _ref(name: str, description: str) -> Schema:
    return {"allOf": [{"$ref": f"#/definitions/{name}"}], "description": description}


def _one_or_more(item: Schema) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item}]}


def _closed(properties: Schema, **more: object) -> Schema:
    return {"type": "object", "properties": properties, "additionalProperties": False, **more}


def _condition() -> Schema:
    tests = {
        "file": "The file to test, from the root. By default, the file at hand.",
        "has": "A JSONPath that must match.",
        "contains": "Text that the file must hold.",
        "matches": "A regular expression that must match.",
    }
    service = {"enum": [each.name for each in SERVICES], "description": "The CI service that owns the file."}
    return _closed({**_described(tests), "service": service})


def _retired() -> Schema:
    keys = {
        "text": "Text that should be gone afterwards, as a whole word.",
        "regex": "A regular expression, in place of text.",
        "called": "What messages call it.",
        "unless": "A mention inside a match of this regular expression does not count.",
        "advice": "What to do about a mention that is left.",
    }
    return _closed(_described(keys))


def _described(keys: dict[str, str]) -> Schema:
    return {key: {"type": _SCALAR, "description": text} for key, text in keys.items()}


def _declaration() -> Schema:
    keys = {
        "description": {"type": "string"},
        "type": {"enum": list(TYPES)},
        "choices": _ref("texts", "The values that it may take."),
        "default": {},
        "optional": {"type": "boolean"},
    }
    return {"anyOf": [{"type": "string"}, _closed(keys)]}


def _call(name: str) -> Schema:
    recipe = Catalogue().load(name)
    parameters = recipe.parameters.values()
    required = [each.name for each in parameters if each.required]
    return _closed(
        {each.name: {"description": each.help, **_argument(each)} for each in parameters},
        description=recipe.describe(),
        **({"required": required} if required else {"type": ["object", "null"]}),
    )


def _argument(parameter: Parameter) -> Schema:
    """The loader checks the rest, since any scalar may be text or hold a placeholder."""
    if parameter.choices or parameter.kind is bool:
        return {"anyOf": [{"enum": parameter.choices or (True, False)}, _PLACEHOLDER]}
    return {}
