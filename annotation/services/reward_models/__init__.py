"""Training, adding and running reward models."""
