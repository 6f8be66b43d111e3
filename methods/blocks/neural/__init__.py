"""The neural models, and what they share about training."""
