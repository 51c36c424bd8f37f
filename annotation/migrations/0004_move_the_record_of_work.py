"""Fills the versions, the ledger and the reports from what reviews held, and gives closed rounds their items back.

Release 0.1.0 made a review a draft again when it was sent back. What had been submitted is rebuilt from the revisions.
"""

from datetime import datetime, timedelta
from typing import Any

from django.db import migrations
from django.utils import timezone

Row = dict[str, Any]

_LABEL = (
    "position", "rating", "candidate", "text", "written", "chosen", "unsure", "carried", "error_kind", "critique",
    "elapsed_ms", "active_ms", "meta",
)  # fmt: skip

# A report keeps the id under which the API gave it.
_REPORTS = """
    INSERT INTO annotation_report (
        id, project_id, problem_id, solution_id, assignment_id, annotator, kind, comment, created_at, state, decided_at, decided_by
    )
    SELECT review.id, review.project_id, problem_id, solution_id, assignment_id, annotator, report, comment, finished_at,
        CASE WHEN report_closed_at IS NULL THEN 'open' ELSE 'closed' END, report_closed_at, ''
    FROM annotation_review review JOIN annotation_solution solution ON solution.id = solution_id WHERE report IS NOT NULL;
    SELECT setval(pg_get_serial_sequence('annotation_report', 'id'), max(id)) FROM annotation_review HAVING count(*) > 0
"""

# Closing a round deleted the items that nobody had submitted. Why they had been picked is not known any more.
_ITEMS = """
    WITH added AS (
        INSERT INTO annotation_rounditem (
            project_id, round_id, solution_id, problem_id, reason, overlap, free_places, tie_broken, withdrawn
        )
        SELECT project_id, round_id, solution_id, problem_id, 'unknown', greatest(asked, taken), greatest(asked - taken, 0), false, false
        FROM (
            SELECT own.project_id, round.id AS round_id, solution_id, problem_id, (plan->>'overlap')::int AS asked,
                count(*) FILTER (WHERE own.state IN ('open', 'submitted', 'sent_back')) AS taken
            FROM annotation_assignment own
            JOIN annotation_round round ON round.project_id = own.project_id AND number = own.round
            WHERE item_id IS NULL AND gold_id IS NULL GROUP BY 1, 2, 3, 4, 5
        ) orphans
        RETURNING id, round_id, solution_id
    )
    UPDATE annotation_assignment own SET item_id = added.id FROM added JOIN annotation_round round ON round.id = round_id
    WHERE own.item_id IS NULL AND gold_id IS NULL AND own.solution_id = added.solution_id AND own.round = number;

    -- Work that had moved to a later round was still credited to the one that was closed.
    WITH moved AS (
        UPDATE annotation_assignment own SET round = number
        FROM annotation_rounditem item JOIN annotation_round round ON round.id = round_id
        WHERE item.id = item_id AND own.round <> number RETURNING own.id, number
    )
    UPDATE annotation_review SET round = number FROM moved WHERE assignment_id = moved.id;

    UPDATE annotation_assignment SET opened_at = created_at
"""

# As the hours were counted: each review whole, on the day when it was submitted.
_MADE_HERE = "source = 'human' AND import_key IS NULL AND finish_reason IS NOT NULL AND finished_at IS NOT NULL"
_LEDGER = f"""
    INSERT INTO annotation_submission (project_id, user_id, annotator, assignment_id, day, kind, late, ratings, carried, rating_ms)
    SELECT project_id, user_id, annotator, assignment_id, (finished_at AT TIME ZONE 'UTC')::date,
        CASE WHEN adjudicated THEN 'ruling' WHEN screening THEN 'screening' WHEN quality_control THEN 'gold' ELSE 'review' END, late,
        CASE WHEN adjudicated THEN 0 ELSE positives + neutrals + negatives - repeated END,
        CASE WHEN adjudicated THEN 0 ELSE repeated END, elapsed_ms - carried_ms
    FROM annotation_review, LATERAL (SELECT carried_positives + carried_neutrals + carried_negatives AS repeated) given
    WHERE {_MADE_HERE} ORDER BY id;

    INSERT INTO annotation_timespan (project_id, user_id, annotator, assignment_id, day, ended_at, elapsed_ms, active_ms, clock)
    SELECT project_id, user_id, annotator, assignment_id, (finished_at AT TIME ZONE 'UTC')::date, finished_at,
        coalesce(elapsed_ms, 0), active_ms, ''
    FROM annotation_review WHERE {_MADE_HERE} AND NOT adjudicated ORDER BY id;

    -- The time on drafts was in nobody's hours. It goes to today, so that no past period changes.
    INSERT INTO annotation_timespan (project_id, user_id, annotator, assignment_id, day, ended_at, elapsed_ms, active_ms, clock)
    SELECT project_id, user_id, annotator, assignment_id, (now() AT TIME ZONE 'UTC')::date, now(), elapsed,
        CASE WHEN active IS NOT NULL THEN greatest(least(active, elapsed), 0) END, ''
    FROM (
        SELECT review.project_id, user_id, annotator, assignment_id,
            least(timed.elapsed - coalesce(review.elapsed_ms, 0), extract(epoch FROM now() - own.created_at) * 1000)::int8 AS elapsed,
            timed.active - CASE WHEN draft IS NULL THEN 0 ELSE coalesce(review.active_ms, 0) END AS active
        FROM annotation_review review JOIN annotation_assignment own ON own.id = assignment_id, LATERAL (
            SELECT sum(elapsed_ms) AS elapsed, sum(active_ms) AS active FROM (
                SELECT elapsed_ms, active_ms FROM annotation_label WHERE review_id = review.id AND draft IS NULL
                UNION ALL SELECT * FROM jsonb_to_recordset(draft) AS label (elapsed_ms int8, active_ms int8)
            ) label
        ) timed
        WHERE source = 'human' AND (finish_reason IS NULL OR draft IS NOT NULL) AND timed.elapsed IS NOT NULL
    ) drafts WHERE elapsed > 0
"""


