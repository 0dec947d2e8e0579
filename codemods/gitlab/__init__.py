"""GitLab CI: which files are its own, what each job runs, and when."""
