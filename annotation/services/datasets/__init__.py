"""Solutions on their way in and out: import, grading, export."""
