"""What a script runs: the table of shells, the table of wrappers, and the trace."""
