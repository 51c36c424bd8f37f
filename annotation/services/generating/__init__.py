"""Solutions and candidate steps from a language model."""
