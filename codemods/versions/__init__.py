"""Dropping and adding a version of a language, wherever a project names it.

A place holds a set of versions, a minimum, or one chosen version. `moves.py` and `kinds.py` say what becomes
of each. The recipes bring a table of places, in which a row names files, a finder and one of those kinds.
"""
