from codemods import param
from codemods.versions import recipe

from ._places import TABLE


class AddVersion(recipe.AddVersion):
    """Add a version of Node to matrices, and to an `engines` range that would shut it out.

    A set of versions gains it, in the spelling of its newest member. A version that is chosen alone stays.
    """

    table = TABLE
    files = (*TABLE.edited_files, *TABLE.lock.files)
    version: str = param("The major version, such as 24.")
