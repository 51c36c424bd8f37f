"""Postgres advisory locks, for work that must take turns but has no one row to lock."""

from enum import IntEnum

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper

from annotation.db import prepared


class Lock(IntEnum):
    # A person's leases and drafts, by user id.
    PERSON = 1
    # A project's pool, by slug: imports, regrading and picking a round.
    POOL = 2
    # A running job, by id.
    JOB = 3
    # The reviews of one problem, by its id, since together they decide which of its solutions are settled.
    PROBLEM = 4


# What follows a person's lock only looks rows up by key. A kept plan must do so too, even one that was made while a
# table was nearly empty. These settings end with the transaction.
_BY_KEY = """
    set_config('plan_cache_mode', 'force_generic_plan', true), set_config('enable_seqscan', 'off', true),
    set_config('enable_bitmapscan', 'off', true), set_config('enable_hashjoin', 'off', true),
    set_config('enable_mergejoin', 'off', true), set_config('jit', 'off', true)
"""
_AS_PERSON = f"SELECT pg_advisory_xact_lock(hashtextextended(%(user)s::text, {Lock.PERSON})), {_BY_KEY}"
_AT_ASSIGNMENT = f"""
    {_AS_PERSON}, pg_advisory_xact_lock(hashtextextended(problem_id::text, {Lock.PROBLEM}))
    FROM annotation_assignment WHERE id = %(assignment)s AND annotator_id + 0 = %(user)s::int8
"""


def lock_until_commit(lock: Lock, key: int | str) -> None:
    """Waits for the lock, and holds it until the transaction ends."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtextextended(%s, %s))", [str(key), lock.value])


def lock_person(user_id: int) -> None:
    prepared.run(_AS_PERSON, user=user_id)


def lock_person_and_problem(user_id: int, assignment_id: int) -> None:
    """The person's lock, then that of the assignment's problem, in one round trip."""
    prepared.run(_AT_ASSIGNMENT, user=user_id, assignment=assignment_id)


def try_to_hold(database: BaseDatabaseWrapper, lock: Lock, key: int | str) -> bool:
    """Takes the lock if it is free, and holds it until that connection closes."""
    with database.cursor() as cursor:
        cursor.execute("SELECT pg_try_advisory_lock(hashtextextended(%s, %s))", [str(key), lock.value])
        return bool(cursor.fetchone()[0])
