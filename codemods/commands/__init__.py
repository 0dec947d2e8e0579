"""Command lines, wherever they are written: shell scripts, Dockerfiles, pipelines, Jenkinsfiles, Python."""

from codemods.commands.command import Command
from codemods.commands.editor import Editor, change, dismiss
from codemods.commands.reading import read
from codemods.commands.recipe import CommandRecipe
from codemods.languages.shell import Word

__all__ = ["Command", "CommandRecipe", "Editor", "Word", "change", "dismiss", "read"]
