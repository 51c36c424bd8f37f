"""Label Studio as the benchmark drives it: from PyPI, on our Postgres, under our web server with our worker counts."""

import json
import math
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import httpx
import msgspec
import psycopg

from bench.scale.load import Caller, Served
from bench.scale.ours import ANNOTATORS, Ours
from labelapp import settings
from tests.processes import wait_for
from tests.startup.sites import free_port, status_of

VERSION = "1.23.2"

_MODEL = "imported"
_NAMES = {1: "positive", 0: "neutral", -1: "negative"}
_INTERFACE = """<View>
  <Text name="problem" value="$problem"/><Text name="answer" value="$answer"/>
  <ParagraphLabels name="rating" toName="steps">
    <Label value="positive"/><Label value="neutral"/><Label value="negative"/>
  </ParagraphLabels>
  <Paragraphs name="steps" value="$steps"/>
</View>"""

_ENROL = f"""
import json
from organizations.models import Organization
from users.models import User
people = [User.objects.create_user(email=f"bench-{{n}}@example.com") for n in range({ANNOTATORS} + 1)]
team = Organization.create_organization(created_by=people[0], title="bench", legacy_api_tokens_enabled=True)
for person in people:
    team.add_user(person)
    person.active_organization = team
    person.save()
print(json.dumps([person.auth_token.key for person in people]))
"""

# Copies the annotations that the clients made onto further tasks.
_LABEL_AHEAD = """
from itertools import cycle
from tasks.models import Annotation, Task
made = list(Annotation.objects.values("project_id", "completed_by_id", "result", "result_count"))
count = {total} - Task.objects.filter(is_labeled=True).count()
tasks = list(Task.objects.filter(is_labeled=False).order_by("pk").values_list("pk", flat=True)[:count])
Annotation.objects.bulk_create([Annotation(task_id=pk, **other) for pk, other in zip(tasks, cycle(made))], 1000)
Task.objects.filter(pk__in=tasks).update(is_labeled=True, total_annotations=1)
"""


def install(folder: Path) -> Path:
    """Returns the Python of its environment."""
    python = folder / "bin" / "python"
    uv = [sys.executable, "-m", "uv", "--quiet"]
    if not python.exists():
        subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
    wanted = [f"label-studio=={VERSION}", f"granian=={version('granian')}"]
    subprocess.run([*uv, "pip", "install", "--compile-bytecode", "--python", python, *wanted], check=True)
    return python


def write_tasks(pool: Path, path: Path) -> Path:
    """It serves the lowest score first, so each is one less ours. It has no place for the scores of steps."""
    with pool.open("rb") as lines, path.open("wb") as file:
        for index, record in enumerate(map(msgspec.json.decode, lines)):
            steps = [{"author": str(number), "text": step} for number, step in enumerate(record["steps"], 1)]
            score = math.prod(record["step_scores"])
            task = {
                "data": {"problem": record["problem"], "answer": record["answer"], "steps": steps},
                "predictions": [{"model_version": _MODEL, "score": 1 - score, "result": []}],
            }
            file.write((b"," if index else b"[") + msgspec.json.encode(task))
        file.write(b"]")
    return path


