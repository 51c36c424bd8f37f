import httpx
import pytest
from django.db import connection

from annotation.services.team.accounts import issue_token
from tests.factories import import_lines, line, make_member
from tests.processes import wait_for
from tests.startup.sites import free_port, web_server

EXPORT = "/api/v1/projects/p/exports/native/"


def open_transactions():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_stat_activity WHERE state = 'idle in transaction'")
        return cursor.fetchone()[0]


@pytest.mark.django_db(transaction=True)
def test_an_export_that_nobody_reads_to_the_end_leaves_no_transaction_open():
    # More than the buffers between server and client hold.
    import_lines([line(n, meta={"padding": "x" * 100_000}) for n in range(1, 301)])
    headers = {"Authorization": f"Bearer {issue_token(actor=make_member(role='admin'), name='test')}"}
    port = free_port()
    with web_server(port), httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60) as client:
        with client.stream("GET", EXPORT) as download:
            assert download.status_code == 200
            wait_for(open_transactions, timeout=10, what="the export to wait for its reader")
        wait_for(lambda: not open_transactions(), timeout=10, what="the dropped export to end")
        assert client.head(EXPORT).status_code == 200
        wait_for(lambda: not open_transactions(), timeout=10, what="the export without a body to end")
