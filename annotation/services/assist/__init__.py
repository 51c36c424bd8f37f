"""Assisted labelling: the panel, and campaigns that end with a certified error."""
