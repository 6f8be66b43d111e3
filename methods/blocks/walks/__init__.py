"""Random walks, on one snapshot and through time."""
