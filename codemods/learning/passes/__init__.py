"""Each adds the steps for one kind of edit, and runs them on the examples."""
