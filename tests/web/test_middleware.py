import pytest
from django.urls import reverse

from tests.factories import make_member, make_project


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("route", "field"), [("make-current", "model"), ("evaluation-round", "solution")])
def test_a_nul_that_no_form_reads_is_refused_with_its_field(client, route, field):
    make_project()
    client.force_login(make_member(role="admin"))
    response = client.post(reverse(route, args=["p"]), {field: "a\0"})
    assert response.status_code == 400
    assert f"&quot;{field}&quot; holds a NUL" in response.text
