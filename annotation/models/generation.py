"""What generators have been asked for."""
