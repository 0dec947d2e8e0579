"""Comparing what two versions of a tree's pipelines would run."""

from codemods.azure.comparison.trees import differences_made
from codemods.azure.comparison.whole_files import compare

__all__ = ["compare", "differences_made"]
