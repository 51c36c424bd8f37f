"""Plots, described as data, so that a page, a report and a command draw the same picture."""

from annotation.core.plots.description import Kind, Plot, Series, Tone
from annotation.core.plots.drawing import render
from annotation.core.plots.inline import inline_svg

__all__ = ["Kind", "Plot", "Series", "Tone", "inline_svg", "render"]
