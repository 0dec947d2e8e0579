from codemods import param
from codemods.versions import recipe

from ._places import TABLE


class AddVersion(recipe.AddVersion):
    """Add a version of Python to matrices, classifiers, tox, nox and cibuildwheel.

    A set of versions gains it, in the spelling of its newest member. An upper bound just below it moves up.
    A minimum, or a version that is chosen alone, stays.
    """

    table = TABLE
    files = (*TABLE.edited_files, *TABLE.lock.files)
    version: str = param("The version, such as 3.14.")
