"""A digest on the last line of a learned recipe, which tells whether it has been edited by hand since."""

from hashlib import sha256


def sealed(recipe: str) -> str:
    """The recipe must end in its `learned-from` mapping."""
    return f"{recipe}  digest: '{sha256(recipe.encode()).hexdigest()[:12]}'\n"


def is_sealed(recipe: str) -> bool:
    # git may have changed the line endings, which is no edit.
    recipe = recipe.replace("\r\n", "\n")
    return sealed(recipe.rpartition("  digest: ")[0]) == recipe
