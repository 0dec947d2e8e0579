"""Actions of other repositories: their versions, what each version takes and gives, and the facts on them."""
