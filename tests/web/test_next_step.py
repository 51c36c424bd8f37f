import pytest

from annotation.models import User
from tests.factories import import_lines, label_next, line, make_member, make_project, make_round

pytestmark = pytest.mark.django_db
HINTS = ["First, bring solutions", "Next, get solutions", "Next, pick a round", "invite a colleague", "Train the next"]


def test_the_overview_says_what_to_do_next(client):
    make_project()
    client.force_login(make_member("boss", role="admin"))

    def shown():
        page = client.get("/p/p/").text
        return [HINTS.index(hint) for hint in HINTS if hint in page]

    assert shown() == [0]
    import_lines([{"problem": line()["problem"], "answer": "2"}])
    assert shown() == [1]
    import_lines([line()])
    assert shown() == [2]
    make_round(1)
    assert shown() == [3]
    ann = make_member()
    assert shown() == []
    label_next(ann, [-1])
    assert shown() == [4]


@pytest.mark.parametrize(("back", "goes_to"), [("/p/p/generate/", "/p/p/generate/"), ("//example.org/", "/providers/")])
def test_registering_a_model_leads_back_to_the_page_that_needed_one(client, back, goes_to):
    make_project()
    client.force_login(User.objects.create_superuser("operator"))
    assert "/providers/?next=/p/p/generate/" in client.get("/p/p/generate/").text
    provider = {"name": "served", "kind": "chat", "location": "http://127.0.0.1:9/v1", "model": "m"}
    assert client.post(f"/providers/?next={back}", provider).url == goes_to
