"""Any libcst transformer as a recipe."""

import inspect
from functools import partial
from os.path import commonprefix

import libcst as cst
from libcst.codemod import Codemod, CodemodContext, SkipFile

from codemods.languages.python.source import read
from codemods.languages.python.syntax import check_result
from codemods.model.edits import Edit, line_number
from codemods.model.errors import Decline
from codemods.model.file import File
from codemods.model.recipe import Recipe


class TransformerRecipe(Recipe):
    """Override `transformer`. All that it does to a file is one change."""

    files = ("*.py", "*.pyi")

    def transformer(self, file: File) -> cst.CSTTransformer | None:
        """Return a new transformer for this file, or None to pass the file over."""
        raise NotImplementedError

    def visit(self, file: File) -> None:
        """Run the transformer on the file."""
        transformer = self.transformer(file)
        if transformer is None:
            return
        source = read(file)
        try:
            with source.within_limits():
                if isinstance(transformer, Codemod):
                    code = transformer.transform_module(source.module).code
                else:
                    code = source.metadata.visit(transformer).code
        except SkipFile as why:
            raise Decline(str(why) or "the transformer skipped the file") from why
        if code != file.text:
            line = line_number(code, len(commonprefix([code, file.text])))
            summary = self.describe().partition("\n")[0].partition(". ")[0].rstrip(".")
            with file.change(summary, line) as change:
                check = partial(check_result, file.text, file.path)
                file.edit(change, Edit(0, len(file.text), code), check=check)


def recipe_for(kind: type[cst.CSTTransformer]) -> type[Recipe]:
    def transformer(_: Recipe, file: File) -> cst.CSTTransformer:
        return kind(CodemodContext(filename=file.path)) if issubclass(kind, Codemod) else kind()

    description = vars(kind).get("DESCRIPTION") or inspect.cleandoc(kind.__doc__ or kind.__name__)
    namespace = {"transformer": transformer, "__doc__": description, "__module__": kind.__module__}
    return type(kind.__name__, (TransformerRecipe,), namespace)
