"""Finds the likeliest targets of each source among all nodes."""
