"""Each module keeps its routes beside its views."""

from django.urls import include, path

_MODULES = (
    "accounts",
    "exports",
    "health",
    "imports",
    "jobs",
    "members",
    "outcomes",
    "problem_reports",
    "projects",
    "reward_models",
    "rounds",
    "snapshots",
)

urlpatterns = [
    *(path("", include(f"annotation.web.{name}")) for name in _MODULES),
    path("p/<slug:slug>/label/", include("annotation.web.label_urls")),
]
