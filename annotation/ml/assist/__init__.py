"""Assisted labelling on arrays: the panel, the audit, and what to ask people next."""
