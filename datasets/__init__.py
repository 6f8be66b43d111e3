"""The catalogue of datasets, the readers of users' files, and the cutting of events into snapshots."""
