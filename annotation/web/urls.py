"""Each module keeps its routes beside its views."""

from django.urls import include, path

_MODULES = (
    "accounts",
    "adjudication",
    "agreement",
    "audit",
    "autopilot",
    "browse",
    "dashboard",
    "evaluation",
    "exports",
    "generation",
    "gold",
    "guidelines",
    "health",
    "imports",
    "invitations",
    "jobs",
    "members",
    "outcomes",
    "problem_reports",
    "projects",
    "providers",
    "reward_models",
    "rounds",
    "snapshots",
    "solutions",
    "synthetic",
    "webhooks",
)

urlpatterns = [
    path("p/<slug:slug>/label/", include("annotation.web.label_urls")),
    *(path("", include(f"annotation.web.{name}")) for name in _MODULES),
]
