"""The commands of a script of bash, PowerShell or cmd."""

from codemods.commands.gathering import UNIX, WINDOWS, Gathering
from codemods.commands.text_host import TextHost
from codemods.scripts.folders import SOURCES
from codemods.scripts.moves import follow_folders
from codemods.scripts.shells import DIALECTS, shell_of_file


def gather(found: Gathering) -> None:
    dialect = DIALECTS.get(shell_of_file(found.file.path, found.file.text), "sh")
    host = TextHost(
        found.file.text, (dialect,), lambda file, change, edits: file.edit(change, *edits), lambda at: at
    )
    commands = found.script(host)
    follow_folders(commands, SOURCES)
    found.add_job(commands, UNIX if dialect == "sh" else WINDOWS)
