"""Reading and editing INI files as Python's configparser reads them."""

from codemods.languages.ini.document import IniFile, Option, Section, check, parse, read
from codemods.languages.ini.editor import IniDraft

FILES = ("*.ini", "*.cfg", ".flake8", ".coveragerc", ".pylintrc", "pylintrc")

__all__ = ["FILES", "IniDraft", "IniFile", "Option", "Section", "check", "parse", "read"]
