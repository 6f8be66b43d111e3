"""The classifiers that turn vectors into predictions."""
