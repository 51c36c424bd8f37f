"""Bounds on input, set above what users bring. docs/formats.md states them."""

MAX_STEPS = 2_000
MAX_STEP_BYTES = 100 * 1024
MAX_RECORD_BYTES = 64 * 1024**2
MAX_JSON_DEPTH = 64
MAX_UPLOAD_BYTES = 2 * 1024**3
