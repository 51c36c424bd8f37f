import pytest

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
