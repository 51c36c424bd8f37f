"""Long work: `start` checks and queues it, `kinds` says what each does, `runner` runs it on a worker."""
