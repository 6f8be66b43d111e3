"""Names and paths into plugins and datasets."""
