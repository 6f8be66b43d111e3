"""Co-authorship graphs from AMiner's dumps."""
