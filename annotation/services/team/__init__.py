"""Accounts, members and what they are told."""
