"""Command lines, wherever they are written: shell scripts, Dockerfiles, pipelines, Jenkinsfiles, Python."""

from codemods.commands.command import Command
from codemods.commands.editor import Editor, change, dismiss, obstacles
from codemods.commands.gathering import Job
from codemods.commands.in_templates import after_step, receiver_of
from codemods.commands.reading import FILES, holds_commands, read
from codemods.commands.recipe import CommandRecipe
from codemods.commands.survey import Survey
from codemods.languages.shell import Word
from codemods.scripts.folders import SOURCES as ROOT
from codemods.scripts.folders import Relation, relation, within

__all__ = [
    "FILES",
    "ROOT",
    "Command",
    "CommandRecipe",
    "Editor",
    "Job",
    "Relation",
    "Survey",
    "Word",
    "after_step",
    "change",
    "dismiss",
    "holds_commands",
    "obstacles",
    "read",
    "receiver_of",
    "relation",
    "within",
]
