"""Reward models: training, scoring, and the labels that they make."""
