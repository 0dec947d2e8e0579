"""Where the files that come with codemods are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
# The wheel carries recipes/ and snapshots/ inside the package; a checkout has them beside it.
HOME = PACKAGE if (PACKAGE / "recipes").is_dir() else PACKAGE.parent
BUILT_IN = HOME / "recipes"
FACTS = BUILT_IN / "facts"
