"""The upgrade fixtures: for each release, a backup of a small site, that site's native export, and the public names.

Run as a module, it writes this release's. Those of earlier releases are never written again.
"""

import gzip
import json
import os
from importlib.metadata import version
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "fixtures" / "releases"


def releases():
    return sorted(path.parent for path in FOLDER.glob("*/backup.zip"))


def native_export(release):
    return gzip.decompress((release / "native.jsonl.gz").read_bytes())


def _fill():
    from django.core.files.base import ContentFile

    from annotation.core.labels import plain_labels
    from annotation.models import Review
    from annotation.services.access import CONSOLE
    from annotation.services.datasets.exports import ExportOptions
    from annotation.services.datasets.snapshots import freeze_snapshot
    from annotation.services.demo import SLUG, ensure_demo
    from annotation.services.gold.items import save_gold
    from annotation.services.labelling.queue import next_work
    from annotation.services.labelling.reviews import save_draft
    from annotation.services.uploads import store_upload
    from tests.factories import jsonl, label_next, line, make_member

    ensure_demo()
    script = make_member("script", SLUG)
    first, *_ = (label_next(script, ratings, SLUG) for ratings in ([-1], [1, -1], [0, -1]))
    save_draft(actor=script, assignment_id=next_work(actor=script, slug=SLUG).id, labels=plain_labels([1]))
    Review.objects.update(source="model")  # No person made these.
    console = {"actor": CONSOLE, "slug": SLUG}
    save_gold(**console, solution=first.solution, accepted=[0], explanation="A fixture, not a judgement.")
    freeze_snapshot(**console, name="first", format="trl", options=ExportOptions())
    store_upload(**console, file=ContentFile(jsonl([line()]), "pending.jsonl"))


def main():
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # a throw-away home
    django.setup()
    from labelapp.backup.making import make_backup
    from labelapp.database import migrate_if_needed, running_database
    from tests.factories import export_bytes
    from tests.operating.surface import surface

    release = FOLDER / version("labelapp")
    release.mkdir(parents=True, exist_ok=True)
    (release / "surface.json").write_text(json.dumps(surface(), indent=1) + "\n")
    with running_database():
        migrate_if_needed()
        _fill()
        make_backup(release / "backup.zip")
        (release / "backup.zip").chmod(0o644)
        (release / "native.jsonl.gz").write_bytes(gzip.compress(export_bytes(slug="demo"), mtime=0))
    print(f"Wrote {release}")


if __name__ == "__main__":
    main()
