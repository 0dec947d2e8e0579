"""Giving each system its own cache keys and artifacts."""

import re

from codemods import Decline, Edit, File, azure
from codemods.azure.macros import FILLED_IN
from codemods.azure.structure import inputs_of, task_of
from codemods.languages import yaml
from codemods.languages.yaml.conditionals import keyword_of

from ._systems import BUILT_ON, Scope, SystemsStep, is_limited

DOWNLOAD_TEMPLATE = "artifact-download.yml"  # its callers choose the system, with fileFilter
_IN_FILE_NAME = re.compile(rf"(?<=_){BUILT_ON}|{BUILT_ON}(?=_)")
_PUBLISHERS = ("PublishPipelineArtifact", "PublishBuildArtifacts")
_DOWNLOADERS = ("DownloadPipelineArtifact", "DownloadBuildArtifacts")


def _is_task(step: yaml.Node, *tasks: str) -> bool:
    return task_of(step) in map(str.lower, tasks)


def _inputs(step: yaml.Node, *names: str) -> list[yaml.Node]:
    """The inputs of a shortcut such as `publish:` count too, and stand in the step itself."""
    return [
        each for each in inputs_of(step) or azure.entries(step) if each.name.lower() in map(str.lower, names)
    ]


def depends_on_system(step: yaml.Node) -> bool:
    return bool(
        _IN_FILE_NAME.search(step.source)
        or _is_task(step, "Cache", *_PUBLISHERS, *_DOWNLOADERS)
        or step.get("publish")
        or step.text_at("download") not in ("", "none")
        or azure.is_call_of(step, DOWNLOAD_TEMPLATE)
    )


class NameBySystem(SystemsStep):
    def visit(self, file: File) -> None:
        for scope in self.scopes(file, "os"):
            for step in scope.steps:
                if depends_on_system(step) and not is_limited(step):
                    with yaml.change(file, "Name it by its system", step) as edit:
                        _rename(edit, scope, step)


def _rename(edit: yaml.Editor, scope: Scope, step: yaml.Node) -> None:
    system = scope.value("os")
    if azure.is_call_of(step, DOWNLOAD_TEMPLATE):
        _filter_files(edit, step, system)
    elif _is_task(step, "Cache"):
        _prefix_keys(edit, step, system)
    elif _is_task(step, *_PUBLISHERS) or step.get("publish"):
        names = _inputs(step, "artifact", "artifactName")
        if not names and _is_task(step, "PublishBuildArtifacts"):
            raise Decline("every system would publish the artifact drop", "give the artifact a name")
        _suffix(edit, names, system)  # one without a name is named after its job
    elif _is_task(step, *_DOWNLOADERS) or step.get("download"):
        _choose_download(edit, scope, step)
    for node in step.walk():
        if found := list(_IN_FILE_NAME.finditer(node.text)):
            edit.edit_text(node, *(Edit(*each.span(), system) for each in found))


def _suffix(edit: yaml.Editor, names: list[yaml.Node], system: str) -> None:
    for name in names:
        if name.text and system not in name.text and not _IN_FILE_NAME.search(name.text):
            edit.edit_text(name, Edit(len(name.text), len(name.text), f"_{system}"))


def _prefix_keys(edit: yaml.Editor, step: yaml.Node, system: str) -> None:
    """A restore key matches the start of a key, so the system goes first in both."""
    if not _inputs(step, "key"):
        raise Decline("the cache's key cannot be found", "add the system to it by hand")
    for keys in _inputs(step, "key", "restoreKeys"):
        for key in re.finditer(r"\S.*", keys.text):
            if keys.name != "key" and FILLED_IN.sub("", key[0], count=1) == "":
                raise Decline("the cache's restore keys are computed", "add the system to each by hand")
            if system not in key[0]:
                edit.edit_text(keys, Edit(key.start(), key.start(), f"{system} | "))


def _choose_download(edit: yaml.Editor, scope: Scope, step: yaml.Node) -> None:
    system = scope.value("os")
    names, patterns = _inputs(step, "artifact", "artifactName"), _inputs(step, "itemPattern", "patterns")
    if any(system in each.text for each in (*names, *patterns)):
        return
    sources = [each.text for each in _inputs(step, "buildType", "source", "download")]
    starts_anywhere = len(patterns) == 1 and re.fullmatch(r"\*\*/.+", patterns[0].text)
    if step.file.path.endswith("/local-artifact-download.yml") and starts_anywhere:
        # The names of these files hold the system before the target.
        edit.edit_text(patterns[0], Edit(3, 3, f"*{system}"))
    elif any(source != "current" for source in sources):
        raise Decline("it takes another pipeline's artifacts, of any system", "choose the system by hand")
    elif names:
        _suffix(edit, names, system)
    elif starts_anywhere and not any("_" in name for name in scope.managers):
        # The first folder is the artifact's name, which by default is its job's id without any _.
        edit.edit_text(patterns[0], Edit(0, 0, f"*{system}*/"))
    else:
        raise Decline("it takes the artifacts of every system", "choose the system by hand")


def _filter_files(edit: yaml.Editor, call: yaml.Node, system: str) -> None:
    if system in call.source:
        return
    arguments = call.get("parameters")
    filters = [each for each in azure.entries(arguments) if each.name == "fileFilter"]
    for each in filters:
        edit.edit_text(each, Edit(0, 0, f"{system}*"))
    branch = filters[-1].parent if filters else None
    if arguments is None or branch is None:
        azure.pass_argument(edit, call, "fileFilter", system)
    elif branch is not arguments and keyword_of(branch.name) != "else":
        edit.insert(arguments, yaml.Fragment.of({"${{ else }}": {"fileFilter": system}}), after=branch)
