"""A small project that shows the whole loop. Its labels are model-made, and marked so."""

from importlib.resources import files
from io import BytesIO

from django.db import transaction

from annotation.core.selection import Plan
from annotation.core.vocabulary import SourceFilter
from annotation.models import Project
from annotation.services.access import CONSOLE
from annotation.services.datasets.importing import ImportOptions, InputFile, import_files
from annotation.services.projects.settings import create_project
from annotation.services.reward_models.training import train_and_score
from annotation.services.rounds.selection import pick_round

SLUG = "demo"


@transaction.atomic
def ensure_demo() -> None:
    if Project.objects.filter(slug=SLUG).exists():
        return
    create_project(actor=CONSOLE, slug=SLUG, name="Demo", label_source=SourceFilter.ALL)
    pool = BytesIO((files("annotation") / "demo" / "pool.jsonl").read_bytes())
    import_files(actor=CONSOLE, slug=SLUG, files=[InputFile("pool.jsonl", pool)], options=ImportOptions())
    train_and_score(actor=CONSOLE, slug=SLUG, name="starter")
    pick_round(actor=CONSOLE, slug=SLUG, plan=Plan(size=12, seed=1))
