"""Samples solutions and candidate steps from a generator."""
