"""Runs campaigns through the services, with people who give the true ratings."""

from django.utils import timezone

from annotation.core.assist import Goal
from annotation.core.labels import labels_with_gaps
from annotation.core.vocabulary import SourceFilter
from annotation.models.assist import Campaign
from annotation.services.access import CONSOLE
from annotation.services.assist.control import advance_by_id, advance_campaign, due_campaigns, start_campaign
from annotation.services.labelling.queue import next_work
from annotation.services.labelling.reviews import submit_review
from tests.factories import export_lines, import_lines, make_project
from tests.panels import judged_records


def make_pool(count=80, *, mode="every_step", labelled=15, flips=(0.02, 0.04, 0.06), **settings):
    """Returns the true ratings, by first step."""
    records, true = judged_records(count, labelled=labelled, flips=flips, stops_at_error=mode == "first_error")
    make_project(mode=mode, **settings)
    import_lines(records)
    return true


def start(**goal):
    return start_campaign(actor=CONSOLE, slug="p", goal=Goal(**{"max_error": 0.15, "seed": 1} | goal))


def advance(slug="p"):
    return advance_campaign(actor=CONSOLE, slug=slug)


def rate_truly(user, work, true):
    ratings = [rating if n in (work.ask or [n]) else None for n, rating in enumerate(true[work.steps[0]])]
    if work.protocol.mode == "first_error" and -1 in ratings:
        ratings = ratings[: ratings.index(-1) + 1]
    submit_review(actor=user, assignment_id=work.id, labels=labels_with_gaps(ratings))


def label_all(user, true, slug="p"):
    done = []
    while work := next_work(actor=user, slug=slug):
        rate_truly(user, work, true)
        done.append(work)
    return done


def run_to_the_end(people, true, slug="p"):
    """Until it is certified, or has nothing more for these people."""
    while (status := advance(slug)).is_running and sum(len(label_all(user, true, slug)) for user in people):
        pass
    return status


def beat():
    """Returns how many campaigns were due."""
    Campaign.objects.update(rests_until=timezone.now())
    return len([advance_by_id(pk) for pk in due_campaigns()])


def exported_error(true, *, stops_at_error=False):
    rows = export_lines("trl", source=SourceFilter.ALL)
    assert sorted(row["completions"][0] for row in rows) == sorted(true)
    wrong = steps = 0
    for row in rows:
        ratings = true[row["completions"][0]]
        ratings = ratings[: ratings.index(-1) + 1] if stops_at_error and -1 in ratings else ratings
        wrong += sum(row["labels"][n : n + 1] != [rating != -1] for n, rating in enumerate(ratings))
        steps += len(ratings)
    return wrong / steps
