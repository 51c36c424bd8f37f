"""A site in one file: its tables as of one moment, the migrations that shaped them, and its stored files."""
