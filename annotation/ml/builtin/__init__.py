"""The starter reward model: logistic regression on the words of a step and on checks of its numbers."""
