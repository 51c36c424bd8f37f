"""Finds problems, solutions and reviews, and shows one solution whole."""
