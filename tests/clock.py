"""Moves the product's clock, in this process."""

from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import pytest


class Clock:
    """Stands still until it is told to move."""

    def __init__(self, now):
        self.now = now

    def wait(self, **duration):
        self.now += timedelta(**duration)


@contextmanager
def stopped_clock(now=datetime(2024, 3, 1, 12, tzinfo=UTC)):
    clock = Clock(now)

    class Stopped(datetime):
        @classmethod
        def now(cls, tz=None):
            return clock.now.astimezone(tz)

    with patch("django.utils.timezone.datetime", Stopped):
        yield clock


@pytest.fixture
def clock():
    with stopped_clock() as stopped:
        yield stopped
