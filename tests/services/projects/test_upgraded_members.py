"""The migration's steps, on rows as the release left them."""

from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection

from annotation.models import Membership
from annotation.models.projects import FormerMember
from annotation.services.access import CONSOLE
from annotation.services.projects.guidelines import change_guidelines
from annotation.services.projects.members import pass_screening, remove_member, reset_accuracy, update_member
from tests.factories import make_member, make_project

pytestmark = pytest.mark.django_db
MIGRATION = import_module("annotation.migrations.0005_true_records_of_members")
P = {"actor": CONSOLE, "slug": "p"}


def test_only_an_acknowledgement_that_was_made_stays_and_nobody_is_newly_held_up():
    make_project()
    make_member("behind"), make_member("reader")
    change_guidelines(**P, text="Be strict.")
    make_member("newcomer")
    for name, seen in (("behind", 1), ("reader", 2), ("newcomer", 2)):
        Membership.objects.filter(user__username=name).update(guidelines_seen=seen, guidelines_at_joining=1)
    with connection.cursor() as cursor:
        cursor.execute(MIGRATION.Migration.operations[0].sql)
    members = Membership.objects.order_by("pk")
    assert [(one.guidelines_seen, one.must_acknowledge(2)) for one in members] == [(0, True), (2, False), (0, False)]


def test_someone_removed_before_the_upgrade_comes_back_with_their_record():
    make_project()
    ann, _ = make_member("ann"), make_member("bob")
    since = reset_accuracy(**P, name="ann").measured_since
    pass_screening(**P, name="ann")
    update_member(**P, name="ann", paused=True)
    remove_member(**P, name="ann")
    FormerMember.objects.all().delete()
    MIGRATION.remember_removed_members(apps, None)
    assert FormerMember.objects.get().user == ann
    back = Membership.objects.get(user=make_member("ann"))
    assert (back.paused, back.standing, back.measured_since >= since) == (True, "passed", True)
