"""What a user may ask of an extraction."""

from codemods import azure, param


class ExtractOptions(azure.AzureRecipe):
    folder: str = param("Where the templates go, from the root.", default="templates")
    first: str = param(
        "Take only runs that start with this step: its displayName, name, task or template, or the start of "
        "its script.",
        default="",
    )
    last: str = param("Take only runs that end with this step.", default="")
    name: str = param("The file name of the template for the run that `first` chooses.", default="")
    max_parameters: int = param("The most parameters that a template may have.", default=4)
    min_saving: int = param("The fewest lines that a template must save.", default=3)
