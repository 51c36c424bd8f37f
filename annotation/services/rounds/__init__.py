"""Which solutions go into a round, and steering it afterwards."""
