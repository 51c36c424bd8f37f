"""Read-only queries that several features share."""
