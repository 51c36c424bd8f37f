"""Made-up pools with judges of known worth, as arrays and as records."""

import numpy as np

from annotation.ml.assist.pool import Answers, Pool

# The chance that a judge's vote on a step is wrong.
GOOD = (0.06, 0.1, 0.15)


def judged_pool(count=200, *, flips=GOOD, stops_at_error=False, blind_spot=0.0, seed=0):
    """With its true labels. In the `blind_spot` share of problems, every step is negative and no judge sees it."""
    random = np.random.default_rng(seed)
    sizes, problems = random.integers(2, 7, count), np.arange(count) // 4
    owner = np.repeat(np.arange(count), sizes)
    # Errors cluster in some solutions.
    negative = random.random(len(owner)) < np.where(random.random(count) < 0.4, 0.5, 0.03)[owner]
    votes = negative[:, None] ^ (random.random((len(owner), len(flips))) < flips)
    hidden = (problems < blind_spot * (problems[-1] + 1))[owner]
    negative[hidden], votes[hidden] = True, False
    names = [f"judge-{n}" for n in range(len(flips))]
    pool = Pool(sizes, problems, votes.astype(np.float32), np.zeros(len(owner)), names, stops_at_error)
    ratings = np.where(negative, -1, 1).astype(np.int8)
    lengths = pool.lengths(ratings)
    return pool, Answers(ratings, pool.position < lengths[owner], lengths)


def judged_records(count=120, *, labelled=0, **options):
    """Native records, of which the first `labelled` have a person's review, and the true ratings by first step."""
    pool, truth = judged_pool(count, **options)
    records, true = [], {}
    for index in range(count):
        at = pool.steps_of(index)
        steps = [f"Step {position} of solution {index}." for position in range(pool.sizes[index])]
        true[steps[0]] = truth.ratings[at].tolist()
        reviews = [
            {"annotator": name, "source": "model", "ratings": np.where(votes, -1, 1).tolist()}
            for name, votes in zip(pool.members, pool.votes[at].T, strict=True)
        ]
        if index < labelled:
            reviews.append({"annotator": "x", "source": "human", "ratings": true[steps[0]][: truth.lengths[index]]})
        records.append({"problem": f"Problem {pool.problems[index]}.", "steps": steps, "reviews": reviews})
    return records, true
