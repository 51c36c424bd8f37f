import pytest

from annotation.models import Assignment
from tests.factories import import_lines, label_next, line, make_member, make_project, make_queue, make_round

pytestmark = pytest.mark.django_db
both_views = pytest.mark.parametrize("url", ["/p/p/label/", "/p/p/label/next/"])


@both_views
def test_only_members_get_work(client, url):
    make_queue()
    assert client.get(url).url.startswith("/sign-in/")
    make_project("other")
    client.force_login(make_member(slug="other"))
    assert client.get(url).status_code == 404
    assert not Assignment.objects.exists()


@both_views
def test_annotator_is_blind(client, url):
    make_project(hide_answer=True)
    import_lines([line(answer="8675309", says=1, score=0.7319, generator="secret-model")])
    make_round(1)
    client.force_login(make_member())
    response = client.get(url)
    assert "What is" in response.text
    assert "no-store" in response["Cache-Control"]
    for secret in ("8675309", "7319", "secret-model", "convincing", "outcome", "Reference answer"):
        assert secret not in response.text


def test_nothing_left_says_what_was_done(client):
    make_queue(1)
    ann = make_member()
    label_next(ann, [-1])
    client.force_login(ann)
    assert "You have labelled 1 solution today" in client.get("/p/p/label/").text


@pytest.mark.parametrize("step_count", [1, 50])
def test_queries_do_not_grow_with_the_steps(client, django_assert_max_num_queries, step_count):
    make_queue(step_count=step_count)
    client.force_login(make_member())
    with django_assert_max_num_queries(14):
        assert client.get("/p/p/label/next/").text.count("data-step=") == step_count
