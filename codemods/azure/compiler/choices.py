"""The values of a pipeline's booleans and listed choices that are worth trying."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import product

from codemods.azure.compiler.signature import Parameter
from codemods.azure.compiler.values import to_string

MAX_TRIES = 64
Values = Mapping[str, str]  # by the parameter's name


class Choices:
    def __init__(self, parameters: Iterable[Parameter]) -> None:
        listed = [each for each in parameters if each.choices]
        self.options = {each.name: each.choices for each in listed}
        self.defaults = {each.name: _default(each) for each in listed}
        self._reads = {name: re.compile(rf"parameters\.{re.escape(name)}(?!\w)") for name in self.options}

    def named_in(self, text: str) -> tuple[str, ...]:
        """Name the parameters on which an expression that was left over depends."""
        return tuple(name for name, read in self._reads.items() if read.search(text))

    def worth_trying(self, texts: Iterable[str]) -> Iterator[Values]:
        """Combine the parameters that one text names, the fewest first. The others keep their defaults."""
        seen = [self.defaults]
        for names in sorted(dict.fromkeys(map(self.named_in, texts)), key=len):
            for chosen in product(*(self.options[name] for name in names)):
                values = self.defaults | dict(zip(names, chosen, strict=True))
                if values not in seen:
                    seen.append(values)
                    yield values

    def unusual(self, values: Values) -> Values:
        return {name: value for name, value in values.items() if value != self.defaults[name]}


def described(values: Values) -> str:
    return " and ".join(f"{name} is {value or 'empty'}" for name, value in values.items())


def _default(parameter: Parameter) -> str:
    written = to_string(parameter.default.value).lower() if parameter.default else None
    return next((each for each in parameter.choices if each.lower() == written), parameter.choices[0])
