"""The runs for which a job is added to a pipeline, as sets that can be compared."""
