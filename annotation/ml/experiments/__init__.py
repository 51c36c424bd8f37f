"""Experiments that train throw-away built-in models on problems held in memory."""
