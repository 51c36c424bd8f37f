import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotation.models import Assignment, GoldItem, Membership, Project, RoundItem, Solution, User
from tests.factories import (
    api_client,
    finished_job,
    import_lines,
    jsonl,
    label_next,
    line,
    make_member,
    make_project,
    make_queue,
    make_round,
)
from tests.gold import RIGHT, WRONG, add_gold

pytestmark = pytest.mark.django_db
API = "/api/v1/projects/p/"


def counted(call, *args):
    with CaptureQueriesContext(connection) as queries:
        reply = call(*args)
    assert reply.status_code in (200, 201), reply.content
    return reply, len(queries)


def test_a_reviewer_makes_changes_lists_and_retires_gold():
    make_queue(1)
    solution = label_next(make_member(), RIGHT).solution
    client, address = api_client(make_member("rev", role="reviewer")), f"{API}gold/{solution}/"
    assert client.get(address).status_code == 404
    assert client.put(address, {"practice": True}).json()["accepted"] == [1]
    assert client.put(address, {"accepted": [9]}).status_code == 400
    client.put(address, {"explanation": "Why."})
    (item,) = client.get(f"{API}gold/").json()["results"]
    assert (item["solution"], item["practice"], item["explanation"], item["answered"]) == (solution, True, "Why.", 0)
    client.put(address, {"retired": True})
    assert [len(client.get(f"{API}gold/{query}").json()["results"]) for query in ("", "?retired=true")] == [0, 1]
    assert client.get(f"{API}gold/quality/").status_code == client.post(f"{API}gold/imports/").status_code == 403


def test_an_admin_reads_who_is_flagged():
    make_queue(1, gold_rate=1)
    add_gold(5)
    ann = make_member()
    for _ in range(4):
        label_next(ann, WRONG)
    person, _ = api_client(make_member("boss", role="admin")).get(f"{API}gold/quality/").json()["people"]
    assert (person["name"], person["low_accuracy"], person["unseen_gold"], len(person["flags"])) == ("ann", True, 1, 1)


@pytest.mark.django_db(transaction=True)
def test_a_worker_imports_gold(worker):
    make_project()
    boss = make_member("boss", role="admin")
    client, file = api_client(boss), SimpleUploadedFile("g.jsonl", jsonl(line(n, accepted=[1]) for n in (1, 2, 3)))
    reply = client.post(f"{API}gold/imports/", {"file": file, "limit": 2, "practice": True}, format="multipart")
    job = finished_job(client, reply)
    assert (job["error"], job["result"]["added"], GoldItem.objects.filter(practice=True).count()) == (None, 2, 2)
    browser = Client()
    browser.force_login(boss)
    assert "Gold items added" in browser.get(f"/jobs/{job['id']}/").text


def transcript(slug, *, gold):
    """Every reply to one person's handling of problem 1, without what differs between any two assignments."""
    make_project(slug, gold_rate=1, name="Same")
    import_lines([line(n, score=1 / (n + 1)) for n in (1, 2)], slug)
    make_round(2, slug)
    if gold:
        first = RoundItem.objects.filter(project__slug=slug).order_by("pk")[0]
        GoldItem.objects.create(project=first.project, solution=first.solution, accepted=[0], explanation="Secret.")
    user = make_member(f"ann-{slug}", slug)
    client, browser = api_client(user), Client()
    browser.force_login(user)
    replies = [client.post(f"/api/v1/projects/{slug}/next/")]
    own = f"/api/v1/assignments/{replies[0].json()['id']}/"
    assert user.assignments.get().purpose == ("hidden_gold" if gold else "work")
    replies += [
        browser.get(f"/p/{slug}/label/"),
        client.put(f"{own}steps/0/", {"rating": 1}),
        client.put(f"{own}draft/", {"ratings": [1, 0]}),
        client.post(f"{own}skip/"),
        client.get(f"/api/v1/projects/{slug}/history/"),
        client.post(f"{own}resume/"),
        client.post(f"{own}submit/", {"ratings": RIGHT}),
        client.post(f"{own}submit/", {"ratings": RIGHT}),
        client.post(f"{own}submit/", {"ratings": WRONG}),
        client.put(f"{own}review/", {"ratings": WRONG}),
        client.get(own),
        client.get(f"/api/v1/projects/{slug}/history/"),
    ]
    replies.append(browser.get(reverse("own-figures", args=[slug])))
    numbers = r'(?<="id":) ?\d+|(?<="review":)\d+|(?<=ssignments/)\d+|(?<=ssignment )\d+|(?<=label/)\d+'
    varying = rf"{slug}|{numbers}|\d{{4}}-\d\d-\d\dT[\d:.+Z]+|\b[A-Za-z0-9]{{64}}\b|\d+-\d{{10}}"
    return [(reply.status_code, sorted(reply.headers), re.sub(varying, "_", reply.text)) for reply in replies]


@pytest.mark.usefixtures("clock")  # The pages show time worked, which must not depend on this machine's speed.
def test_nothing_tells_hidden_gold_from_work():
    real, hidden = transcript("slug-one", gold=False), transcript("slug-two", gold=True)
    assert [status for status, *_ in real] == [200, 200, 200, 200, 204, 200, 200, 201, 200, 409, *[200] * 4]
    for one, other in zip(real, hidden, strict=True):
        assert one[:2] == other[:2]
        assert one[2] == other[2]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("screening", [True, False])
def test_work_takes_few_queries_at_its_dearest(screening):
    """Gold is due but all seen, ratings are carried, a draft is stored, and the review ties the overlap."""
    make_project(gold_rate=1, screening=screening, pause_on_low_accuracy=True)
    import_lines([line(1, steps=["The same opening.", "The same again.", ending]) for ending in ("One.", "Two.")])
    make_round(2, overlap=2)
    add_gold(1)
    add_gold(1, first=2001, practice=True)
    ann, bob = make_member(), make_member("bob")
    for user, count, ratings in ((bob, 4, WRONG), (ann, 3, [1, 1, -1])):
        for number in range(count):
            label_next(user, RIGHT if number < 2 else ratings)
    client = api_client(ann)
    reply, for_next = counted(client.post, f"{API}next/")
    own = f"/api/v1/assignments/{reply.json()['id']}/"
    client.put(f"{own}draft/", {"ratings": [1, 1, -1]})
    _, for_submit = counted(client.post, f"{own}submit/", {"ratings": [1, 1, -1]})
    assert (reply.json()["ratings"], RoundItem.objects.filter(tie_broken=True).count()) == ([1, 1], 2)
    assert for_next <= 12
    assert for_submit <= 16


def test_lists_take_the_same_queries_at_10_rows_and_at_1000():
    make_queue(1, gold_rate=1)
    boss = make_member("boss", role="admin")
    client, browser, project, counts = api_client(boss), Client(), Project.objects.get(), []
    browser.force_login(boss)
    for first, size in ((1001, 10), (2001, 990)):
        add_gold(size, first=first)
        users = User.objects.bulk_create(User(username=f"u{first + number}") for number in range(size))
        Membership.objects.bulk_create(Membership(project=project, user=user, role="annotator") for user in users)
        for user in users[: size // 100 + 1]:
            label_next(user, WRONG)
        calls = [
            (browser.get, "/p/p/gold/"),
            (client.get, f"{API}gold/?limit=1000"),
            (client.get, f"{API}gold/quality/"),
        ]
        counts.append([counted(*call)[1] for call in calls])
    assert counts[0] == counts[1]
    assert (Assignment.objects.count(), Solution.objects.count()) == (11, 1001)
