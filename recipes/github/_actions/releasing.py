"""What replaces actions/create-release and actions/upload-release-asset."""

import posixpath
import re

from codemods import github
from codemods.github.calls import steps_before
from codemods.github.expressions.in_yaml import reads_in
from codemods.github.legs import may_be_self_hosted
from codemods.languages import yaml
from codemods.languages.holes import HOLE

from .commands import run_in_root
from .move import Move

_OWN_TOKEN = re.compile(r"\$\{\{\s*(?:secrets\.GITHUB_TOKEN|github\.token)\s*\}\}", re.IGNORECASE)
_UPLOAD = (
    'gh api --silent --method POST "${UPLOAD_URL%%\\{*}" -f name="$ASSET_NAME" \\\n'
    '  -H "Content-Type: $ASSET_CONTENT_TYPE" --input "$ASSET_PATH"\n'
)


def pass_token(move: Move) -> str:
    """The successor's input `token` has a default, which goes before the variable."""
    parts = move.user, move.job, move.user.workflow
    variable = next(filter(None, (part.get("env", "GITHUB_TOKEN") for part in parts)), None)
    if variable is None or _OWN_TOKEN.fullmatch(variable.text.strip()):
        return ""
    move.inputs.set("token", variable.text)
    return "pass the token as an input"


def upload_asset(move: Move) -> str:
    """The successor finds a release by its tag, and names an asset after its file. If not, `gh` can do it."""
    inputs = move.inputs
    release, path = _release_of(move), inputs.text("asset_path")
    is_pattern = re.search(r"[*?\[\]{}(),!\\\n]", re.sub(HOLE, "", path))
    if release and not is_pattern and posixpath.basename(path) == inputs.text("asset_name"):
        for name in "upload_url", "asset_name", "asset_content_type":
            inputs.drop(name)
        inputs.rename("asset_path", "files")
        for name, value in {**release, "fail_on_unmatched_files": True}.items():
            inputs.set(name, value)
        pass_token(move)
        return "find the release by its tag"
    if move.job.get("container") or may_be_self_hosted(move.job):
        raise move.decline("its container or machine may have no gh to upload with", "replace it by hand")
    if any(_reads_own_variable(move.step, node) for node in move.step.scalars("with")):
        raise move.decline(
            "its inputs read its own variables, as new variables could not", "replace it by hand"
        )
    for name in "upload_url", "asset_path", "asset_name", "asset_content_type":
        move.variables[name.upper()] = inputs.node(name) or ""
        inputs.drop(name)
    move.script = _UPLOAD
    move.keys["shell"] = "bash"
    run_in_root(move)
    return "upload with gh, which keeps the asset's name and release"


def _release_of(move: Move) -> dict[str, object]:
    """Give the inputs that name the release which an earlier step of the job makes, if one does."""
    url = move.inputs.node("upload_url")
    paths = [read.path for read in reads_in(url)] if url else []
    for step in steps_before(move.step):
        is_maker = step.action == "actions/create-release" and not _is_particular(step)
        if is_maker and paths == [("steps", step.text("id").lower(), "outputs", "upload_url")]:
            release: dict[str, object] = {"tag_name": step.text("with", "tag_name")}
            # Without this, the successor would publish a draft.
            if step.text("with", "draft") not in ("", "false"):
                release["draft"] = True
            return release
    return {}


def _is_particular(step: github.Step) -> bool:
    """Tell whether its tag's text could mean another release in a later step."""
    tag = step.get("with", "tag_name")
    return not tag or _reads_own_variable(step, tag) or bool({"owner", "repo"} & set(step.entries("with")))


def _reads_own_variable(step: github.Step, node: yaml.Node) -> bool:
    own = [("env", name.lower()) for name in step.entries("env")]
    return any(read.path[:2] in own for read in reads_in(node))
