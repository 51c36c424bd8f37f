"""A site behind real nginx, set up as docs/deployment.md says: HTTPS, a port of its own and a path prefix."""

import json
import os
import re
import signal
import ssl
import subprocess
from urllib.parse import urlsplit

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch
from tests.factories import jsonl, line
from tests.homes import add_migrated_database
from tests.nginx import documented_block, nginx, programs
from tests.processes import Cli, wait_for
from tests.startup.sites import ONE_WORKER_EACH, free_port, server_pid, status_of, up

SERVERS = """
    ssl_certificate cert.pem;
    ssl_certificate_key key.pem;
    server {{ listen 127.0.0.1:{keeping_port} ssl; {keeping} }}
    server {{ listen 127.0.0.1:{stripping_port} ssl; {stripping} }}
"""


class Proxy:
    def __init__(self, folder):
        self.folder = folder
        self.certificate = folder / "cert.pem"
        self.port, self.stripping_port, self.site_port = free_port(), free_port(), free_port()
        self.url = f"https://localhost:{self.port}/team"

    def start(self):
        key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem"
        name = "-subj /CN=localhost -addext subjectAltName=DNS:localhost"
        openssl = [programs() / "openssl", *f"req -x509 -days 1 -out cert.pem {key} {name}".split()]
        subprocess.run(openssl, cwd=self.folder, capture_output=True, check=True)
        keeping = re.sub(r"location \S+", "location /team/", documented_block(self.site_port))
        stripping = keeping.replace(f":{self.site_port};", f":{self.site_port}/;")
        assert stripping != keeping
        ports = {"keeping_port": self.port, "stripping_port": self.stripping_port}
        return nginx(self.folder, SERVERS.format(keeping=keeping, stripping=stripping, **ports))


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    proxy = Proxy(tmp_path_factory.mktemp("nginx"))
    with proxy.start():
        yield proxy


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    return Cli(tmp_path_factory.mktemp("proxied") / "home")


@pytest.fixture(scope="module")
def site(cli, proxy):
    logs = {"LABELAPP_LOG_LEVEL": "info", "LABELAPP_LOG_FORMAT": "json"}
    add_migrated_database(cli.home)
    with up(cli, port=proxy.site_port, env={"LABELAPP_URL": f"{proxy.url}/", **logs, **ONE_WORKER_EACH}) as site:
        yield site


@pytest.fixture
def client(proxy, site):
    trust = ssl.create_default_context(cafile=proxy.certificate)
    with httpx.Client(base_url=proxy.url, verify=trust, trust_env=False, timeout=30) as client:
        yield client


def log_of(site):
    return [json.loads(text) for text in site.output.rpartition("\n")[0].splitlines() if text.startswith("{")]


def test_a_person_signs_in_imports_labels_and_exports(site, proxy):
    def press(name):
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name, exact=True)).first.click()

    # Past the 1 MB that nginx takes unless told.
    pool = jsonl([line(n, score=1 / (n + 1)) for n in (1, 2)]) + b" " * 1_100_000
    faults, addresses = [], []
    with sync_playwright() as playwright:
        page = launch(playwright).new_page(ignore_https_errors=True)
        page.set_default_timeout(60_000)
        page.on("request", lambda request: addresses.append(request.url))
        page.on("response", lambda reply: reply.status >= 400 and faults.append(f"{reply.status} {reply.url}"))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(site.link)
        press("Sign in")
        page.get_by_label("Name", exact=True).fill("Sums")
        press("Create project")
        press("Import a file")
        page.get_by_label("File").set_input_files({"name": "pool.jsonl", "mimeType": "text/plain", "buffer": pool})
        press("Upload and preview")
        page.locator(".katex").first.wait_for()
        page.get_by_role("button", name="Import").click()
        press("Pick a round")
        page.get_by_label("Size").fill("2")
        press("Pick round")
        press("See the round")
        press("Label")
        page.locator(".saved[data-state]").wait_for(state="attached")
        for key in ("1", "3"):
            page.keyboard.press(key)
        with page.expect_response(re.compile("/submit/")):
            page.keyboard.press("Enter")
        expect(page.locator('[aria-current="step"]')).to_have_attribute("data-step", "0", timeout=60_000)
        export = page.request.get(f"{proxy.url}/api/v1/projects/sums/exports/native/").text()
        cookies = page.context.cookies()
    assert faults == []
    assert [address for address in addresses if not address.startswith((f"{proxy.url}/", "data:"))] == []
    assert [(cookie["secure"], cookie["path"]) for cookie in cookies] == [(True, "/team")] * 2
    reviews = [review for text in export.splitlines() for review in json.loads(text)["reviews"]]
    assert [review["ratings"] for review in reviews] == [[1, -1]]

    assert urlsplit(site.link).path.split("/")[-2] not in json.dumps(log_of(site))
    assert any(entry.get("path") == "/team/sign-in/link/[hidden]/" for entry in log_of(site))
    assert any(entry["logger"].startswith("celery") and "run_job" in entry["message"] for entry in log_of(site))


def test_the_proxy_may_strip_the_prefix(client, proxy):
    origin = f"https://localhost:{proxy.stripping_port}"
    page = client.get(f"{origin}/team/sign-in/")
    assert "max-age" in page.headers["Strict-Transport-Security"]
    assert client.get(origin + re.search(r'href="(/team/static/[^"]+\.css)"', page.text)[1]).status_code == 200
    assert client.get(f"{origin}/team/account/").headers["Location"] == "/team/sign-in/?next=/team/account/"


def test_readiness_and_the_doctor_follow_a_process_that_dies(cli, client, proxy):
    wait_for(lambda: status_of(client, "/readyz") == 200, timeout=120, what="every part")
    report = cli.json("doctor", env={"SSL_CERT_FILE": str(proxy.certificate)})
    healthy = {finding["part"] for finding in report["findings"] if finding["state"] == "ok"}
    assert healthy >= {"web", "postgres", "redis", "storage", "files", "worker", "model-worker", "beat"}

    os.killpg(server_pid(cli.home, "beat"), signal.SIGKILL)
    assert wait_for(lambda: client.get("/readyz").json()["down"], what="the loss of beat") == ["beat"]
    wait_for(lambda: status_of(client, "/readyz") == 200, timeout=120, what="its return")


def test_later_commands_print_the_public_address(cli, site, proxy):
    assert cli("operator").stdout.startswith(f"{proxy.url}/sign-in/link/")


def test_a_second_up_says_where_the_first_is(cli, site, proxy):
    done = cli("up", "--port", free_port(), check=False)
    assert done.returncode == 1
    assert f"already running on {cli.home}, at {proxy.url}" in done.stderr
    assert status_of(site.client, "/healthz") == 200


def test_a_body_of_unknown_length_is_refused_by_name(site):
    """nginx would add the length."""
    reply = site.client.post("/api/v1/projects/sums/imports/", content=iter([b"{}"]))
    assert reply.status_code == 411
    assert "Content-Length" in reply.json()["detail"]
