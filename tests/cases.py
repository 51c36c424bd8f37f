"""Builders for solutions that several people reviewed."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import Review
from tests.factories import label_next, line, make_member, make_queue


def by(name, ratings, **fields):
    return {"annotator": name, "ratings": ratings, **fields}


def reviewed(n, *reviews, **fields):
    return line(n, reviews=list(reviews), **fields)


def disputed(numbers):
    """Each with people and a round of its own, so that every list grows with them."""
    return [reviewed(n, by(f"a{n}", [-1], round=n), by(f"b{n}", [1, -1], round=n)) for n in numbers]


class Dispute:
    """A round with an overlap of two. On each solution, ann finds the error at step 0 and bob at step 1."""

    def __init__(self, size=1, **settings):
        self.project = make_queue(size, overlap=2, **settings)
        self.ann, self.bob, self.rita = make_member("ann"), make_member("bob"), make_member("rita", role="reviewer")
        self.solutions = [label_next(self.ann, [-1]).solution for _ in range(size)]
        for _ in range(size):
            label_next(self.bob, [1, -1])
        self.target = {"actor": self.rita, "slug": "p", "solution": self.solutions[0]}
        first = Review.objects.filter(solution__digest=self.solutions[0])
        self.anns, self.bobs = first.get(user=self.ann).pk, first.get(user=self.bob).pk


def queries_of(client, address):
    with CaptureQueriesContext(connection) as queries:
        assert client.get(address).status_code == 200
    return len(queries)
