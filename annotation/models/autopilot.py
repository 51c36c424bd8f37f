"""The loop that runs by itself."""
