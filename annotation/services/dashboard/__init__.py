"""A project's counts, its pace and each person's hours."""
