"""Each module keeps its routes beside its views."""

from django.urls import include, path, re_path

from annotation.api import docs

app_name = "api"

_MODULES = (
    # First, since routes are tried in order and these are called the most.
    "assignments",
    "accounts",
    "adjudication",
    "agreement",
    "audit",
    "autopilot",
    "browse",
    "candidate_steps",
    "dashboard",
    "evaluation",
    "exports",
    "generation",
    "gold",
    "guidelines",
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
    *(path("", include(f"annotation.api.{name}")) for name in _MODULES),
    path("schema/", docs.SchemaView.as_view(), name="schema"),
    path("docs/", docs.DocsView.as_view(), name="docs"),
    re_path("", docs.UnknownRouteView.as_view(), name="unknown"),
]
