"""What `codemods check` reports."""

from collections.abc import Mapping
from datetime import date
from types import MappingProxyType
from typing import NamedTuple


class Due(NamedTuple):
    """One place that is out of date.

    `thing` names it briefly, as in "ubuntu-20.04" or "actions/checkout@v3", and places that share it are
    counted together. `at` is its offset in the file's text. `why` is a few words, such as "runs on Node 16".
    `deadline` is the day on which it stops working or stopped. The recipe mends it when given `arguments`.

    With `needs_releases`, it must also be given what `codemods pins --upgrade` prints. With `is_unknown`, the
    facts cannot tell whether the action there is out of date; `check` says so, and does not fail.
    """

    thing: str
    at: int
    why: str
    deadline: date | None = None
    arguments: Mapping[str, str] = MappingProxyType({})
    needs_releases: bool = False
    is_unknown: bool = False
