"""The measures of the paper's experiments, and the shape in which their results are shown."""
