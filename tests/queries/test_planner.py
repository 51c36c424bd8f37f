import pytest
from django.db import connection

from annotation.db.planner import reading_all_text, reading_everything, within

pytestmark = pytest.mark.django_db


def settings():
    with connection.cursor() as cursor:
        cursor.execute("SHOW ALL")
        return cursor.fetchall()


@pytest.mark.parametrize("planned", [reading_everything, reading_all_text, lambda: within(60)])
def test_the_settings_end_with_the_block_inside_a_transaction(planned):
    before = settings()
    with planned():
        assert settings() != before
    assert settings() == before


def test_a_statement_that_is_under_way_is_stopped_and_the_transaction_goes_on():
    before = settings()
    with pytest.raises(TimeoutError), within(0.05), reading_everything(), connection.cursor() as cursor:
        cursor.execute("SELECT pg_sleep(30)")
    assert settings() == before
