"""Django on a throw-away home, for a benchmark that calls the product in its own process."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import django


@contextmanager
def own_database() -> Iterator[None]:
    with TemporaryDirectory(prefix="labelapp-bench-") as home:
        for name in ("DATABASE_URL", "REDIS_URL", "LABELAPP_URL"):
            os.environ.pop(name, None)
        os.environ.update(LABELAPP_HOME=home, DJANGO_SETTINGS_MODULE="labelapp.settings")
        django.setup()
        from labelapp.database import migrate_if_needed, running_database

        with running_database():
            migrate_if_needed()
            yield
