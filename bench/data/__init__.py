"""Users' files and tables into a graph: readers, cuts, options and profiles."""
