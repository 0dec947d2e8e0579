from codemods import param
from codemods.versions import recipe

from ._places import TABLE


class DropVersion(recipe.DropVersion):
    """Drop a version of Node, and any older one, from pipelines, `engines`, `.nvmrc` and images.

    A set of versions loses it. A minimum, or a version that is chosen alone, moves up to the next that has
    long support. A version without long support, such as 23, goes alone.
    """

    table = TABLE
    files = TABLE.searched_files
    version: str = param("The major version, such as 20.")
