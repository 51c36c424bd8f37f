"""Times the dashboard, the data browser and a solution's page on a generated pool whose reviews count as work.

python bench/seeing_pages.py [SOLUTIONS [HOME]]

A HOME is kept, so that a second run need not import the pool again.
"""

import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from import_export import measure, write_pool

# Twenty people over 200 days.
AS_WORK = """
    UPDATE annotation_review SET source = 'human', import_key = NULL, annotator = 'ann' || id % 20, round = id / 8000,
        finished_at = now() - id % 200 * interval '1 day', elapsed_ms = 400000
    WHERE import_key IS NOT NULL
"""
PAGES = (
    "dashboard/",
    "dashboard/?part=plots",
    "dashboard/?part=people",
    "dashboard/hours.csv",
    "browse/",
    "browse/?page=1000",
    "browse/?order=highest_score&outcome=wrong",
    "browse/?flags=found_error&outcome=correct",
    "browse/?flags=disputed",
    "browse/?flags=unsure",
    "browse/?round=3",
    "browse/?text=nowhere",
    "browse/?text=collecting",
    "browse/?show=problems&outcome=wrong&min_score=0.05",
    "browse/?show=problems&text=1234",
    "browse/?show=reviews&annotator=ann3&order=lowest_score",
    "browse/?show=reviews&text=nowhere",
)


def time_pages():
    from django.db import connection
    from django.test import Client

    from annotation.models import Solution, User

    with connection.cursor() as cursor:
        cursor.execute(AS_WORK)
        cursor.execute("VACUUM ANALYZE")
    client = Client(headers={"host": "localhost"})
    client.force_login(User.objects.get_or_create(username="bench", is_superuser=True)[0])

    def seconds(page):
        began = time.monotonic()
        assert client.get(f"/p/big/{page}").status_code == 200, page
        return time.monotonic() - began

    plain = min(seconds("settings/") for _ in range(5))
    print(f"The best of three, and its ratio to the settings page ({plain:.3f} s)")
    for page in (f"solutions/{Solution.objects.earliest('pk').digest}/", *PAGES):
        best = min(seconds(page) for _ in range(3))
        print(f"{page[:58]:60}{best:6.2f} s  x{best / plain:.0f}", flush=True)


def main():
    with TemporaryDirectory() as folder:
        home = Path(sys.argv[2] if len(sys.argv) > 2 else f"{folder}/home")
        os.environ.update(LABELAPP_HOME=str(home), DJANGO_SETTINGS_MODULE="labelapp.settings")
        if not home.exists():
            write_pool(Path(folder, "pool.jsonl"), int(sys.argv[1]) if len(sys.argv) > 1 else 75_000)
            measure("import", Path(folder, "pool.jsonl"), "--project=big")
        django.setup()
        from labelapp.embedded.postgres import postgres_service
        from labelapp.home import Home

        with postgres_service(Home(home)).use():
            time_pages()


if __name__ == "__main__":
    main()
