"""Models behind an HTTP server: one client, and the scorers that use it."""
