"""What people do and read, over REST, as a script that follows the docs would."""

import csv
import io

from annotation.models import Review
from tests.factories import api_client, export_lines, make_member

P = "/api/v1/projects/p/"


class Person:
    def __init__(self, name, role="annotator"):
        self.user = make_member(name, role=role)
        self.api = api_client(self.user)

    def take(self):
        """The next work, or None."""
        reply = self.api.post(P + "next/")
        assert reply.status_code in (200, 204), reply.content
        return reply.json() if reply.status_code == 200 else None

    def send(self, method, work, call, **body):
        reply = getattr(self.api, method)(f"/api/v1/assignments/{work['id']}/{call}/", body)
        assert reply.status_code < 300, reply.content
        return reply.json() if reply.content else None

    def label(self, ratings, **body):
        work = self.take()
        return work | self.send("post", work, "submit", ratings=ratings, **body)

    def get(self, call, **query):
        reply = self.api.get(P + call, query)
        assert reply.status_code == 200, reply.content
        return reply.json()

    def send_back(self, work, comment="Look again."):
        review = Review.objects.get(assignment=work["id"]).pk
        reply = self.api.post(f"{P}adjudication/{work['solution']}/send-back/", {"review": review, "comment": comment})
        assert reply.status_code == 200, reply.content

    def hours_file(self, **period):
        return self.api.get(P + "hours/", period).content

    def seconds(self, name="ann", **period):
        """Elapsed and active, from the file that people are paid by."""
        rows = csv.DictReader(io.StringIO(self.hours_file(**period).decode("utf-8-sig")))
        row = next((row for row in rows if row["name"] == name), {})
        return tuple(
            round(float(row[kind]) * 3600) if row.get(kind) else None for kind in ("elapsed_hours", "active_hours")
        )

    def round(self, number=1):
        return self.get(f"rounds/{number}/")


def trained_on():
    return [row["labels"] for row in export_lines("trl")]
