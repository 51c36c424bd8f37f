"""Django's Postgres backend, with connections that neither end can wait on for ever."""
