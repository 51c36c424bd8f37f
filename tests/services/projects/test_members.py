import pytest

from annotation.core.errors import Conflict, Forbidden, InvalidInput, NotFound
from annotation.core.labels import Label
from annotation.core.vocabulary import Role
from annotation.models import Assignment, AuditEvent, GoldItem, Membership, Review
from annotation.services.access import CONSOLE
from annotation.services.accounts.users import create_account
from annotation.services.labelling.queue import get_work, next_work
from annotation.services.labelling.reviews import save_label
from annotation.services.labelling.screening import Barred
from annotation.services.projects import members
from annotation.services.projects.invitations import accept_invitation, invite, list_invitations
from tests.concurrency import at_once
from tests.factories import export_lines, import_lines, label_next, line, make_member, make_project, make_queue

pytestmark = pytest.mark.django_db
ANN = {"actor": CONSOLE, "slug": "p", "name": "ann"}


def add_gold(project, count):
    """Gold whose first error is the first step."""
    import_lines([line(100 + n) for n in range(count)])
    for solution in project.solutions.filter(item=None):
        GoldItem.objects.create(project=project, solution=solution, accepted=[0])


@pytest.mark.parametrize(
    "stop", [lambda: members.update_member(**ANN, paused=True), lambda: members.remove_member(**ANN)]
)
def test_pausing_or_removing_frees_the_lease_and_keeps_the_labels(stop):
    make_queue(2)
    ann, bob = make_member(), make_member("bob")
    label_next(ann, [1, -1])
    held = next_work(actor=ann, slug="p")
    stop()
    with pytest.raises((Barred, NotFound)):
        next_work(actor=ann, slug="p")
    assert next_work(actor=bob, slug="p").solution == held.solution
    assert [(review["annotator"], review["ratings"]) for review in export_lines()[0]["reviews"]] == [("ann", [1, -1])]
    assert Review.objects.filter(counts=True).count() == 1


def test_someone_resumed_finds_their_draft():
    make_queue(1)
    ann = make_member()
    held = next_work(actor=ann, slug="p")
    save_label(actor=ann, assignment_id=held.id, label=Label(position=0, rating=1))
    members.update_member(**ANN, paused=True)
    members.update_member(**ANN, paused=False)
    assert [label.rating for label in next_work(actor=ann, slug="p").labels] == [1]


def test_each_change_is_logged_once():
    make_project()
    make_member()
    for _ in range(2):
        members.update_member(**ANN, role=Role.REVIEWER, paused=True)
    members.remove_member(**ANN)
    assert list(AuditEvent.objects.order_by("pk").values_list("action", "detail")) == [
        ("member.added", {"name": "ann", "role": "annotator"}),
        ("member.role_changed", {"name": "ann", "role": ["annotator", "reviewer"]}),
        ("member.paused", {"name": "ann"}),
        ("member.removed", {"name": "ann", "role": "reviewer"}),
    ]


def test_the_last_admin_cannot_step_down_until_there_is_another():
    make_project()
    boss = make_member("boss", role="admin")
    make_member()
    own = {"actor": boss, "slug": "p", "name": "boss"}
    with pytest.raises(Conflict, match="only admin"):
        members.update_member(**own, role=Role.REVIEWER)
    with pytest.raises(Conflict, match="only admin"):
        members.remove_member(**own)
    members.update_member(actor=boss, slug="p", name="ann", role=Role.ADMIN)
    members.remove_member(**own)
    assert list(Membership.objects.values_list("user__username", "role")) == [("ann", "admin")]


@pytest.mark.django_db(transaction=True)
def test_two_admins_who_demote_each_other_at_once_leave_one():
    make_project()
    ann, bob = make_member(role="admin"), make_member("bob", role="admin")

    def demote(pair):
        try:
            return members.update_member(actor=pair[0], slug="p", name=pair[1].username, role=Role.ANNOTATOR).role
        except Forbidden:
            return "refused"

    assert sorted(at_once(demote, [(ann, bob), (bob, ann)])) == ["annotator", "refused"]


def test_an_admins_invitations_end_with_their_role():
    make_project()
    invite(actor=make_member(role="admin"), slug="p", role=Role.ADMIN)
    invite(actor=make_member("bob", role="admin"), slug="p", note="kept")
    members.update_member(**ANN, role=Role.REVIEWER)
    assert [invitation.note for invitation in list_invitations(actor=CONSOLE, slug="p")] == ["kept"]


def test_passing_by_hand_ends_the_screening_at_once():
    add_gold(make_queue(1, screening=True, gold_rate=0), 3)
    ann = make_member()
    assert next_work(actor=ann, slug="p").purpose == "screening"
    members.pass_screening(**ANN)
    assert next_work(actor=ann, slug="p").purpose == "work"


def test_a_fresh_start_screens_again_on_unseen_gold():
    add_gold(make_queue(1, screening=True, screening_items=1, gold_rate=0), 2)
    ann = make_member()
    missed = label_next(ann, [1, 1, 1])
    with pytest.raises(Barred):
        next_work(actor=ann, slug="p")
    members.reset_accuracy(**ANN)
    assert label_next(ann, [-1]).solution != missed.solution
    assert next_work(actor=ann, slug="p").purpose == "work"


def test_someone_paused_for_accuracy_is_measured_afresh_when_resumed():
    add_gold(make_queue(20, gold_rate=1, pause_on_low_accuracy=True), 12)
    ann = make_member()
    while not Membership.objects.get().paused:
        label_next(ann, [1, 1, 1])
    members.update_member(**ANN, paused=False)
    while not Assignment.objects.get(pk=label_next(ann, [1, 1, 1]).id).gold_id:
        pass
    assert not Membership.objects.get().paused


def test_an_ordinary_pause_keeps_the_measure():
    make_project()
    make_member()
    since = members.update_member(**ANN, paused=True).measured_since
    assert members.update_member(**ANN, paused=False).measured_since == since


def test_a_removed_person_cannot_open_their_old_work():
    make_queue(1)
    ann = make_member()
    work = label_next(ann, [-1])
    members.remove_member(**ANN)
    with pytest.raises(NotFound):
        get_work(actor=ann, assignment_id=work.id)


@pytest.mark.parametrize("name", ["..", "a b", "a/b", ""])
def test_a_name_that_cannot_stand_in_an_address_is_refused(name):
    make_project()
    with pytest.raises(InvalidInput):
        make_member(name)


@pytest.mark.parametrize("name", ["nobody", "out", "a\0b"])
def test_only_the_projects_own_members_can_be_changed(name):
    make_project()
    make_project("other")
    make_member("out", "other")
    with pytest.raises(NotFound):
        members.update_member(actor=CONSOLE, slug="p", name=name, paused=True)


def test_an_invitation_does_not_make_imported_reviews_those_of_an_account_of_the_same_name():
    import_lines([line(reviews=[{"annotator": "ann", "ratings": [-1]}])])
    secret = invite(actor=make_member("boss", role="admin"), slug="p").path.split("/")[-3]
    with pytest.raises(Conflict, match="would become yours"):
        accept_invitation(actor=create_account("ann"), secret=secret)
    assert accept_invitation(actor=create_account("bob"), secret=secret).user.username == "bob"
