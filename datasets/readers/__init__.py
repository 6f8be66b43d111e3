"""From users' files and tables to graphs. These modules need pandas, so they load on first use."""
