"""A pipeline's own parameters, as the Run dialog and those who start it see them."""

from collections.abc import Iterator, Mapping

from codemods.azure.compiler.choices import Choices, Values
from codemods.azure.compiler.signature import Parameter
from codemods.azure.compiler.values import Map, Pair, Unknown, Value, literal, spelling_of
from codemods.model.errors import CodemodsError
from codemods.pipelines.findings import Finding
from codemods.pipelines.kinds import PARAMETERS
from codemods.pipelines.wording import field_changes

Parameters = Mapping[str, Parameter]  # by name, in lower case
SideValues = tuple[dict[str, Value], dict[str, Value]]  # for the old version and the new


class Dialog:
    """The parameters of both versions. Those in `given` have been set by the user, and are not varied."""

    def __init__(self, old: Parameters, new: Parameters, given: Values) -> None:
        self._old, self._new = old, new
        self._given = {name.lower(): value for name, value in given.items()}
        varied = {key: each for key, each in new.items() if key not in self._given and self._fits_both(key)}
        self.choices = Choices(varied.values())
        # No run that could be started before passes a new text or list, so that keeps its default.
        self.free = {key: each for key, each in varied.items() if not each.choices and key in old}

    def _fits_both(self, key: str) -> bool:
        old, new = self._old.get(key), self._new[key]
        return old is None or (old.kind == new.kind and set(new.choices) == set(old.choices))

    def differences(self) -> Iterator[Finding]:
        for key, old in self._old.items():
            if key not in self._new:
                yield Finding(f"the parameter {old.name} is gone", kind=PARAMETERS)
                continue
            after = _declared(self._new[key], without=self._added_keys(key))
            for field, change in field_changes(_declared(old), after):
                yield Finding(f"the {field} of the parameter {old.name} {change}", kind=PARAMETERS)
        for key, new in self._new.items():
            if key not in self._old and not new.default:
                yield Finding(f"the new parameter {new.name} needs a value", kind=PARAMETERS)

    def notes(self) -> Iterator[Finding]:
        for key, value in self._given.items():
            if key in self._new:
                yield Finding(
                    f"the parameter {self._new[key].name} was compared only as {spelling_of(value)}"
                )
            elif key not in self._old:
                yield Finding(f"{key} was given, but is no parameter of this pipeline")
        for key, new in self._new.items():
            if key not in self._old and new.default and not new.choices:
                yield Finding(f"the parameter {new.name} is new, and was compared at its default")
            elif key in self._old and (added := self._added_keys(key)):
                yield Finding(
                    f"the default of {new.name} gains {', '.join(added)}, which a run that sets it must pass"
                )

    def values(self, chosen: Values, *, general: bool) -> SideValues:
        """Give each version its values. What is not chosen has its default, or with `general` is unknown."""
        shared: dict[str, Value] = {}
        if general:
            shared |= {name.lower(): self._new[name.lower()].unknown() for name in self.choices.options}
            shared |= {key: self._any_value(key) for key in self.free}
        shared |= self._given | {name.lower(): value for name, value in chosen.items()}
        return _with_required(self._old, shared), _with_required(self._new, shared)

    def _added_keys(self, key: str) -> list[str]:
        old, new = (each.default and each.default.value for each in (self._old[key], self._new[key]))
        if not isinstance(old, Map) or not isinstance(new, Map) or not old.pairs:
            return []
        return [pair.key for pair in new if pair.key not in old]

    def _any_value(self, key: str) -> Value:
        """A key that a default has gained is as a new parameter: it keeps its value."""
        parameter, added = self._new[key], self._added_keys(key)
        if not added or not parameter.default:
            return parameter.unknown()
        pairs = [
            pair
            if pair.key in added
            else Pair(pair.key, Unknown(f"parameters.{parameter.name}[{literal(pair.key)}]"), pair.node)
            for pair in parameter.default.value
        ]
        return Map(pairs, parameter.node)


def _with_required(parameters: Parameters, values: Mapping[str, Value]) -> dict[str, Value]:
    """Give the values that these parameters take, and one for each that has no value and no default."""
    required = {key: each for key, each in parameters.items() if not each.default}
    fallbacks = {key: each.choices[0] if each.choices else each.unknown() for key, each in required.items()}
    return fallbacks | {key: value for key, value in values.items() if key in parameters}


def _declared(parameter: Parameter, without: list[str] | None = None) -> dict[str, str]:
    others = [pair for pair in parameter.declaration or () if pair.key not in ("name", "type", "default")]
    fields = {"type": parameter.declared_type} | {pair.key: spelling_of(pair.value) for pair in others}
    if parameter.default:
        try:
            default = parameter.converted(parameter.default)
        except CodemodsError:
            default = parameter.default.value
        if without:
            default = Map([pair for pair in default if pair.key not in without], parameter.node)
        fields["default"] = spelling_of(default)
    return fields
