"""Requests as an HTTPS proxy with no special settings sends them: plain HTTP, to our own host and port."""

import re
from urllib.parse import urlsplit

import pytest

from tests.processes import Cli, wait_for
from tests.startup.sites import free_port, sign_in, status_of, up

ORIGIN = "https://labels.example.org:8443"


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    return Cli(tmp_path_factory.mktemp("proxied") / "home")


@pytest.fixture(scope="module")
def site(cli):
    with up(cli, env={"LABELAPP_URL": f"{ORIGIN}/team/", "LABELAPP_LOG_LEVEL": "info"}) as site:
        yield site


def test_a_form_passes_the_csrf_check_and_cookies_are_secure(site):
    assert site.link.startswith(f"{ORIGIN}/team/sign-in/link/")
    reply = sign_in(site.client, urlsplit(site.link).path, Origin=ORIGIN)
    assert reply.headers["Location"].startswith("/team/")
    assert [(cookie.secure, cookie.path) for cookie in reply.cookies.jar] == [(True, "/team")] * 2


def test_sign_in_links_stay_out_of_the_log(site):
    site.client.post("/team/sign-in/link/my-secret-token/")
    wait_for(lambda: "/sign-in/link/[hidden]" in site.output)
    assert "my-secret-token" not in site.output


@pytest.mark.parametrize("prefix", ["/team", ""], ids=["kept", "stripped"])
def test_the_proxy_may_keep_or_strip_the_prefix(site, prefix):
    sheet = re.search(r'href="/team(/static/[^"]+\.css)"', site.client.get(f"{prefix}/sign-in/").text)[1]
    assert site.client.get(prefix + sheet).status_code == 200


def test_later_commands_print_the_public_address(cli, site):
    assert cli("operator").stdout.startswith(f"{ORIGIN}/team/sign-in/link/")


def test_a_second_up_says_where_the_first_is(cli, site):
    done = cli("up", "--port", free_port(), check=False)
    assert done.returncode == 1
    assert f"already running on {cli.home}, at {ORIGIN}/team" in done.stderr
    assert status_of(site.client, "/healthz") == 200


def test_a_body_of_unknown_length_is_refused_by_name(site):
    reply = site.client.post("/api/v1/projects/sums/imports/", content=iter([b"{}"]))
    assert reply.status_code == 411
    assert "Content-Length" in reply.json()["detail"]
