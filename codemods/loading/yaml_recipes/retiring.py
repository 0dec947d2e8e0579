"""`retires`: the text that should be gone after a recipe's steps."""

from codemods.languages import yaml
from codemods.languages.yaml.faults import blaming, fault
from codemods.loading.yaml_recipes import reading
from codemods.loading.yaml_recipes.filling import Filler
from codemods.model.retired import Retired

_KEYS = ("text", "regex", "called", "unless", "advice")


def retired_in(node: yaml.Node | None, filler: Filler) -> list[Retired]:
    return [each for item in reading.one_or_more(node) if (each := _retired(item, filler))]


def _retired(node: yaml.Node, filler: Filler) -> Retired | None:
    """Return None for an optional parameter that was left out."""
    is_short = not isinstance(reading.followed(node), yaml.Mapping)
    keys = {"text": node} if is_short else reading.entries(node, _KEYS)
    if ("text" in keys) == ("regex" in keys):
        raise fault(node, "what is retired needs either text or regex")
    texts = {name: reading.text(keys.get(name)) for name in _KEYS}
    if (name := filler.sole_name(texts["text"] or texts["regex"])) and filler.values[name] is None:
        return None
    with blaming(node):
        return Retired(
            filler.text(texts["text"]) or filler.regex(texts["regex"]),
            filler.text(texts["called"]),
            regex="regex" in keys,
            unless=filler.regex(texts["unless"]),
            advice=filler.text(texts["advice"]) or Retired.advice,
        )
