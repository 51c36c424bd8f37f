"""Long work: `start` checks and queues it, `kinds` says what each does, `runner` runs it on a worker.

With `spreading` and `helping`, idle workers take a share of it.
"""
