"""Reading and editing INI files as Python's configparser reads them."""

from codemods.languages.ini.document import IniFile, Option, Section, check, parse, read
from codemods.languages.ini.editor import Editor, change

FILES = ("*.ini", "*.cfg", ".flake8", ".coveragerc", ".pylintrc", "pylintrc")

__all__ = ["FILES", "Editor", "IniFile", "Option", "Section", "change", "check", "parse", "read"]
