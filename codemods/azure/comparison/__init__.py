"""Comparing what two versions of a tree's pipelines would run."""
