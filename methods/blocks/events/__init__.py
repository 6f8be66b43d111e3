"""What event methods build on."""
