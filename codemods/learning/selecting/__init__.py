"""Where an action applies: its path, its conditions and its files."""
