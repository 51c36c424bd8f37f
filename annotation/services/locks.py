"""Postgres advisory locks, for work that must take turns but has no one row to lock."""

from enum import IntEnum

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper


class Lock(IntEnum):
    # A person's leases and drafts, by user id.
    PERSON = 1
    # A project's pool, by slug: imports, regrading and picking a round.
    POOL = 2
    # A running job, by id.
    JOB = 3
    # The reviews of one problem, by its id, since together they decide which of its solutions are settled.
    PROBLEM = 4


def take_turn(lock: Lock, key: int | str) -> None:
    """Waits for the lock, and holds it until the transaction ends."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, %s))", [str(key), lock.value])


def take_turn_at_assignment(user_id: int, assignment_id: int) -> None:
    """The person's lock, then that of the assignment's problem, in one round trip."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_advisory_xact_lock(hashtextextended(annotator_id::text, %s)), "
            "pg_advisory_xact_lock(hashtextextended(problem_id::text, %s)) "
            "FROM annotation_assignment WHERE id = %s AND annotator_id = %s",
            [Lock.PERSON.value, Lock.PROBLEM.value, assignment_id, user_id],
        )


def try_to_hold(database: BaseDatabaseWrapper, lock: Lock, key: int | str) -> bool:
    """Takes the lock if it is free, and holds it until that connection closes."""
    with database.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(hashtextextended(%s, %s))", [str(key), lock.value])
        return bool(cursor.fetchone()[0])
