"""What could make an edit of an example, apart from where."""
