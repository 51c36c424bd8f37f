"""The Postgres and Redis that run when DATABASE_URL and REDIS_URL are not set."""
