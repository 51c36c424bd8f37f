"""Ways to use Postgres and the file storage, with no use case of their own."""
