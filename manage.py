#!/usr/bin/env python
"""The commands of `labelapp`, beside Django's own."""

from labelapp.cli import manage

if __name__ == "__main__":
    manage()
