"""What `learn` says of a recipe, beyond what a run of it declines."""
