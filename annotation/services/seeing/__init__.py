"""Read-only views of a project."""
