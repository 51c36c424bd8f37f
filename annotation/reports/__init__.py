"""Read-only queries. The services that call them check permission."""
