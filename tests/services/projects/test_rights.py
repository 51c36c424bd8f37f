import pytest

from annotation.core.errors import Conflict, Forbidden, NotFound
from annotation.core.gold import Standing
from annotation.core.labels import plain_labels
from annotation.models import Membership, User
from annotation.services.access import CONSOLE
from annotation.services.adjudication.rulings import rule
from annotation.services.gold.items import save_gold
from annotation.services.projects.exclusions import exclude_labels, include_labels
from annotation.services.projects.invitations import accept_invitation, check_invitation, invite
from annotation.services.projects.members import get_member, remove_member, update_member
from tests.factories import label_next, make_member, make_queue

OPERATOR = {"actor": CONSOLE, "slug": "p"}


@pytest.fixture(autouse=True)
def boss(db):
    make_queue(3, gold_rate=0)
    return make_member("boss", role="admin")


def secret_of(invited):
    return invited.path.split("/")[-3]


def test_a_paused_reviewer_neither_rules_nor_edits_gold():
    case = {"actor": make_member("rev", role="reviewer"), "slug": "p"}
    case["solution"] = label_next(make_member("ann"), [-1]).solution
    update_member(**OPERATOR, name="rev", paused=True)
    with pytest.raises(Forbidden, match="You are paused"):
        rule(**case, labels=plain_labels([1, -1]))
    with pytest.raises(Forbidden, match="You are paused"):
        save_gold(**case, accepted=[0])
    update_member(**OPERATOR, name="rev", paused=False)
    assert save_gold(**case, accepted=[0]).accepted == [0]


def test_a_paused_admin_cannot_resume_themselves_or_use_a_link_that_they_kept(boss):
    kept = secret_of(invite(actor=boss, slug="p", role="admin"))
    update_member(**OPERATOR, name="boss", paused=True)
    with pytest.raises(Forbidden, match="You are paused"):
        update_member(actor=boss, slug="p", name="boss", paused=False)
    with pytest.raises(NotFound):
        check_invitation(kept)
    update_member(**OPERATOR, name="boss", paused=False)
    assert check_invitation(kept).role == "admin"


def test_the_last_admin_who_can_act_stays_so(boss):
    make_member("deputy", role="admin")
    own = {"actor": boss, "slug": "p"}
    update_member(**own, name="deputy", paused=True)
    for deed, change in ((update_member, {"paused": True}), (update_member, {"role": "reviewer"}), (remove_member, {})):
        with pytest.raises(Conflict, match="only admin"):
            deed(**own, name="boss", **change)


@pytest.mark.parametrize("way_back", ["invitation", "user add"])
def test_coming_back_keeps_the_pause_the_screening_the_gold_record_and_the_exclusion(boss, way_back):
    ann = make_member("ann")
    update_member(**OPERATOR, name="ann", paused=True)
    exclude_labels(**OPERATOR, annotator="ann")
    Membership.objects.filter(user=ann).update(standing=Standing.FAILED)
    since = Membership.objects.get(user=ann).measured_since
    remove_member(**OPERATOR, name="ann")
    if way_back == "invitation":
        accept_invitation(actor=ann, secret=secret_of(invite(actor=boss, slug="p")))
    else:
        make_member("ann")
    back = Membership.objects.get(user=ann)
    assert (back.paused, back.excluded, back.standing, back.measured_since) == (True, True, "failed", since)


def test_an_exclusion_that_ended_while_someone_was_away_stays_ended():
    label_next(make_member("ann"), [-1])
    exclude_labels(**OPERATOR, annotator="ann")
    remove_member(**OPERATOR, name="ann")
    include_labels(**OPERATOR, annotator="ann")
    assert not Membership.objects.get(user=make_member("ann")).excluded


def test_a_ruling_is_not_counted_as_a_review(boss):
    label_next(boss, [-1])
    rule(actor=boss, slug="p", solution=label_next(make_member("ann"), [-1]).solution, labels=plain_labels([1, -1]))
    exclude_labels(**OPERATOR, annotator="ann")
    counted = [get_member(**OPERATOR, name=name) for name in ("boss", "ann")]
    assert [(one.reviews, one.not_counted, one.rulings) for one in counted] == [(1, 0, 1), (0, 1, 0)]


def test_adding_a_name_in_another_case_finds_the_account():
    assert make_member("Ann") == make_member("ann", role="reviewer")
    assert list(User.objects.filter(memberships__role="reviewer").values_list("username", flat=True)) == ["Ann"]
