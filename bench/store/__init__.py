"""What is on disk: the cache, results folders, suites and vector files."""
