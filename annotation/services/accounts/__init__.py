"""Accounts, tokens, sign-in links and the limits on signing in."""
