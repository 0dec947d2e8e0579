import re

from codemods import CodemodsError, File

from ._matrix.conversion import convert_matrices
from ._matrix.options import MatrixOptions


class MatrixToEach(MatrixOptions):
    """Turn a job's `strategy: matrix` into a parameter and a `${{ each }}` loop.

    By default the pipeline means the same afterwards. Each leg's variables stay variables of its job,
    since scripts read them from the environment. Shown names stay, and `dependsOn`, conditions and output
    references follow the new ids. A matrix that has no faithful loop is declined.
    """

    def validate(self) -> None:
        for name in (
            self.parameter,
            *self.job_names.values(),
            *self.list_names.values(),
            *self.keys.values(),
        ):
            if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
                raise CodemodsError(f"{name!r} is not a name: use letters, digits and _")

    def looks_for(self) -> str:
        return "a job with a strategy"

    def visit(self, file: File) -> None:
        convert_matrices(file, self)
