"""A project's settings, members, invitations, guidelines and audit log."""
