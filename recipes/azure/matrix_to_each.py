from codemods import File

from ._matrix.conversion import convert_matrices
from ._matrix.options import MatrixOptions
from ._names import check_name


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
            check_name(name, "a parameter, job, list or key")

    def looks_for(self) -> str:
        return "a job with a strategy"

    def visit(self, file: File) -> None:
        convert_matrices(file, self)
