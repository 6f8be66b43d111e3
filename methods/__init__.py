"""The built-in methods, one per file. A new file here is a new method."""
