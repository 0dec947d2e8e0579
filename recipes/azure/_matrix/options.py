"""What a conversion may be asked to do beyond keeping the pipeline's meaning."""

from collections.abc import Mapping
from typing import ClassVar

from codemods import azure, param


class MatrixOptions(azure.AzureRecipe):
    """Jobs are named by their present ids. `job_names` also renames jobs that have no matrix."""

    parameter: str = param("The parameter that holds the legs.", default="jobMatrix")
    jobs: list[str] = param("Convert only the jobs with these ids.", default=[])
    job_names: dict[str, str] = param("OLD=NEW: other ids, to which each leg's name is added.", default={})
    list_names: dict[str, str] = param("JOB=NAME: what a job's list of legs is called.", default={})
    keys: dict[str, str] = param("VARIABLE=KEY: what a variable is called in a leg.", default={})
    drop_variables: list[str] = param(
        "Write these variables' values in place of their macros. One that the job or a template still reads "
        "stays set; a script in the repository that reads one cannot be seen.",
        default=[],
    )
    pair_legs: bool = param(
        "Let a leg wait only for the leg of the same name in another matrix.", default=False
    )
    keep_shown_names: bool = param("Set displayName to the name that each leg was shown under.", default=True)
    accept_unknown_callers: bool = param("Convert a template that no pipeline here calls.", default=False)
    accept_differences: bool = param(
        "Convert even where a comparison finds a difference, such as the name of an artifact that has none "
        "of its own. `codemods diff` then lists them. A pipeline must still compile.",
        default=False,
    )

    # These are for a subclass to set. `derive` gives a variable's value as text around `${{ job.KEY }}`,
    # which is checked for each leg.
    derive: ClassVar[Mapping[str, str]] = {}
    label_legs = False

    @property
    def keeps_meaning(self) -> bool:
        return self.keep_shown_names and not (self.drop_variables or self.pair_legs or self.job_names)
