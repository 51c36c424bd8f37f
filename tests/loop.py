"""A pool with known first errors, and a simulated annotator that answers from them."""

import random

from annotation.core.labels import plain_labels
from annotation.core.records import solution_id
from annotation.services.labelling.queue import next_work
from annotation.services.labelling.reviews import submit_review
from tests.factories import line


def sums_pool(problems, *, start=1, **fields):
    """Native records, three a problem, and each one's first error by id. Wording gives most errors away."""
    records, errors = [], {}
    for n in range(start, start + problems):
        draw = random.Random(n)
        for slip in range(3):
            error = draw.randrange(3) if slip else None
            steps = [f"Adding part {index} carefully gives {2 * n}." for index in range(3)]
            if error is not None:
                opening = "Guessing wildly, it might be" if draw.random() < 0.9 else "Adding this part gives"
                steps[error] = f"{opening} {2 * n + slip}."
            steps.append(f"The answer is $\\boxed{{{2 * n + slip}}}$.")
            records.append(line(n, steps=steps, **fields))
            errors[solution_id(records[-1]["problem"], steps)] = error
    return records, errors


def ratings_for(error, step_count):
    return [1] * step_count if error is None else [1] * error + [-1]


def with_reviews(records, errors):
    def review(record):
        error = errors[solution_id(record["problem"], record["steps"])]
        return {"annotator": "x", "ratings": ratings_for(error, len(record["steps"]))}

    return [record | {"reviews": [review(record)]} for record in records]


def label_queue(user, errors, slug="p", most=None):
    """Labels until nothing is left, and returns how many solutions that was."""
    done = 0
    while done != most and (work := next_work(actor=user, slug=slug)):
        ratings = ratings_for(errors[work.solution], len(work.steps))
        submit_review(actor=user, assignment_id=work.id, labels=plain_labels(ratings))
        done += 1
    return done
