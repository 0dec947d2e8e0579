"""Moving jobs from one runner label to another, with all that reads the label."""
