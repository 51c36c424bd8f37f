"""The paper's experiments on a project's own data. An experiment is one file and a line in `experiments`."""
