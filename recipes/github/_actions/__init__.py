"""Moving a step to another version of its action, or to another action, so that it still works."""
