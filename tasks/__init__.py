"""The built-in tasks, one per file, and the sampling and metrics that they share."""
