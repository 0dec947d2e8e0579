"""Adding a value to a matrix and removing one, with a check of the legs that result."""
