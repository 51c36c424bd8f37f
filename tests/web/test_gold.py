import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Job
from tests.factories import label_next, make_member, make_project, make_queue
from tests.gold import WRONG, add_gold

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(("role", "sees_people"), [("admin", True), ("reviewer", False)])
def test_only_admins_see_who_is_flagged(client, role, sees_people):
    make_queue(1, gold_rate=1)
    add_gold(4)
    ann = make_member()
    for _ in range(4):
        label_next(ann, WRONG)
    client.force_login(make_member("boss", role=role))
    text = client.get("/p/p/gold/").text
    assert ("Got 0 of 4 hidden gold" in text, "no unseen gold left" in text) == (sees_people, sees_people)
    assert "0 of 1" in text
    assert ("Got 0 of 4 hidden gold" in client.get("/p/p/dashboard/?part=people").text) == sees_people


def test_the_import_page_starts_a_job_with_its_options(client):
    make_project()
    client.force_login(make_member("boss", role="admin"))
    form = {"file": SimpleUploadedFile("gold.jsonl", b"{}"), "limit": 5, "hold_out": "on"}
    reply = client.post("/p/p/gold/import/", form)
    job = Job.objects.get()
    assert (reply.url, job.kind) == (f"/jobs/{job.pk}/", "gold")
    assert (job.arguments["gold"], job.arguments["options"]["split"]) == ({"practice": False, "limit": 5}, "test")
