"""What a run uploads and downloads, and how that changes from one version of the actions to the next."""
