"""How versions of Python are written: 3.9, 3.9.18, py39, cp39-*, pypy-3.9, python:3.9-slim."""

import re
from dataclasses import replace

from codemods import Retired
from codemods.versions.language import Language, Release, Spelled, numbers_in, shown

_NAMES = ("pypy", "cpython", "python", "py", "cp", "pp")
_NAME = rf"(?<![a-z])(?P<name>{'|'.join(_NAMES)})"
_DOTLESS = r"3(?:[4-9]|[1-9]\d)"
# A number without its dot counts only right after a name or alone, so "Python 32 bit" has none.
_OF_THREE = rf"3\.\d\d?|(?:(?<=[a-z])|(?<=python[-_])|\A(?=\d+t?\Z)){_DOTLESS}"
_NUMBER = rf"(?P<number>{_OF_THREE})"
# Many packages have a 2.7, as in py36-ansible-2.7, so without a name it has to stand first.
_OF_TWO = r"""(?(name)|(?:\A|(?<=\A['"])|(?<=:: )))2\.[4-7]|(?:(?<=[a-z])|\A(?=\d+\Z))2[4-7]"""
_PRERELEASE = r"(?:a|b|rc)\d+|(?(name)(?!)|-(?:dev|alpha|beta|rc)[.\d]*)"
_REST = rf"(?P<rest>(?:\.(?:\d+|x\b|\*))?(?:{_PRERELEASE})?(?:-v?7\.[\d.x]+)?)"


class Python(Language):
    title = "Python"
    example = "3.9"
    version = re.compile(r"3\.(?:[4-9]|[1-9]\d)")
    sign = re.compile(r"3[.\d{]")
    spelling = re.compile(rf"(?:{_NAME}[-_ :@]?|(?<![\w.])){_NUMBER}{_REST}(?!\d)", re.IGNORECASE)

    def for_minimum(self, minimum: Release) -> Language:
        return _PythonSinceTwo(self.facts) if minimum < (3,) else self

    def release_of(self, number: str) -> Release:
        return int(number[0]), int(number[1:].lstrip("."))

    def spelled_like(self, number: str, release: Release) -> str:
        return shown(release) if "." in number else shown(release).replace(".", "")

    def lags(self, mention: Spelled) -> bool:
        return mention.name in ("pypy", "pp")

    def exists(self, mention: Spelled, release: Release) -> bool:
        return not self.lags(mention) or release <= numbers_in(self.facts["newest-pypy"])


class _PythonSinceTwo(Python):
    """It is for a project that still runs on Python 2. Any other has its own reasons to name that."""

    sign = re.compile(r"[23][.\d{]")
    spelling = re.compile(
        rf"(?:{_NAME}[-_ :@]?|(?<![\w.]))(?P<number>{_OF_THREE}|{_OF_TWO}){_REST}(?!\d)", re.IGNORECASE
    )


def mentioned(minor: str, *, bare: bool) -> str:
    """Return the pattern of the mentions that can only be Python's and, with `bare`, of the number alone.

    `minor` is a pattern. The whole starts at the 3 and looks back, which lets a search skip ahead.
    """
    names = (rf"(?<=(?<![a-z]){name}{gap}3)" for name in _NAMES for gap in ("", "[-_ :@]"))
    forms = [
        rf"(?i:{'|'.join(names)})(?:[._]?|\.?\{{(?:\d+, ?)*){minor}",
        rf"(?:(?<=[{{,]3)|(?<=, 3)){minor}(?=(?:, ?\w+)*\}})",
        *([rf"(?<![\w.]3)\.{minor}"] if bare else []),
    ]
    return rf"3(?:{'|'.join(forms)})(?!\d)"


def retired(release: Release) -> list[Retired]:
    number = re.escape(shown(release))
    # A bare number belongs to the name that a requirement, a tag or a key sets it beside.
    other = r"(?<![\w.-])(?![\w.-]*(?:python|pyver)|matrix\.|(?:py|cp|pp|pypy)\b)[a-z][\w.-]*+"
    of_another = (
        rf"{other}(?:\[[\w, -]*\])?(?:\s*(?:[<>=~!]=|[<>])\s*[\w.*]+,?)+",
        rf"{other}[=:@/]{number}",
        rf"""{other}(?:(?<=version)|(?<=rev)|(?<=tag))['"]?\s*[:=]\s*['"]?{number}""",
        r"(?<![\w./*-])[\w./*-]+\.py\b",
        rf"^(?!.*(?:py|cp3)).*{number}\.\d.*",
    )
    itself = Retired(
        mentioned(str(release[1]), bare=True),
        f"Python {shown(release)}",
        regex=True,
        ignore_case=True,
        unless="|".join(of_another),
        reason="it is in no place that this recipe knows",
        advice="change it by hand, if it means Python",
        also_in="scripts",
    )
    two = replace(itself, text=rf"(?<![a-z])(?:{'|'.join(_NAMES)})[-_:@]?2\.?[4-7](?!\d)", called="Python 2")
    older = "|".join(map(str, range(4, release[1])))
    if not older:
        return [itself, two]
    return [
        itself,
        replace(itself, text=mentioned(f"(?:{older})", bare=False), called="an older Python"),
        two,
    ]
