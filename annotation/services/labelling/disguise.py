"""Makes hidden gold look like the item that waits behind it: in how many steps it asks, and in having suggestions."""

from random import Random

from annotation.core.presets import preset_for_gold
from annotation.models import Project, RoundItem
from annotation.services.labelling.leases import WaitingItem
from annotation.services.labelling.screening import secret_number
from annotation.services.labelling.suggestions import panel_ratings, ratings_for, record_suggestions, undecided


def disguise_gold(project: Project, assignment_id: int, like: WaitingItem) -> None:
    assignment = undecided(assignment_id) if project.suggest or like.preset else None
    if assignment is None or assignment.gold is None:
        return
    solution, accepted = assignment.solution, assignment.gold.accepted
    draw = Random(secret_number(project, assignment.annotator, f"disguise {solution.digest}"))
    if like.preset and assignment.preset is None:
        assignment.preset = preset_for_gold(like.preset, solution.step_count, accepted, draw)
        assignment.save(update_fields=["preset"])
    item = RoundItem.objects.filter(pk=like.id).first() if project.suggest else None
    if item and ratings_for(project, item) and (ratings := panel_ratings(project, solution.pk)):
        record_suggestions(project, assignment, ratings)
