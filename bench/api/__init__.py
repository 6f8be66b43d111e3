"""The functions that `bench` offers, one per command."""
