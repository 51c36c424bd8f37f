"""Takes back acknowledgements that joining made, and reads what removed members had from the audit log."""

from typing import Any

from django.db import migrations

# Joining set the version then in force, and acknowledging that one left no trace. Only a later one was acknowledged.
_ACKNOWLEDGEMENTS = """
    UPDATE annotation_membership member SET guidelines_at_joining = least(guidelines_seen, coalesce((
        SELECT max(number) FROM annotation_guidelineversion version
        WHERE version.project_id = member.project_id AND version.created_at <= member.created_at
    ), 1));
    UPDATE annotation_membership SET guidelines_seen = 0 WHERE guidelines_seen = guidelines_at_joining;
"""
_EFFECTS: dict[str, dict[str, Any]] = {
    "member.paused": {"paused": True},
    "member.resumed": {"paused": False},
    "member.passed": {"standing": "passed"},
    "member.failed": {"standing": "failed"},
    "member.given_fresh_start": {"standing": "new"},
    "labels.excluded": {"excluded": True},
    "labels.included": {"excluded": False},
}
_JOINING = ("member.added", "member.joined")


def remember_removed_members(apps: Any, schema_editor: Any) -> None:
    events = apps.get_model("annotation", "AuditEvent").objects.filter(action__in=[*_JOINING, *_EFFECTS])
    records: dict[tuple[int, str], dict[str, Any]] = {}
    for project, action, detail, at in events.order_by("pk").values_list("project", "action", "detail", "at"):
        person = (project, detail.get("name"))
        if action in _JOINING:
            records[person] = {"paused": False, "excluded": False, "standing": "new", "measured_since": at}
        elif person in records:
            records[person] |= _EFFECTS[action]
            if action == "member.given_fresh_start":
                records[person]["measured_since"] = at
    users = dict(apps.get_model("annotation", "User").objects.values_list("username", "pk"))
    present = set(apps.get_model("annotation", "Membership").objects.values_list("project", "user"))
    former = apps.get_model("annotation", "FormerMember")
    rows = [
        former(project_id=project, user_id=users[name], guidelines_seen=0, **record)
        for (project, name), record in records.items()
        if name in users and (project, users[name]) not in present
    ]
    former.objects.bulk_create(rows, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0004_move_the_record_of_work")]

    operations = [
        migrations.RunSQL(_ACKNOWLEDGEMENTS, migrations.RunSQL.noop),
        migrations.RunPython(remember_removed_members, migrations.RunPython.noop),
    ]
