"""Long work: `queue` keeps the jobs, and `batches` runs one job's work on several workers.

`annotation.tasks` knows what each kind of job does, and runs it.
"""
