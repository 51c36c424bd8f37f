"""Whether the site and its workers are running."""
