import pytest

from annotation.core.errors import Conflict, InvalidInput
from annotation.core.labels import plain_labels
from annotation.models import Review, RoundItem
from annotation.services.access import CONSOLE
from annotation.services.labelling.leases import release_all
from annotation.services.labelling.queue import next_work
from annotation.services.labelling.reviews import save_draft
from annotation.services.projects import guidelines
from annotation.services.projects.guidelines import Outdated
from annotation.services.projects.settings import acknowledge_guidelines
from tests.factories import import_lines, label_next, line, make_member, make_project, make_queue, make_round

pytestmark = pytest.mark.django_db
P = {"actor": CONSOLE, "slug": "p"}


@pytest.fixture
def early():
    """The first of two solutions, which was reviewed under version 1. The other was under version 2."""
    make_queue(2)
    ann = make_member()
    early = label_next(ann, [-1])
    guidelines.change_guidelines(**P, text="Be strict.")
    acknowledge_guidelines(actor=ann, slug="p", version=2)
    label_next(ann, [-1])
    import_lines([line(9, reviews=[{"annotator": "x", "ratings": [-1]}])])
    return early


def test_a_version_shows_what_changed_and_who_has_seen_it():
    make_project(guidelines="Be kind.\nRead all.")
    make_member()
    version = guidelines.change_guidelines(**P, text="Be strict.\r\nRead all.")
    assert [change for change in guidelines.what_changed(version) if change.kind != "same"] == [
        ("removed", "kind."),
        ("added", "strict."),
    ]
    assert [(row.number, row.acknowledged) for row in guidelines.list_versions(**P)] == [(2, 0), (1, 0)]


def test_an_edit_of_an_older_version_is_refused_unless_it_is_a_repeat():
    make_project()
    assert [guidelines.change_guidelines(**P, text="First.", based_on=1).number for _ in range(2)] == [2, 2]
    with pytest.raises(Conflict, match="saved version 2"):
        guidelines.change_guidelines(**P, text="Second.", based_on=1)
    assert guidelines.list_versions(**P).first().text == "First."


def test_only_reviews_under_earlier_versions_are_requeued(early):
    assert [guidelines.requeue_outdated(**P, before=2) for _ in range(2)] == [Outdated(1, 1, 0), Outdated(0, 0, 0)]
    assert Review.objects.get(counts=False).solution.digest == early.solution
    assert next_work(actor=make_member("bob"), slug="p").solution == early.solution
    assert [(row.reviews, row.outdated) for row in guidelines.list_versions(**P)] == [(1, 0), (1, 1)]


def test_requeueing_can_be_undone(early):
    guidelines.requeue_outdated(**P, before=2)
    assert guidelines.restore_outdated(**P) == 1
    assert not Review.objects.filter(counts=False).exists()
    assert not RoundItem.objects.filter(free_places__gt=0).exists()


@pytest.mark.parametrize("before", [1, 3])
def test_the_current_version_cannot_be_outdated(early, before):
    with pytest.raises(InvalidInput):
        guidelines.requeue_outdated(**P, before=before)


def test_outdated_ratings_are_not_carried_to_a_sibling():
    make_project()
    import_lines([line(steps=["Shared.", f"It is $\\boxed{{{says}}}$."]) for says in (3, 4)])
    make_round(2, per_problem=2)
    label_next(ann := make_member(), [1, -1])
    guidelines.change_guidelines(**P, text="Be strict.")
    guidelines.requeue_outdated(**P, before=2)
    acknowledge_guidelines(actor=ann, slug="p", version=2)
    assert next_work(actor=ann, slug="p").labels == []


@pytest.mark.parametrize(("draft", "version"), [([], 2), ([1], 1)])
def test_a_lapsed_solution_that_comes_back_is_under_the_guidelines_of_its_first_rating(draft, version):
    project, ann = make_queue(1), make_member()
    work = next_work(actor=ann, slug="p")
    if draft:
        save_draft(actor=ann, assignment_id=work.id, labels=plain_labels(draft))
    release_all(project, ann)
    guidelines.change_guidelines(**P, text="Be strict.")
    acknowledge_guidelines(actor=ann, slug="p", version=2)
    label_next(ann, [1, -1])
    assert Review.objects.get().guidelines == version


def test_a_newcomer_works_at_once_and_has_acknowledged_nothing(client):
    make_queue(3)
    guidelines.change_guidelines(**P, text="Be strict.")
    ann = make_member()
    label_next(ann, [-1])
    assert [row.acknowledged for row in guidelines.list_versions(**P)] == [0, 0]
    client.force_login(make_member("boss", role="admin"))
    assert "ann: joined later, so was not asked" in client.get("/p/p/guidelines/").text
    guidelines.change_guidelines(**P, text="Be kind.")
    with pytest.raises(Conflict, match="guidelines have changed"):
        label_next(ann, [-1])
    acknowledge_guidelines(actor=ann, slug="p", version=3)
    assert guidelines.get_version(**P, number=3).acknowledged == 1
