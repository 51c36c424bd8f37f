from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection


def at_once(work, arguments):
    """Calls `work` with each argument at the same moment, each on its own database connection."""
    arguments = list(arguments)
    barrier = Barrier(len(arguments))

    def call(argument):
        try:
            connection.ensure_connection()
            barrier.wait(timeout=60)
            return work(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(call, arguments))
