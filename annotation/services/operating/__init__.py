"""The state of the site itself."""
