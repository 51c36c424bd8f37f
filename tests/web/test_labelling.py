import re

import pytest

from annotation.models import Assignment, Review
from annotation.services.adjudication.rulings import send_back
from annotation.services.labelling.queue import next_work, skip_work
from tests.factories import import_lines, label_next, line, make_member, make_project, make_queue, make_round
from tests.gold import RIGHT, add_gold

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


def test_submit_brings_the_next_solution_and_is_refused_as_the_api_refuses(client):
    make_queue(2)
    ann = make_member()
    url = f"/p/p/label/{next_work(actor=ann, slug='p').id}/submit/"
    client.force_login(ann)

    def submit(ratings):
        return client.post(url, {"ratings": ratings}, content_type="application/json")

    assert "is not rated" in submit([1]).json()["detail"]
    assert ["What is $2 + 2$?" in submit([-1]).json()["next"] for _ in range(2)] == [True, True]
    assert submit([1, -1]).status_code == 409
    assert Assignment.objects.count() == 2


def test_someone_elses_assignment_is_not_found(client):
    make_queue()
    url = f"/p/p/label/{label_next(make_member(), [-1]).id}/"
    client.force_login(make_member("bob"))
    posts = [
        client.post(url + call, {}, content_type="application/json") for call in ("submit/", "candidates/", "resume/")
    ]
    assert [reply.status_code for reply in (client.get(url), *posts)] == [404] * 4
    assert "Nothing yet" in client.get("/p/p/label/history/").text


@pytest.mark.parametrize("body", [b"", b"\xff", b'{"text": 1}', b'{"text": "a\\u0000"}', b'{"text": "\\ud800"}'])
def test_unreadable_preview_is_refused(client, body):
    make_project()
    client.force_login(make_member())
    assert client.post("/p/p/label/preview/", body, content_type="application/json").status_code == 400


def test_resuming_what_someone_else_took_says_so(client):
    make_queue(1)
    ann = make_member()
    work = next_work(actor=ann, slug="p")
    skip_work(actor=ann, assignment_id=work.id)
    label_next(make_member("bob"), [-1])
    client.force_login(ann)
    assert "gone to someone else" in client.post(f"/p/p/label/{work.id}/resume/", follow=True).text


@pytest.mark.parametrize("count", [1, 4])
def test_history_takes_no_query_a_row(client, django_assert_max_num_queries, count):
    make_queue(count)
    ann = make_member()
    for _ in range(count):
        label_next(ann, [1, -1])
    client.force_login(ann)
    with django_assert_max_num_queries(7):
        assert client.get("/p/p/label/history/").text.count("an error at step 2") == count


def test_the_page_says_that_someone_else_holds_the_last_solution(client):
    make_queue(1)
    next_work(actor=make_member("bob"), slug="p")
    client.force_login(make_member())
    page = client.get("/p/p/label/").text
    assert "Someone else is working on what is left." in page
    assert "Nothing left" not in page


def test_history_shows_where_solutions_of_one_problem_part(client):
    make_project()
    forks = ["Adding gives more.", "Doubling gives more."]
    import_lines(
        [line(steps=["Alike.", fork, "So $\\boxed{3}$.", "Unseen."], score=0.5, step_count=4) for fork in forks]
    )
    make_round(2, strategy="random")
    ann = make_member()
    for _ in forks:
        label_next(ann, [1, 1, -1])
    client.force_login(ann)
    page = client.get("/p/p/label/history/").text
    assert [page.count(text) for text in (*forks, "Alike.", "Unseen.")] == [1, 1, 0, 0]


def test_history_offers_to_resume_what_was_sent_back(client):
    make_queue(1)
    ann = make_member()
    work = label_next(ann, [-1])
    reviewer = make_member("rev", role="reviewer")
    send_back(actor=reviewer, slug="p", solution=work.solution, review_id=Review.objects.get().pk, comment="Why?")
    client.force_login(ann)
    page = client.get("/p/p/label/history/").text
    assert ["sent back to you" in page, ">Resume<" in page, ">Reopen<" in page] == [True, True, False]
    assert "Why?" in client.post(f"/p/p/label/{work.id}/resume/", follow=True).text


def test_a_late_review_is_called_so_wherever_its_author_meets_it(client):
    make_queue(1)
    ann = make_member()
    work = next_work(actor=ann, slug="p")
    skip_work(actor=ann, assignment_id=work.id)
    label_next(make_member("bob"), [-1])
    client.force_login(ann)
    url = f"/p/p/label/{work.id}/"
    assert client.post(url + "submit/", {"ratings": [-1]}, content_type="application/json").json()["late"]
    assert Review.objects.get(annotator="ann").late
    assert "This review is late." in client.get(url).text
    assert "late: kept, but not counted" in client.get("/p/p/label/history/").text


def test_practice_and_screening_are_counted_and_only_practice_shows_its_answer(client):
    make_queue(2, screening=True, screening_items=2, gold_rate=1)
    add_gold(4, explanation="Secret.")
    add_gold(1, first=2001, practice=True, explanation="For all to see.")
    ann = make_member()
    client.force_login(ann)
    seen = []
    for _ in range(4):
        page = client.get("/p/p/label/next/").text
        reopened = client.get(f"/p/p/label/{label_next(ann, RIGHT).id}/").text
        assert "Secret." not in page + reopened
        seen.append((re.findall(r"(\w+)\.</strong> Item (\d of \d)", page), "For all to see." in reopened))
    assert seen == [
        ([("Practice", "1 of 1")], True),
        ([("Screening", "1 of 2")], False),
        ([("Screening", "2 of 2")], False),
        ([], False),
    ]
    assert Assignment.objects.latest("pk").purpose == "hidden_gold"
