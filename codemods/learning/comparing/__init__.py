"""How texts, nodes and files are named and compared."""
