"""How queries are run: prepared statements, locks, bulk writes and hints to the planner."""