def _submitted_labels(current: list[Row], later: list[Any], ending: Row, mode: str) -> list[Row]:
    """The labels before the `later` revisions. One that was only added has none, but may not fit the ending."""
    by_place = {(label["position"], label["candidate"]): label for label in current}
    for before in reversed([revision.before for revision in later if "position" in revision.before]):
        by_place[before["position"], before["candidate"]] = before
    labels = [by_place[key] for key in sorted(by_place)]
    if mode == "candidates":
        return labels
    errors = [label["position"] for label in labels if label["text"] is None and label["rating"] == -1]
    end = errors[0] if errors and mode == "first_error" and ending["finish_reason"] == "found_error" else float("inf")
    return [
        label
        for label in labels
        if label["position"] <= end and (not label["candidate"] or label["position"] in errors)
    ]


def _make_submitted_again(apps: Any, review: Any, version: Row, current: list[Row]) -> None:
    review.finish_reason, review.report, review.comment = (
        version["finish_reason"],
        version["report"],
        version["comment"],
    )
    review.finished_at, review.sent_back = datetime.fromisoformat(version["revised_at"]), version["sent_back"]
    labels = version["labels"]
    if labels != current:
        review.draft = current
        review.labels.all().delete()
        model = apps.get_model("annotation", "Label")
        model.objects.bulk_create(model(review=review, **label) for label in labels)
    for name, rating in (("positives", 1), ("neutrals", 0), ("negatives", -1)):
        setattr(review, name, sum(label["rating"] == rating for label in labels))
        setattr(review, f"carried_{name}", sum(label["rating"] == rating and label["carried"] for label in labels))
    own = [label for label in labels if label["text"] is None]
    review.first_error = next((label["position"] for label in own if label["rating"] == -1), None)
    review.unsure = any(label["unsure"] for label in labels)
    review.on_own_steps = bool(own) and not any(label["chosen"] and label["text"] is not None for label in labels)
    active = [label["active_ms"] for label in labels if label["active_ms"] is not None]
    review.active_ms = sum(active) if active else None
    if review.assignment.state == "sent_back":
        review.assignment.expires_at = timezone.now() + timedelta(minutes=review.project.lease_minutes)
        review.assignment.save(update_fields=["expires_at"])


def rebuild_versions(apps: Any, schema_editor: Any) -> None:
    reviews, reports, events = (
        apps.get_model("annotation", name).objects for name in ("Review", "Report", "AuditEvent")
    )
    for review in reviews.filter(assignment__sent_back__gt="").select_related("assignment", "project").iterator():
        assignment, revisions = review.assignment, list(review.revisions.order_by("pk"))
        current = list(review.labels.order_by("position", "candidate").values(*_LABEL))
        logged = events.filter(project=review.project_id, action="review.sent_back", detail__review=review.pk)
        comments = [event.detail["comment"] for event in logged.order_by("pk")]
        versions: list[Row] = []
        for index, revision in enumerate(revisions):
            if "finished_at" not in (ending := revision.before):
                continue
            versions.append(
                {
                    "source": review.source,
                    "labels": _submitted_labels(current, revisions[index:], ending, assignment.protocol["mode"]),
                    "finish_reason": ending["finish_reason"],
                    "revised_at": ending["finished_at"],
                    "comment": ending["comment"],
                    "report": ending["report"],
                    "sent_back": comments[len(versions)] if len(versions) < len(comments) else assignment.sent_back,
                    "influenced": bool(versions),
                }
            )
            if ending["report"]:
                about = {name: getattr(assignment, name) for name in ("project_id", "problem_id", "solution_id")}
                about |= {"annotator": review.annotator, "created_at": ending["finished_at"]}
                reports.get_or_create(
                    assignment=assignment, kind=ending["report"], comment=ending["comment"], defaults=about
                )
        if versions and review.finish_reason is None:
            _make_submitted_again(apps, review, versions.pop(), current)
        review.versions, review.influenced = versions or None, bool(versions)
        review.save()


class Migration(migrations.Migration):
    dependencies = [("annotation", "0003_versions_ledger_and_reports")]

    operations = [
        migrations.RunSQL([_REPORTS]),
        migrations.RunPython(rebuild_versions),
        migrations.RunSQL([_ITEMS, _LEDGER]),
        # Postgres alters no table whose rows still wait to be checked.
        migrations.RunSQL(["SET CONSTRAINTS ALL IMMEDIATE", "SET CONSTRAINTS ALL DEFERRED"]),
        migrations.RemoveField(model_name="assignment", name="sent_back"),
        migrations.RemoveField(model_name="review", name="active_ms"),
        migrations.RemoveField(model_name="review", name="carried_ms"),
        migrations.RemoveField(model_name="review", name="report_closed_at"),
    ]
