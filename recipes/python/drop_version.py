from codemods import param
from codemods.versions import recipe

from ._places import TABLE


class DropVersion(recipe.DropVersion):
    """Drop a version of Python, and any older one, from pipelines, metadata, tox, nox, tools and images.

    A set of versions loses it. A minimum, or a version that is chosen alone, moves up to the next. Dependency
    markers that are now always or never true go. Prose and tests of `sys.version_info` are only named.
    """

    table = TABLE
    files = TABLE.searched_files
    version: str = param("The version, such as 3.9.")
