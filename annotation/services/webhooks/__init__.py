"""Tells outside programs what has happened in a project."""
