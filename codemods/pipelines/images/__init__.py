"""Hosted images: what is known of them, what a job needs of one, and the move to another."""
