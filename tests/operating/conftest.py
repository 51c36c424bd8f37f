from contextlib import contextmanager
from uuid import uuid4

import pytest
from django.contrib.contenttypes.models import ContentType
from django.db import connection


@pytest.fixture
def storage(settings, tmp_path):
    """An empty file storage."""
    settings.MEDIA_ROOT = tmp_path / "files"
    return settings.MEDIA_ROOT


@contextmanager
def _using(database):
    before = connection.settings_dict["NAME"]
    try:
        connection.close()
        connection.settings_dict["NAME"] = database
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = before
        ContentType.objects.clear_cache()


@pytest.fixture
def empty_site(django_db_setup, django_db_blocker, storage):
    """A database with no table, in the place of the one that the other tests share. Its commits are real."""
    name = f"site_{uuid4().hex}"
    with django_db_blocker.unblock():
        with connection.cursor() as cursor:
            cursor.execute(f"CREATE DATABASE {name}")
        with _using(name):
            yield