class Studio:
    def __init__(self, python: Path, folder: Path, ours: Ours) -> None:
        self.python, self.folder, self.ours, self.port = python, folder, ours, free_port()
        self.project = self.group = 0
        self.env = os.environ | {
            "PYTHONPATH": str(next(python.parents[1].glob("lib/*/site-packages/label_studio"))),
            "DJANGO_SETTINGS_MODULE": "core.settings.label_studio",
            "LABEL_STUDIO_BASE_DATA_DIR": str(folder),
            "DJANGO_DB": "default",
            "POSTGRE_HOST": str(ours.socket_folder),
            "POSTGRE_USER": "labelapp",
            "POSTGRE_NAME": "studio",
            "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "1",
            "DATA_UPLOAD_MAX_MEMORY_SIZE": str(2**31),
            # It would otherwise report to its makers.
            "SENTRY_DSN": "",
            "FRONTEND_SENTRY_DSN": "",
            "COLLECT_ANALYTICS": "0",
            "LATEST_VERSION_CHECK": "0",
        }
        with ours.database() as database:
            database.execute("CREATE DATABASE studio")
        self._django("migrate")
        tokens = json.loads(self._django("shell", "--command", _ENROL).splitlines()[-1])
        owner, *self.annotators = [f"Token {token}" for token in tokens]
        self.admin = httpx.Client(
            base_url=f"http://127.0.0.1:{self.port}", headers={"Authorization": owner}, timeout=3600, trust_env=False
        )

    def _django(self, *arguments: str) -> str:
        command = [str(self.python), "-m", "django", *arguments]
        done = subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"Label Studio's {arguments[0]} failed:\n{done.stderr}")
        return done.stdout

    def groups(self) -> list[int]:
        return [self.group]

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Started anew for each task, since a process keeps the memory that the last one took."""
        command = [
            *(str(self.python), "-m", "granian", "core.wsgi:application", "--interface=wsgi", "--no-ws"),
            *(f"--port={self.port}", f"--workers={settings.WEB_WORKERS}", f"--blocking-threads={settings.WEB_THREADS}"),
        ]
        with (self.folder / "log").open("a") as log:
            server = subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=log, stderr=log, process_group=0)
        self.group = server.pid
        try:
            wait_for(lambda: status_of(self.admin, "/api/projects/") == 200, timeout=300, what="Label Studio")
            # New connections, so that each worker has loaded its routes before anything is timed.
            for _ in range(20):
                self.admin.get("/api/projects/", headers={"Connection": "close"}).raise_for_status()
            yield
        finally:
            os.killpg(server.pid, signal.SIGKILL)
            server.wait()

    def new_project(self) -> None:
        project = {"title": "pool", "label_config": _INTERFACE, "sampling": "Uncertainty sampling"}
        self.project = self.admin.post("/api/projects/", json=project).raise_for_status().json()["id"]

    def import_pool(self, path: Path) -> Any:
        with path.open("rb") as file:
            reply = self.admin.post(f"/api/projects/{self.project}/import", files={"file": file})
        return reply.raise_for_status().json()

    def order_by_score(self) -> None:
        self.admin.patch(f"/api/projects/{self.project}/", json={"model_version": _MODEL}).raise_for_status()

    def next(self, call: Caller) -> Served:
        task = call("GET", f"/api/projects/{self.project}/next/")
        return Served(task["id"], task["id"], len(task["data"]["steps"]))

    def submit(self, call: Caller, served: Served, ratings: list[int]) -> None:
        about = {"from_name": "rating", "to_name": "steps", "type": "paragraphlabels"}
        span = {"startOffset": 0, "endOffset": 1}
        result = [
            {**about, "value": {**span, "start": str(step), "end": str(step), "paragraphlabels": [_NAMES[rating]]}}
            for step, rating in enumerate(ratings)
        ]
        call("POST", f"/api/tasks/{served.handle}/annotations/", {"result": result})

    def export(self, path: Path) -> None:
        """The labelled tasks, in its own format."""
        address = f"/api/projects/{self.project}/export"
        with self.admin.stream("GET", address, params={"exportType": "JSON"}) as reply, path.open("wb") as file:
            file.writelines(reply.raise_for_status().iter_bytes())

    def label_ahead(self, total: int) -> None:
        self._django("shell", "--command", _LABEL_AHEAD.format(total=total))
        self.settle()

    def settle(self) -> None:
        with psycopg.connect(host=self.env["POSTGRE_HOST"], user="labelapp", dbname="studio", autocommit=True) as db:
            db.execute("VACUUM ANALYZE")
            db.execute("CHECKPOINT")
